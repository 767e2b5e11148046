//! A run's events to claims and findings.

use vouchsafe_core::judgement::{Extent, Judgement};
use vouchsafe_core::policy::InForce;
use vouchsafe_core::rule::Rule;
use vouchsafe_core::run::{Body, Event};

/// The ids of the rules that [`Judge`] runs.
pub fn rules_run() -> Vec<String> {
    Rule::ALL.iter().map(|rule| rule.id().to_owned()).collect()
}

pub struct Judge<'a> {
    _policy: &'a InForce,
    judgement: Judgement,
}

impl<'a> Judge<'a> {
    pub fn new(policy: &'a InForce, _extent: Extent) -> Self {
        Self { _policy: policy, judgement: Judgement::default() }
    }

    pub fn observe(&mut self, event: Event) {
        self.judgement.counts.tool_calls += u64::from(matches!(event.body, Body::Call(_)));
    }

    pub fn finish(self) -> Judgement {
        self.judgement
    }
}
