//! A transcript's bytes to the events of its runs, with no file I/O.
//!
//! The clients' logs stream. Each file is cut into `lines`, which one of the `formats` decodes
//! without knowing of any other file. The [`Reader`] merges the files by time, and the `ledger` drops
//! what they repeat. Everything else is one of the `documents`, which are read whole.

mod delegations;
mod documents;
mod formats;
mod item;
mod json;
mod ledger;
mod lines;
mod locator;
mod open;
mod reader;
mod recent;
mod stream;
mod stripped;
mod text;

pub use documents::is_binary;
pub use locator::{Child, Locator, NoChildren, Wanted};
pub use open::{Events, Run, read};
pub use reader::Reader;

/// Why a transcript holds no run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is empty")]
    Empty,
    #[error(
        "it is in no known transcript format; those are the records of Claude Code, Codex, Gemini \
         CLI, OpenHands, SWE-agent, mini-swe-agent, Inspect, LangGraph, CrewAI, AutoGen and the \
         OpenAI Agents SDK, ATIF, OpenTelemetry traces, and lists of chat messages"
    )]
    UnknownFormat,
    #[error("it holds no conversation, only the client's bookkeeping")]
    NoConversation,
    /// It looks like a transcript.
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it {0}, which is the limit; split it by run")]
    OverLimit(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
