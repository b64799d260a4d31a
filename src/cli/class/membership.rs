//! Joining a class and leaving it.
//!
//! A learner is whoever holds their key. Their own machine makes the key, so a request to join can be sent
//! twice without making two learners.

use super::join_address::JoinAddress;
use super::link::{Classes, Link};
use super::protocol::{Answer, Joining, LearnerId};
use crate::cli::course::Catalogue;
use crate::cli::host::{Workspace, files};
use anyhow::{Result, bail};

/// Who a learner says they are.
pub enum Identity {
    /// A new learner, or a new name for the one who joined from this workspace.
    Name(String),
    /// Someone who joined from another machine. It carries no name, so a mistyped key cannot make a new learner.
    Key(String),
    /// Whoever joined from this workspace.
    AsBefore,
}

pub struct Joined {
    pub id: LearnerId,
    pub name: String,
    pub key: String,
    /// What the server holds of their work.
    pub answers: Vec<Answer>,
}

pub fn join(address: &JoinAddress, identity: &Identity, workspace: &Workspace) -> Result<Joined> {
    let mut classes = Classes::load(workspace)?;
    let known_key = classes.link_to(&address.class_id()).map(|link| link.key.clone());
    let has_new_key = known_key.is_none() && matches!(identity, Identity::Name(_));
    let joining = introduce(identity, known_key)?;
    joining.validate()?;

    let mut link = Link { address: address.clone(), key: joining.key.clone(), name: String::new() };
    // The key is kept first, or a full disk or a lost reply would leave a learner whom nobody can be again.
    if has_new_key {
        classes.remember(&link);
        classes.save(workspace)?;
    }
    let welcome = link.join(&joining)?;
    link.name = welcome.name;
    classes.remember(&link);
    classes.current = Some(address.class_id());
    classes.save(workspace)?;
    Ok(Joined { id: welcome.id, name: link.name, key: link.key, answers: welcome.answers })
}

fn introduce(identity: &Identity, known_key: Option<String>) -> Result<Joining> {
    match identity {
        Identity::Name(name) => {
            Ok(Joining { key: known_key.unwrap_or_else(files::token), name: Some(name.trim().into()) })
        }
        Identity::Key(key) => Ok(Joining { key: key.trim().to_lowercase(), name: None }),
        Identity::AsBefore => match known_key {
            Some(key) => Ok(Joining { key, name: None }),
            None => bail!("give your name with --name, or your key from another machine with --key"),
        },
    }
}

impl Joined {
    /// Returns how many answers were written. Work that is already on this machine is left alone.
    pub fn restore_answers(&self, workspace: &Workspace) -> Result<usize> {
        let catalogue = Catalogue::load()?;
        let mut restored = 0;
        for answer in &self.answers {
            let Ok(exercise) = catalogue.get(&answer.exercise) else { continue };
            if workspace.answer(exercise)? == exercise.starter {
                workspace.save(exercise, &answer.source)?;
                restored += 1;
            }
            workspace.update(exercise, |entry| entry.solved |= answer.solved)?;
        }
        Ok(restored)
    }
}

/// It works while the server is down. Returns whether the server heard, and so lowered their hand.
pub fn leave(workspace: &Workspace) -> Result<bool> {
    let link = Link::require(workspace)?;
    let mut classes = Classes::load(workspace)?;
    classes.current = None;
    classes.save(workspace)?;
    Ok(link.leave().is_ok())
}
