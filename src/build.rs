//! The binary embeds these folders, and rustc alone would not notice a new file in one.

fn main() {
    for folder in ["book", "exercises", "kernels", "src"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
