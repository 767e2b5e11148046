//! Results as text for a terminal, and as JSON for programs.

mod palette;
pub mod policy;
pub mod verification;
