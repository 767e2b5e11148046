//! Bytes to numbered lines of UTF-8, in bounded memory.

use std::io::{self, ErrorKind, Read};
use std::ops::Range;

use crate::open::Bytes;

pub const LIMIT_MIB: usize = 64;
pub const LIMIT: usize = LIMIT_MIB << 20;
const FIRST_READ: usize = 8 << 10;

pub struct Lines<'a> {
    input: Bytes<'a>,
    buffer: Vec<u8>,
    /// The buffer grows to this size, and further only for a longer line.
    usual_read: usize,
    unread: Range<usize>,
    number: u64,
}

pub struct Line<'a> {
    pub number: u64,
    /// `None` for a line over the limit.
    pub bytes: Option<&'a [u8]>,
}

impl<'a> Lines<'a> {
    pub fn new(input: Bytes<'a>, usual_read: usize) -> Self {
        Self { input, buffer: Vec::new(), usual_read, unread: 0..0, number: 0 }
    }

    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let mut searched = 0;
        let mut too_long = false;
        let end = loop {
            let from = self.unread.start + searched;
            let fresh = self.buffer.get(from..self.unread.end).unwrap_or_default();
            if let Some(offset) = memchr::memchr(b'\n', fresh) {
                break from + offset;
            }
            if self.unread.len() > LIMIT {
                too_long = true;
                self.unread = 0..0;
            }
            searched = self.unread.len();
            if self.fill()? == 0 {
                if searched == 0 && !too_long {
                    return Ok(None);
                }
                break self.unread.end;
            }
        };
        let line = self.unread.start..end;
        self.unread.start = self.unread.end.min(end + 1);
        self.number += 1;
        let bytes = self.buffer.get(line).filter(|_| !too_long).map(<[u8]>::trim_ascii);
        Ok(Some(Line { number: self.number, bytes }))
    }

    fn fill(&mut self) -> io::Result<usize> {
        if self.unread.start > 0 {
            self.buffer.copy_within(self.unread.clone(), 0);
            self.unread = 0..self.unread.len();
        }
        let size = self.buffer.len();
        if size < self.usual_read || self.unread.end == size {
            self.buffer.resize((size * 2).clamp(FIRST_READ, LIMIT + 1), 0);
        }
        let free = self.buffer.get_mut(self.unread.end..).unwrap_or_default();
        let count = loop {
            match self.input.read(free) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                other => break other?,
            }
        };
        self.unread.end += count;
        Ok(count)
    }
}
