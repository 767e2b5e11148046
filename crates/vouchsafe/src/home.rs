//! The per-user folders, which keep keys and approvals out of any workspace.

use std::path::PathBuf;

use anyhow::Context;
use etcetera::BaseStrategy;

pub struct Home {
    /// What the user writes: their policy.
    pub config: PathBuf,
    /// What Vouchsafe writes: their key, and the policies that they accepted.
    pub data: PathBuf,
}

impl Home {
    /// Creates nothing. `VOUCHSAFE_HOME` stands for both folders.
    pub fn locate() -> anyhow::Result<Self> {
        if let Some(moved) = std::env::var_os("VOUCHSAFE_HOME").filter(|path| !path.is_empty()) {
            let folder = std::path::absolute(moved).context("cannot locate VOUCHSAFE_HOME")?;
            return Ok(Self { config: folder.clone(), data: folder });
        }
        let base = etcetera::choose_base_strategy()
            .context("cannot find your home folder; set VOUCHSAFE_HOME")?;
        Ok(Self {
            config: base.config_dir().join("vouchsafe"),
            data: base.data_dir().join("vouchsafe"),
        })
    }
}
