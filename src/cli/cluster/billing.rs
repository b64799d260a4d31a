//! Where a job queues, and who pays for it.
//!
//! Each value may come from a flag, the environment, the remembered choice or the site, and the
//! first of those wins. An empty value wins too, which is how a default is turned off.

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, clap::Args, Serialize, Deserialize)]
pub struct Billing {
    /// The account or project to charge
    #[arg(long)]
    pub account: Option<String>,
    /// The partition, or Grid Engine's queue
    #[arg(long)]
    pub partition: Option<String>,
    #[arg(long)]
    pub reservation: Option<String>,
    #[arg(long)]
    pub qos: Option<String>,
}

/// One field of a [`Billing`].
#[derive(Clone, Copy)]
pub enum Key {
    Account,
    Partition,
    Reservation,
    Qos,
}

impl Key {
    pub const ALL: [Key; 4] = [Key::Account, Key::Partition, Key::Reservation, Key::Qos];

    /// The variable that a class's start script sets.
    fn variable(self) -> &'static str {
        match self {
            Key::Account => "WARPBOOK_ACCOUNT",
            Key::Partition => "WARPBOOK_PARTITION",
            Key::Reservation => "WARPBOOK_RESERVATION",
            Key::Qos => "WARPBOOK_QOS",
        }
    }
}

impl Billing {
    fn from_fn(value_of: impl Fn(Key) -> Option<String>) -> Billing {
        Billing {
            account: value_of(Key::Account),
            partition: value_of(Key::Partition),
            reservation: value_of(Key::Reservation),
            qos: value_of(Key::Qos),
        }
    }

    pub(super) fn from_environment() -> Billing {
        Billing::from_fn(|key| std::env::var(key.variable()).ok())
    }

    pub(super) fn get(&self, key: Key) -> Option<&str> {
        match key {
            Key::Account => self.account.as_deref(),
            Key::Partition => self.partition.as_deref(),
            Key::Reservation => self.reservation.as_deref(),
            Key::Qos => self.qos.as_deref(),
        }
    }

    /// Takes each missing value from `fallback`.
    pub(super) fn or(&self, fallback: &Billing) -> Billing {
        Billing::from_fn(|key| self.get(key).or(fallback.get(key)).map(String::from))
    }

    /// Trims each value, and drops the empty ones.
    pub(super) fn trimmed(&self) -> Billing {
        Billing::from_fn(|key| {
            let value = self.get(key)?.trim();
            if value.is_empty() { None } else { Some(value.to_owned()) }
        })
    }

    /// Each value, after the variable that sets it.
    pub fn fields(&mut self) -> [(&'static str, &mut Option<String>); 4] {
        [
            (Key::Account.variable(), &mut self.account),
            (Key::Partition.variable(), &mut self.partition),
            (Key::Reservation.variable(), &mut self.reservation),
            (Key::Qos.variable(), &mut self.qos),
        ]
    }
}
