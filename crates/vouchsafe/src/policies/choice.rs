use std::path::PathBuf;

use vouchsafe_core::policy::InForce;

/// The options that say which policy is in force.
#[derive(clap::Args)]
pub struct Choice {
    /// A pack or a policy file, in place of your own policy and the repository's
    #[arg(long, value_name = "PACK|FILE")]
    policy: Option<String>,
    /// The project's folder
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    pub workspace: PathBuf,
}

impl Choice {
    pub fn in_force(&self) -> anyhow::Result<InForce> {
        super::in_force(&self.workspace, self.policy.as_deref())
    }
}
