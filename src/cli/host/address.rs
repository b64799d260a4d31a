//! Where the live book or JupyterLab listens, and how the learner gets there.

use super::{files, machine, process};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Listening {
    /// The port to listen on; 0 takes any free one
    #[arg(long)]
    port: Option<u16>,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// Listen on this address instead of loopback, such as a compute node's internal one
    #[arg(long, value_name = "IP")]
    listen: Option<IpAddr>,
    /// Write the address and its token to this private file, and print neither
    #[arg(long, value_name = "FILE")]
    address_file: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct Address {
    format: u64,
    host: String,
    socket: SocketAddr,
    /// With its token.
    path: String,
}

impl Listening {
    /// A browser keeps edits by port, so the usual one is tried first.
    pub fn bind(&self, usual_port: u16) -> Result<TcpListener> {
        let ip = self.listen.unwrap_or(Ipv4Addr::LOCALHOST.into());
        match self.port {
            Some(port) => TcpListener::bind((ip, port))
                .with_context(|| format!("cannot listen on port {port} of {ip}: choose another with --port")),
            None => (usual_port..usual_port + 200)
                .chain([0])
                .find_map(|port| TcpListener::bind((ip, port)).ok())
                .with_context(|| format!("cannot listen on {ip}")),
        }
    }

    pub fn announce(&self, what: &str, socket: SocketAddr, path: String) -> Result<()> {
        let address = Address { format: 1, host: machine::host_name(), socket, path };
        if let Some(file) = &self.address_file {
            println!("{what} is listening. Its address is in {}", file.display());
            return files::write_secret(file, serde_json::to_vec(&address)?);
        }
        println!("{what} is at\n\n    {}\n", address.url());
        if std::env::var_os("SSH_CONNECTION").is_some() || !socket.ip().is_loopback() {
            let submit_host = ["SLURM_SUBMIT_HOST", "SGE_O_HOST"].iter().find_map(|name| std::env::var(name).ok());
            println!(
                "To reach it, first run this on your own computer:\n\n    {}\n",
                address.tunnel(&submit_host.unwrap_or(address.host.clone()))
            );
        }
        println!("Anyone with the address can run code as you. Press Ctrl-C to stop.");
        if !self.no_open {
            process::open_browser(&address.url());
        }
        Ok(())
    }
}

impl Address {
    pub fn read(path: &Path) -> Result<Address> {
        files::read_versioned(path, 1)
    }

    pub fn url(&self) -> String {
        format!("http://localhost:{}{}", self.socket.port(), self.path)
    }

    pub fn tunnel(&self, login_host: &str) -> String {
        tunnel(self.socket, &self.host, login_host)
    }
}

/// It has no quotes or shell syntax, so it is the same in bash, zsh and PowerShell.
pub fn tunnel(socket: SocketAddr, host: &str, login_host: &str) -> String {
    let user = machine::user_name();
    let port = socket.port();
    if socket.ip().is_loopback() && host != login_host {
        format!("ssh -N -L {port}:{socket} -J {user}@{login_host} {user}@{host}")
    } else {
        format!("ssh -N -L {port}:{socket} {user}@{login_host}")
    }
}

/// Ends when the user presses Ctrl-C, or the scheduler or the terminal ends us.
pub async fn told_to_stop() -> Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    Ok(())
}

/// One thread serves every connection, which suits a login node.
pub fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(4).build()?;
    let result = runtime.block_on(work);
    runtime.shutdown_background();
    result
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tunnel_jumps_only_to_reach_another_machines_loopback() {
        let jumps = |socket: &str, host| super::tunnel(socket.parse().unwrap(), host, "login").contains(" -J ");
        assert!(jumps("127.0.0.1:8000", "node1"));
        assert!(!jumps("127.0.0.1:8000", "login"));
        assert!(!jumps("192.0.2.1:8000", "node1"));
    }
}
