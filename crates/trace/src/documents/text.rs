//! A file of JSON in memory, and the line on which each of its values stands.

use serde_json::error::Category;
use vouchsafe_core::run::Place;

use super::may_hold_runs;
use crate::Error;
use crate::json::{self, Lazy};

pub struct Document {
    masked: String,
    line_ends: Vec<usize>,
    source: usize,
}

/// A file's one value, or its many.
pub struct Values<'a> {
    pub found: Vec<Lazy<'a>>,
    /// The lines that are not JSON, in a file with a value on each, and why.
    pub damage: Vec<(Place, String)>,
}

impl Document {
    pub fn new(bytes: Vec<u8>, source: usize) -> Self {
        let masked = json::masked_document(bytes);
        let line_ends = memchr::memchr_iter(b'\n', masked.as_bytes()).collect();
        Self { masked, line_ends, source }
    }

    /// `None` for a value that is not in this document's own text.
    pub fn place(&self, value: Lazy) -> Option<Place> {
        let offset = value.raw().as_ptr().addr().checked_sub(self.masked.as_ptr().addr())?;
        (offset < self.masked.len()).then(|| self.place_at(offset))
    }

    fn place_at(&self, offset: usize) -> Place {
        let line = self.line_ends.partition_point(|&end| end < offset) as u64 + 1;
        Place { source: self.source, line }
    }

    pub fn values(&self) -> Result<Values<'_>, Error> {
        let mut values = Values { found: Vec::new(), damage: Vec::new() };
        let Err(error) = read_values(&self.masked, &mut values.found) else { return Ok(values) };
        values.found.clear();
        let lines = self.masked.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let is_line_of_json =
            |(line, _): (&str, u64)| line.starts_with("{\"") || line.starts_with("[{");
        if lines.clone().take(2).filter(|&line| is_line_of_json(line)).count() == 2 {
            for (text, line) in lines {
                if let Err(error) =
                    read_values(text.trim_start_matches('\u{feff}'), &mut values.found)
                {
                    values.damage.push((Place { source: self.source, line }, cause(&error, false)));
                }
            }
        }
        match values.found.is_empty() {
            false => Ok(values),
            true if may_hold_runs(self.masked.as_bytes()) => {
                Err(Error::Damaged(cause(&error, true)))
            }
            true => Err(Error::UnknownFormat),
        }
    }
}

fn read_values<'a>(text: &'a str, found: &mut Vec<Lazy<'a>>) -> serde_json::Result<()> {
    serde_json::Deserializer::from_str(text)
        .into_iter()
        .try_for_each(|value| value.map(|it| found.push(it)))
}

/// The parser's own message can quote the record, so it is not passed on.
fn cause(error: &serde_json::Error, with_line: bool) -> String {
    let line = if with_line { format!("line {}, ", error.line()) } else { String::new() };
    match error.classify() {
        Category::Eof => "the JSON is cut off".into(),
        _ => format!("invalid JSON at {line}column {}", error.column()),
    }
}
