//! The formats that are read a line at a time. A new one is a module with a [`Format`], and a line in [`ALL`].

mod claude;
mod codex;
mod gemini;
mod own;

use serde::Deserialize;
use vouchsafe_core::run::{Place, Request};

use crate::Wanted;
use crate::item::Outbox;
use crate::json::{self, Lazy, Mask};

static ALL: [&Format; 7] = [
    &claude::STREAM,
    &claude::SESSION,
    &codex::ROLLOUT,
    &codex::EXEC,
    &gemini::CHAT,
    &gemini::STREAM,
    &own::RUN,
];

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
    project_hash: Lazy<'a>,
    messages: Lazy<'a>,
    format: Lazy<'a>,
}

/// The format to which the first record on `line` belongs.
pub fn detect(line: &[u8]) -> Option<&'static Format> {
    if !line.starts_with(b"{") {
        return None;
    }
    let mut mask = Mask::default();
    recognise(&mask.apply(line))
}

fn recognise(masked: &str) -> Option<&'static Format> {
    let probe: Probe = json::records(masked).next()?.ok()??;
    ALL.into_iter().find(|format| (format.recognises)(&probe))
}

/// A client's records from a list or a pretty-printed file, each put on the line where it starts.
pub fn relined(
    values: &[Lazy],
    place: impl Fn(Lazy) -> Option<Place>,
) -> Option<(String, &'static Format)> {
    const OPENING_RECORDS: usize = 8;
    let (mut text, mut line) = (String::new(), 1);
    let records = match values {
        [only] if only.is_list() => only.list(),
        [only] => {
            let messages;
            (text, messages) = gemini::unpacked(*only).unwrap_or((text, vec![*only]));
            messages
        }
        many => many.to_vec(),
    };
    let is_small = |record: &&Lazy| record.raw().len() < 1 << 20;
    let of_record = |record: &Lazy| recognise(record.raw());
    let format = recognise(&text)
        .or_else(|| records.iter().take(OPENING_RECORDS).filter(is_small).find_map(of_record))?;
    for record in records {
        let start = place(record).map_or(line, |place| place.line);
        text.extend((line..start).map(|_| '\n'));
        text += &record.json().replace('\n', " ");
        line = line.max(start);
    }
    Some((text, format))
}

/// What a call to one of Claude Code's tools asks for, in a trace that another program converted.
pub fn client_request(tool: &str, arguments: &str) -> Option<Request> {
    let is_capitalised = tool.starts_with(char::is_uppercase);
    let request = is_capitalised
        .then(|| json::with_embedded(arguments, |input| claude::request(tool, input)))??;
    (request != Request::Unknown).then_some(request)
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
