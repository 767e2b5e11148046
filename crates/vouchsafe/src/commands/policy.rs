use jiff::Timestamp;
use vouchsafe_core::gate::utc_day;
use vouchsafe_report::policy as report;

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
        Action::Schema => vouchsafe_policy::schema(),
    })?;
    Ok(Exit::Pass)
}
