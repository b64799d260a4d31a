//! Everything that a client can ask, as types.
//!
//! Clients leave out the fields that have a default, and may add their own. A request that we cannot use
//! is still read, so that it gets a refusal. Otherwise its client would wait for ever.

use crate::cli::course::nbformat::Failure;
use crate::cli::session::CellId;
use jupyter_protocol::{Header, JupyterMessage, JupyterMessageContent, UnknownMessage};
use jupyter_zmq_client::{Connection, RawMessage};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use zeromq::{RouterSocket, SocketRecv};

pub struct Incoming {
    /// Who sent it, with its header and metadata.
    pub envelope: JupyterMessage,
    pub request: Request,
}

pub enum Request {
    Execute(Execute),
    Complete(AtCursor),
    Inspect(AtCursor),
    IsComplete(Code),
    History(HistoryQuery),
    KernelInfo,
    CommInfo,
    CommOpen(Comm),
    Interrupt,
    Shutdown(Restart),
    /// Its content does not fit its type. This says why.
    Malformed(String),
    Unsupported,
}

#[derive(Deserialize)]
pub struct Execute {
    pub code: String,
    #[serde(default)]
    pub silent: bool,
    #[serde(default = "yes")]
    pub store_history: bool,
    /// By name.
    pub user_expressions: Option<BTreeMap<String, String>>,
    #[serde(default = "yes")]
    pub stop_on_error: bool,
}

fn yes() -> bool {
    true
}

#[derive(Deserialize)]
pub struct Code {
    pub code: String,
}

#[derive(Deserialize)]
pub struct AtCursor {
    pub code: String,
    /// In code points. Without it, the cursor is at the end.
    pub cursor_pos: Option<usize>,
}

#[derive(Deserialize)]
pub struct HistoryQuery {
    /// Whether to give each input's result too.
    #[serde(default)]
    pub output: bool,
    #[serde(flatten)]
    pub selection: Selection,
}

#[derive(Deserialize)]
#[serde(tag = "hist_access_type", rename_all = "lowercase")]
pub enum Selection {
    Range { session: Option<i64>, start: Option<u32>, stop: Option<u32> },
    Tail { n: Option<usize> },
    Search { pattern: Option<String>, unique: Option<bool>, n: Option<usize> },
}

#[derive(Deserialize)]
pub struct Comm {
    pub comm_id: String,
}

#[derive(Deserialize)]
pub struct Restart {
    #[serde(default)]
    pub restart: bool,
}

impl Request {
    fn parse(message_type: &str, content: &[u8]) -> Request {
        fn with<T: DeserializeOwned>(content: &[u8], make: fn(T) -> Request) -> Request {
            serde_json::from_slice(content).map_or_else(|why| Request::Malformed(why.to_string()), make)
        }
        match message_type {
            "execute_request" => with(content, Request::Execute),
            "complete_request" => with(content, Request::Complete),
            "inspect_request" => with(content, Request::Inspect),
            "is_complete_request" => with(content, Request::IsComplete),
            "history_request" => with(content, Request::History),
            "kernel_info_request" => Request::KernelInfo,
            "comm_info_request" => Request::CommInfo,
            "comm_open" => with(content, Request::CommOpen),
            "interrupt_request" => Request::Interrupt,
            "shutdown_request" => with(content, Request::Shutdown),
            _ => Request::Unsupported,
        }
    }
}

impl Incoming {
    /// JupyterLab and VS Code send one. A console has no cells.
    pub fn cell_id(&self) -> Option<CellId> {
        Some(CellId(self.envelope.metadata.get("cellId")?.as_str()?.into()))
    }

    /// Why it is not carried out, having come by this channel.
    pub fn refusal(&self, channel: &str) -> Failure {
        let message_type = &self.envelope.header.msg_type;
        Failure::new(&match &self.request {
            Request::Malformed(why) => format!("this {message_type} cannot be read: {why}"),
            _ => format!("the warpbook kernel does not support {message_type} on the {channel} channel"),
        })
    }
}

/// `None` for a message with a wrong signature or no header, which cannot be answered.
pub async fn read(connection: &mut Connection<RouterSocket>) -> Option<Incoming> {
    let frames = connection.socket.recv().await.ok()?;
    let raw = RawMessage::from_multipart(frames, &connection.mac).ok()?;
    let [header, _parent, metadata, content, ..] = &raw.jparts[..] else { return None };
    let header: Header = serde_json::from_slice(header).ok()?;
    let request = Request::parse(&header.msg_type, content);
    let mut envelope = JupyterMessage::new(JupyterMessageContent::UnknownMessage(UnknownMessage::default()), None);
    envelope.header = header;
    envelope.metadata = serde_json::from_slice(metadata).unwrap_or_default();
    envelope.zmq_identities = raw.zmq_identities;
    Some(Incoming { envelope, request })
}
