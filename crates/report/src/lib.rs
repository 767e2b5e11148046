//! Results as text for a terminal, and as JSON for programs.

pub mod check;
pub mod explanation;
pub mod palette;
pub mod policy;
pub mod verification;
