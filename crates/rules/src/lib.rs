//! A run's events to claims and findings.

mod actions;
mod activity;

mod checks;
mod claims;
mod input;
mod judge;
mod kinds;
mod language;
mod output;
mod prose;
mod record;
mod weigh;

pub use judge::Judge;
use vouchsafe_core::rule::Rule;

/// The ids of the rules that [`Judge`] runs.
pub fn rules_run() -> Vec<String> {
    Rule::ALL.iter().map(|rule| rule.id().to_owned()).collect()
}
