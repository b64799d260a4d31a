//! The pages that only the runnable site has. They follow the book's own, and scripts fill them in.

use crate::cli::course::site::Appendix;

pub const CHAPTERS: [Appendix; 2] = [
    Appendix { title: "Playground", file_name: "playground.md", markdown: include_str!("chapters/playground.md") },
    Appendix { title: "Your work", file_name: "your-work.md", markdown: include_str!("chapters/your-work.md") },
];
