//! The vocabulary that all of Vouchsafe shares: runs, effects, findings, policies and the gate.

#[macro_use]
mod named;

pub mod effect;
pub mod finding;
pub mod gate;
pub mod judgement;
pub mod policy;
mod quote;
pub mod rule;
pub mod run;
pub mod timeline;
mod words;

pub use quote::Quote;
pub use words::Words;
