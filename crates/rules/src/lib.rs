//! A run's events to claims and findings.

mod actions;
mod activity;
mod checks;
mod claims;
pub mod custom;
mod flow;
mod input;
mod judge;
mod kinds;
mod language;
mod open_calls;
mod output;
mod prose;
mod record;
mod secrets;
mod timeline;
mod watcher;
mod weakening;
mod weigh;

pub use judge::Judge;
use vouchsafe_core::policy::InForce;
use vouchsafe_core::rule::Rule;

/// The ids of the rules that [`Judge`] runs.
pub fn rules_run(policy: &InForce) -> Vec<String> {
    let built_in = Rule::ALL.iter().filter(|rule| !rule.is_about_files());
    built_in.map(|rule| rule.id().into()).chain(custom::ids(policy)).collect()
}
