//! One file, decoded a line at a time, with its damage reported.

use std::io;

use jiff::Timestamp;
use serde_json::error::Category;
use vouchsafe_core::run::Gap;

use crate::formats::{Decoder, Format, Role};
use crate::item::{Item, Outbox};
use crate::json::Mask;
use crate::lines::{LIMIT_MIB, Line, Lines};
use crate::open::{Bytes, decoded};

const MAIN_READ: usize = 128 << 10;
/// Smaller, because a run can have hundreds of subagents.
const CHILD_READ: usize = 32 << 10;

pub struct Stream<'a> {
    /// `None` once the file has ended.
    lines: Option<Lines<'a>>,
    decoding: Decoding,
    /// What ended the file early.
    pub failure: Option<io::Error>,
}

struct Decoding {
    decoder: Box<dyn Decoder>,
    mask: Mask,
    out: Outbox,
    /// A record that stops short is damage if another follows, and otherwise unfinished.
    cut_off: Option<Gap>,
}

impl<'a> Stream<'a> {
    /// `bytes` are already decoded.
    pub fn main(bytes: Bytes<'a>, format: &Format) -> Self {
        let decoding = Decoding::new((format.decoder)(Role::Main), 0);
        Self { lines: Some(Lines::new(bytes, MAIN_READ)), decoding, failure: None }
    }

    pub fn child(bytes: Bytes<'a>, parent: &Format, source: usize) -> Self {
        let decoding = Decoding::new((parent.child_decoder)(Role::Child), source);
        Self { lines: Some(Lines::new(decoded(bytes), CHILD_READ)), decoding, failure: None }
    }

    pub fn is_subagent(&self) -> bool {
        self.decoding.decoder.is_subagent()
    }

    /// The next item, and the time by which it is merged.
    pub fn peek(&mut self) -> Option<&(Option<Timestamp>, Item)> {
        while self.decoding.out.queue.is_empty() {
            match self.lines.as_mut()?.next() {
                Ok(Some(line)) => self.decoding.line(&line),
                Ok(None) => self.end(),
                Err(error) => {
                    let out = &mut self.decoding.out;
                    out.place.line += 1;
                    out.damaged(format!("the rest cannot be read: {error}"), true);
                    self.decoding.cut_off = None;
                    self.failure = Some(error);
                    self.end();
                }
            }
        }
        self.decoding.out.queue.front()
    }

    pub fn pop(&mut self) -> Option<Item> {
        self.decoding.out.queue.pop_front().map(|(_, item)| item)
    }

    fn end(&mut self) {
        let Decoding { decoder, mask, out, cut_off } = &mut self.decoding;
        decoder.finish(out);
        if cut_off.take().is_some() {
            out.gap(Gap::Unfinished);
        }
        (self.lines, *mask) = (None, Mask::default());
    }
}

impl Decoding {
    fn new(decoder: Box<dyn Decoder>, source: usize) -> Self {
        Self { decoder, mask: Mask::default(), out: Outbox::new(source), cut_off: None }
    }

    fn line(&mut self, line: &Line) {
        if line.bytes.is_some_and(<[u8]>::is_empty) {
            return;
        }
        if let Some(damage) = self.cut_off.take() {
            self.out.gap(damage);
        }
        self.out.place.line = line.number;
        self.out.time = None;
        let Some(bytes) = line.bytes else {
            return self.out.damaged(format!("the line is longer than {LIMIT_MIB} MiB"), true);
        };
        let text = self.mask.apply(bytes);
        // Files that were joined end to end keep their byte order marks.
        let text = text.trim_start_matches('\u{feff}');
        let Err(error) = self.decoder.decode(text, &mut self.out) else { return };
        let could_hide_call = !self.decoder.is_inert(text);
        // The parser's own message can quote the record, so it is not passed on.
        let column = error.column();
        match error.classify() {
            Category::Eof => {
                let cause = "the record is cut off".to_owned();
                self.cut_off = Some(Gap::Damaged { cause, could_hide_call });
            }
            Category::Data => {
                let cause = format!("a field is repeated or of the wrong type at column {column}");
                self.out.damaged(cause, could_hide_call);
            }
            Category::Syntax | Category::Io => {
                self.out.damaged(format!("invalid JSON at column {column}"), could_hide_call);
            }
        }
    }
}
