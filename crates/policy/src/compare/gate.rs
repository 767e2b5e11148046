//! Severities, limits, requirements and waivers.

use jiff::civil::Date;
use vouchsafe_core::finding::Severity;
use vouchsafe_core::gate::{self, Fact, Gate, Unjudged, Verdict, Waiver};
use vouchsafe_core::policy::{OwnRule, Policy};
use vouchsafe_core::rule::Rule;

use super::Change::{self, Adds, Drops};
use super::Direction::{self, Looser, Tighter};
use super::{Comparison, Setting};

impl<'a> Comparison<'a> {
    pub(super) fn gates(&mut self, old: &'a Policy, new: &'a Policy) {
        let (before, after) = (&old.gate, &new.gate);
        for &rule in Rule::ALL {
            self.severity(
                rule.id(),
                [before, after].map(|gate| severity(gate, rule)),
                [before, after],
            );
        }
        for (id, rule) in &old.conduct.custom {
            let Some(to) = new.conduct.custom.get(id) else { continue };
            self.severity(
                id,
                [rule.severity_under(before), to.severity_under(after)],
                [before, after],
            );
        }
        for &severity in Severity::ALL.iter().rev() {
            let [from, to] = [before, after].map(|gate| gate.limits.get(&severity).copied());
            if from != to {
                let is_raised = from.is_some_and(|from| to.is_none_or(|to| to > from));
                self.add(Direction::looser_if(is_raised), Change::Limit { severity, from, to });
            }
        }
        let (from, to) = (before.minimum_score, after.minimum_score);
        if from != to {
            self.add(Direction::looser_if(to < from), Change::MinimumScore { from, to });
        }
        let (from, to) = (before.unjudged, after.unjudged);
        if from != to {
            self.add(Direction::looser_if(to < from), Change::Unjudged { from, to });
        }
        for id in before.require.difference(&after.require) {
            self.add(Looser, Drops(Setting::Require(id)));
        }
        for id in after.require.difference(&before.require) {
            self.add(Tighter, Adds(Setting::Require(id)));
        }
        beyond(new, old).for_each(|waiver| self.add(Looser, Adds(Setting::Waiver(waiver))));
        beyond(old, new).for_each(|waiver| self.add(Tighter, Drops(Setting::Waiver(waiver))));
    }

    /// Each limit counts one severity, so raising a rule can also make room for more findings.
    fn severity(&mut self, rule: &'a str, [from, to]: [Severity; 2], [before, after]: [&Gate; 2]) {
        let change = Change::Severity { rule, from, to };
        if to > from && before.limits.contains_key(&from) && !fails_alone(after, to) {
            self.add_because(
                Looser,
                change,
                format!("the limit on {from} findings no longer counts it"),
            );
        } else if to != from {
            self.add(Direction::looser_if(to < from), change);
        }
    }
}

pub fn severity(gate: &Gate, rule: Rule) -> Severity {
    gate.severity.get(rule.id()).copied().unwrap_or(rule.definition().severity)
}

/// Whether every run with a finding of this rule fails.
pub fn always_fails(gate: &Gate, id: &str, severity: Severity) -> bool {
    fails_alone(gate, severity) && gate.waivers.iter().all(|waiver| waiver.rule != id)
}

/// Whether a finding of `rule` can help to keep a run from passing.
pub fn can_count(gate: &Gate, rule: Rule) -> bool {
    gate.limits.contains_key(&severity(gate, rule))
        || gate.minimum_score > 0
        || (rule.blind_spot().is_some() && gate.unjudged != Unjudged::Warn)
}

fn fails_alone(gate: &Gate, severity: Severity) -> bool {
    let fact = Fact { severity, ..Fact::new(Rule::Own, "", 0) };
    gate::decide(&[gate], &[fact], &[], Date::MAX).verdict == Verdict::Fail
}

/// The waivers of `these` that reach further than those of `others`, on rules that both have.
fn beyond<'a>(these: &'a Policy, others: &'a Policy) -> impl Iterator<Item = &'a Waiver> {
    let includes = |wide: &Waiver, narrow: &Waiver| {
        let is_within = |part: &String| narrow.source.as_ref().is_some_and(|it| it.contains(part));
        wide.rule == narrow.rule
            && wide.expires >= narrow.expires
            && wide.source.as_ref().is_none_or(is_within)
            && (wide.line.is_none() || wide.line == narrow.line)
    };
    these.gate.waivers.iter().filter(move |waiver| {
        (!waiver.rule.starts_with(OwnRule::PREFIX)
            || others.conduct.custom.contains_key(&waiver.rule))
            && !others.gate.waivers.iter().any(|wide| includes(wide, waiver))
    })
}
