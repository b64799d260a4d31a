//! What the server remembers about itself, so that its links stay the same when it starts again.

use super::Store;
use anyhow::Result;
use rusqlite::OptionalExtension;

#[derive(Clone, Copy)]
pub enum Setting {
    Port,
    /// The join link that the server printed last.
    JoinUrl,
    JoinToken,
    BoardToken,
    ProjectorToken,
}

impl Setting {
    fn stored_name(self) -> &'static str {
        match self {
            Setting::Port => "port",
            Setting::JoinUrl => "join_url",
            Setting::JoinToken => "join",
            Setting::BoardToken => "board",
            Setting::ProjectorToken => "projector",
        }
    }
}

impl Store {
    pub fn setting(&self, setting: Setting) -> Result<Option<String>> {
        let sql = "SELECT value FROM settings WHERE name = ?";
        Ok(self.connection.query_row(sql, [setting.stored_name()], |row| row.get(0)).optional()?)
    }

    pub fn set(&self, setting: Setting, value: &str) -> Result<()> {
        self.connection.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [setting.stored_name(), value])?;
        Ok(())
    }
}
