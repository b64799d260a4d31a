//! `.loc` directives to the learner's lines. Code that was inlined from a header takes the line of
//! the learner's call, so that a finding never points into a file that they did not write.

use crate::sim::Suspect;
use crate::sim::ptx::{Function, Location, Position, Statement};
use rustc_hash::FxHashMap;

/// For the number of each of the learner's files, how many lines come before it.
pub type LearnersFiles = FxHashMap<u32, u32>;

/// Follows the directives of one function, in order.
pub struct Lines<'m, 'a> {
    function: &'m Function<'a>,
    files: &'m LearnersFiles,
    /// The learner's line for each position so far. A call inlined within another finds its line here.
    known: FxHashMap<Position, u32>,
    /// The compiler's warnings that have no place in the code yet.
    suspects: Vec<&'m Suspect>,
}

impl<'m, 'a> Lines<'m, 'a> {
    pub fn new(function: &'m Function<'a>, files: &'m LearnersFiles, suspects: &'m [Suspect]) -> Self {
        Lines { function, files, known: FxHashMap::default(), suspects: suspects.iter().collect() }
    }

    pub fn learners_line(&mut self, location: Location) -> Option<u32> {
        let line = self.own_line(location.at).or_else(|| {
            let call = location.inlined_at?;
            self.own_line(call).or_else(|| self.known.get(&call).copied())
        })?;
        // The compiler gives line 0 to code that belongs to no one line.
        if line == 0 {
            return None;
        }
        self.known.insert(location.at, line);
        Some(line)
    }

    /// `None` outside the learner's files.
    fn own_line(&self, position: Position) -> Option<u32> {
        let lines_before = self.files.get(&position.file)?;
        Some(if position.line == 0 { 0 } else { position.line.saturating_add(*lines_before) })
    }

    /// The warnings whose statement starts here. Each is given out once.
    pub fn take_suspects(&mut self, line: u32, here: Position) -> Vec<&'m Suspect> {
        let is_reached = |suspect: &mut &Suspect| {
            suspect.line == line && here.column >= statement_column(self.function, here.file, suspect)
        };
        self.suspects.extract_if(.., is_reached).collect()
    }
}

/// The column of the last statement on the suspect's line that starts at or before it.
fn statement_column(function: &Function, file: u32, suspect: &Suspect) -> u32 {
    let mut column = 0;
    for statement in &function.body {
        if let Statement::Location(Location { at, .. }) = statement
            && at.file == file
            && at.line == suspect.line
            && at.column <= suspect.column
        {
            column = column.max(at.column);
        }
    }
    column
}
