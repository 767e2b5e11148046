//! Policy files and packs to a resolved [`Policy`](vouchsafe_core::policy::Policy).
//!
//! This crate does no I/O: files come through a [`Loader`].

mod compare;
mod error;
mod file;
mod own;
mod pack;
mod resolve;
mod syntax;

pub use compare::{Change, Comparison, Difference, Direction, Setting, compare};
pub use error::Error;
pub use file::schema;
pub use pack::Pack;
pub use resolve::{Document, Loader, Reference, resolve};
