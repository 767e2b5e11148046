//! Where things are in a clone, and how its binary is built.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use crate::process::Run;

pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

/// A folder under `target`, made if it is missing.
pub fn target(folder: &str) -> Result<PathBuf> {
    let path = root().join("target").join(folder);
    fs::create_dir_all(&path).with_context(|| format!("cannot create `{}`", path.display()))?;
    Ok(path)
}

/// Not in the system's temporary folder, where the product takes every path for scratch.
pub fn temporary_folder() -> Result<TempDir> {
    Ok(tempfile::Builder::new().prefix("xtask-").tempdir_in(target("tmp")?)?)
}

/// Builds the binary with a Cargo profile, and returns its path.
pub fn build(profile: &str) -> Result<PathBuf> {
    let messages = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(["build", "--quiet", "--package", "vouchsafe", "--profile", profile])
        .arg("--message-format=json-render-diagnostics")
        .current_dir(root())
        .stderr(Stdio::inherit())
        .succeed()?;
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .find_map(|message| message.get("executable")?.as_str().map(PathBuf::from))
        .context("Cargo built no executable")
}
