//! Reads a stream of any length, with lines of any length, in overlapping windows of bounded size.

use std::io::{self, ErrorKind, Read};
use std::ops::Range;

use vouchsafe_secrets::LONGEST_SECRET;

/// Small enough to stay in the processor's cache from the read to the last search.
const WINDOW: usize = 512 << 10;
/// Room for the name before a secret, in any encoding.
const BEHIND: usize = 4 << 10;
const AHEAD: usize = 2 * LONGEST_SECRET;

/// One thread's space for reading, which it keeps from file to file.
#[derive(Default)]
pub struct Buffer(Vec<u8>);

pub struct Window<'a> {
    pub text: &'a [u8],
    /// What starts in this part belongs to this window. The rest is context.
    pub own: Range<usize>,
    /// Where `own` starts.
    pub position: Position,
}

/// Both count from 1.
#[derive(Clone, Copy)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

pub struct Windows<'a, R> {
    reader: R,
    buffer: &'a mut Vec<u8>,
    filled: usize,
    own: Range<usize>,
    position: Position,
    has_ended: bool,
}

impl<'a, R: Read> Windows<'a, R> {
    pub fn new(reader: R, buffer: &'a mut Buffer) -> Self {
        let position = Position { line: 1, column: 1 };
        Self { reader, buffer: &mut buffer.0, filled: 0, own: 0..0, position, has_ended: false }
    }

    pub fn next(&mut self) -> io::Result<Option<Window<'_>>> {
        if self.has_ended {
            return Ok(None);
        }
        self.position.advance(self.buffer.get(self.own.clone()).unwrap_or_default());
        let kept = self.own.end.saturating_sub(BEHIND);
        self.buffer.copy_within(kept..self.filled, 0);
        self.filled -= kept;
        self.fill()?;
        self.own =
            self.own.end - kept..if self.has_ended { self.filled } else { self.filled - AHEAD };
        let text = self.buffer.get(..self.filled).unwrap_or_default();
        Ok(Some(Window { text, own: self.own.clone(), position: self.position }))
    }

    fn fill(&mut self) -> io::Result<()> {
        while self.filled < WINDOW && !self.has_ended {
            if self.filled == self.buffer.len() {
                // Fresh memory is slow to touch, and most scans of a few files need little.
                self.buffer.resize((self.filled * 4).clamp(32 << 10, WINDOW), 0);
            }
            match self.reader.read(self.buffer.get_mut(self.filled..).unwrap_or_default()) {
                Ok(count) => (self.filled, self.has_ended) = (self.filled + count, count == 0),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl Position {
    pub fn advance(&mut self, mut text: &[u8]) {
        if (self.line, self.column) == (1, 1) {
            text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        }
        if let Some(last) = memchr::memrchr(b'\n', text) {
            self.line += memchr::memchr_iter(b'\n', text).count() as u64;
            self.column = 1;
            text = text.get(last + 1..).unwrap_or_default();
        }
        self.column += width(text);
    }
}

/// How many UTF-16 code units some UTF-8 takes.
pub fn width(text: &[u8]) -> u64 {
    if text.is_ascii() {
        return text.len() as u64;
    }
    text.iter().map(|&byte| u64::from(byte & 0xc0 != 0x80) + u64::from(byte >= 0xf0)).sum()
}
