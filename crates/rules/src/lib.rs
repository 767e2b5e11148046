//! A run's events to claims and findings.

mod actions;
mod activity;

mod checks;
mod claims;
mod input;
mod judge;
mod kinds;
mod language;
mod open_calls;
mod output;
mod prose;
mod record;
mod weigh;

pub use judge::Judge;
use vouchsafe_core::rule::Rule;

/// The ids of the rules that [`Judge`] runs.
pub fn rules_run() -> Vec<String> {
    let is_own =
        |id: &&str| ["claim.", "action.", "input."].iter().any(|family| id.starts_with(family));
    Rule::ALL.iter().map(|rule| rule.id()).filter(is_own).map(str::to_owned).collect()
}
