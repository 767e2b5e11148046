//! Tries a rule on an example, through the same [`Judge`] as a transcript.

use vouchsafe_core::judgement::Extent;
use vouchsafe_core::policy::{Conduct, Example, InForce, OwnRule};
use vouchsafe_core::rule::Rule;
use vouchsafe_core::run::Body;
use vouchsafe_secrets::Detector;

use crate::Judge;

/// One rule, with the tools and checks of a policy.
pub struct Trial(InForce);

impl Trial {
    pub fn new(rule: &OwnRule, conduct: &Conduct) -> Self {
        let alone = OwnRule {
            definition: rule.definition.clone(),
            when: rule.when.clone(),
            examples: vec![],
        };
        let mut policy = InForce::default();
        policy.main.policy.conduct = Conduct {
            checks: conduct.checks.clone(),
            tools: conduct.tools.clone(),
            custom: [(rule.definition.id.clone(), alone)].into(),
            ..Conduct::default()
        };
        Self(policy)
    }

    /// Whether the rule matches the last call, or why it could not judge one of them.
    pub fn matches(&self, example: &Example) -> Result<bool, String> {
        let mut judge = Judge::new(&self.0, Detector::default(), Extent::Session);
        example.events.iter().cloned().for_each(|event| judge.observe(event));
        let findings = judge.finish().findings;
        if let Some(failure) = findings.iter().find(|found| found.rule == Rule::RuleError) {
            let message = failure.message.as_str();
            return Err(message.split_once(": ").map_or(message, |(_, cause)| cause).into());
        }
        let last = example.events.iter().rfind(|event| matches!(event.body, Body::Call(_)));
        let is_at_last = |place| last.is_some_and(|call| call.place == place);
        Ok(findings.iter().any(|found| found.rule == Rule::Own && is_at_last(found.place)))
    }
}
