use super::*;

const KERNEL: &str = "__global__ void k(int* x) { x[0] = 1; }";

fn unit(text: &str) -> Unit {
    Unit::alone("k.cu", text).unwrap()
}

/// With one space between words.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn code_of(cut: &Cut) -> String {
    squeezed(&cut.files()[0].text)
}

fn first_cut(text: &str) -> String {
    code_of(&Cut::first(&unit(text), Some("k")))
}

fn on_line(line: u32) -> [Place; 1] {
    [Place { file: 0, line }]
}

#[test]
fn host_code_is_blanked_and_lines_stay_put() {
    let text = "#include <vector>\nconst int N = 4; int calls;\nnamespace a { template <int T>\n\
        __global__ void __launch_bounds__(N) k(const float* x, /* count */ int n) {} }\nint main() {\n puts(\"}\"); }\n";
    let unit = unit(text);
    let code = Cut::first(&unit, None).files()[0].text.clone();
    let lines: Vec<_> = code.lines().map(str::trim).collect();
    assert_eq!([lines[0], lines[1], lines[4], lines[5]], ["", "const int N = 4;", "", ""]);
    assert_eq!(lines[3], text.lines().nth(3).unwrap());
    assert_eq!(unit.host_code_note().unwrap(), "the host code in k.cu was skipped: main");
    let kernel = unit.find("k").unwrap();
    assert_eq!((kernel.name.as_str(), kernel.is_template), ("a::k", true));
    assert_eq!(kernel.parameters[1].declaration, "int n");
}

#[test]
fn host_code_goes_however_it_is_written() {
    for host in [
        "[[nodiscard]] int f() { return 1; }",
        "template <class T = int> [[nodiscard, deprecated(\"old\")]] static T f() noexcept(true) { return 1; }",
        "int f [[gnu::cold]] () { return 1; }",
        "[[maybe_unused]] static int calls = 0; int main() {}",
        "__attribute__((noinline)) auto f() -> decltype(1) { return 1; }",
        "__declspec(dllexport) int f() { return 1; }",
        "int main() { auto f = [] __device__ (int i) { return i; }; }",
        "int main() try { return 0; } catch (...) { return 1; }",
        "struct A { int x, y; A(); }; A::A() : x{1}, y{2} {}",
        "struct A {}; bool operator<(A, A) { return true; } int main() {}",
        "TEST(Suite, Name) { run(); }",
        "int main() { puts(R\"x(})\")x\"); int n = 1'000; char c = '}'; }",
        "using std::vector; const std::vector<int> sizes = {1, 2}; int main() {}",
    ] {
        assert_eq!(first_cut(&format!("{host}\n{KERNEL}")), KERNEL, "{host}");
        assert_eq!(first_cut(&format!("{KERNEL}\n{host}")), KERNEL, "{host}");
    }
}

#[test]
fn what_a_kernel_uses_stays_however_it_is_written() {
    for shared in [
        "typedef float3 vector; typedef vector it;",
        "typedef int (*it)(int);",
        "enum Colour { red, it };",
        "const int it(256);",
        "[[maybe_unused]] constexpr int other = 1, it = other;",
        "[[nodiscard]] __device__ int it() { return 1; }",
        "template <class T> struct it {}; template <> struct it<int> { int x; };",
        "typedef struct { int x; } it;",
        "#define ALIGNED(n) __align__(n)\nstruct ALIGNED(16) it { int x; };",
        "#define HD __host__ __device__\n#define BOTH HD inline\nBOTH int it() { return 1; }",
        "#define FIXED constexpr\nFIXED int it = 1;",
        "#define MAKE(T) __device__ T it(T x) { return x; }\nMAKE(int) MAKE(float)",
        "const int deep = 1;\n#define it deep",
        "const int size_1 = 1;\n#define it size_##1",
    ] {
        let device = format!("{shared}\n__global__ void k() {{ it; }}");
        assert_eq!(first_cut(&format!("{device}\nint main() {{}}")), squeezed(&device));
    }
}

#[test]
fn no_comment_or_string_changes_a_decision() {
    let text = "#define FAST inline // __device__\n#define NAME \"__device__\"\nFAST int f() { return 1; }\n\
        #if 0\n__global__ void old() { don't {\n#if 1\n#else\n#endif\n#endif\n\
        #define N 4 // of float4\n__global__ void k() { int a[N]; printf(\"float4 wmma\"); }";
    let unit = unit(text);
    assert_eq!(unit.host_code_note().unwrap(), "the host code in k.cu was skipped: f");
    assert_eq!(unit.kernels().len(), 1);
    assert!(!unit.has_wide_types());
    assert!(!Cut::first(&unit, None).vocabulary().lacks_definition_of("wmma"));
    assert_eq!(unit.constant_subscripts()[0].index, 4);
}

