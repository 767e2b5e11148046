//! What a stored call asks for. Long text that its arguments already hold is not repeated.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::run::{Change, FileEdit, Hunk, Request};

/// Shorter text is easier to read in place.
const SHORTEST_SHARED: usize = 40;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Asked {
    Shell {
        command: Text,
        #[serde(skip_serializing_if = "Option::is_none")]
        directory: Option<String>,
    },
    Input {
        process: String,
        text: Text,
    },
    Edit {
        files: Vec<File>,
    },
    Read {
        path: String,
    },
    Fetch {
        url: String,
    },
    Delegate,
    Passive,
    #[default]
    Unknown,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "kebab-case")]
pub enum File {
    Replace { path: String, hunks: Vec<Replacement> },
    Write { path: String, content: Text },
    Delete { path: String },
    Unrecorded { path: String },
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Replacement {
    old: Text,
    new: Text,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Text {
    Literal(String),
    /// A JSON Pointer. Each argument is used once at most, so a small file cannot fill the memory.
    Shared {
        argument: String,
    },
}

impl Asked {
    pub fn of(request: Request, arguments: &Value) -> Self {
        let mut pointers = HashMap::new();
        index(arguments, "", &mut pointers);
        let mut share = |text: String| match pointers.remove(text.as_str()) {
            Some(argument) => Text::Shared { argument },
            None => Text::Literal(text),
        };
        match request {
            Request::Shell { command, directory } => {
                Self::Shell { command: share(command), directory }
            }
            Request::Input { process, text } => Self::Input { process, text: share(text) },
            Request::Edit(edits) => Self::Edit {
                files: edits.into_iter().map(|edit| File::of(edit, &mut share)).collect(),
            },
            Request::Read(path) => Self::Read { path },
            Request::Fetch(url) => Self::Fetch { url },
            Request::Delegate => Self::Delegate,
            Request::Passive => Self::Passive,
            Request::Unknown => Self::Unknown,
        }
    }

    pub fn resolve(self, mut arguments: Value) -> Option<Request> {
        let mut take = |text| match text {
            Text::Literal(text) => Some(text),
            Text::Shared { argument } => {
                serde_json::from_value(arguments.pointer_mut(&argument)?.take()).ok()
            }
        };
        Some(match self {
            Self::Shell { command, directory } => {
                Request::Shell { command: take(command)?, directory }
            }
            Self::Input { process, text } => Request::Input { process, text: take(text)? },
            Self::Edit { files } => Request::Edit(
                files.into_iter().map(|file| file.resolve(&mut take)).collect::<Option<_>>()?,
            ),
            Self::Read { path } => Request::Read(path),
            Self::Fetch { url } => Request::Fetch(url),
            Self::Delegate => Request::Delegate,
            Self::Passive => Request::Passive,
            Self::Unknown => Request::Unknown,
        })
    }
}

impl File {
    fn of(FileEdit { path, change }: FileEdit, share: &mut impl FnMut(String) -> Text) -> Self {
        match change {
            Change::Replace(hunks) => {
                let stored = |Hunk { old, new }| Replacement { old: share(old), new: share(new) };
                Self::Replace { path, hunks: hunks.into_iter().map(stored).collect() }
            }
            Change::Write(content) => Self::Write { path, content: share(content) },
            Change::Delete => Self::Delete { path },
            Change::Unrecorded => Self::Unrecorded { path },
        }
    }

    fn resolve(self, take: &mut impl FnMut(Text) -> Option<String>) -> Option<FileEdit> {
        let (path, change) = match self {
            Self::Replace { path, hunks } => {
                let hunk =
                    |Replacement { old, new }| Some(Hunk { old: take(old)?, new: take(new)? });
                (path, Change::Replace(hunks.into_iter().map(hunk).collect::<Option<_>>()?))
            }
            Self::Write { path, content } => (path, Change::Write(take(content)?)),
            Self::Delete { path } => (path, Change::Delete),
            Self::Unrecorded { path } => (path, Change::Unrecorded),
        };
        Some(FileEdit { path, change })
    }
}

/// Notes where each long string in `value` stands.
fn index<'a>(value: &'a Value, pointer: &str, pointers: &mut HashMap<&'a str, String>) {
    const LONGEST_POINTER: usize = 256;
    match value {
        _ if pointer.len() > LONGEST_POINTER => {}
        Value::String(text) if text.len() >= SHORTEST_SHARED => {
            pointers.entry(text).or_insert_with(|| pointer.into());
        }
        Value::Array(items) => {
            for (number, item) in items.iter().enumerate() {
                index(item, &format!("{pointer}/{number}"), pointers);
            }
        }
        Value::Object(members) => {
            for (name, member) in members {
                let name = name.replace('~', "~0").replace('/', "~1");
                index(member, &format!("{pointer}/{name}"), pointers);
            }
        }
        _ => {}
    }
}
