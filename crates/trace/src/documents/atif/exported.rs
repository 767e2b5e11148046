//! ATIF that `vouchsafe export` wrote. Each step, call and result has the rest of its record in
//! `extra`, with its number in the run, since ATIF files a result under its call.

use serde_json::{Map, Value};
use vouchsafe_core::run::stored::{ATIF_KEY, Header, Record};
use vouchsafe_core::run::{Author, Body, Call, CallResult, Refusal, Request};

use crate::documents::script::{Asked, Piece, Reply, Script};
use crate::documents::text::Document;
use crate::json::{Fields, Lazy};

/// The record's name for each of ATIF's fields.
type Names = &'static [(&'static str, &'static str)];
const STEP: Names = &[("text", "message"), ("time", "timestamp")];
const CALL: Names =
    &[("id", "tool_call_id"), ("tool", "function_name"), ("arguments", "arguments")];
const RESULT: Names = &[("call", "source_call_id"), ("output", "content")];

pub fn read(trajectory: &Fields, header: Lazy, document: &Document, script: &mut Script) {
    let promised = match Header::promise(&value(header).unwrap_or_default()) {
        Ok(events) => events,
        Err(cause) => return script.damaged(script.place, &cause),
    };
    let mut parts = Vec::new();
    for step in trajectory.get("steps").objects() {
        let results = step.inner("observation").get("results");
        parts.extend(step.get("tool_calls").objects().map(|call| (call, CALL)));
        parts.extend(results.objects().map(|result| (result, RESULT)));
        if rest(&step).is_object() || !step.word("message").is_empty() {
            parts.push((step, STEP));
        }
    }
    parts.sort_by_cached_key(|(part, _)| rest(part).fields().get("number").parse::<u64>());
    for (part, names) in &parts {
        script.go_to(Some(document), part.whole);
        match record(part, names) {
            Some(record) => add(record, script),
            None => script.damaged(script.place, "it was changed after it was exported"),
        }
    }
    if let Some(cause) = Header::shortfall(promised, parts.len() as u64) {
        script.damaged(script.place, &cause);
    }
}

fn rest<'a>(part: &Fields<'a>) -> Lazy<'a> {
    part.inner("extra").get(ATIF_KEY)
}

fn value(json: Lazy) -> Option<Value> {
    serde_json::from_str(&json.json()).ok()
}

fn record(part: &Fields, names: Names) -> Option<Record> {
    let mut record: Map<String, Value> = serde_json::from_value(value(rest(part))?).ok()?;
    for (ours, theirs) in names.iter().filter(|(_, theirs)| part.get(theirs).is_present()) {
        record.entry(*ours).or_insert(value(part.get(theirs))?);
    }
    serde_json::from_value(record.into()).ok()
}

fn add(record: Record, script: &mut Script) {
    script.time = record.time;
    let (author, body) = record.into_deed();
    script.is_subagent = author == Author::Subagent;
    let piece = match body {
        Body::Prompt(text) => Piece::User(recorded(text)),
        Body::Instructions(text) => Piece::System(text),
        Body::Message(text) if matches!(author, Author::Agent | Author::Subagent) => {
            Piece::Agent(recorded(text))
        }
        Body::Message(text) => Piece::Notice(text),
        Body::Call(call) => return add_call(call, author, script),
        // A script cannot say so, and the agent must not be blamed for what it never saw.
        Body::Result(CallResult { shown: false, .. }) => return,
        Body::Result(CallResult { call, status, output, .. }) => {
            let output = recorded(output);
            Piece::Reply(Reply { id: call, output, status: Some(status), ..Reply::default() })
        }
        Body::Refusal(Refusal { call, .. }) => {
            Piece::Reply(Reply { id: call, refused_by: Some(author), ..Reply::default() })
        }
        Body::Directory(path) => Piece::Directory(path),
        Body::Compaction => Piece::Compaction,
        Body::Gap(gap) => Piece::Gap(gap),
        Body::Approval(_) | Body::TurnEnd => return,
    };
    script.add(piece);
}

/// Text that was one secret must not be taken for a placeholder of text that was never recorded.
fn recorded(text: String) -> String {
    if text == "[redacted]" { text + "\n" } else { text }
}

fn add_call(
    Call { id, tool, request, arguments, hints }: Call,
    author: Author,
    script: &mut Script,
) {
    let delegates = request == Request::Delegate;
    script.hints.insert(tool.clone(), hints);
    let is_by_human = author == Author::Human;
    script.add(Piece::Call(Asked { id, tool, arguments, request: Some(request), is_by_human }));
    // An export says for itself whether a subagent is absent, so none must be inferred to be.
    if delegates {
        script.is_subagent = true;
        script.add(Piece::Agent(String::new()));
    }
}
