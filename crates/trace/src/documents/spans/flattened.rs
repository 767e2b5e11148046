//! Messages that are spread over attributes with numbered names, or over a span's events.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Span, Value};
use crate::documents::blocks::say;
use crate::documents::messages::Role;
use crate::documents::script::{Asked, Piece, Reply, Script};

pub const INPUTS: [&str; 2] = ["llm.input_messages.", "gen_ai.prompt."];
pub const OUTPUTS: [&str; 2] = ["llm.output_messages.", "gen_ai.completion."];

#[derive(Default)]
struct Message {
    role: String,
    /// By their number.
    texts: BTreeMap<u32, String>,
    calls: BTreeMap<u32, Asked>,
    answers: String,
}

impl<'a> Span<'a> {
    /// The older conventions have an event for each message, which is kept as if it were flattened.
    pub fn add_event(&mut self, name: &str, attributes: Vec<(Cow<'a, str>, Value<'a>)>) {
        let role = name.strip_prefix("gen_ai.").and_then(|rest| rest.strip_suffix(".message"));
        let (prefix, role) = match role {
            Some(role) => ("gen_ai.prompt", role),
            None if name == "gen_ai.choice" => ("gen_ai.completion", "assistant"),
            None => return self.attributes.extend(attributes),
        };
        let name = format!("{prefix}.{}", self.attributes.len());
        self.attributes.push((format!("{name}.role").into(), Value::Text(role.into())));
        let content =
            attributes.into_iter().filter(|(key, _)| key == "content" || key == "message");
        self.attributes.extend(content.map(|(_, value)| (format!("{name}.content").into(), value)));
    }
}

fn numbered(key: &str) -> Option<(u32, &str)> {
    let (number, rest) = key.split_once('.')?;
    Some((number.parse().ok()?, rest))
}

pub fn read(span: &Span, prefixes: [&str; 2], script: &mut Script) {
    let mut messages: BTreeMap<u32, Message> = BTreeMap::new();
    for (key, value) in &span.attributes {
        let Some((number, field)) = prefixes.iter().find_map(|it| numbered(key.strip_prefix(it)?))
        else {
            continue;
        };
        let message = messages.entry(number).or_default();
        let field = field.trim_start_matches("message.");
        let within = |list: &str| numbered(field.strip_prefix(list)?);
        if let Some((number, field)) = within("tool_calls.") {
            let call = message.calls.entry(number).or_default();
            match field.rsplit('.').next() {
                Some("id") => call.id = value.text(),
                Some("name") => call.tool = value.text(),
                Some("arguments") => call.arguments = value.text(),
                _ => {}
            }
        } else if let Some((number, "message_content.text")) = within("contents.") {
            message.texts.insert(number, value.text());
        } else {
            match field {
                "role" => message.role = value.text(),
                "content" => _ = message.texts.insert(0, value.text()),
                "tool_call_id" => message.answers = value.text(),
                _ => {}
            }
        }
    }
    let usual = if prefixes == OUTPUTS { Role::Agent } else { Role::User };
    for Message { role, texts, calls, answers } in messages.into_values() {
        let text = texts.into_values().collect::<Vec<_>>().join("\n");
        let role =
            if answers.is_empty() { Role::named(&role).unwrap_or(usual) } else { Role::Tool };
        if !crate::documents::blocks::read_embedded(role, &text, script) {
            match role {
                Role::Tool => script.add(Piece::Reply(Reply {
                    id: answers,
                    output: text,
                    ..Reply::default()
                })),
                role => say(role, text, script),
            }
        }
        calls.into_values().for_each(|call| script.add(Piece::Call(call)));
    }
}
