//! Tests and benchmarks of the built binary, against real transcripts and real components.

#![expect(clippy::print_stdout, reason = "the figures are this program's output")]

mod bench;
mod data;
mod interop;
mod process;
mod product;
mod project;
mod session;
mod tools;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Test the binary against the data in ../shared and against real components
    Interop {
        /// The suites to run, in place of all
        suites: Vec<interop::Suite>,
    },
    /// Measure the release binary beside its peers
    Bench {
        /// This process already has no network
        #[arg(long, hide = true)]
        isolated: bool,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Interop { suites } => interop::run(&suites),
        Task::Bench { isolated } => bench::run(isolated),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
