//! Real components and peers, installed at fixed versions under `target/tools`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::Run;
use crate::project;

pub struct Tool {
    pub name: &'static str,
    package: &'static str,
    pub version: &'static str,
    source: Source,
    /// Further packages for the same environment, each with its version.
    libraries: &'static [&'static str],
}

enum Source {
    CondaForge,
    PyPi,
}

pub const ASSURANCE: Tool = Tool::new("assurance", "0.1.35", Source::PyPi);
pub const COSIGN: Tool = Tool::new("cosign", "3.0.4", Source::CondaForge);
pub const JQ: Tool = Tool::new("jq", "1.8.1", Source::CondaForge);
pub const KINGFISHER: Tool =
    Tool { package: "kingfisher-bin", ..Tool::new("kingfisher", "2.14.0", Source::PyPi) };
/// With readers of SARIF, JUnit and GitHub's Markdown.
pub const PLAYWRIGHT: Tool = Tool {
    libraries: &[
        "cmarkgfm==2025.10.22",
        "jsonschema==4.26.0",
        "junitparser==5.0.3",
        "rfc3986-validator==0.1.1",
    ],
    ..Tool::new("playwright", "1.66.1", Source::PyPi)
};
pub const RIPGREP: Tool =
    Tool { package: "ripgrep", ..Tool::new("rg", "15.2.0", Source::CondaForge) };

/// The sources of Go 1.19 from Debian 12, as a large real tree.
pub fn go_tree() -> Result<PathBuf> {
    const PACKAGE: &str = "golang-1.19-src";
    let tree = project::target("tools")?.join(PACKAGE);
    if !tree.exists() {
        eprintln!("fetching {PACKAGE}");
        let folder = project::temporary_folder()?;
        Command::new("apt-get").args(["download", PACKAGE]).current_dir(&folder).succeed()?;
        let archives = crate::data::files_under(folder.path())?;
        Command::new("dpkg-deb").arg("--extract").args(archives).arg(folder.path()).succeed()?;
        fs::rename(folder.path().join("usr/share/go-1.19"), &tree)?;
    }
    Ok(tree)
}

/// The browser on `PATH`, or else Debian's, which takes root to install.
pub fn chromium() -> Result<PathBuf> {
    let find = || {
        let folders = std::env::var_os("PATH").unwrap_or_default();
        std::env::split_paths(&folders).map(|it| it.join("chromium")).find(|it| it.is_file())
    };
    if find().is_none() {
        eprintln!("installing chromium");
        Command::new("apt-get").args(["update", "-qq"]).succeed()?;
        Command::new("apt-get")
            .args(["install", "-qq", "--no-install-recommends", "chromium"])
            .env("DEBIAN_FRONTEND", "noninteractive")
            .succeed()?;
    }
    find().context("there is no `chromium` on PATH")
}

impl Tool {
    const fn new(name: &'static str, version: &'static str, source: Source) -> Self {
        Self { name, package: name, version, source, libraries: &[] }
    }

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
        let package = format!("{}=={}", self.package, self.version);
        match self.source {
            Source::CondaForge => Command::new("micromamba")
                .args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"])
                .arg(prefix)
                .arg(package)
                .args(self.libraries)
                .succeed()?,
            Source::PyPi => {
                Command::new("python3").args(["-m", "venv"]).arg(prefix).succeed()?;
                Command::new(prefix.join("bin/pip"))
                    .args(["install", &package])
                    .args(self.libraries)
                    .succeed()?
            }
        };
        Ok(())
    }
}
