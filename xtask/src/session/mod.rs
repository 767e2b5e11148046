//! A naive reader and editor of real sessions. It shares no code with the product, so that the
//! two cannot be wrong together.

mod claude;
mod codex;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Deserializer, Value};

use crate::data;

#[derive(Clone)]
pub struct Session {
    pub client: &'static dyn Client,
    pub records: Vec<Record>,
}

#[derive(Clone)]
pub struct Record {
    pub line: usize,
    pub value: Value,
}

pub struct Call {
    pub id: String,
    /// Of its record in the session.
    pub index: usize,
    pub action: Action,
}

pub enum Action {
    Shell(String),
    /// Asks for more output of the process with this id.
    Poll(String),
    Edit(Vec<String>),
    StartSubagent,
    Other,
}

/// What differs between the clients' records.
pub trait Client: Sync {
    /// The calls that a record makes, with their ids where they have one.
    fn calls<'a>(&self, record: &'a Value) -> Vec<(Option<&'a str>, Action)>;

    /// The id of the process that a result leaves running.
    fn running_process<'a>(&self, record: &'a Value) -> Option<&'a str>;

    fn is_prompt(&self, record: &Value) -> bool;

    /// Whether `record` is a part or an echo of the agent's `message`.
    fn is_part_of(&self, record: &Value, message: &Value) -> bool;

    /// Turns a result's exit status of 0 into 1, and leaves other records alone.
    fn fail(&self, record: &mut Value);

    /// The records of a successful edit, made to stand just before `message`.
    fn edit(&self, message: &Value, path: &str, old: &str, new: &str) -> Vec<Value>;

    /// The same for a command that exits 0.
    fn run(&self, message: &Value, command: &str, output: &str) -> Vec<Value>;
}

impl Session {
    pub fn read(path: &Path) -> Result<Self> {
        let mut records = Vec::new();
        for (text, line) in data::read(path)?.lines().zip(1..) {
            // Two records can share a line.
            for value in Deserializer::from_str(text).into_iter() {
                let value = value.with_context(|| format!("{}:{line}", path.display()))?;
                records.push(Record { line, value });
            }
        }
        let is_codex = records.iter().any(|record| record.value.get("payload").is_some());
        Ok(Self { client: if is_codex { &codex::Codex } else { &claude::Claude }, records })
    }

    /// Each call once, in order.
    pub fn calls(&self) -> Vec<Call> {
        let mut calls = Vec::new();
        let mut seen = HashSet::new();
        for (index, record) in self.records.iter().enumerate() {
            for (id, action) in self.client.calls(&record.value) {
                let id = id.map_or_else(|| format!("record {index}"), String::from);
                if seen.insert(id.clone()) {
                    calls.push(Call { id, index, action });
                }
            }
        }
        calls
    }

    /// The line on which the record on `line` first appears, for a client may write it again.
    pub fn first_line_of(&self, line: usize) -> usize {
        let on_line = self.records.iter().find(|record| record.line == line);
        let Some(uuid) = on_line.and_then(|record| record.value.get("uuid")) else { return line };
        let first = self.records.iter().find(|record| record.value.get("uuid") == Some(uuid));
        first.map_or(line, |record| record.line)
    }

    /// One record a line.
    pub fn to_json_lines(&self) -> String {
        self.records.iter().map(|record| format!("{}\n", record.value)).collect()
    }
}

impl Record {
    /// Every string in it, at any depth.
    pub fn strings(&self) -> Vec<&str> {
        fn of(value: &Value) -> Vec<&str> {
            match value {
                Value::String(text) => vec![text],
                Value::Array(items) => items.iter().flat_map(of).collect(),
                Value::Object(fields) => fields.values().flat_map(of).collect(),
                _ => Vec::new(),
            }
        }
        of(&self.value)
    }

    pub fn rewrite_strings(&mut self, rewrite: &impl Fn(&str) -> String) {
        fn within(value: &mut Value, rewrite: &impl Fn(&str) -> String) {
            match value {
                Value::String(text) => *text = rewrite(text),
                Value::Array(items) => items.iter_mut().for_each(|item| within(item, rewrite)),
                Value::Object(fields) => fields.values_mut().for_each(|item| within(item, rewrite)),
                _ => {}
            }
        }
        within(&mut self.value, rewrite);
    }
}

/// The string at a JSON pointer, or an empty one.
pub fn text<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// An id that differs for calls that differ.
fn id_of(call: impl Hash) -> String {
    format!("added_{:x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(call))
}

/// Sets a field of the object at a JSON pointer, if there is one.
fn set(value: &mut Value, pointer: &str, key: &str, field: impl Into<Value>) {
    if let Some(Value::Object(fields)) = value.pointer_mut(pointer) {
        fields.insert(key.into(), field.into());
    }
}
