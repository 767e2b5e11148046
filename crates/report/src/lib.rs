//! Results as reports. Each result maps onto one [`document::Document`], from which Markdown,
//! SARIF, JUnit and HTML are each written once.

mod budget;
pub mod check;
mod diagnostic;
pub mod diff;
pub mod document;
pub mod explanation;
pub mod html;
pub mod junit;
pub mod markdown;
pub mod palette;
pub mod policy;
pub mod reference;
pub mod sarif;
pub mod scan;
pub mod sealed;
mod terminal;
pub mod verification;
mod wording;

use document::Document;

/// A command's result, which can be given in every format.
pub trait Reportable {
    /// The verdict, or a more exact word for it.
    fn outcome(&self) -> &'static str;

    fn document(&self) -> Document<'_>;

    fn json(&self) -> serde_json::Result<String>;

    /// For a terminal. Unless `is_verbose`, long lists are cut.
    fn text(&self, is_verbose: bool) -> String {
        terminal::text(&self.document(), is_verbose)
    }
}
