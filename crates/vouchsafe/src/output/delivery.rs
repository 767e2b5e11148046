//! A result's way out: in which format, and to where.

use std::path::{Path, PathBuf};

use anyhow::Context;
use vouchsafe_report::sarif::Anchor;
use vouchsafe_report::{Reportable, html, junit, markdown, sarif};

use crate::files::{self, Access};
use crate::output::{self, shown};

/// The options of a command whose result has every form.
#[derive(clap::Args)]
pub struct Delivery {
    /// The form of the report [default: by the extension of `--out`, or text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Short for `--format json`
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write the report to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    Sarif,
    Junit,
    Html,
}

const ENDINGS: [(&str, Format); 8] = [
    (".sarif", Format::Sarif),
    (".sarif.json", Format::Sarif),
    (".json", Format::Json),
    (".md", Format::Markdown),
    (".markdown", Format::Markdown),
    (".xml", Format::Junit),
    (".html", Format::Html),
    (".htm", Format::Html),
];

impl Delivery {
    fn format(&self) -> Format {
        let implied = || {
            let name = self.file()?.to_string_lossy().to_ascii_lowercase();
            ENDINGS.iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, format)| *format)
        };
        self.format.or(self.json.then_some(Format::Json)).or_else(implied).unwrap_or(Format::Text)
    }

    /// Markdown needs it for the day on which each run started.
    pub fn needs_timeline(&self) -> bool {
        matches!(self.format(), Format::Html | Format::Markdown)
    }

    /// `None` for standard output.
    pub fn file(&self) -> Option<&Path> {
        self.out.as_deref().filter(|out| *out != "-")
    }

    /// Fails before any long work, and before anything could be lost.
    pub fn prepare(&self) -> anyhow::Result<()> {
        self.file().map_or(Ok(()), output::check_replaceable)
    }

    /// For a result whose paths start from the current folder.
    pub fn deliver(&self, result: &dyn Reportable, is_verbose: bool) -> anyhow::Result<()> {
        self.deliver_anchored(result, is_verbose, || {
            let here = files::resolved(Path::new("."));
            let root = files::repository_around(&here).unwrap_or(&here);
            Anchor { root: shown(root), base: shown(&here) }
        })
    }

    pub fn deliver_anchored(
        &self,
        result: &dyn Reportable,
        is_verbose: bool,
        anchor: impl FnOnce() -> Anchor,
    ) -> anyhow::Result<()> {
        let text = match self.format() {
            Format::Text if self.file().is_none() => {
                return output::print(&result.text(is_verbose));
            }
            Format::Text => anstream::adapter::strip_str(&result.text(is_verbose)).to_string(),
            Format::Json => result.json()?,
            Format::Markdown => markdown::render(&result.document()),
            Format::Sarif => sarif::render(&result.document(), &anchor()),
            Format::Junit => junit::render(&result.document()),
            Format::Html => html::render(&result.document()),
        };
        let Some(out) = self.file() else {
            return output::stream(|out| out.write_all(text.as_bytes()));
        };
        files::replace(out, &text, Access::Usual).with_context(|| files::cannot_write(out))?;
        let (outcome, out) = (result.outcome(), shown(out));
        output::note(&format!("the verdict is {outcome}; the report is in `{out}`"));
        Ok(())
    }
}
