//! The command line: argument parsing and wiring.

mod commands;
mod exit;
mod exports;
mod files;
mod home;
mod original;
mod output;
mod policies;
mod progress;
mod ruling;
mod signing;
mod subjects;
mod terms;
mod transcripts;
mod tree;

use std::process::ExitCode;

use clap::Parser;

/// Judging allocates many small strings, on which the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tells whether an AI agent's work was safe and its claims true, and signs evidence of it.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let exit = match Cli::try_parse() {
        Ok(cli) => cli.command.run().unwrap_or_else(|error| exit::report(&error)),
        Err(misuse) => exit::report_usage(&misuse),
    };
    exit.into()
}