#[test]
fn parameters_keep_their_names() {
    let unit =
        unit("__global__ void k([[maybe_unused]] int* a, float (*b)[4], Pair<int, int> c, int d[], int e = N) {}");
    let names: Vec<_> = unit.kernels()[0].parameters.iter().map(|parameter| parameter.name.as_str()).collect();
    assert_eq!(names, ["a", "b", "c", "d", "e"]);
}

#[test]
fn an_error_costs_a_class_only_its_methods() {
    let unit =
        unit("struct M { float* x; void make() { cudaMalloc(&x, 4); } };\n__global__ void k(M m) {}\nint main() {}");
    let second = Cut::first(&unit, Some("k")).without(&on_line(1)).unwrap();
    assert_eq!(code_of(&second), "struct M { float* x; }; __global__ void k(M m) {}");
    assert!(second.without(&on_line(2)).is_none());
}

#[test]
fn another_kernel_is_spared_only_when_a_library_was_skipped() {
    let text = |header| format!("#include <{header}>\n__global__ void other() {{ unknown(); }}\n{KERNEL}");
    let with_library = unit(&text("curand_kernel.h"));
    let second = Cut::first(&with_library, Some("k")).without(&on_line(2)).unwrap();
    assert_eq!(code_of(&second), KERNEL);
    assert_eq!(second.doubts, on_line(2));
    assert!(Cut::first(&with_library, Some("other")).without(&on_line(2)).is_none());
    assert!(Cut::first(&unit(&text("stdio.h")), Some("k")).without(&on_line(2)).is_none());
}

#[test]
fn invisible_characters_are_mended_only_in_code() {
    let text = "\u{feff}#define\u{a0}A \\\u{a0} \r\n1\r\nin\u{200b}t\u{3000}a\u{ad}; \"\u{a0}\" // \u{a0}\n\u{1a}";
    assert_eq!(&*unit(text).listing().text, "#define A \\\n1\nint a; \"\u{a0}\" // \u{a0}\n");
}

#[test]
fn a_stray_has_its_place_and_its_fix() {
    for (line, message) in [
        ("x = a − b;", "column 7 has − (U+2212), a dash that is not the minus key. Type - in its place"),
        ("f(\"é”);", "column 5 has ” (U+201D), a curly quote. Type \" in its place"),
        ("ﬂoat x;", "column 1 has ﬂ (U+FB02), letters that were joined in print. Type fl in its place"),
        ("x = 1；", "column 6 has ； (U+FF1B), a full-width character. Type ; in its place"),
        ("int х;", "column 5 has х (U+0445), a letter of another alphabet. Type x in its place"),
        ("i &lt; n", "column 3 has &lt;, which is how a web page writes <. Type < in its place"),
    ] {
        let strays = unit(&format!("// “fine” − \n{line} \n\"≤\"")).strays();
        let headlines: Vec<_> =
            strays.iter().map(|stray| stray.to_string().lines().next().unwrap().to_owned()).collect();
        assert_eq!(headlines, [format!("k.cu(2): error: {message}")]);
    }
}

#[test]
fn a_file_may_be_utf16_or_have_latin1_comments() {
    assert_eq!(decode(b"\xff\xfea\0;\0"), "a;");
    assert_eq!(decode(b"\xfe\xff\0a\0;"), "a;");
    assert_eq!(decode(b"a; // \xe9"), "a; // \u{fffd}");
}

#[test]
fn no_prefix_or_suffix_of_a_file_panics() {
    let text = "#include <a>\n#include \"b\"\n#define M(a) {a}\nM(1) namespace n { template <int N> struct [[x]] A : B {\n\
        public: A() : x{1} {} int operator()(int (*f)[2]); };\n#if 0\n#else\n\
        extern \"C\" { __global__ void k(int* “é”, R\"(\")\") { '\\''; a[1]; } } }\n#endif\n/* */";
    for (at, _) in text.char_indices() {
        for piece in [&text[..at], &text[at..]] {
            let unit = unit(piece);
            assert_eq!(Cut::first(&unit, Some("k")).files()[0].text.len(), unit.listing().text.len());
            unit.strays();
        }
    }
}
