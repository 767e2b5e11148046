//! A transcript's bytes to a run's events, in one pass and with no file I/O.
//!
//! Each file is cut into `lines`, which one of the `formats` decodes without knowing of any other
//! file. The [`Reader`] merges the files by time, and the `ledger` drops what they repeat.

mod delegations;
mod formats;
mod item;
mod json;
mod ledger;
mod lines;
mod locator;
pub mod patch;
mod reader;
mod recent;
mod relocate;
mod stream;
mod text;

pub use locator::{Child, Locator, NoChildren, Wanted};
pub use reader::Reader;

/// Why a transcript holds no run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is empty")]
    Empty,
    #[error("it is not JSON Lines in a known transcript format ({})", formats::names())]
    UnknownFormat,
    #[error("it holds no conversation, only the client's bookkeeping")]
    NoConversation,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
