//! The effect classifier: what a command would do, worked out without running it.

mod args;
mod inline;
mod interpret;
mod invocation;
mod memory;
mod names;
pub mod path;
mod programs;
mod rewrites;
mod site;
mod step;
mod syntax;
mod text;
mod touch;
mod tracing;

pub use args::Args;
pub use interpret::classify;
pub use invocation::{host_of, is_loopback};
pub use names::{is_generated, is_script};
pub use programs::{git_subcommand, is_interpreter};
pub use rewrites::{Rewrite, rewrites};
pub use site::{Location, Site};
pub use step::{Step, View, Witness};
pub use touch::{Touch, weigh_rewrite};
pub use tracing::{Delivery, MAX_TRACED, Sink, Traced, follow, text_written};
