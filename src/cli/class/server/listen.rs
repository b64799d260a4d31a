//! Where the server listens, and how it says so. It takes its last port if it can, so that learners' links last.

use crate::cli::class::store::{Setting, Store};
use crate::cli::host::{files, machine};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;

const USUAL_PORT: u16 = 8478;

/// Where a server is. One that runs in a job leaves this in a file, for the command that submitted the job.
pub struct Announcement {
    pub socket: SocketAddr,
    /// A line for each role.
    pub links: String,
    /// Whether it began a class or resumed one, and in which file.
    pub opening: String,
}

/// The file holds a JSON array: the socket, the links and the opening. The first release wrote no opening.
#[derive(Serialize, Deserialize)]
struct AddressFile(SocketAddr, String, #[serde(default)] String);

impl Announcement {
    pub fn write(&self, file: &Path) -> Result<()> {
        files::write_secret(
            file,
            serde_json::to_vec(&AddressFile(self.socket, self.links.clone(), self.opening.clone()))?,
        )
    }

    pub fn read(file: &Path) -> Result<Announcement> {
        let AddressFile(socket, links, opening) = serde_json::from_slice(&std::fs::read(file)?)?;
        Ok(Announcement { socket, links, opening })
    }
}

pub fn bind(wanted: Option<&str>, store: &Store) -> Result<TcpListener> {
    let last_port: Option<u16> = store.setting(Setting::Port)?.and_then(|port| port.parse().ok());
    let usual = SocketAddr::from((Ipv4Addr::LOCALHOST, last_port.unwrap_or(USUAL_PORT))).to_string();
    let wanted = wanted.unwrap_or(&usual).trim();
    let listener = bind_preferring(wanted, last_port)
        .with_context(|| format!("cannot listen on {wanted}: choose with --listen ADDRESS:PORT"))?;
    store.set(Setting::Port, &listener.local_addr()?.port().to_string())?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

/// Port 0 asks for any free port, and the last one is the best of those.
fn bind_preferring(wanted: &str, last_port: Option<u16>) -> std::io::Result<TcpListener> {
    if let Some(host) = wanted.strip_suffix(":0")
        && let Some(port) = last_port
        && let Ok(listener) = TcpListener::bind(format!("{host}:{port}"))
    {
        return Ok(listener);
    }
    TcpListener::bind(wanted)
}

/// What every link starts with.
pub fn base_url(socket: SocketAddr, public_url: Option<&str>) -> String {
    match public_url {
        Some(url) => url.trim_end_matches('/').into(),
        None if socket.ip().is_unspecified() => format!("http://{}:{}", machine::host_name(), socket.port()),
        None => format!("http://{socket}"),
    }
}
