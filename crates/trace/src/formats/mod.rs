//! The formats that we read. A new one is a module with a [`Format`], and a line in [`ALL`].

mod claude;
mod codex;

use serde::Deserialize;

use crate::Wanted;
use crate::item::Outbox;
use crate::json::{self, Lazy, Mask};

static ALL: [&Format; 4] = [&claude::STREAM, &claude::SESSION, &codex::ROLLOUT, &codex::EXEC];

pub struct Format {
    pub name: &'static str,
    recognises: fn(&Probe) -> bool,
    pub decoder: fn(Role) -> Box<dyn Decoder>,
    pub child_decoder: fn(Role) -> Box<dyn Decoder>,
    /// The subagents' files that belong to a run whether or not it mentions them.
    pub children: Option<Wanted>,
}

/// What a file is to the run being read.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    #[default]
    Main,
    Child,
}

/// Turns the lines of one file into items.
pub trait Decoder {
    /// `line` has been through a [`Mask`].
    fn decode(&mut self, line: &str, out: &mut Outbox) -> serde_json::Result<()>;

    /// Whether what is left of a line that does not parse shows that it held no call.
    fn is_inert(&self, _line: &str) -> bool {
        false
    }

    /// Whether the file has shown itself to be a subagent's.
    fn is_subagent(&self) -> bool {
        false
    }

    fn finish(&mut self, _out: &mut Outbox) {}
}

/// The fields by which formats are told apart.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Probe<'a> {
    #[serde(borrow, rename = "type")]
    kind: Lazy<'a>,
    message: Lazy<'a>,
    payload: Lazy<'a>,
    session_id: Lazy<'a>,
    #[serde(rename = "session_id")]
    stream_session_id: Lazy<'a>,
    uuid: Lazy<'a>,
    leaf_uuid: Lazy<'a>,
    message_id: Lazy<'a>,
}

/// The format to which the first record on `line` belongs.
pub fn detect(line: &[u8]) -> Option<&'static Format> {
    if !line.starts_with(b"{") {
        return None;
    }
    let mut mask = Mask::default();
    let line = mask.apply(line);
    let probe: Probe = json::records(&line).next()?.ok()??;
    ALL.into_iter().find(|format| (format.recognises)(&probe))
}

pub fn names() -> String {
    let mut names = ALL.map(|format| format.name);
    names.sort_unstable();
    names.join(", ")
}

/// Passes on each object on `line`. Any other value is damage.
fn each_record<'a, T: Deserialize<'a>>(
    line: &'a str,
    out: &mut Outbox,
    mentions_call: fn(&str) -> bool,
    mut on_record: impl FnMut(&T, &mut Outbox),
) -> serde_json::Result<()> {
    for record in json::records(line) {
        match &record? {
            Some(record) => on_record(record, out),
            None => out.damaged("the record is not an object", mentions_call(line)),
        }
    }
    Ok(())
}
