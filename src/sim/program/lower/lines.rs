//! `.loc` directives to the learner's lines. Code that was inlined from a header takes the line of
//! the learner's call, so that a finding never points into a file that they did not write.

use crate::sim::Suspect;
use crate::sim::ptx::{Function, Location, Position, Statement};
use rustc_hash::FxHashMap;

/// Follows the directives of one function, in order.
pub struct Lines<'m, 'a> {
    function: &'m Function<'a>,
    learners_file: Option<u32>,
    /// The learner's line for each position so far. A call inlined within another finds its line here.
    known: FxHashMap<Position, u32>,
    /// The compiler's warnings that have no place in the code yet.
    suspects: Vec<&'m Suspect>,
}

impl<'m, 'a> Lines<'m, 'a> {
    pub fn new(function: &'m Function<'a>, learners_file: Option<u32>, suspects: &'m [Suspect]) -> Self {
        Lines { function, learners_file, known: FxHashMap::default(), suspects: suspects.iter().collect() }
    }

    pub fn learners_line(&mut self, location: Location) -> Option<u32> {
        let line = if self.is_learners(location.at) {
            location.at.line
        } else {
            let call = location.inlined_at?;
            if self.is_learners(call) { call.line } else { *self.known.get(&call)? }
        };
        // The compiler gives line 0 to code that belongs to no one line.
        if line == 0 {
            return None;
        }
        self.known.insert(location.at, line);
        Some(line)
    }

    fn is_learners(&self, position: Position) -> bool {
        Some(position.file) == self.learners_file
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
