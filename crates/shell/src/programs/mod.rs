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
pub use interpreters::{SHELLS, is_interpreter};

use crate::args::asks_for_help;
use crate::invocation::Invocation;
use crate::text::is_known;

/// Says whether it knew the program.
type Family = fn(&mut Invocation) -> bool;

/// Of these programs, all that they do is known.
const UNDERSTOOD: [Family; 5] =
    [git::apply, filters::apply, files::apply, find::apply, network::apply];
/// Of these, only what is worth a warning.
const OTHERS: [Family; 6] = [
    wrappers::apply,
    interpreters::apply,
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
    invocation.doings.is_understood = UNDERSTOOD.iter().any(|family| family(invocation));
    if !invocation.doings.is_understood {
        OTHERS.iter().any(|family| family(invocation));
    }
}
