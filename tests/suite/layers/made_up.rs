//! The checker itself, on small programs that break each rule in each way that it should see.

use super::read::{self, Sources};
use super::rules::{self, Breach, Design, Rule};
use crate::harness::{plain_test, tests};
use libtest_mimic::Trial;

const DESIGN: Design = Design {
    command: &[&["commands"], &["session", "class"]],
    library: &[&["top"], &["left", "right"], &["core"]],
    core: &["core"],
};

/// It keeps every rule. A test adds lines to the start of one file.
const PROGRAM: &str = "
src/lib.rs          mod top; mod left; mod right; mod core; pub use top::{Top, top as run};
src/top.rs          use crate::{left::Left, right::Right}; pub struct Top; pub fn top() {}
src/left/mod.rs     mod a; mod b; mod c; pub use a::A; pub struct Left(crate::core::Core);
src/left/a.rs       use super::{Left, b::B}; pub struct A;
src/left/b.rs       pub struct B(super::c::C);
src/left/c.rs       pub struct C;
src/right.rs        pub struct Right;
src/core.rs         pub struct Core;
src/main.rs         mod cli;
src/cli/mod.rs      mod commands; mod session; mod class; fn main() { evcxr::runtime_hook(); }
src/cli/commands.rs use super::{class, session}; use warpbook::Top;
src/cli/session.rs  use evcxr::CommandContext; pub struct Session;
src/cli/class.rs    pub struct Class;";

pub fn all() -> Vec<Trial> {
    tests![layers_test:
        a_program_that_keeps_the_rules_passes,
        a_new_module_needs_a_layer,
        an_import_from_above_is_seen_however_it_is_written,
        an_import_from_beside_is_seen_in_both_crates,
        a_pair_and_a_longer_circle_are_seen_inside_a_module,
        a_name_that_only_looks_like_an_import_passes,
        io_and_unsafe_are_seen_in_the_core,
        the_cores_tests_and_the_other_layers_may_do_io,
        evcxr_is_seen_outside_session,
    ]
}

fn layers_test(name: String, body: fn()) -> Trial {
    plain_test(format!("layers::{name}"), body)
}

fn breaches(rule: Rule, file: &str, added: &str) -> Vec<String> {
    let mut sources = Sources::new();
    for line in PROGRAM.trim().lines() {
        let (name, text) = line.split_once(' ').unwrap();
        sources.insert(name.into(), text.to_owned());
    }
    sources.get_mut(std::path::Path::new(file)).unwrap().insert_str(0, &format!("{added}\n"));
    rules::check(&read::modules(&sources), &DESIGN, rule).iter().map(Breach::to_string).collect()
}

#[track_caller]
fn passes(file: &str, added: &str) {
    for rule in [Rule::InALayer, Rule::Downwards, Rule::NoCircle, Rule::PureCore, Rule::EvcxrInSession] {
        assert_eq!(breaches(rule, file, added), [""; 0], "{added}");
    }
}

#[track_caller]
fn breaks(rule: Rule, file: &str, added: &str, what: &str) {
    let found = breaches(rule, file, added);
    assert!(found.contains(&format!("{file}:1: {what}")), "`{added}` gave {found:#?}");
}

fn a_program_that_keeps_the_rules_passes() {
    passes("src/lib.rs", "");
}

fn a_new_module_needs_a_layer() {
    for file in ["src/lib.rs", "src/main.rs", "src/cli/mod.rs"] {
        assert_eq!(breaches(Rule::InALayer, file, "mod new {}"), [format!("{file}: new is in no layer")]);
    }
    passes("src/left/mod.rs", "mod new {}");
}

