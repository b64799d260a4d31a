//! The rules, and the breaches of each.

use super::read::{BINARY, Kind, LIBRARY, Mention, Module, Modules, Segments};
use super::resolve::{Resolved, Target, resolve};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// From the top down. The modules of one layer do not know each other.
type Layers = &'static [&'static [&'static str]];

pub struct Design {
    /// The modules in src/cli.
    pub command: Layers,
    /// The modules in src.
    pub library: Layers,
    /// The library's modules that a browser can run.
    pub core: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub enum Rule {
    InALayer,
    Downwards,
    NoCircle,
    PureCore,
    EvcxrInSession,
}

const PRINT_MACROS: [&str; 5] = ["print", "println", "eprint", "eprintln", "dbg"];
const INPUT_AND_OUTPUT: [&[&str]; 8] = [
    &["std", "fs"],
    &["std", "env"],
    &["std", "process"],
    &["std", "net"],
    &["std", "os"],
    &["std", "io", "stdin"],
    &["std", "io", "stdout"],
    &["std", "io", "stderr"],
];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Breach {
    /// A file, with the line if there is one.
    place: String,
    what: String,
}

impl std::fmt::Display for Breach {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}: {}", self.place, self.what)
    }
}

pub fn check(modules: &Modules, design: &Design, rule: Rule) -> BTreeSet<Breach> {
    let uses = uses(modules);
    match rule {
        Rule::InALayer => modules.iter().filter_map(|(path, module)| in_no_layer(path, module, design)).collect(),
        Rule::Downwards => imports(&uses).iter().filter_map(|import| not_downwards(import, design)).collect(),
        Rule::NoCircle => circles(&imports(&uses)),
        Rule::PureCore => uses.iter().filter_map(|used| impurity(used, design)).collect(),
        Rule::EvcxrInSession => uses.iter().filter_map(stray_evcxr).collect(),
    }
}

/// A mention, with where it is and where it leads.
struct Use<'a> {
    from: &'a [String],
    place: String,
    mention: &'a Mention,
    resolved: Resolved,
}

fn uses(modules: &Modules) -> Vec<Use<'_>> {
    let mut uses = Vec::new();
    for (from, module) in modules {
        for mention in &module.mentions {
            let place = format!("{}:{}", module.file.display(), mention.line);
            uses.push(Use { from, place, mention, resolved: resolve(modules, from, mention) });
        }
    }
    uses
}

/// One module, or something inside it, uses a sibling or something inside that.
struct Import<'a> {
    parent: &'a [String],
    from: &'a str,
    to: &'a str,
    place: &'a str,
}

fn imports<'a>(uses: &'a [Use]) -> Vec<Import<'a>> {
    let mut imports = Vec::new();
    for used in uses {
        for module in &used.resolved.modules {
            let shared = used.from.iter().zip(module).take_while(|(ours, theirs)| ours == theirs).count();
            // Otherwise one holds the other.
            if let Some(from) = used.from.get(shared)
                && let Some(to) = module.get(shared)
            {
                imports.push(Import { parent: &used.from[..shared], from, to, place: &used.place });
            }
        }
    }
    imports
}

fn starts_with(path: &[String], start: &[&str]) -> bool {
    path.get(..start.len()).is_some_and(|first| first == start)
}

impl Design {
    /// `None` if this module's children may stand in any order that has no circle.
    fn layers_in(&self, parent: &[String]) -> Option<Layers> {
        if parent == [LIBRARY] {
            Some(self.library)
        } else if parent == [BINARY] {
            Some(&[&["cli"]])
        } else if parent == [BINARY, "cli"] {
            Some(self.command)
        } else {
            None
        }
    }
}

/// The top layer has depth 0.
fn depth(layers: Layers, name: &str) -> Option<usize> {
    layers.iter().position(|layer| layer.contains(&name))
}

fn in_no_layer(path: &Segments, module: &Module, design: &Design) -> Option<Breach> {
    let (name, parent) = path.split_last()?;
    let is_placed = depth(design.layers_in(parent)?, name).is_some();
    (!is_placed).then(|| Breach { place: module.file.display().to_string(), what: format!("{name} is in no layer") })
}

