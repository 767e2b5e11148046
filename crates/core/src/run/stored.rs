//! The run format, version 1: a [`Header`], then a [`Stored`] event on each line of JSON.
//!
//! Stored runs must open in every later release, so the serialised form of the types in
//! [`run`](super) may only gain optional fields.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Author, Body};

pub const FORMAT: &str = "vouchsafe-run";
pub const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Header<'a> {
    pub format: &'a str,
    pub version: u32,
    /// The format of the transcript that it was made from.
    pub origin: &'a str,
}

#[derive(Serialize, Deserialize)]
pub struct Stored {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<Timestamp>,
    pub author: Author,
    #[serde(rename = "event")]
    pub body: Body,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
