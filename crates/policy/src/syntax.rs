//! TOML, YAML and JSON text to the one model of a policy file.

use std::path::Path;

use crate::error::Error;
use crate::file::{PolicyFile, Table};

/// Reads `text` in the syntax that the extension of `name` gives, or else as TOML.
pub fn parse(name: &str, text: &str) -> Result<PolicyFile, Error> {
    let extension = Path::new(name).extension().unwrap_or_default().to_ascii_lowercase();
    let parsed = match extension.to_str() {
        Some("json") => json(text),
        Some("yaml" | "yml") => yaml(text),
        _ => toml(text),
    };
    match parsed {
        Ok(Table(file)) => Ok(file),
        Err((message, line)) => Err(Error::new(&message).at(name, text, line)),
    }
}

/// The line that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// A file, or a message and its line.
type Parsed = Result<Table<PolicyFile>, (String, usize)>;

fn toml(text: &str) -> Parsed {
    toml::from_str(text).map_err(|error| {
        (error.message().to_owned(), line_at(text, error.span().map_or(0, |span| span.start)))
    })
}

fn json(text: &str) -> Parsed {
    serde_json::from_str(text).map_err(|error| (without_position(&error.to_string()), error.line()))
}

fn yaml(text: &str) -> Parsed {
    serde_saphyr::from_str(text).map_err(|error| {
        let message =
            error.without_snippet().render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let line = error.location().and_then(|place| usize::try_from(place.line()).ok());
        (without_position(&message), line.unwrap_or(1))
    })
}

fn without_position(message: &str) -> String {
    message.rsplit_once(" at line ").map_or(message, |(message, _)| message).to_owned()
}
