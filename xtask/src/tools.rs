//! Real components and peers, installed at fixed versions under `target/tools`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::Run;
use crate::project;

pub struct Tool {
    pub name: &'static str,
    pub version: &'static str,
    source: Source,
}

enum Source {
    CondaForge,
    PyPi,
}

pub const ASSURANCE: Tool = Tool { name: "assurance", version: "0.1.35", source: Source::PyPi };
pub const COSIGN: Tool = Tool { name: "cosign", version: "3.0.4", source: Source::CondaForge };
pub const JQ: Tool = Tool { name: "jq", version: "1.8.1", source: Source::CondaForge };

impl Tool {
    /// The program, installed on first use.
    pub fn program(&self) -> Result<PathBuf> {
        let Self { name, version, .. } = self;
        let prefix = project::target("tools")?.join(format!("{name}-{version}"));
        let program = prefix.join("bin").join(name);
        if !program.exists() {
            eprintln!("installing {name} {version}");
            if prefix.exists() {
                fs::remove_dir_all(&prefix)?;
            }
            self.install(&prefix).with_context(|| format!("cannot install {name} {version}"))?;
        }
        Ok(program)
    }

    fn install(&self, prefix: &Path) -> Result<()> {
        let package = format!("{}=={}", self.name, self.version);
        match self.source {
            Source::CondaForge => Command::new("micromamba")
                .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
                .arg(prefix)
                .arg(package)
                .succeed()?,
            Source::PyPi => {
                Command::new("python3").args(["-m", "venv"]).arg(prefix).succeed()?;
                Command::new(prefix.join("bin/pip")).args(["install", &package]).succeed()?
            }
        };
        Ok(())
    }
}
