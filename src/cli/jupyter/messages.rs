//! Everything that the kernel says, as types.
//!
//! A [`Reply`] goes to the one client that asked. A [`Broadcast`] goes to every client. Each knows
//! the name that Jupyter's messaging specification gives it.

use crate::cli::course::nbformat::{Content, Empty, Failure, Forms, LANGUAGE, Language};
use jupyter_protocol::{JupyterMessage, JupyterMessageContent, UnknownMessage};
use serde::Serialize;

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
}

impl Reply {
    pub fn to(&self, request: &JupyterMessage) -> JupyterMessage {
        let name = match self {
            Reply::Execute(_) => "execute_reply",
            Reply::Complete(_) => "complete_reply",
            Reply::Inspect(_) => "inspect_reply",
            Reply::IsComplete(_) => "is_complete_reply",
            Reply::KernelInfo(_) => "kernel_info_reply",
            Reply::CommInfo(_) => "comm_info_reply",
            Reply::History(_) => "history_reply",
            Reply::Interrupt(_) => "interrupt_reply",
            Reply::Shutdown(_) => "shutdown_reply",
        };
        message(name, self, request)
    }

    pub fn kernel_info() -> Reply {
        Reply::KernelInfo(Success::Ok(KernelInfo {
            protocol_version: "5.3",
            implementation: "warpbook",
            implementation_version: env!("CARGO_PKG_VERSION"),
            language_info: LANGUAGE,
            banner: "warpbook: Rust cells, %%cuda cells and %%exercise cells",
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

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub enum Execution {
    Ok {
        execution_count: u32,
        payload: [Empty; 0],
        user_expressions: Empty,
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

/// This kernel keeps none.
#[derive(Serialize)]
pub struct History {
    pub history: [Empty; 0],
}

#[derive(Serialize)]
pub struct Shutdown {
    pub restart: bool,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Broadcast {
    Status { execution_state: Activity },
    Input { code: String, execution_count: u32 },
    Output(Content),
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    Busy,
    Idle,
}

impl Broadcast {
    pub fn about(&self, request: &JupyterMessage) -> JupyterMessage {
        let name = match self {
            Broadcast::Status { .. } => "status",
            Broadcast::Input { .. } => "execute_input",
            Broadcast::Output(content) => content.type_name(),
        };
        message(name, self, request)
    }
}

/// The crate's own types are not used for the content, since a notebook file shares ours.
fn message(name: &str, content: &impl Serialize, parent: &JupyterMessage) -> JupyterMessage {
    let content = serde_json::to_value(content).expect("every message is an object whose keys are text");
    let content = JupyterMessageContent::UnknownMessage(UnknownMessage { msg_type: name.into(), content });
    JupyterMessage::new(content, Some(parent))
}
