//! Standard output and standard error.

mod delivery;
mod guards;

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::Context;
use vouchsafe_core::Quote;

pub use delivery::Delivery;
pub use guards::{check_replaceable, check_vacant};

/// Prints a result, with its colours only on a terminal. A closed pipe is not an error.
pub fn print(text: &str) -> anyhow::Result<()> {
    let mut stdout = anstream::stdout().lock();
    delivered(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()))
}

/// Lets `write` put out a file's content, byte for byte.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    delivered(write(&mut io::stdout().lock()))
}

fn delivered(written: io::Result<()>) -> anyhow::Result<()> {
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Tells the user something that is not part of the result.
pub fn note(text: &str) {
    let style = anstyle::Style::new().bold();
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}note{style:#}: {text}");
}

pub fn shown(path: &Path) -> Quote {
    Quote::line(&path.to_string_lossy())
}

/// The options of a command whose result has these two forms.
#[derive(clap::Args)]
pub struct TextOrJson {
    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Short for `--format json`
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl TextOrJson {
    pub fn is_json(&self) -> bool {
        self.json || self.format == Format::Json
    }
}
