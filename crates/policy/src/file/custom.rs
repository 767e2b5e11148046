//! The `custom` table of a policy file.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use vouchsafe_core::Quote;
use vouchsafe_core::finding::{Axis, OwnDefinition, Severity};
use vouchsafe_core::policy::{Condition, OwnRule};
use vouchsafe_core::rule::Rule;

use super::examples::Written;
use super::shapes::{OneOrMany, Validate};
use super::values::Text;

/// Gives a finding for each call of which `when` is true.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleEntry {
    /// An expression in CEL over `call`, `prompt`, `earlier` and `run`.
    when: Text,
    /// What the finding says.
    summary: Option<Text>,
    /// What to do next.
    help: Option<Text>,
    /// `high` if left out.
    severity: Option<Severity>,
    /// `governance` if left out.
    axis: Option<Axis>,
    /// Calls that the rule must match. They are tried when the policy is loaded.
    #[serde(default)]
    must_match: OneOrMany<Written>,
    /// Calls that the rule must not match.
    #[serde(default)]
    must_not_match: OneOrMany<Written>,
}

impl Validate for RuleEntry {
    fn problem(&self) -> Option<String> {
        self.must_match.0.iter().chain(&self.must_not_match.0).find_map(Written::problem_as_example)
    }
}

impl RuleEntry {
    pub fn rule(self, id: String) -> OwnRule {
        let usual = Rule::Own.definition();
        let quote = |given: Option<Text>, usual: &str| {
            Quote::line(given.as_ref().map_or(usual, |it| &it.0))
        };
        let definition = OwnDefinition {
            id,
            severity: self.severity.unwrap_or(usual.severity),
            axis: self.axis.unwrap_or(usual.axis),
            summary: quote(self.summary, "this call matches a rule of the policy"),
            help: quote(self.help, usual.help),
        };
        let matching = self.must_match.into_iter().map(|it| it.example(true));
        let others = self.must_not_match.into_iter().map(|it| it.example(false));
        OwnRule {
            definition: Arc::new(definition),
            when: Condition::new(&self.when.0),
            examples: matching.chain(others).collect(),
        }
    }
}
