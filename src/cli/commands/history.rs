//! `warpbook history`: earlier versions of answers, cells and notebooks.

use crate::cli::course::Source;
use crate::cli::course::history::{Asking, Listing, Request};
use crate::cli::desk;
use anyhow::Result;
use serde::Serialize;

#[derive(clap::Args)]
pub struct Arguments {
    /// An exercise, a cell such as matmul:3, or a notebook's file [default: list all that you have written in]
    name: Option<String>,
    /// Print this version
    #[arg(long, value_name = "N", requires = "name", group = "action")]
    show: Option<usize>,
    /// Bring this version back. The present text is kept as a new version
    #[arg(long, value_name = "N", requires = "name", group = "action")]
    restore: Option<usize>,
    #[arg(long, group = "action")]
    json: bool,
    #[command(flatten)]
    source: Source,
}

#[derive(Serialize)]
struct Histories {
    documents: Vec<Listing>,
}

impl Arguments {
    fn request(&self) -> Request<'_> {
        let Some(name) = &self.name else { return Request::Overview };
        match (self.show, self.restore) {
            (Some(number), _) => Request::Show { name, number },
            (_, Some(number)) => Request::Restore { name, number },
            _ => Request::List { name },
        }
    }
}

pub fn command(arguments: Arguments) -> Result<()> {
    let shelf = desk::open_shelf(&arguments.source)?;
    if arguments.json {
        let histories = Histories { documents: shelf.listings(arguments.name.as_deref())? };
        println!("{}", serde_json::to_string_pretty(&histories)?);
    } else {
        print!("{}", shelf.answer(&arguments.request(), Asking::Terminal)?);
    }
    Ok(())
}
