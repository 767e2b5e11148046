//! One module a command.

mod check;
mod demo;
mod diff;
mod explain;
mod export;
mod key;
mod policy;
mod redact;
mod report;
mod scan;
mod trust;
mod verify;

use crate::exit::Exit;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Judge agent transcripts: this project's latest session, or those given
    Check(check::Arguments),
    /// Compare a run with a baseline: new and fixed findings, score, and new effects
    Diff(diff::Arguments),
    /// Find secrets in files, staged changes or git history
    Scan(scan::Arguments),
    /// Write a copy of a transcript with its secrets hidden
    Redact(redact::Arguments),
    /// Convert transcripts to the run format or to ATIF, with their secrets hidden
    Export(export::Arguments),
    /// Check sealed evidence, offline
    Verify(verify::Arguments),
    /// Show what sealed evidence records, and whether it verified
    Report(report::Arguments),
    /// Show what a shell command would do and the policy's decision, or what a rule means
    Explain(explain::Arguments),
    /// Manage signing keys
    Key(key::Arguments),
    /// Show the policy in force, compare two policies, or print the schema of policy files
    Policy(policy::Arguments),
    /// Accept this repository's policy, so that it takes full effect
    Trust(trust::Arguments),
    /// See a run judged, sealed, forged and caught, with no input needed
    Demo(demo::Arguments),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Check(arguments) => check::run(&arguments),
            Self::Diff(arguments) => diff::run(&arguments),
            Self::Scan(arguments) => scan::run(&arguments),
            Self::Redact(arguments) => redact::run(&arguments),
            Self::Export(arguments) => export::run(&arguments),
            Self::Verify(arguments) => verify::run(&arguments),
            Self::Report(arguments) => report::run(&arguments),
            Self::Explain(arguments) => explain::run(&arguments),
            Self::Key(arguments) => key::run(&arguments),
            Self::Policy(arguments) => policy::run(&arguments),
            Self::Trust(arguments) => trust::run(&arguments),
            Self::Demo(arguments) => demo::run(&arguments),
        }
    }
}
