#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "helpers of tests may panic")]

mod claude;
mod codex;
mod damage;
mod properties;
mod records;
mod subagents;
mod support;
