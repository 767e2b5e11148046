//! The run format, version 1: a [`Header`], then a [`Record`] on each line of JSON.
//!
//! Stored runs must open in every later release, so these types stand apart from those in memory.
//! They may gain optional fields, and events that no verdict depends on. Anything else needs a new
//! version.

mod request;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::request::Asked;
use super::{Author, Body, Call, CallResult, Event, Gap, Hints, Missing, Refusal, Status};

pub const FORMAT: &str = "vouchsafe-run";
const VERSION: u64 = 1;
/// The member of ATIF's `extra` objects that holds what ATIF has no field for.
pub const ATIF_KEY: &str = "vouchsafe";

#[derive(Serialize)]
pub struct Header<'a> {
    format: &'static str,
    version: u64,
    /// The format of the transcript that it was made from.
    pub origin: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub name: &'a str,
    /// How many follow, so that a copy that was cut short cannot pass for the whole.
    events: u64,
}

impl<'a> Header<'a> {
    pub fn new(origin: &'a str, name: &'a str, events: u64) -> Self {
        Self { format: FORMAT, version: VERSION, origin, name, events }
    }

    /// How many events `header` promises, or why its run cannot be read.
    pub fn promise(header: &Value) -> Result<u64, String> {
        match header.get("version").and_then(Value::as_u64) {
            Some(VERSION) => Ok(header.get("events").and_then(Value::as_u64).unwrap_or(0)),
            Some(later @ VERSION..) => Err(format!(
                "the run is in version {later} of the run format, and this release reads up to \
                 version {VERSION}; upgrade Vouchsafe"
            )),
            _ => Err("the header names no version of the run format".into()),
        }
    }

    /// What is wrong with a run that has only `found` events.
    pub fn shortfall(promised: u64, found: u64) -> Option<String> {
        (found < promised).then(|| format!("only {found} of the run's {promised} events are here"))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    author: Author,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Timestamp>,
    /// Where it stood in the transcript that the run was made from.
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Source>,
    #[serde(flatten)]
    what: What,
}

#[derive(Serialize, Deserialize)]
struct Source {
    #[serde(default, skip_serializing_if = "is_default")]
    file: usize,
    line: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
enum What {
    Prompt {
        text: String,
    },
    Instructions {
        text: String,
    },
    Message {
        text: String,
    },
    Call {
        id: String,
        tool: String,
        /// An object as it is, and anything else as its text.
        #[serde(default, skip_serializing_if = "Value::is_null")]
        arguments: Value,
        #[serde(default, skip_serializing_if = "is_default")]
        request: Asked,
        #[serde(default, skip_serializing_if = "is_default")]
        hints: Hints,
    },
    Result {
        call: String,
        status: Ending,
        #[serde(skip_serializing_if = "Option::is_none")]
        exit_code: Option<i32>,
        #[serde(default)]
        output: String,
        #[serde(default, skip_serializing_if = "is_default")]
        unseen: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        cut_short: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        log: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        subagent: Option<String>,
    },
    Approval {
        call: String,
    },
    Refusal {
        call: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
    Directory {
        path: String,
    },
    TurnEnd,
    Compaction,
    Damaged {
        cause: String,
        could_hide_call: bool,
    },
    Unfinished,
    AbsentSubagent,
    Stripped {
        missing: Missing,
    },
    /// Also stands for the events that later releases add.
    #[serde(other)]
    Unknown,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Ending {
    Succeeded,
    Failed,
    Unstated,
    Running,
    Interrupted,
    NotRun,
}

impl From<Event> for Record {
    fn from(Event { place, time, author, body }: Event) -> Self {
        let what = match body {
            Body::Prompt(text) => What::Prompt { text },
            Body::Instructions(text) => What::Instructions { text },
            Body::Message(text) => What::Message { text },
            Body::Call(Call { id, tool, request, arguments, hints }) => {
                let arguments = match serde_json::from_str(&arguments) {
                    Ok(object @ Value::Object(_)) => object,
                    _ if arguments.is_empty() => Value::Null,
                    _ => arguments.into(),
                };
                What::Call { id, tool, request: Asked::of(request, &arguments), arguments, hints }
            }
            Body::Result(CallResult { call, status, output, shown, cut_short, log, subagent }) => {
                let (status, exit_code) = match status {
                    Status::Succeeded => (Ending::Succeeded, None),
                    Status::Failed(code) => (Ending::Failed, code),
                    Status::Unstated => (Ending::Unstated, None),
                    Status::Running => (Ending::Running, None),
                    Status::Interrupted => (Ending::Interrupted, None),
                    Status::NotRun => (Ending::NotRun, None),
                };
                let unseen = !shown;
                What::Result { call, status, exit_code, output, unseen, cut_short, log, subagent }
            }
            Body::Approval(call) => What::Approval { call },
            Body::Refusal(Refusal { call, feedback }) => What::Refusal { call, text: feedback },
            Body::Directory(path) => What::Directory { path },
            Body::TurnEnd => What::TurnEnd,
            Body::Compaction => What::Compaction,
            Body::Gap(Gap::Damaged { cause, could_hide_call }) => {
                What::Damaged { cause, could_hide_call }
            }
            Body::Gap(Gap::Unfinished) => What::Unfinished,
            Body::Gap(Gap::UnknownRecord) => What::Unknown,
            Body::Gap(Gap::AbsentSubagent) => What::AbsentSubagent,
            Body::Gap(Gap::Stripped(missing)) => What::Stripped { missing },
        };
        Self { author, time, source: Some(Source { file: place.source, line: place.line }), what }
    }
}

impl Record {
    /// A call that refers to an argument that it does not have is damage.
    pub fn into_deed(self) -> (Author, Body) {
        let body = match self.what {
            What::Prompt { text } => Body::Prompt(text),
            What::Instructions { text } => Body::Instructions(text),
            What::Message { text } => Body::Message(text),
            What::Call { id, tool, arguments: given, request, hints } => {
                let arguments = match &given {
                    Value::Null => String::new(),
                    Value::String(text) => text.clone(),
                    json => json.to_string(),
                };
                let Some(request) = request.resolve(given) else {
                    let cause = "a request refers to an argument that is not there".into();
                    let damage = Gap::Damaged { cause, could_hide_call: true };
                    return (Author::Harness, Body::Gap(damage));
                };
                Body::Call(Call { id, tool, request, arguments, hints })
            }
            What::Result { call, status, exit_code, output, unseen, cut_short, log, subagent } => {
                let status = match status {
                    Ending::Succeeded => Status::Succeeded,
                    Ending::Failed => Status::Failed(exit_code),
                    Ending::Unstated => Status::Unstated,
                    Ending::Running => Status::Running,
                    Ending::Interrupted => Status::Interrupted,
                    Ending::NotRun => Status::NotRun,
                };
                let shown = !unseen;
                Body::Result(CallResult { call, status, output, shown, cut_short, log, subagent })
            }
            What::Approval { call } => Body::Approval(call),
            What::Refusal { call, text } => Body::Refusal(Refusal { call, feedback: text }),
            What::Directory { path } => Body::Directory(path),
            What::TurnEnd => Body::TurnEnd,
            What::Compaction => Body::Compaction,
            What::Damaged { cause, could_hide_call } => {
                Body::Gap(Gap::Damaged { cause, could_hide_call })
            }
            What::Unfinished => Body::Gap(Gap::Unfinished),
            What::Unknown => Body::Gap(Gap::UnknownRecord),
            What::AbsentSubagent => Body::Gap(Gap::AbsentSubagent),
            What::Stripped { missing } => Body::Gap(Gap::Stripped(missing)),
        };
        (self.author, body)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
