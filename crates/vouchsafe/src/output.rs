//! Standard output and standard error.

use std::io::{ErrorKind, Write};

use anyhow::Context;

/// Prints a result, with its colours only on a terminal. A closed pipe is not an error.
pub fn print(text: &str) -> anyhow::Result<()> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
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