fn not_downwards(import: &Import, design: &Design) -> Option<Breach> {
    let layers = design.layers_in(import.parent)?;
    let direction = match depth(layers, import.to)?.cmp(&depth(layers, import.from)?) {
        std::cmp::Ordering::Less => "above",
        std::cmp::Ordering::Equal => "beside",
        std::cmp::Ordering::Greater => return None,
    };
    let what = format!("{} imports {}, which is {direction} it", import.from, import.to);
    Some(Breach { place: import.place.to_owned(), what })
}

/// For each module, the siblings that it imports, and the first place where it does.
type Graph<'a> = BTreeMap<&'a str, BTreeMap<&'a str, &'a str>>;

/// A breach for each import that lies on a circle, with the shortest such circle.
fn circles(imports: &[Import]) -> BTreeSet<Breach> {
    let mut graphs = BTreeMap::<&[String], Graph>::new();
    for import in imports {
        let siblings = graphs.entry(import.parent).or_default().entry(import.from).or_default();
        siblings.entry(import.to).or_insert(import.place);
    }
    let mut breaches = BTreeSet::new();
    for graph in graphs.values() {
        for (from, siblings) in graph {
            for (to, place) in siblings {
                if let Some(way_back) = shortest_way(graph, to, from) {
                    let what = format!("a circle: {from} -> {}", way_back.join(" -> "));
                    breaches.insert(Breach { place: (*place).to_owned(), what });
                }
            }
        }
    }
    breaches
}

fn shortest_way<'a>(graph: &Graph<'a>, start: &'a str, end: &str) -> Option<Vec<&'a str>> {
    let mut seen = BTreeSet::from([start]);
    let mut ways = VecDeque::from([vec![start]]);
    while let Some(way) = ways.pop_front() {
        let last = *way.last()?;
        if last == end {
            return Some(way);
        }
        for &next in graph.get(last).into_iter().flat_map(BTreeMap::keys) {
            if seen.insert(next) {
                ways.push_back([way.as_slice(), &[next]].concat());
            }
        }
    }
    None
}

fn impurity(used: &Use, design: &Design) -> Option<Breach> {
    let is_in_core = design.core.iter().any(|name| starts_with(used.from, &[LIBRARY, name]));
    if !is_in_core || used.mention.is_in_a_test {
        return None;
    }
    let thing = match &used.resolved.target {
        _ if used.mention.kind == Kind::Unsafe => "unsafe".to_owned(),
        Target::Elsewhere(path) if does_io(used.mention.kind, path) => path.join("::"),
        _ => return None,
    };
    Some(Breach { place: used.place.clone(), what: format!("the core uses {thing}") })
}

fn does_io(kind: Kind, path: &[String]) -> bool {
    let is_within = INPUT_AND_OUTPUT.iter().any(|banned| starts_with(path, banned));
    match kind {
        Kind::MacroName => path.last().is_some_and(|name| PRINT_MACROS.contains(&name.as_str())),
        Kind::Glob => is_within || path == ["std"] || path == ["std", "io"],
        Kind::Use | Kind::Inline | Kind::Unsafe => is_within,
    }
}

fn stray_evcxr(used: &Use) -> Option<Breach> {
    let Target::Elsewhere(path) = &used.resolved.target else { return None };
    let is_a_variable = path.len() == 1 && used.mention.kind == Kind::Inline;
    if !starts_with(path, &["evcxr"]) || is_a_variable || starts_with(used.from, &[BINARY, "cli", "session"]) {
        return None;
    }
    let entry_points: [&[&str]; 3] = [&[BINARY], &[BINARY, "cli"], &[BINARY, "cli", "commands"]];
    let is_the_hook = *path == ["evcxr", "runtime_hook"] && entry_points.iter().any(|entry| used.from == *entry);
    (!is_the_hook)
        .then(|| Breach { place: used.place.clone(), what: format!("only session may name {}", path.join("::")) })
}
