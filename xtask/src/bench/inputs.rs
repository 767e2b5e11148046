//! Large inputs, made by repeating the real sessions under fresh ids.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::data::{self, Transcript};
use crate::process::Run;
use crate::product::{Product, Report};
use crate::session::Session;

/// The keys whose values tie records together, or tell a repeated one from a new one.
const ID_KEYS: [&str; 13] = [
    "agentId",
    "call_id",
    "forked_from_id",
    "id",
    "logicalParentUuid",
    "parentToolUseID",
    "parentUuid",
    "sessionId",
    "sourceToolAssistantUUID",
    "toolUseID",
    "tool_use_id",
    "turn_id",
    "uuid",
];

/// Marks where a repeat's number goes. JSON text cannot hold this character.
const COPY_NUMBER: &str = "\0";

/// A real session, kept as text so that the order and spelling of its fields stay real.
pub struct Template {
    format: &'static str,
    /// The text, split wherever a repeat's number goes.
    pieces: Vec<String>,
    tool_calls: usize,
}

pub struct Input {
    pub path: PathBuf,
    pub files: Vec<PathBuf>,
    pub bytes: usize,
    pub tool_calls: usize,
}

impl Template {
    pub fn of(transcript: &Transcript) -> Result<Self> {
        let mut text = data::read(&transcript.path)?.trim_end().to_owned() + "\n";
        for key in ID_KEYS {
            let opening = format!("\"{key}\":\"");
            text = text.replace(&opening, &format!("{opening}{COPY_NUMBER}"));
        }
        // A web search has no id, so its time tells it apart: repeats get more decimals.
        let end_of_time = r#"Z","type":"response_item""#;
        text = text.replace(end_of_time, &format!("{COPY_NUMBER}{end_of_time}"));
        Ok(Self {
            format: transcript.format,
            pieces: text.split(COPY_NUMBER).map(String::from).collect(),
            tool_calls: Session::read(&transcript.path)?.calls().len(),
        })
    }
}

impl Input {
    /// A folder of sessions of both clients.
    pub fn folder(path: PathBuf, templates: &[Template], bytes: usize) -> Result<Self> {
        fs::create_dir_all(&path)?;
        let file = |folder: &Path, copy| folder.join(format!("{copy:04}.jsonl"));
        Self::write(path, templates.iter().collect(), bytes, file)
    }

    /// One long session.
    pub fn session(
        path: PathBuf,
        templates: &[Template],
        format: &str,
        bytes: usize,
    ) -> Result<Self> {
        let templates = templates.iter().filter(|template| template.format == format);
        Self::write(path, templates.collect(), bytes, |path, _| path.into())
    }

    /// Adds whole sessions in turn while they fit in `bytes`.
    fn write(
        path: PathBuf,
        templates: Vec<&Template>,
        bytes: usize,
        file_of: impl Fn(&Path, usize) -> PathBuf,
    ) -> Result<Self> {
        let mut input = Self { path, files: Vec::new(), bytes: 0, tool_calls: 0 };
        let mut skipped = 0;
        for (copy, template) in templates.iter().cycle().enumerate() {
            let text = template.pieces.join(&format!("{copy:05}"));
            if input.bytes + text.len() > bytes {
                skipped += 1;
                if skipped > templates.len() {
                    break;
                }
                continue;
            }
            let file = file_of(&input.path, copy);
            File::options().create(true).append(true).open(&file)?.write_all(text.as_bytes())?;
            input.files.push(file);
            input.bytes += text.len();
            input.tool_calls += template.tool_calls;
        }
        input.files.dedup();
        ensure!(input.bytes > 0, "no real session fits in {bytes} bytes");
        // Writing back in the background would disturb the timings.
        input.files.iter().try_for_each(|file| File::open(file)?.sync_all())?;
        Ok(input)
    }

    /// A product that took the repeats for duplicates would look faster than it is.
    pub fn judged_in_full_by(self, product: &Product) -> Result<Self> {
        let name = self.path.display();
        let (report, _) = product.check(&self.path).json::<Report>().context(name.to_string())?;
        let counted: usize = report.runs.iter().map(|run| run.counts.tool_calls).sum();
        ensure!(
            counted == self.tool_calls,
            "`{name}` has {} calls, not {counted}",
            self.tool_calls
        );
        Ok(self)
    }
}
