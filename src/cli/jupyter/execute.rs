//! Runs the cell in an `execute_request`, and then any expressions that came with it.

use super::answers::Answers;
use super::inputs::Inputs;
use super::messages::{Broadcast, Evaluated, Execution, Payload};
use super::requests::Execute;
use crate::cli::course::nbformat::{Content, Empty, Failure, Forms};
use crate::cli::course::{Cell, Kind, Output};
use crate::cli::desk::{Aid, Desk, NewCell};
use crate::cli::session::{CellId, Outcome, Sink};
use anyhow::Result;
use warpbook::internal::Rich;

pub struct Executor {
    pub desk: Desk,
    pub inputs: Inputs,
    /// The number that Jupyter shows beside the latest cell.
    pub count: u32,
    answers: Answers,
}

struct Ran {
    outcome: Outcome,
    new_cell: Option<NewCell>,
}

impl Executor {
    pub fn new(desk: Desk) -> Executor {
        Executor { desk, inputs: Inputs::default(), count: 0, answers: Answers::default() }
    }

    pub fn execute(&mut self, asked: &Execute, cell_id: Option<&CellId>, broadcast: impl Fn(Broadcast)) -> Execution {
        let is_stored = asked.store_history && !asked.silent;
        self.count += u32::from(is_stored);
        let execution_count = self.count;
        let publish = |news| {
            if !asked.silent {
                broadcast(news);
            }
        };
        publish(Broadcast::Input { code: asked.code.clone(), execution_count });
        let mut result = None;
        let mut sink = |output: Output| {
            if let Some(rich) = output.display().filter(|rich| rich.is_result) {
                result = Some(rich.text.clone());
            }
            publish(Broadcast::Output(Content::new(&output, Some(execution_count))));
        };
        let could_not_start = |why| Ran { outcome: Outcome::failed(format!("{why:#}")), new_cell: None };
        let ran = self.run(cell_id, &asked.code, &mut sink).unwrap_or_else(could_not_start);
        if is_stored {
            self.inputs.add(execution_count, &asked.code, result);
        }
        if let Some(failure) = failure(&ran.outcome) {
            publish(Broadcast::Output(Content::Error(failure.clone())));
            return Execution::Error { failure, execution_count };
        }
        let new_cell = ran.new_cell.map(|NewCell(text)| Payload::SetNextInput { text, replace: false });
        let expressions = asked.user_expressions.iter().flatten();
        Execution::Ok {
            execution_count,
            payload: new_cell.into_iter().collect(),
            user_expressions: expressions.map(|(name, code)| (name.clone(), self.evaluate(code))).collect(),
        }
    }

    fn run(&mut self, cell_id: Option<&CellId>, code: &str, sink: Sink) -> Result<Ran> {
        if let Some(aid) = Aid::parse(code) {
            return Ok(Ran { outcome: Outcome::default(), new_cell: aid.give(sink)? });
        }
        let mut cell = Cell::from_jupyter(code)?;
        if let Kind::Exercise { id, .. } = &cell.kind {
            cell.source = self.answers.share(id, &cell.source, sink)?;
        }
        let mut outcome = self.desk.run(cell_id, &cell, sink);
        if let Kind::Exercise { id, .. } = &cell.kind
            && let Some(failure) = &mut outcome.failure
        {
            failure.text += &format!("\n\nFor help, run a new cell that holds :hint {id}");
        }
        Ok(Ran { outcome, new_cell: None })
    }

    /// Its value goes only to the client that asked, and what it prints goes nowhere.
    fn evaluate(&mut self, expression: &str) -> Evaluated {
        // The one value that shows nothing.
        let mut value = Rich::text("()");
        let outcome = self.desk.session.evaluate(expression, &mut |output| {
            if let Output::Display(rich) = output {
                value = rich;
            }
        });
        match failure(&outcome) {
            Some(failure) => Evaluated::Error(failure),
            None => Evaluated::Ok { data: Forms::of(&value), metadata: Empty {} },
        }
    }
}

fn failure(outcome: &Outcome) -> Option<Failure> {
    let mut text = outcome.failure.as_ref()?.text.clone();
    if let Some(loss) = outcome.loss_message() {
        text += &format!("\n\n{loss} To run the earlier cells again, run a cell that holds just :replay");
    }
    Some(Failure::new(&text))
}
