//! A run as reports show it: what happened when, and with what effects.

use jiff::Timestamp;

use crate::Quote;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub started: Option<Timestamp>,
}

impl Timeline {
    pub(crate) fn quotes(&mut self) -> impl Iterator<Item = &mut Quote> {
        std::iter::empty()
    }
}
