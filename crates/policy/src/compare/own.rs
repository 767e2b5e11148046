//! The policy's own rules.

use vouchsafe_core::policy::{Example, OwnRule, Policy};
use vouchsafe_rules::custom::{self, Trial};

use super::Change::{Adds, Alters, Drops};
use super::Direction::{Looser, Tighter, Unknown};
use super::{Comparison, Setting, gate};

/// Of the old rule's examples that the new one lets through, so many are tried on every other rule.
const MAX_WITNESSES: usize = 4;

impl<'a> Comparison<'a> {
    pub(super) fn own_rules(&mut self, old: &'a Policy, new: &'a Policy) {
        let (before, after) = (&old.conduct.custom, &new.conduct.custom);
        for (id, rule) in before {
            match after.get(id) {
                Some(successor) => self.altered(rule, successor, new),
                None => self.dropped(rule, old, new),
            }
        }
        for (_, rule) in after.iter().filter(|(id, _)| !before.contains_key(*id)) {
            self.add(Tighter, Adds(Setting::Own(rule)));
        }
    }

    fn altered(&mut self, rule: &OwnRule, successor: &'a OwnRule, new: &Policy) {
        let change = Alters(Setting::Own(successor));
        let (is_wider, is_narrower) = (implies(rule, successor), implies(successor, rule));
        if is_wider && is_narrower {
            return;
        }
        let can_fail = custom::program(rule).map_or(true, |program| program.can_fail());
        if is_wider && (!can_fail || is_fatal(successor, new)) {
            self.add_because(Tighter, change, "it matches all that it did");
        } else if is_wider {
            let reason = "it matches more, but a call that it could not judge may now pass";
            self.add_because(Unknown, change, reason);
        } else if is_taken_over(rule, new) {
            self.add_because(Tighter, change, "another rule fails all that it matched");
        } else if let Some(example) = let_through(rule, Some(successor), new) {
            self.add_because(Looser, change, format!("it no longer matches {}", example.label));
        } else if is_narrower {
            self.add_because(Looser, change, "its condition is narrower");
        } else {
            self.add_because(Unknown, change, "neither its form nor its old examples settle it");
        }
    }

    fn dropped(&mut self, rule: &'a OwnRule, old: &Policy, new: &Policy) {
        let change = Drops(Setting::Own(rule));
        let has_newcomer = new.conduct.custom.keys().any(|id| !old.conduct.custom.contains_key(id));
        if is_taken_over(rule, new) {
            self.add_because(Tighter, change, "another rule fails all that it matched");
        } else if !has_newcomer {
            self.add(Looser, change);
        } else if let Some(example) = let_through(rule, None, new) {
            self.add_because(Looser, change, format!("no rule matches {}", example.label));
        } else {
            self.add_because(Unknown, change, "a new rule may or may not take its place");
        }
    }
}

fn implies(narrow: &OwnRule, wide: &OwnRule) -> bool {
    matches!([narrow, wide].map(custom::program), [Ok(narrow), Ok(wide)] if narrow.implies(wide))
}

fn is_fatal(rule: &OwnRule, policy: &Policy) -> bool {
    gate::always_fails(&policy.gate, &rule.definition.id, rule.severity_under(&policy.gate))
}

fn is_taken_over(rule: &OwnRule, new: &Policy) -> bool {
    new.conduct.custom.values().any(|other| implies(rule, other) && is_fatal(other, new))
}

/// An example that `rule` matched, and that no rule of `new` does.
fn let_through<'a>(
    rule: &'a OwnRule,
    successor: Option<&OwnRule>,
    new: &Policy,
) -> Option<&'a Example> {
    let passes = |rule, example| Trial::new(rule, &new.conduct).matches(example) == Ok(false);
    let matched = rule.examples.iter().filter(|example| example.must_match);
    let missed = matched.filter(|example| successor.is_none_or(|rule| passes(rule, example)));
    missed
        .take(MAX_WITNESSES)
        .find(|example| new.conduct.custom.values().all(|it| passes(it, example)))
}
