#![allow(clippy::indexing_slicing, reason = "helpers of tests may panic")]

mod classify;
mod patch;
