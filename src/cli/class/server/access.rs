//! Who may ask for what. There are no accounts: an address starts with a role and that role's secret token,
//! so whoever has a link has its role.

use crate::cli::class::store::{Setting, Store};
use crate::cli::host::files;
use anyhow::Result;

/// Scripts and styles are under this name. They are the same for every class, and need no token.
const PUBLIC_FOLDER: &str = "static";

#[derive(Clone, Copy)]
pub enum Role {
    /// A learner, who can report and can read only their own work.
    Join,
    /// The instructor, who sees names and code.
    Board,
    /// The room's screen, which shows only totals.
    Projector,
}

impl Role {
    pub const ALL: [Role; 3] = [Role::Join, Role::Board, Role::Projector];

    /// As it is written in an address.
    pub fn name(self) -> &'static str {
        match self {
            Role::Join => "join",
            Role::Board => "board",
            Role::Projector => "projector",
        }
    }

    fn named(name: &str) -> Option<Role> {
        Role::ALL.into_iter().find(|role| role.name() == name)
    }
}

pub struct Tokens {
    join: String,
    board: String,
    projector: String,
}

impl Tokens {
    pub fn load_or_make(store: &Store) -> Result<Tokens> {
        Ok(Tokens {
            join: lasting_token(store, Setting::JoinToken)?,
            board: lasting_token(store, Setting::BoardToken)?,
            projector: lasting_token(store, Setting::ProjectorToken)?,
        })
    }

    pub fn link(&self, base_url: &str, role: Role) -> String {
        format!("{base_url}/{}/{}", role.name(), self.of(role))
    }

    /// Whether a request for this path may go on to its handler.
    pub fn admit(&self, path: &str) -> bool {
        let mut parts = path.split('/').skip(1);
        let first = parts.next().unwrap_or_default();
        let given_token = parts.next().unwrap_or_default();
        match Role::named(first) {
            Some(role) => files::is_token(given_token, self.of(role)),
            None => first == PUBLIC_FOLDER,
        }
    }

    fn of(&self, role: Role) -> &str {
        match role {
            Role::Join => &self.join,
            Role::Board => &self.board,
            Role::Projector => &self.projector,
        }
    }
}

fn lasting_token(store: &Store, setting: Setting) -> Result<String> {
    if let Some(token) = store.setting(setting)? {
        return Ok(token);
    }
    let token = files::token();
    store.set(setting, &token)?;
    Ok(token)
}
