//! What each launch of a run cost, as the simulator counted it.

use super::module::Code;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;
use warpbook::internal::Rich;
use warpbook::internal::runtime::{Profile, Shape, Site, cost};
use warpbook::{Counters, Show};

/// The report lists this many launches. All are in the totals.
const MOST_LISTED: usize = 10_000;

#[derive(Serialize)]
pub struct Listed {
    kernel: String,
    file: Option<String>,
    line: Option<u32>,
    grid: [u32; 3],
    block: [u32; 3],
    counters: CountersOrEmpty,
}

/// `{}` when nothing was counted.
#[derive(Serialize)]
struct CountersOrEmpty {
    #[serde(flatten)]
    counters: Option<Counters>,
}

/// All the counted launches of one kernel.
struct Total {
    code: Rc<Code>,
    launches: usize,
    counters: Counters,
    lines: BTreeMap<u32, Counters>,
}

#[derive(Default)]
pub struct Costs {
    pub listed: Vec<Listed>,
    pub launches: usize,
    /// By kernel, and by the line that launches it.
    pub checked_steps: HashMap<(u64, Option<u32>), u64>,
    /// Those that have had a fast run.
    pub fast_kernels: HashSet<Rc<str>>,
    totals: Vec<Total>,
}

impl Costs {
    pub fn add(&mut self, code: &Rc<Code>, shape: Shape, site: Option<Site>, profile: Option<&Profile>) {
        self.launches += 1;
        if self.listed.len() < MOST_LISTED {
            self.listed.push(Listed {
                kernel: code.name.to_string(),
                line: site.as_ref().map(|site| site.line),
                file: site.map(|site| site.file.name),
                grid: shape.grid,
                block: shape.block,
                counters: CountersOrEmpty { counters: profile.map(Profile::total) },
            });
        }
        let Some(profile) = profile else { return };
        let known = self.totals.iter().position(|total| Rc::ptr_eq(&total.code, code)).unwrap_or_else(|| {
            self.totals.push(Total {
                code: code.clone(),
                launches: 0,
                counters: Counters::default(),
                lines: BTreeMap::new(),
            });
            self.totals.len() - 1
        });
        let total = &mut self.totals[known];
        total.launches += 1;
        total.counters += profile.total();
        for (line, counters) in profile.counters_by_line() {
            *total.lines.entry(line).or_default() += counters;
        }
    }

    /// For each kernel, its totals, and then its lines in each file.
    pub fn tables(&self) -> Vec<Rich> {
        let mut tables = Vec::new();
        for total in &self.totals {
            let name = &total.code.name;
            let title = if total.launches == 1 {
                name.to_string()
            } else {
                format!("{name}, over {} launches", total.launches)
            };
            tables.extend(cost::totals(&title, &total.counters).outputs());
            let sited: Vec<(Site, Counters)> = total
                .lines
                .iter()
                .filter_map(|(&line, &counters)| Some((total.code.debug.sources.locate(line)?, counters)))
                .collect();
            for file in sited.chunk_by(|(one, _), (other, _)| one.file.name == other.file.name) {
                let lines = file.iter().map(|(site, counters)| (site.line, *counters)).collect();
                tables.extend(cost::by_line(&file[0].0.file, &lines).outputs());
            }
        }
        tables
    }
}
