//! Everything that the kernel says, as types.
//!
//! A [`Reply`] goes to the one client that asked. A [`Broadcast`] goes to every client. The shapes
//! are those of Jupyter's messaging specification, version 5.3.

use super::inputs::Entry;
use super::requests::Restart;
use crate::cli::course::nbformat::{Content, Empty, Failure, Forms, LANGUAGE, Language};
use jupyter_protocol::{JupyterMessage, JupyterMessageContent, UnknownMessage};
use serde::Serialize;
use std::collections::BTreeMap;

/// A message, and the socket that it leaves by.
pub enum Outgoing {
    Reply(JupyterMessage),
    Broadcast(JupyterMessage),
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Execute(Execution),
    Complete(Success<Matches>),
    Inspect(Success<Inspection>),
    IsComplete(Completeness),
    KernelInfo(Success<KernelInfo>),
    CommInfo(Success<Comms>),
    History(Success<History>),
    Interrupt(Success<Empty>),
    Shutdown(Success<Shutdown>),
    Refused(Refusal),
}

impl Reply {
    /// A reply is named after its request. `None` if that is a kind of message which expects no reply.
    pub fn to(&self, request: &JupyterMessage) -> Option<JupyterMessage> {
        let action = request.header.msg_type.strip_suffix("_request")?;
        Some(message(&format!("{action}_reply"), self, Some(request)))
    }

    pub fn shutdown(asked: &Restart) -> Reply {
        Reply::Shutdown(Success::Ok(Shutdown { restart: asked.restart }))
    }

    pub fn kernel_info() -> Reply {
        Reply::KernelInfo(Success::Ok(KernelInfo {
            protocol_version: "5.3",
            implementation: "warpbook",
            implementation_version: env!("CARGO_PKG_VERSION"),
            language_info: LANGUAGE,
            banner: "warpbook: Rust cells, and %%cuda, %%program and %%exercise cells. For exercises: :hint, \
                     :solution, \
                     :progress, :load, :reset, :history and :restore",
            help_links: [],
        }))
    }
}

/// Adds `"status": "ok"` to a reply's fields.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Success<T> {
    Ok(T),
}

/// Adds `"status": "error"`.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Refusal {
    Error(Failure),
}

/// One of the expressions that came with a cell.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Evaluated {
    Ok { data: Forms, metadata: Empty },
    Error(Failure),
}

/// Something for the front end to do.
#[derive(Serialize)]
#[serde(tag = "source", rename_all = "snake_case")]
pub enum Payload {
    /// Add a cell below the one that ran, or with `replace` in its place.
    SetNextInput { text: String, replace: bool },
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Execution {
    Ok {
        execution_count: u32,
        payload: Vec<Payload>,
        user_expressions: BTreeMap<String, Evaluated>,
    },
    Error {
        #[serde(flatten)]
        failure: Failure,
        execution_count: u32,
    },
    /// It was queued behind a cell that failed.
    Aborted {
        execution_count: u32,
    },
}

/// The two places count code points.
#[derive(Serialize)]
pub struct Matches {
    pub matches: Vec<String>,
    pub cursor_start: usize,
    pub cursor_end: usize,
    pub metadata: Empty,
}

#[derive(Serialize)]
pub struct Inspection {
    found: bool,
    data: Help,
    metadata: Empty,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Help {
    Found(Forms),
    Nothing(Empty),
}

impl Inspection {
    pub fn new(help: Option<Forms>) -> Inspection {
        let found = help.is_some();
        Inspection { found, data: help.map_or(Help::Nothing(Empty {}), Help::Found), metadata: Empty {} }
    }
}

/// Tells a console whether Enter should run the code, or start another line.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Completeness {
    Complete,
    Incomplete { indent: &'static str },
    Invalid,
}

#[derive(Serialize)]
pub struct KernelInfo {
    protocol_version: &'static str,
    implementation: &'static str,
    implementation_version: &'static str,
    language_info: Language,
    banner: &'static str,
    help_links: [Empty; 0],
}

/// This kernel opens none.
#[derive(Serialize)]
pub struct Comms {
    pub comms: Empty,
}

#[derive(Serialize)]
pub struct History {
    pub history: Vec<Entry>,
}

#[derive(Serialize)]
pub struct Shutdown {
    restart: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Broadcast {
    Status { execution_state: Activity },
    Input { code: String, execution_count: u32 },
    Output(Content),
    CommClose { comm_id: String, data: Empty },
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    Starting,
    Busy,
    Idle,
}

impl Broadcast {
    pub fn about(&self, request: Option<&JupyterMessage>) -> JupyterMessage {
        let name = match self {
            Broadcast::Status { .. } => "status",
            Broadcast::Input { .. } => "execute_input",
            Broadcast::Output(content) => content.type_name(),
            Broadcast::CommClose { .. } => "comm_close",
        };
        let mut broadcast = message(name, self, request);
        // Where a reply has its client's address, a broadcast has a topic.
        broadcast.zmq_identities = vec![name.into()];
        broadcast
    }
}

/// The crate's own types are not used for the content, since a notebook file shares ours.
fn message(name: &str, content: &impl Serialize, parent: Option<&JupyterMessage>) -> JupyterMessage {
    let content = serde_json::to_value(content).expect("every message is an object whose keys are text");
    let content = JupyterMessageContent::UnknownMessage(UnknownMessage { msg_type: name.into(), content });
    JupyterMessage::new(content, parent)
}
