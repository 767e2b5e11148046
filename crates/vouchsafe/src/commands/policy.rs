use jiff::Timestamp;
use vouchsafe_core::gate::utc_day;
use vouchsafe_policy::Direction;
use vouchsafe_report::policy::{self as report, comparison};

use crate::exit::Exit;
use crate::{output, policies};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the policy in force, with everything that it extends
    Show {
        #[command(flatten)]
        policy: policies::Choice,
        #[command(flatten)]
        format: output::TextOrJson,
    },
    /// Name what the second policy loosens. Exits 1 if it is looser, and 3 if that cannot be told
    Compare {
        /// A pack or a policy file
        old: String,
        /// A pack or a policy file
        new: String,
        #[command(flatten)]
        format: output::TextOrJson,
    },
    /// Print the JSON Schema of policy files
    Schema,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    output::print(&match &arguments.action {
        Action::Show { policy, format } => {
            let in_force = policy.in_force()?;
            if format.is_json() {
                report::json(&in_force)?
            } else {
                report::text(&in_force, utc_day(Timestamp::now()))
            }
        }
        Action::Compare { old, new, format } => return compare(old, new, format),
        Action::Schema => vouchsafe_policy::schema(),
    })?;
    Ok(Exit::Pass)
}

fn compare(old: &str, new: &str, format: &output::TextOrJson) -> anyhow::Result<Exit> {
    let (old, new) = (policies::by_name(old)?, policies::by_name(new)?);
    let found = vouchsafe_policy::compare(&old.policy, &new.policy);
    let render = if format.is_json() { comparison::json } else { comparison::text };
    output::print(&render([&old, &new], &found, utc_day(Timestamp::now())))?;
    Ok(match found.worst() {
        None | Some(Direction::Tighter) => Exit::Pass,
        Some(Direction::Looser) => Exit::Fail,
        Some(Direction::Unknown) => Exit::Incomplete,
    })
}