fn an_import_from_above_is_seen_however_it_is_written() {
    for added in [
        "use crate::top::Top;",
        "use super::super::top;",
        "use crate::{core::Core, top::{self as other}};",
        "use crate::top::*;",
        "use crate::Top;",
        "use crate::run;",
        "use crate::*; fn f(_: Top) {}",
        "use crate as root; fn f() { root::top::top() }",
        "fn f() { use crate::top::Top; }",
        "fn f(_: Vec<crate::top::Top>) {}",
        "impl crate::Top {}",
        "fn f() { assert!(matches!(1, crate::top::ONE)); }",
        "macro_rules! m { () => { use $crate::{top::Top}; } }",
        "#[command(default_value_t = crate::top::top())] struct S;",
        "#[cfg(test)] mod tests { use crate::top::Top; }",
    ] {
        breaks(Rule::Downwards, "src/left/c.rs", added, "left imports top, which is above it");
    }
}

fn an_import_from_beside_is_seen_in_both_crates() {
    breaks(Rule::Downwards, "src/right.rs", "use crate::left::A;", "right imports left, which is beside it");
    let added = "use crate::cli::session::Session;";
    breaks(Rule::Downwards, "src/cli/class.rs", added, "class imports session, which is beside it");
}

fn a_pair_and_a_longer_circle_are_seen_inside_a_module() {
    breaks(Rule::NoCircle, "src/left/b.rs", "use super::a::A;", "a circle: b -> a -> b");
    for added in
        ["use crate::left::a::A;", "use super::A;", "use super::*; fn f(_: A) {}", "mod d { use crate::left::A; }"]
    {
        breaks(Rule::NoCircle, "src/left/c.rs", added, "a circle: c -> a -> b -> c");
    }
}

fn a_name_that_only_looks_like_an_import_passes() {
    passes("src/left/c.rs", "use super::Left;");
    passes("src/left/c.rs", "use super::*; fn f(a: u32) -> u32 { assert!(a > 0); a }");
    passes("src/left/c.rs", "use super::*; struct A; fn f(_: A) {}");
    passes("src/left/c.rs", "/** See [`crate::top`]. */ const TEXT: &str = \"crate::top::Top\";");
    passes("src/left/c.rs", "use which::which; fn f(evcxr: u32) { which(evcxr); }");
}

fn io_and_unsafe_are_seen_in_the_core() {
    let uses = |added, thing| breaks(Rule::PureCore, "src/core.rs", added, &format!("the core uses {thing}"));
    uses("use std::{fmt, fs};", "std::fs");
    uses("fn f() { std::env::var(\"A\"); }", "std::env::var");
    uses("fn f() { ::std::process::exit(1); }", "std::process::exit");
    uses("use std::net::TcpStream as Socket;", "std::net::TcpStream");
    uses("use std::io; fn f() { io::stdin(); }", "std::io::stdin");
    uses("fn f() { writeln!(std::io::stdout()); }", "std::io::stdout");
    uses("use std::io::*;", "std::io");
    uses("fn f() { println!(); }", "println");
    uses("macro_rules! m { () => { eprint!(\"a\") } }", "eprint");
    uses("#[cfg(not(test))] fn f() { dbg!(1); }", "dbg");
    uses("fn f() { unsafe {} }", "unsafe");
    uses("unsafe fn f() {}", "unsafe");
    uses("unsafe impl Send for Core {}", "unsafe");
    uses("fn f() { assert!(unsafe { true }); }", "unsafe");
}

fn the_cores_tests_and_the_other_layers_may_do_io() {
    passes("src/core.rs", "#[cfg(test)] mod tests { use std::fs; fn f() { println!(); } }");
    passes("src/core.rs", "#[test] fn f() { println!(); }");
    passes("src/core.rs", "use std::io::Error; const VERSION: &str = env!(\"CARGO_PKG_VERSION\");");
    passes("src/right.rs", "use std::fs; fn f() { unsafe { println!() } }");
}

fn evcxr_is_seen_outside_session() {
    let names = |file, added, path| breaks(Rule::EvcxrInSession, file, added, &format!("only session may name {path}"));
    names("src/cli/class.rs", "use evcxr::Error;", "evcxr::Error");
    names("src/cli/class.rs", "fn f() { evcxr::runtime_hook(); }", "evcxr::runtime_hook");
    names("src/cli/mod.rs", "fn f(_: evcxr::Error) {}", "evcxr::Error");
    names("src/cli/commands.rs", "fn f(_: session::CommandContext) {}", "evcxr::CommandContext");
}
