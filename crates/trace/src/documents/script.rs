//! A conversation as a document gives it, before calls are paired and their results are read.

use foldhash::HashMap;
use jiff::Timestamp;
use vouchsafe_core::run::{Author, Gap, Hints, Place, Request, Status};

use super::text::Document;
use crate::json::{Fields, Lazy};

#[derive(Default)]
pub struct Script {
    pub format: &'static str,
    pub name: String,
    pub cues: Vec<Cue>,
    /// By the tool's name.
    pub hints: HashMap<String, Hints>,
    /// Of what is added next.
    pub place: Place,
    pub time: Option<Timestamp>,
    pub is_subagent: bool,
}

#[derive(Clone)]
pub struct Cue {
    pub place: Place,
    pub time: Option<Timestamp>,
    pub is_subagent: bool,
    pub piece: Piece,
}

#[derive(Clone)]
pub enum Piece {
    System(String),
    User(String),
    Agent(String),
    /// Text from the harness, which may quote anything.
    Notice(String),
    Call(Asked),
    Reply(Reply),
    Directory(String),
    Compaction,
    Gap(Gap),
}

#[derive(Clone, Default)]
pub struct Asked {
    /// It may be empty, or not unique.
    pub id: String,
    pub tool: String,
    /// Empty if they are not on record.
    pub arguments: String,
    /// Where the format knows better than the tool's name and arguments would tell.
    pub request: Option<Request>,
    pub is_by_human: bool,
}

#[derive(Clone, Default)]
pub struct Reply {
    /// The call's id and tool, as far as they are given.
    pub id: String,
    pub tool: String,
    pub output: String,
    /// Where the record states it apart from the output.
    pub status: Option<Status>,
    pub refused_by: Option<Author>,
}

impl Asked {
    pub fn new(id: Lazy, tool: Lazy, arguments: Lazy) -> Self {
        let (id, tool) = (id.scalar().into(), tool.string().unwrap_or_default());
        Self { id, tool, arguments: arguments.text_or_json(), ..Self::default() }
    }
}

impl Reply {
    pub fn new(id: Lazy, output: String) -> Self {
        Self { id: id.scalar().into(), output, ..Self::default() }
    }

    /// Takes the status from the fields in which converters and harnesses put it.
    pub fn with_status_in(mut self, fields: &Fields) -> Self {
        let code = fields.any(&["exit_code", "exitCode", "returncode", "return_code"]).code();
        let is_error =
            fields.any(&["is_error", "isError"]).is_true() || fields.word("status") == "error";
        self.status = match code {
            Some(-1) if !is_error => Some(Status::Running),
            Some(code) if code != -1 => Some(Status::from_exit_code(code)),
            _ if is_error => Some(Status::Failed(None)),
            _ => self.status,
        };
        self
    }
}

impl Script {
    pub fn new(format: &'static str) -> Self {
        Self { format, place: Place { source: 0, line: 1 }, ..Self::default() }
    }

    pub fn add(&mut self, piece: Piece) {
        let Self { place, time, is_subagent, .. } = *self;
        self.cues.push(Cue { place, time, is_subagent, piece });
    }

    /// Moves to where `value` stands, if that is in the document's own text.
    pub fn go_to(&mut self, document: Option<&Document>, value: Lazy) {
        self.place = document.and_then(|it| it.place(value)).unwrap_or(self.place);
    }

    pub fn set_time(&mut self, value: Lazy) {
        self.time = time(value).or(self.time);
    }

    pub fn damaged(&mut self, place: Place, cause: &str) {
        self.place = place;
        self.add(Piece::Gap(Gap::Damaged { cause: cause.into(), could_hide_call: true }));
    }

    /// Takes MCP annotations from a list of tools' definitions.
    pub fn define(&mut self, tools: Lazy) {
        for outer in tools.objects() {
            let tool = if outer.get("function").is_object() {
                outer.inner("function")
            } else {
                outer.clone()
            };
            let notes = tool.get("annotations").or(outer.get("annotations")).fields();
            let hint = |names: &[&str]| notes.any(names).parse();
            let hints = Hints {
                read_only: hint(&["readOnlyHint", "read_only_hint", "read_only"]),
                destructive: hint(&["destructiveHint", "destructive_hint"]),
                open_world: hint(&["openWorldHint", "open_world_hint"]),
            };
            self.hints.extend(tool.get("name").string().map(|name| (name, hints)));
        }
    }
}

/// A date and time, taken as UTC if it has no offset, or a count since 1970 in any usual unit.
pub fn time(value: Lazy) -> Option<Timestamp> {
    let text = value.scalar();
    let whole = text.split('.').next().unwrap_or(text);
    if let Ok(count) = whole.parse::<i128>() {
        let nanoseconds = match count {
            ..100_000_000_000 => (text.parse::<f64>().ok()? * 1e9) as i128,
            100_000_000_000..100_000_000_000_000 => count * 1_000_000,
            100_000_000_000_000..100_000_000_000_000_000 => count * 1000,
            _ => count,
        };
        return i64::try_from(nanoseconds)
            .ok()
            .and_then(|it| Timestamp::from_nanosecond(it.into()).ok());
    }
    let in_utc = || jiff::tz::Offset::UTC.to_timestamp(text.parse().ok()?).ok();
    text.parse().ok().or_else(in_utc)
}
