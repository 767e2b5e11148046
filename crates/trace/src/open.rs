//! Tells a transcript that is read a line at a time from one that is read whole.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use vouchsafe_core::run::Event;

use crate::documents::{self, Contents, LIMIT_MIB};
use crate::formats::{self, Format};
use crate::{Error, Locator, Reader};

/// How much may come before the first record that reveals a format of lines.
const PREAMBLE_LINES: usize = 100;
const PREAMBLE_BYTES: usize = 4 << 20;
const LIMIT: u64 = (LIMIT_MIB as u64) << 20;

pub type Bytes<'a> = Box<dyn Read + 'a>;

/// One run of a transcript.
pub struct Run<'r> {
    pub format: &'static str,
    /// What its file calls it, such as a trace's or a sample's id. It may be empty.
    pub name: String,
    pub events: Events<'r>,
}

pub enum Events<'r> {
    /// Read as they are asked for. Such a run is the only one in its file.
    Streamed(&'r mut dyn Iterator<Item = Event>),
    Listed(std::vec::IntoIter<Event>),
}

impl Iterator for Events<'_> {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        match self {
            Self::Streamed(events) => events.next(),
            Self::Listed(events) => events.next(),
        }
    }
}

/// Gives `visit` each run in `bytes`. After an error, what it was given is not to be used.
pub fn read<'a>(
    bytes: impl Read + 'a,
    mut locator: impl Locator<'a>,
    visit: &mut dyn FnMut(Run),
) -> Result<(), Error> {
    let (lines, format) = match sniff(bytes)? {
        (bytes, Some(format)) => (bytes, format),
        (bytes, None) => match documents::read(whole(bytes)?, &mut locator, visit)? {
            Contents::Runs => return Ok(()),
            Contents::Lines(text, format) => (Box::new(Cursor::new(text)) as Bytes, format),
        },
    };
    let mut reader = Reader::new(lines, format, locator);
    visit(Run { format: format.name, name: String::new(), events: Events::Streamed(&mut reader) });
    reader.finish()
}

/// UTF-8, whichever byte order mark there was.
pub fn decoded<'a>(bytes: impl Read + 'a) -> Bytes<'a> {
    Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

/// Gives the decoded bytes from their start, and their format if it is one of lines.
pub fn sniff<'a>(bytes: impl Read + 'a) -> Result<(Bytes<'a>, Option<&'static Format>), Error> {
    let mut input = BufReader::new(decoded(bytes));
    let (mut head, mut lines, mut format) = (Vec::new(), 0, None);
    while format.is_none() && lines < PREAMBLE_LINES && head.len() < PREAMBLE_BYTES {
        let start = head.len();
        if input.by_ref().take(crate::lines::LIMIT as u64).read_until(b'\n', &mut head)? == 0 {
            break;
        }
        let line = head.get(start..).unwrap_or_default().trim_ascii();
        let opens_document = lines == 0 && (matches!(line, b"{" | b"[") || line.starts_with(b"[{"));
        // A tool's output inside a binary file can hold lines of any format.
        if opens_document || documents::is_binary(&head) {
            break;
        }
        lines += usize::from(!line.is_empty());
        format = formats::detect(line);
    }
    match head.trim_ascii() {
        [] => Err(Error::Empty),
        _ if format.is_none() && !documents::may_start(&head) => Err(Error::UnknownFormat),
        _ => Ok((Box::new(Cursor::new(head).chain(input)), format)),
    }
}

pub fn whole(bytes: impl Read) -> Result<Vec<u8>, Error> {
    let mut all = Vec::new();
    io::Read::take(bytes, LIMIT + 1).read_to_end(&mut all)?;
    match all.len() as u64 > LIMIT {
        true if documents::may_hold_runs(&all) => {
            Err(Error::OverLimit(format!("is over {LIMIT_MIB} MiB")))
        }
        true => Err(Error::UnknownFormat),
        false => Ok(all),
    }
}
