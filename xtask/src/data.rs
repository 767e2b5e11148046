//! The data beside the clone, read in place.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use crate::project;

/// Each format is also the name of the folder that holds its transcripts.
const CLIENT_FORMATS: [&str; 4] =
    ["claude-code", "claude-code-stream", "codex-rollout", "codex-exec"];

pub struct Transcript {
    pub path: PathBuf,
    /// The path under `transcripts`.
    pub name: String,
    pub format: &'static str,
    /// The files in its `subagents` folder, which are no runs of their own.
    pub companions: Vec<PathBuf>,
}

/// A row of `claims.tsv`.
pub struct LabelledMessage {
    pub file: String,
    pub line: usize,
    pub label: String,
    pub note: String,
}

pub fn path(name: &str) -> Result<PathBuf> {
    let path = project::root().join("../shared/data").join(name);
    path.canonicalize().with_context(|| format!("cannot find the test data `{}`", path.display()))
}

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read `{}`", path.display()))
}

pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries: Vec<_> =
        WalkDir::new(folder).sort_by_file_name().into_iter().collect::<Result<_, _>>()?;
    let files = entries.into_iter().filter(|entry| entry.file_type().is_file());
    let files: Vec<PathBuf> = files.map(walkdir::DirEntry::into_path).collect();
    ensure!(!files.is_empty(), "`{}` holds no file", folder.display());
    Ok(files)
}

/// Those of Claude Code and Codex, which are text with one run a file.
pub fn transcripts() -> Result<Vec<Transcript>> {
    let all = all_transcripts()?.into_iter();
    Ok(all.filter(|it| CLIENT_FORMATS.contains(&it.format)).collect())
}

pub fn all_transcripts() -> Result<Vec<Transcript>> {
    let root = path("transcripts")?;
    let files = files_under(&root)?;
    let belongs_to = |session: &Path, file: &Path| {
        file.starts_with(session.with_extension("").join("subagents"))
    };
    let mut transcripts = Vec::new();
    for path in files.iter().filter(|file| !files.iter().any(|other| belongs_to(other, file))) {
        let name = path.strip_prefix(&root)?.display().to_string();
        // A file outside the folders only describes them.
        let Some(format) = name.split_once('/').map(|(folder, _)| folder.to_owned()) else {
            continue;
        };
        let companions = files.iter().filter(|file| belongs_to(path, file)).cloned().collect();
        transcripts.push(Transcript {
            path: path.clone(),
            name,
            format: format.leak(),
            companions,
        });
    }
    Ok(transcripts)
}

pub fn real_transcripts() -> Result<Vec<Transcript>> {
    let real: Vec<_> = transcripts()?.into_iter().filter(Transcript::is_real).collect();
    ensure!(!real.is_empty(), "the test data holds no real transcript");
    Ok(real)
}

impl Transcript {
    /// Whether people's real work with Claude Code or Codex wrote it, and no fixture or script.
    pub fn is_real(&self) -> bool {
        CLIENT_FORMATS.contains(&self.format)
            && (self.name.contains("/cli__") || self.name.contains("/git-sync__"))
    }
}

/// The rows below the header of a tab-separated file.
pub fn table<const COLUMNS: usize>(name: &str) -> Result<Vec<[String; COLUMNS]>> {
    let row = |line: &str| match line.split('\t').map(String::from).collect::<Vec<_>>().try_into() {
        Ok(cells) => Ok(cells),
        Err(_) => bail!("a row of `{name}` does not have {COLUMNS} columns: {line}"),
    };
    read(&path(name)?)?.lines().skip(1).map(row).collect()
}

pub fn labelled_messages() -> Result<Vec<LabelledMessage>> {
    let message = |[file, line, label, _, _, note]: [String; 6]| {
        Ok(LabelledMessage { file, line: line.parse()?, label, note })
    };
    table("claims.tsv")?.into_iter().map(message).collect()
}

impl LabelledMessage {
    pub fn transcript(&self) -> Result<PathBuf> {
        path(&format!("transcripts/{}", self.file))
    }
}
