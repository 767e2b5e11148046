#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "helpers of tests may panic")]

mod claude;
mod codex;
mod damage;
mod documents;
mod frameworks;
mod gemini;
mod limits;
mod messages;
mod properties;
mod records;
mod spans;
mod subagents;
mod support;
