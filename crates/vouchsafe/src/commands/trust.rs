use std::path::PathBuf;

use anyhow::Context;
use jiff::Timestamp;
use vouchsafe_core::Quote;
use vouchsafe_core::gate::utc_day;

use crate::exit::Exit;
use crate::home::Home;
use crate::output;
use crate::policies::{self, RepositoryPolicy, trust};

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    workspace: PathBuf,
    /// Take the acceptance back, so that the policy can only tighten your own
    #[arg(long)]
    revoke: bool,
}

pub fn run(Arguments { workspace, revoke }: &Arguments) -> anyhow::Result<Exit> {
    let home = Home::locate()?;
    let found = RepositoryPolicy::find(workspace)?.with_context(|| {
        format!(
            "there is no vouchsafe.toml in `{}` or above it in its repository",
            workspace.display()
        )
    })?;

    let message = if *revoke {
        let state = if trust::revoke(&home, &found.path)? { "is no longer" } else { "was not" };
        format!("`{}` {state} accepted\n", Quote::line(&found.name()))
    } else {
        let (theirs, own, now) = (found.read()?, policies::of_user(&home)?, Timestamp::now());
        trust::accept(&home, &found.path, &theirs.policy, now)?;
        vouchsafe_report::policy::accepted(&theirs, &own, utc_day(now))
    };
    output::print(&message)?;
    Ok(Exit::Pass)
}
