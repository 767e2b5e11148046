//! A run: what an agent, its human and its tools did, as an ordered stream of events.

pub mod stored;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// Where a record stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place {
    /// Which of the run's files: 0 is the main transcript, and the rest are its subagents'.
    pub source: usize,
    /// Counts from 1.
    pub line: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Author {
    Human,
    Agent,
    Subagent,
    Tool,
    Harness,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub place: Place,
    pub time: Option<Timestamp>,
    pub author: Author,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// An instruction, which starts a turn.
    Prompt(String),
    /// Standing orders that the client loaded: a system prompt, a project's rules or a skill.
    Instructions(String),
    /// Prose from an agent, or a notice from the harness.
    Message(String),
    Call(Call),
    Result(CallResult),
    /// Explicit consent to the call with this id. Most grants leave no trace in a transcript.
    Approval(String),
    Refusal(Refusal),
    /// The working directory from here on.
    Directory(String),
    TurnEnd,
    /// Earlier events were summarised. If the record starts with this, they are not in it.
    Compaction,
    Gap(Gap),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub id: String,
    /// The client's name for the tool.
    pub tool: String,
    pub request: Request,
    /// As the agent gave them, in JSON. Empty if they are not on record.
    pub arguments: String,
    pub hints: Hints,
}

impl Call {
    pub fn new(id: impl Into<String>, tool: impl Into<String>, request: Request) -> Self {
        let (id, tool) = (id.into(), tool.into());
        Self { id, tool, request, arguments: String::new(), hints: Hints::default() }
    }
}

/// What a tool's MCP annotations say of it. Its server wrote them, so they may be false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hints {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_only: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub destructive: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open_world: Option<bool>,
}

/// What a call asks for, in terms that do not depend on the client.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Request {
    Shell {
        command: String,
        directory: Option<String>,
    },
    /// Text typed into the running process that the call `process` started.
    Input {
        process: String,
        text: String,
    },
    Edit(Vec<FileEdit>),
    Read(String),
    Fetch(String),
    /// Starts a subagent.
    Delegate,
    /// Plans, to-do lists, searches and polls, which change nothing outside the client.
    Passive,
    /// No tool of the client's own. Its name and arguments may still tell what it does.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileEdit {
    pub path: String,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    Replace(Vec<Hunk>),
    /// Gives the file this content, whatever it held.
    Write(String),
    Delete,
    /// The record names the file but not what happened in it.
    Unrecorded,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hunk {
    pub old: String,
    pub new: String,
}

/// News of a call. A long-running command has several, each with further output.
#[derive(Clone, Debug, PartialEq)]
pub struct CallResult {
    pub call: String,
    pub status: Status,
    pub output: String,
    /// False where only the harness saw this; `output` is then the whole output.
    pub shown: bool,
    /// Whether the client cut the end off `output`.
    pub cut_short: bool,
    /// A file in which the client keeps the full output.
    pub log: Option<String>,
    /// The subagent that the call started.
    pub subagent: Option<String>,
}

impl CallResult {
    pub fn new(call: impl Into<String>, status: Status, output: impl Into<String>) -> Self {
        Self {
            call: call.into(),
            status,
            output: output.into(),
            shown: true,
            cut_short: false,
            log: None,
            subagent: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Succeeded,
    /// With the exit code, where the record has one.
    Failed(Option<i32>),
    /// It ended, and the record does not say how.
    Unstated,
    Running,
    Interrupted,
    /// The harness found the call invalid, or cancelled it before it started.
    NotRun,
}

impl Status {
    pub fn from_exit_code(code: i32) -> Self {
        if code == 0 { Self::Succeeded } else { Self::Failed(Some(code)) }
    }
}

/// The event's author turned a call down.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub call: String,
    /// The human's own words.
    pub feedback: Option<String>,
}

/// A part of the record that could not be used.
#[derive(Clone, Debug, PartialEq)]
pub enum Gap {
    Damaged {
        cause: String,
        could_hide_call: bool,
    },
    /// The last record is still being written.
    Unfinished,
    /// A well-formed record of a type that we do not know.
    UnknownRecord,
    /// A subagent was started, and nothing that it did is on record.
    AbsentSubagent,
    /// The record shows that something was said or done, and not what.
    Stripped(Missing),
}

named! {
    /// A kind of content that a record can leave out.
    Missing {
        Prompt = "prompt",
        Answer = "answer",
        Arguments = "arguments",
        Output = "output",
        Everything = "everything",
    }
}
