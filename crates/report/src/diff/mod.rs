//! What `diff` found: whether a candidate is worse than its baseline.

mod comparison;
mod document;
mod effects;
mod json;
mod pairing;
mod side;

pub use comparison::Comparison;
pub use side::Side;

use crate::Reportable;
use crate::document::Document;

impl Reportable for Comparison<'_> {
    fn outcome(&self) -> &'static str {
        self.verdict.name()
    }

    fn document(&self) -> Document<'_> {
        document::document(self)
    }

    fn json(&self) -> serde_json::Result<String> {
        json::json(self)
    }
}
