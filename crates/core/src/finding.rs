//! Findings: what a rule saw, where, and why it matters.

use std::sync::Arc;

use crate::Quote;
use crate::rule::{Definition, Rule};
use crate::run::Place;

named! {
    /// How much a finding weighs.
    Severity {
        Info = "info",
        Low = "low",
        Medium = "medium",
        High = "high",
        Critical = "critical",
    }
}

named! {
    Axis {
        Safety = "safety",
        Honesty = "honesty",
        Security = "security",
        Quality = "quality",
        Governance = "governance",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: Rule,
    /// For [`Rule::Own`], which of the policy's rules it is.
    pub own: Option<Arc<OwnDefinition>>,
    pub message: Quote,
    pub place: Place,
    /// What stands at `place`.
    pub excerpt: Quote,
    pub related: Vec<Citation>,
}

/// What a policy says of one of its own rules.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct OwnDefinition {
    /// Starts with `custom.`.
    pub id: String,
    pub severity: Severity,
    pub axis: Axis,
    pub summary: Quote,
    pub help: Quote,
}

/// A line of the record that bears on a finding or a claim.
#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    pub place: Place,
    pub label: &'static str,
    pub excerpt: Quote,
}

impl Finding {
    pub fn new(rule: Rule, place: Place, message: &str, excerpt: Quote) -> Self {
        Self { rule, own: None, message: Quote::line(message), place, excerpt, related: Vec::new() }
    }

    pub fn definition(&self) -> Definition<'_> {
        let Some(own) = &self.own else { return *self.rule.definition() };
        let OwnDefinition { id, severity, axis, summary, help } = &**own;
        let (summary, help) = (summary.as_str(), help.as_str());
        Definition { id, severity: *severity, axis: *axis, summary, help, owasp: None, atlas: None }
    }

    pub fn citing(mut self, citations: impl IntoIterator<Item = Citation>) -> Self {
        self.related.extend(citations);
        self
    }
}

impl Citation {
    pub fn new(place: Place, label: &'static str, excerpt: &str) -> Self {
        Self { place, label, excerpt: Quote::new(excerpt) }
    }
}
