//! What each program does with its arguments. One that is not here is only said to run.

mod containers;
mod databases;
mod files;
mod filters;
mod find;
mod git;
mod interpreters;
mod machine;
mod network;
mod subcommands;
mod wrappers;

pub use databases::destroys_data;
pub use git::git_subcommand;
pub use interpreters::SHELLS;

use crate::args::asks_for_help;
use crate::invocation::Invocation;
use crate::text::is_known;

/// Each says whether it knew the program.
const FAMILIES: [fn(&mut Invocation) -> bool; 11] = [
    git::apply,
    filters::apply,
    files::apply,
    find::apply,
    wrappers::apply,
    interpreters::apply,
    network::apply,
    containers::apply,
    databases::apply,
    machine::apply,
    subcommands::apply,
];

/// `typed` is the program as the command names it.
pub fn apply(typed: &str, invocation: &mut Invocation) {
    if !is_known(invocation.program) {
        return invocation.run_unread(typed);
    }
    if typed.contains('/') && interpreters::run_file(invocation, typed, invocation.words, None) {
        return;
    }
    if asks_for_help(invocation.words) && invocation.words.len() <= 4 {
        return;
    }
    invocation.program = invocation.program.strip_suffix(".exe").unwrap_or(invocation.program);
    let _ = FAMILIES.iter().any(|family| family(invocation));
}
