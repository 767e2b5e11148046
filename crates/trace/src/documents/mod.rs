//! Transcripts that are read whole: JSON documents, protobuf and archives.
//!
//! Each format is turned into a [`Script`], which `play` makes into events.

mod archive;
mod atif;
mod blocks;
mod calls;
mod crew;
mod ending;
mod exchange;
mod inspect;
mod messages;
mod openhands;
mod play;
mod script;
mod search;
mod spans;
mod swe_agent;
mod text;
mod written_calls;

use self::script::Script;
use self::search::Search;
use self::text::Document;
use crate::formats::{self, Format};
use crate::open::{Events, Run};
use crate::{Error, Locator};

/// Of a document once it is decompressed, and of each file in an archive.
pub const LIMIT_MIB: usize = 512;

pub enum Contents {
    /// They have been visited.
    Runs,
    /// A client's records in another layout, now one a line.
    Lines(String, &'static Format),
}

/// Passes on each script that holds a conversation, and counts them.
pub struct Stage<'v> {
    visit: &'v mut dyn FnMut(Run),
    runs: u64,
    has_seen_script: bool,
}

impl Stage<'_> {
    fn perform(&mut self, script: Script) {
        self.has_seen_script = true;
        let (format, name) = (script.format, script.name.clone());
        if let Some(events) = play::events(script) {
            self.runs += 1;
            (self.visit)(Run { format, name, events: Events::Listed(events.into_iter()) });
        }
    }
}

pub fn may_start(head: &[u8]) -> bool {
    matches!(head.trim_ascii_start().first(), Some(b'{' | b'[')) || is_binary(head)
}

/// Whether a file starts as an Inspect archive or a trace in protobuf does.
pub fn is_binary(head: &[u8]) -> bool {
    archive::may_start(head) || spans::protobuf::may_start(head)
}

/// Tells a damaged or oversized transcript, which must be reported, from any other file.
pub fn may_hold_runs(bytes: &[u8]) -> bool {
    const SIGNS: [&str; 14] = [
        "role",
        "messages",
        "tool_calls",
        "spans",
        "span_id",
        "spanId",
        "trajectory",
        "steps",
        "samples",
        "observation",
        "tasks_output",
        "kwargs",
        "tool_call_id",
        "sessionId",
    ];
    let head = bytes.get(..1 << 20).unwrap_or(bytes);
    let has = |sign: &&str| memchr::memmem::find(head, format!("\"{sign}\":").as_bytes()).is_some();
    is_binary(head) || SIGNS.iter().any(has)
}

pub fn read<'a>(
    bytes: Vec<u8>,
    locator: &mut impl Locator<'a>,
    visit: &mut dyn FnMut(Run),
) -> Result<Contents, Error> {
    let mut stage = Stage { visit, runs: 0, has_seen_script: false };
    if archive::may_start(&bytes) {
        archive::read(&bytes, &mut stage)?;
    } else if let Some(spans) = spans::protobuf::read(&bytes)? {
        spans::scripts(spans, &[]).for_each(|script| stage.perform(script));
    } else {
        let document = Document::new(bytes, 0);
        let values = document.values()?;
        if let Some((lines, format)) = formats::relined(&values.found, |it| document.place(it)) {
            return Ok(Contents::Lines(lines, format));
        }
        match values.found.as_slice() {
            [only] if openhands::is_lone_event(*only) => {
                stage.perform(openhands::from_files(&document, *only, locator));
            }
            _ => Search::new(&document, &mut stage).top(values),
        }
    }
    match stage {
        Stage { runs: 1.., .. } => Ok(Contents::Runs),
        Stage { has_seen_script: true, .. } => Err(Error::NoConversation),
        _ => Err(Error::UnknownFormat),
    }
}
