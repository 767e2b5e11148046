//! Messages that are spread over attributes with numbered names, or over a span's events.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Span, Value};
use crate::documents::blocks::{self, say};
use crate::documents::calls;
use crate::documents::messages::Role;
use crate::documents::script::{Asked, Piece, Reply, Script};
use crate::json::{Lazy, with_embedded};

pub const INPUTS: [&str; 2] = ["llm.input_messages.", "gen_ai.prompt."];
pub const OUTPUTS: [&str; 2] = ["llm.output_messages.", "gen_ai.completion."];

#[derive(Default)]
struct Message {
    role: String,
    /// By their number.
    texts: BTreeMap<u32, String>,
    calls: BTreeMap<u32, Asked>,
    answers: String,
    /// An event has these as JSON.
    whole: Option<String>,
    listed_calls: Option<String>,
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
        for (key, value) in attributes {
            let field = match &*key {
                "content" | "tool_calls" | "message" => &*key,
                "id" => "tool_call_id",
                _ => continue,
            };
            self.attributes.push((format!("{name}.{field}").into(), value));
        }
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
                "message" => message.whole = Some(value.text()),
                "tool_calls" => message.listed_calls = Some(value.text()),
                "function_call_name" | "function_call.name" => {
                    message.calls.entry(0).or_default().tool = value.text();
                }
                "function_call_arguments_json" | "function_call.arguments" => {
                    message.calls.entry(0).or_default().arguments = value.text();
                }
                "tool_call_id" => message.answers = value.text(),
                _ => {}
            }
        }
    }
    let usual = if prefixes == OUTPUTS { Role::Agent } else { Role::User };
    messages.into_values().for_each(|message| message.add_to(script, usual));
}

impl Message {
    fn add_to(self, script: &mut Script, usual: Role) {
        let role = match self.role.as_str() {
            _ if !self.answers.is_empty() => Role::Tool,
            "" => usual,
            // Whoever else speaks is no human.
            name => Role::named(name).unwrap_or(Role::Agent),
        };
        let add_calls = |listed: Lazy, script: &mut Script| {
            calls::read(listed, &Default::default(), None, script);
        };
        let add_whole = |whole: Lazy| {
            let message = whole.fields();
            blocks::read(role, message.get("content").or(whole), None, script);
            calls::of_message(&message, script.cues.len(), None, script);
        };
        let unread = self.whole.filter(|whole| with_embedded(whole, add_whole).is_none());
        let text = self.texts.into_values().chain(unread).collect::<Vec<_>>().join("\n");
        if !blocks::read_embedded(role, &text, script) {
            match role {
                Role::Tool => {
                    let reply = Reply { id: self.answers, output: text, ..Reply::default() };
                    script.add(Piece::Reply(reply));
                }
                role => say(role, text, script),
            }
        }
        self.calls.into_values().for_each(|call| script.add(Piece::Call(call)));
        if let Some(listed) = self.listed_calls
            && with_embedded(&listed, |listed| add_calls(listed, script)).is_none()
        {
            script.damaged(script.place, "the span's calls are cut off");
        }
    }
}
