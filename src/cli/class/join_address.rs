//! The one link that learners are given, `http://HOST:PORT/join/TOKEN`.
//!
//! The token says which class it is. The rest says only where its server is today.

use crate::cli::host::files;
use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct JoinAddress(String);

impl JoinAddress {
    pub fn parse(text: &str) -> Result<JoinAddress> {
        let url = text.trim().trim_end_matches('/');
        let is_web = url.starts_with("http://") || url.starts_with("https://");
        let before_token = url.rsplit('/').nth(1);
        ensure!(
            is_web && before_token == Some("join"),
            "that is not a join address, which looks like http://HOST:PORT/join/CODE"
        );
        Ok(JoinAddress(url.into()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Names the class, even if its server moves. It does not give the token away.
    pub fn class_id(&self) -> String {
        let token = self.0.rsplit('/').next();
        files::fingerprint(token)
    }

    pub fn is_encrypted(&self) -> bool {
        self.0.starts_with("https:")
    }

    /// Whether only the server's own machine can reach it.
    pub fn is_loopback(&self) -> bool {
        let Some((_scheme, host_and_path)) = self.0.split_once("://") else { return false };
        ["127.", "localhost", "[::1]"].iter().any(|loopback| host_and_path.starts_with(loopback))
    }
}
