//! What a learner types: `warpbook class join`, `hand`, `send` and `leave`.

use crate::cli::class::membership::{self, Identity};
use crate::cli::class::{Hand, JoinAddress, outbox, set_hand};
use crate::cli::host::Workspace;
use anyhow::Result;

#[derive(clap::Args)]
pub struct JoinArguments {
    /// The join address that your instructor gave
    url: String,
    /// Your name, as the instructor should see it
    #[arg(long)]
    name: Option<String>,
    /// Carry on from another machine, with the key that joining printed
    #[arg(long)]
    key: Option<String>,
}

#[derive(clap::Args)]
pub struct HandArguments {
    /// Where you are sitting, or what is wrong
    note: Vec<String>,
    /// Put your hand down
    #[arg(long, conflicts_with = "note")]
    lower: bool,
}

impl JoinArguments {
    fn identity(&self) -> Identity {
        if let Some(key) = &self.key {
            Identity::Key(key.clone())
        } else if let Some(name) = &self.name {
            Identity::Name(name.clone())
        } else {
            Identity::AsBefore
        }
    }
}

pub fn join(arguments: &JoinArguments) -> Result<()> {
    let workspace = Workspace::open()?;
    let address = JoinAddress::parse(&arguments.url)?;
    let identity = arguments.identity();
    let joined = membership::join(&address, &identity, &workspace)?;

    println!("You have joined the class as {} (learner {}).\n", joined.name, joined.id);
    println!(
        "From now on, each check sends your instructor your answer's code, its result, any GPU timing and the time."
    );
    println!("Nothing else is sent, and other learners see none of it. To stop: warpbook class leave\n");
    println!("To carry on from another machine, run this there. Keep it to yourself:\n");
    println!("    warpbook class join {} --key {}", address.as_str(), joined.key);
    if let Identity::Key(_) = identity {
        let restored = joined.restore_answers(&workspace)?;
        println!("\n{restored} of your answers came with you.");
    }
    // Reports may be waiting for a server that has moved to this address.
    outbox::start_sending(&workspace)
}

pub fn hand(arguments: &HandArguments) -> Result<()> {
    let hand = Hand { raised: !arguments.lower, note: arguments.note.join(" ") };
    set_hand(&Workspace::open()?, &hand)?;
    if hand.raised {
        println!("Your hand is up. To lower it: warpbook class hand --lower");
    } else {
        println!("Your hand is down.");
    }
    Ok(())
}

pub fn send() -> Result<()> {
    outbox::send_now(&Workspace::open()?)?;
    println!("No report is waiting.");
    Ok(())
}

pub fn leave() -> Result<()> {
    membership::leave(&Workspace::open()?)?;
    println!("You have left the class. Nothing more is sent, and the instructor keeps what was.");
    Ok(())
}
