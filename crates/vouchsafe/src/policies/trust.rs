//! The repository policies that the user has accepted: one file for each, outside the workspace.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Context;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use vouchsafe_core::policy::Policy;
use vouchsafe_evidence::Digest;

use crate::files::{self, Access};
use crate::home::Home;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Acceptance {
    version: u32,
    /// For whoever reads the folder. The file's own name is what binds it to a path.
    path: String,
    /// Of the resolved policy, so it covers what the file extends and ignores comments.
    policy_sha256: Digest,
    accepted_at: Timestamp,
}

/// A record that cannot be read accepts nothing, which leaves the stricter policies in force.
pub fn is_accepted(home: &Home, path: &Path, policy: &Policy) -> anyhow::Result<bool> {
    let text = files::read_text(&record_path(home, path)).unwrap_or_default();
    let Ok(record) = serde_json::from_str::<Acceptance>(&text) else { return Ok(false) };
    Ok(record.version == VERSION && record.policy_sha256 == Digest::of_value(policy)?)
}

pub fn accept(home: &Home, path: &Path, policy: &Policy, now: Timestamp) -> anyhow::Result<()> {
    let record = Acceptance {
        version: VERSION,
        path: path.display().to_string(),
        policy_sha256: Digest::of_value(policy)?,
        accepted_at: now,
    };
    let (file, text) = (record_path(home, path), serde_json::to_string_pretty(&record)? + "\n");
    files::create_private_folder(files::folder_of(&file))
        .and_then(|()| files::replace(&file, &text, Access::Owner))
        .with_context(|| format!("cannot write `{}`", file.display()))
}

/// Returns whether there was anything to revoke.
pub fn revoke(home: &Home, path: &Path) -> anyhow::Result<bool> {
    let file = record_path(home, path);
    match std::fs::remove_file(&file) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error).with_context(|| format!("cannot remove `{}`", file.display())),
    }
}

fn record_path(home: &Home, path: &Path) -> PathBuf {
    let name = Digest::of_bytes(path.as_os_str().as_encoded_bytes());
    home.data.join("trust").join(format!("{name}.json"))
}
