//! Redacts an event one text at a time, so that no term can touch the words of the format itself.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::de::IgnoredAny;
use serde_json::Value;
use vouchsafe_core::run::{
    Body, Call, CallResult, Change, Event, FileEdit, Gap, Hunk, Refusal, Request,
};
use vouchsafe_secrets::{Detector, MASK};

enum Text<'a> {
    /// Ties events together, however random it looks.
    Id(&'a mut String),
    Other(&'a mut String),
}

/// Learns what `event` gives away, so that it is hidden wherever else it stands.
pub fn study(event: &mut Event, detector: &mut Detector) {
    for text in texts(&mut event.body) {
        match text {
            Text::Other(json) if is_json(json) => detector.study_json(json.as_bytes()),
            Text::Id(text) | Text::Other(text) => detector.study(text.as_bytes()),
        }
    }
}

pub struct Redactor<'a> {
    detector: &'a Detector,
    /// Numbers for the ids that cannot be shown, which must still differ from each other.
    aliases: HashMap<String, usize>,
}

impl<'a> Redactor<'a> {
    pub fn new(detector: &'a Detector) -> Self {
        Self { detector, aliases: HashMap::new() }
    }

    pub fn redact(&mut self, mut event: Event) -> Event {
        for text in texts(&mut event.body) {
            match text {
                Text::Id(id) if self.detector.find(id.as_bytes()).is_empty() => {}
                Text::Id(id) => {
                    let next = self.aliases.len() + 1;
                    *id = format!("{MASK}-{}", self.aliases.entry(id.clone()).or_insert(next));
                }
                Text::Other(json) if is_json(json) => self.redact_json(json),
                Text::Other(text) => {
                    if let Cow::Owned(redacted) = self.detector.redact(text) {
                        *text = redacted;
                    }
                }
            }
        }
        event
    }

    fn redact_json(&self, json: &mut String) {
        if let Cow::Owned(redacted) = self.detector.redact_json(json.as_bytes()) {
            *json = String::from_utf8_lossy(&redacted).into_owned();
        }
        // A private term can be a number, which stands outside any string.
        if self.detector.knows_more()
            && let Ok(mut value) = serde_json::from_str(json)
            && self.redact_numbers(&mut value)
        {
            *json = value.to_string();
        }
    }

    /// Whether it hid any.
    fn redact_numbers(&self, value: &mut Value) -> bool {
        let each = |has_hidden, inner| self.redact_numbers(inner) | has_hidden;
        match value {
            Value::Array(items) => items.iter_mut().fold(false, each),
            Value::Object(members) => members.values_mut().fold(false, each),
            Value::Number(number)
                if !self.detector.find(number.to_string().as_bytes()).is_empty() =>
            {
                *value = MASK.into();
                true
            }
            Value::String(text) if is_json(text) => {
                let Ok(mut inner) = serde_json::from_str(text) else { return false };
                self.redact_numbers(&mut inner).then(|| *text = inner.to_string()).is_some()
            }
            _ => false,
        }
    }
}

fn is_json(text: &str) -> bool {
    text.starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// Every field is named, so that a new one cannot be forgotten here.
fn texts(body: &mut Body) -> Vec<Text<'_>> {
    use Text::{Id, Other};
    match body {
        Body::Prompt(text)
        | Body::Instructions(text)
        | Body::Message(text)
        | Body::Directory(text)
        | Body::Gap(Gap::Damaged { cause: text, could_hide_call: _ }) => vec![Other(text)],
        Body::Call(Call { id, tool, request, arguments, hints: _ }) => {
            [Id(id), Other(tool), Other(arguments)].into_iter().chain(asked(request)).collect()
        }
        Body::Result(CallResult {
            call,
            output,
            log,
            subagent,
            status: _,
            shown: _,
            cut_short: _,
        }) => {
            let optional = log.as_mut().map(Other).into_iter().chain(subagent.as_mut().map(Id));
            optional.chain([Id(call), Other(output)]).collect()
        }
        Body::Approval(call) => vec![Id(call)],
        Body::Refusal(Refusal { call, feedback }) => {
            feedback.iter_mut().map(Other).chain([Id(call)]).collect()
        }
        Body::TurnEnd
        | Body::Compaction
        | Body::Gap(
            Gap::Unfinished | Gap::UnknownRecord | Gap::AbsentSubagent | Gap::Stripped(_),
        ) => Vec::new(),
    }
}

fn asked(request: &mut Request) -> Vec<Text<'_>> {
    match request {
        Request::Shell { command, directory } => {
            directory.iter_mut().chain([command]).map(Text::Other).collect()
        }
        Request::Input { process, text } => vec![Text::Id(process), Text::Other(text)],
        Request::Edit(edits) => edits.iter_mut().flat_map(edited).map(Text::Other).collect(),
        Request::Read(target) | Request::Fetch(target) => vec![Text::Other(target)],
        Request::Delegate | Request::Passive | Request::Unknown => Vec::new(),
    }
}

fn edited(FileEdit { path, change }: &mut FileEdit) -> Vec<&mut String> {
    match change {
        Change::Replace(hunks) => {
            hunks.iter_mut().flat_map(|Hunk { old, new }| [old, new]).chain([path]).collect()
        }
        Change::Write(content) => vec![path, content],
        Change::Delete | Change::Unrecorded => vec![path],
    }
}
