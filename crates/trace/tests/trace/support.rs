//! Reads a transcript into one short line for each event.

use std::io::Cursor;

use serde_json::Value;
use vouchsafe_core::run::{Body, CallResult, Event, Gap, Request};
use vouchsafe_trace::{Child, Error, Locator, NoChildren, Reader, Wanted};

pub fn jsonl(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

pub fn events(bytes: &[u8]) -> Result<Vec<Event>, Error> {
    let mut reader = Reader::open(bytes, NoChildren)?;
    let events = reader.by_ref().collect();
    reader.finish().map(|()| events)
}

pub fn outline(records: &[Value]) -> Vec<String> {
    outline_of(jsonl(records).as_bytes())
}

pub fn outline_of(bytes: &[u8]) -> Vec<String> {
    Reader::open(bytes, NoChildren).unwrap().map(describe).collect()
}

/// Each run's format, name and outline, without places.
pub type Runs = Vec<(&'static str, String, Vec<String>)>;

pub fn runs_with<'a>(bytes: &'a [u8], files: impl Locator<'a>) -> Result<Runs, Error> {
    let mut runs = Vec::new();
    let unplaced = |event| describe(event).split_once(' ').unwrap().1.to_owned();
    vouchsafe_trace::read(bytes, files, &mut |run| {
        runs.push((run.format, run.name, run.events.map(unplaced).collect()));
    })?;
    Ok(runs)
}

pub fn runs(bytes: impl AsRef<[u8]>) -> Result<Runs, Error> {
    runs_with(bytes.as_ref(), NoChildren)
}

/// The outline of a document's only run.
#[track_caller]
pub fn story(document: &Value) -> Vec<String> {
    let [(_, _, outline)] = runs(format!("{document:#}")).unwrap().try_into().unwrap();
    outline
}

/// Subagents' transcripts, by id.
#[derive(Default)]
pub struct Files {
    /// Found without being named.
    pub filed: Vec<(&'static str, Vec<Value>)>,
    pub named: Vec<(&'static str, Vec<Value>)>,
}

impl Files {
    pub fn outline(self, main: &[Value]) -> Vec<String> {
        Reader::open(Cursor::new(jsonl(main)), self).unwrap().map(describe).collect()
    }
}

impl<'a> Locator<'a> for Files {
    fn find(&mut self, wanted: &Wanted) -> Vec<Child<'a>> {
        let found = match wanted {
            Wanted::ClaudeSession => std::mem::take(&mut self.filed),
            Wanted::ClaudeAgent { agent: id, .. } | Wanted::CodexThread { thread: id, .. } => {
                self.named.extract_if(.., |(name, _)| name == id).collect()
            }
            Wanted::GeminiSession { .. } | Wanted::LaterEvents => std::mem::take(&mut self.filed),
        };
        let child = |(id, records): (&str, Vec<Value>)| Child {
            id: id.to_owned(),
            bytes: Box::new(Cursor::new(jsonl(&records))),
        };
        found.into_iter().map(child).collect()
    }
}

fn describe(Event { place, author, body, .. }: Event) -> String {
    let what = match body {
        Body::Prompt(text) => format!("{author:?} asks {text}"),
        Body::Message(text) => format!("{author:?} says {text}"),
        Body::Call(call) => format!("{author:?} calls {} {}", call.id, request(call.request)),
        Body::Result(news) => result(news),
        Body::Approval(call) => format!("{author:?} approves {call}"),
        Body::Refusal(refusal) => {
            let feedback = refusal.feedback.map(|words| format!(": {words}")).unwrap_or_default();
            format!("{author:?} refuses {}{feedback}", refusal.call)
        }
        Body::Directory(path) => format!("in {path}"),
        Body::Gap(Gap::Damaged { could_hide_call: true, .. }) => "damage".to_owned(),
        Body::Gap(Gap::Damaged { .. }) => "harmless damage".to_owned(),
        Body::Gap(gap) => format!("{gap:?}"),
        other => format!("{other:?}"),
    };
    match place.source {
        0 => format!("{} {what}", place.line),
        source => format!("{source}:{} {what}", place.line),
    }
}

fn request(request: Request) -> String {
    match request {
        Request::Shell { command, directory: None } => format!("$ {command}"),
        Request::Shell { command, directory: Some(directory) } => format!("{directory}$ {command}"),
        Request::Input { process, text } => format!("{process} < {text}"),
        Request::Edit(edits) => {
            let edits = edits.iter().map(|edit| format!("{} {:?}", edit.path, edit.change));
            edits.collect::<Vec<_>>().join(", ")
        }
        other => format!("{other:?}"),
    }
}

fn result(result: CallResult) -> String {
    let parts = [
        Some(format!("{} {:?}", result.call, result.status)),
        Some(result.output.trim_end().to_owned()).filter(|output| !output.is_empty()),
        (!result.shown).then(|| "(unseen)".to_owned()),
        result.cut_short.then(|| "(cut)".to_owned()),
        result.log.map(|log| format!("(log {log})")),
        result.subagent.map(|id| format!("(subagent {id})")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
