//! What must hold of a place before a result is written to it.

use std::path::Path;

use anyhow::ensure;

use crate::{files, signing, transcripts};

/// Fails before any long work, and before anything could be lost.
pub fn check_replaceable(file: &Path) -> anyhow::Result<()> {
    files::check_writable(file)?;
    let cannot = |why: &str| format!("{}: {why}", files::cannot_write(file));
    if file.is_file() {
        ensure!(!transcripts::is_transcript(file), cannot("it holds a transcript"));
        ensure!(!signing::is_key_or_evidence(file), cannot("it holds a key or evidence"));
    }
    Ok(())
}

pub fn check_vacant(folder: &Path) -> anyhow::Result<()> {
    let is_free =
        folder.read_dir().map_or(!folder.exists(), |mut entries| entries.next().is_none());
    ensure!(is_free, "`{}` must be a new or an empty folder", folder.display());
    Ok(())
}
