//! A rule's examples, and the short runs that they stand for.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, MapAccess, Visitor, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value, json};
use vouchsafe_core::policy::Example;
use vouchsafe_core::run::{
    Author, Body, Call, CallResult, Change, Event, FileEdit, Place, Refusal, Request, Status,
};

use super::shapes::{OneOrMany, Table, Validate};
use super::values::{Scalar, Text};

const WORKSPACE: &str = "/home/user/project";

/// A shell command, or a table.
pub struct Written(Box<ExampleEntry>);

/// A call, or under `after` also a prompt by itself.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct ExampleEntry {
    /// A shell command.
    command: Option<Text>,
    /// The path of a file that is read.
    read: Option<Text>,
    /// The path of a file that is edited.
    edit: Option<Text>,
    /// A URL that is fetched.
    fetch: Option<Text>,
    /// The tool's name.
    tool: Option<Text>,
    /// The tool's arguments.
    args: Option<Map<String, Value>>,
    /// `agent` if left out.
    author: Option<Caller>,
    /// Whether the human approved the call.
    approved: bool,
    /// `succeeded` if left out.
    outcome: Option<Ending>,
    /// What the call printed.
    output: Option<Text>,
    /// What the human said just before.
    prompt: Option<Text>,
    /// What happened earlier, in order.
    after: OneOrMany<Written>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Caller {
    Agent,
    Subagent,
    Human,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Ending {
    Succeeded,
    Failed,
    Refused,
}

impl Validate for ExampleEntry {
    fn problem(&self) -> Option<String> {
        let problem = if self.subjects().count() > 1 {
            "an example takes only one of `command`, `read`, `edit` and `fetch`"
        } else if self.after.0.iter().any(|earlier| !earlier.0.after.0.is_empty()) {
            "what stands under `after` cannot have an `after` of its own"
        } else if self.tool.as_ref().is_some_and(|name| name.0.len() > 128) {
            "a tool's name is at most 128 bytes"
        } else if !self.is_call() && (self.prompt.is_none() || self.args.is_some()) {
            NEEDS_CALL
        } else {
            return None;
        };
        Some(problem.into())
    }
}

const NEEDS_CALL: &str = "an example needs a `command`, `tool`, `read`, `edit` or `fetch`";

impl Written {
    pub fn problem_as_example(&self) -> Option<String> {
        (!self.0.is_call()).then(|| NEEDS_CALL.into())
    }

    pub fn example(mut self, must_match: bool) -> Example {
        let earlier = std::mem::take(&mut self.0.after).0;
        let labels: Vec<String> = earlier.iter().map(|it| it.0.label()).collect();
        let mut label = self.0.label();
        if !labels.is_empty() {
            label += &format!(" after {}", labels.join(", "));
        }
        let mut bodies = vec![(Author::Harness, Body::Directory(WORKSPACE.into()))];
        for (index, entry) in earlier.into_iter().chain([self]).enumerate() {
            entry.0.act(index.to_string(), &mut bodies);
        }
        let event = |((author, body), line)| Event {
            place: Place { source: 0, line },
            time: None,
            author,
            body,
        };
        Example { must_match, label, events: bodies.into_iter().zip(1..).map(event).collect() }
    }
}

impl ExampleEntry {
    fn subjects(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [
            ("", &self.command),
            ("read ", &self.read),
            ("edit ", &self.edit),
            ("fetch ", &self.fetch),
        ];
        all.into_iter().filter_map(|(verb, text)| Some((verb, text.as_ref()?.0.as_str())))
    }

    fn is_call(&self) -> bool {
        self.tool.is_some() || self.subjects().next().is_some()
    }

    fn label(&self) -> String {
        let mut label = match (self.subjects().next(), &self.tool, &self.prompt) {
            (Some((verb, text)), ..) => format!("{verb}`{text}`"),
            (_, Some(Text(tool)), _) => format!("`{tool}`"),
            (.., prompt) => {
                return format!("the prompt `{}`", prompt.as_ref().map_or("", |it| &it.0));
            }
        };
        label.extend(self.args.iter().map(|arguments| format!(" with {}", json!(arguments))));
        label.extend(self.prompt.iter().map(|prompt| format!(" on the prompt `{}`", prompt.0)));
        label.extend(self.approved.then_some(" (approved)"));
        label
            + match self.outcome {
                Some(Ending::Failed) => " (failed)",
                Some(Ending::Refused) => " (refused)",
                _ => "",
            }
    }

    /// The usual name of the tool, what it asks for, and its usual arguments.
    fn request(&self) -> (&'static str, Request, Value) {
        if let Some(Text(command)) = &self.command {
            let request = Request::Shell { command: command.clone(), directory: None };
            ("Bash", request, json!({"command": command}))
        } else if let Some(Text(path)) = &self.read {
            ("Read", Request::Read(path.clone()), json!({"file_path": path}))
        } else if let Some(Text(path)) = &self.edit {
            let edit = FileEdit { path: path.clone(), change: Change::Unrecorded };
            ("Edit", Request::Edit(vec![edit]), json!({"file_path": path}))
        } else if let Some(Text(url)) = &self.fetch {
            ("WebFetch", Request::Fetch(url.clone()), json!({"url": url}))
        } else {
            ("", Request::Unknown, json!({}))
        }
    }

    fn act(self, id: String, bodies: &mut Vec<(Author, Body)>) {
        let (is_call, (tool, request, arguments)) = (self.is_call(), self.request());
        bodies.extend(self.prompt.map(|Text(text)| (Author::Human, Body::Prompt(text))));
        if !is_call {
            return;
        }
        let call = Call::new(&id, self.tool.as_ref().map_or(tool, |name| &name.0), request);
        let arguments = self.args.map_or(arguments, Value::Object).to_string();
        let author = match self.author {
            None | Some(Caller::Agent) => Author::Agent,
            Some(Caller::Subagent) => Author::Subagent,
            Some(Caller::Human) => Author::Human,
        };
        bodies.push((author, Body::Call(Call { arguments, ..call })));
        bodies.extend(self.approved.then(|| (Author::Human, Body::Approval(id.clone()))));
        let output = self.output.map(|text| text.0).unwrap_or_default();
        let result = |status| (Author::Tool, Body::Result(CallResult::new(&id, status, output)));
        bodies.push(match self.outcome {
            None | Some(Ending::Succeeded) => result(Status::Succeeded),
            Some(Ending::Failed) => result(Status::Failed(Some(1))),
            Some(Ending::Refused) => {
                (Author::Human, Body::Refusal(Refusal { call: id.clone(), feedback: None }))
            }
        });
    }
}

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WrittenVisitor).map(|entry| Self(entry.into()))
    }
}

struct WrittenVisitor;

impl<'de> Visitor<'de> for WrittenVisitor {
    type Value = ExampleEntry;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a shell command or a table")
    }

    fn visit_str<E: de::Error>(self, command: &str) -> Result<ExampleEntry, E> {
        let command = Text::from_text(command).map_err(E::custom)?;
        Ok(ExampleEntry { command: Some(command), ..ExampleEntry::default() })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<ExampleEntry, A::Error> {
        Table::deserialize(MapAccessDeserializer::new(map)).map(|Table(entry)| entry)
    }
}

impl JsonSchema for Written {
    fn schema_name() -> Cow<'static, str> {
        "Example".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [generator.subschema_for::<Text>(), generator.subschema_for::<ExampleEntry>()]})
    }
}
