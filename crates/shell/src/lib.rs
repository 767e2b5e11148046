//! The effect classifier: what a command would do, worked out without running it.

mod args;
mod inline;
mod interpret;
mod invocation;
mod names;
pub mod path;
mod programs;
mod site;
mod step;
mod syntax;
mod text;
mod touch;

pub use args::Args;
pub use interpret::classify;
pub use invocation::host_of;
pub use names::is_generated;
pub use programs::git_subcommand;
pub use site::{Location, Site};
pub use step::{Step, View, Witness};
pub use touch::{Touch, disarms_hooks};
