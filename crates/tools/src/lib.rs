//! What a call does when its tool is no client's own, going by its name, arguments and annotations.
//!
//! A tool that runs commands or handles files becomes a [`request`], and is judged as a client's own
//! would be. Any other gets a [`Purpose`].

mod arguments;
mod files;
mod name;
pub mod patch;
mod purpose;
mod relocate;
mod request;
pub mod verbs;

pub use arguments::{Arguments, Leaf};
pub use name::{Name, words_of};
pub use purpose::Purpose;
pub use relocate::relocate;
pub use request::{command_of_words, request, resolve, script_in};
