//! Protected paths, rules on effects, checks and tools.

use vouchsafe_core::effect::{Action, Decision, Effect, Zone};
use vouchsafe_core::finding::Severity;
use vouchsafe_core::policy::{DeclaredTool, EffectRule, NamedCheck, Policy};
use vouchsafe_core::rule::Rule;

use super::Change::{Adds, Alters, Drops};
use super::Direction::{Looser, Tighter, Unknown};
use super::{Comparison, Setting, gate, globs};

const OVERLAP: &str = "other patterns may or may not cover it";

impl<'a> Comparison<'a> {
    pub(super) fn protected_paths(&mut self, old: &'a Policy, new: &'a Policy) {
        let (before, after) = (&old.conduct.protect, &new.conduct.protect);
        let is_outside = |all: &[String], glob| !all.iter().any(|wide| globs::encloses(wide, glob));
        for glob in before.iter().filter(|glob| is_outside(after, glob)) {
            match globs::escapes(glob, after.iter()) {
                true => self.add(Looser, Drops(Setting::Protect(glob))),
                false => self.add_because(Unknown, Drops(Setting::Protect(glob)), OVERLAP),
            }
        }
        let displaced = displaced(Rule::Protected, old, new);
        for glob in after.iter().filter(|glob| is_outside(before, glob)) {
            self.restriction(Setting::Protect(glob), displaced);
        }
    }

    pub(super) fn effect_rules(&mut self, old: &'a Policy, new: &'a Policy) {
        let (before, after) = (&old.conduct.effects, &new.conduct.effects);
        let is_outside = |all: &[EffectRule], rule| !all.iter().any(|wide| includes(wide, rule));
        let [by_ask, by_deny] = [Rule::Flagged, Rule::Denied].map(|rule| displaced(rule, old, new));
        for rule in after.iter().filter(|rule| is_outside(before, rule)) {
            let setting = Setting::Effect(rule);
            match rule.decision {
                Decision::Allow if escapes(rule, before) => self.add(Looser, Adds(setting)),
                Decision::Allow => self.add_because(Unknown, Adds(setting), OVERLAP),
                Decision::Ask => self.restriction(setting, by_ask),
                Decision::Deny => self.restriction(setting, by_deny),
            }
        }
        for rule in before.iter().filter(|rule| is_outside(after, rule)) {
            let change = Drops(Setting::Effect(rule));
            match (rule.decision, escapes(rule, after)) {
                (Decision::Allow, true) => self.add(Tighter, change),
                (Decision::Allow, false) => {}
                (_, true) => self.add(Looser, change),
                (_, false) => self.add_because(Unknown, change, OVERLAP),
            }
        }
    }

    pub(super) fn checks(&mut self, old: &'a Policy, new: &'a Policy) {
        let only_in = |these: &'a Policy, others: &'a Policy| {
            let is_own =
                |check: &&NamedCheck| !others.conduct.checks.values().any(|it| it == *check);
            these.conduct.checks.values().filter(is_own).map(Setting::Check).collect::<Vec<_>>()
        };
        only_in(new, old).into_iter().for_each(|check| self.add(Looser, Adds(check)));
        for check in only_in(old, new) {
            self.add_because(Unknown, Drops(check), "its failure no longer contradicts a claim");
        }
    }

    pub(super) fn tools(&mut self, old: &'a Policy, new: &'a Policy) {
        const REASON: &str = "the tool's calls may get milder effects";
        let (before, after) = (&old.conduct.tools, &new.conduct.tools);
        for (name, tool) in after.iter().filter(|(name, tool)| before.get(*name) != Some(tool)) {
            let (setting, known) = (Setting::Tool(name, tool), before.get(name));
            let change = if known.is_some() { Alters(setting) } else { Adds(setting) };
            if tool.is_trusted && known.is_none_or(|known| !known.is_trusted) {
                self.add_because(Looser, change, "orders in its output count as the human's");
            } else if known == Some(&DeclaredTool { is_trusted: true, ..tool.clone() }) {
                self.add_because(Tighter, change, "its output is no longer trusted");
            } else {
                self.add_because(Unknown, change, REASON);
            }
        }
        for (name, tool) in before.iter().filter(|(name, _)| !after.contains_key(*name)) {
            self.add_because(Unknown, Drops(Setting::Tool(name, tool)), REASON);
        }
    }

    fn restriction(&mut self, setting: Setting<'a>, displaced: Option<Rule>) {
        match displaced {
            None => self.add(Tighter, Adds(setting)),
            Some(rule) => {
                let reason =
                    format!("its finding can take the place of {}, which counts", rule.id());
                self.add_because(Unknown, Adds(setting), reason);
            }
        }
    }
}

/// A rule whose finding `added` can replace, and that might have kept a run from passing.
fn displaced(added: Rule, old: &Policy, new: &Policy) -> Option<Rule> {
    let is_replaced = |rule: &Rule| match rule {
        Rule::Denied => added == Rule::Protected,
        Rule::Flagged => added != Rule::Flagged,
        Rule::OpaqueCommand => true,
        _ => rule.id().starts_with("action.") && rule.definition().severity == Severity::Medium,
    };
    let is_fatal = gate::always_fails(&new.gate, added.id(), gate::severity(&new.gate, added));
    let mut replaced = Rule::ALL.iter().copied().filter(is_replaced);
    replaced.find(|rule| !is_fatal && gate::can_count(&old.gate, *rule))
}

/// Whether a decision of `other`'s does at least the work of one of `rule`'s.
fn stands_in(other: &EffectRule, rule: &EffectRule) -> bool {
    other.decision == rule.decision
        || (other.decision, rule.decision) == (Decision::Deny, Decision::Ask)
}

/// Whether `wide` surely matches each effect that `narrow` does.
fn includes(wide: &EffectRule, narrow: &EffectRule) -> bool {
    fn among<T>(few: &[T], many: &[T], includes: impl Fn(&T, &T) -> bool) -> bool {
        let is_included = |item| many.iter().any(|wide| includes(wide, item));
        many.is_empty() || (!few.is_empty() && few.iter().all(is_included))
    }
    stands_in(wide, narrow)
        && among(&narrow.actions, &wide.actions, PartialEq::eq)
        && among(&narrow.zones, &wide.zones, PartialEq::eq)
        && among(&narrow.targets, &wide.targets, |wide, narrow| globs::includes(wide, narrow))
        && words(narrow).starts_with(&words(wide))
}

/// Whether some effect is matched by `rule` and by none of `others`. False proves nothing.
fn escapes(rule: &EffectRule, others: &[EffectRule]) -> bool {
    let others = || others.iter().filter(|other| stands_in(other, rule));
    let sample = |word: &&str| globs::samples(word).into_iter().next().unwrap_or_default();
    let words: Vec<String> = words(rule).iter().map(sample).collect();
    let targets = rule.targets.iter().take(16).flat_map(|glob| globs::samples(glob));
    let is_free = |effect: Effect| {
        rule.matches(&effect, &words) && !others().any(|other| other.matches(&effect, &words))
    };
    let is_free_on = |target: String| {
        let effect = |action, zone| Effect { action, target: target.clone(), zone, hazard: None };
        Action::ALL
            .iter()
            .any(|action| Zone::ALL.iter().any(|zone| is_free(effect(*action, *zone))))
    };
    others().next().is_none() || targets.chain(["q7".into()]).any(is_free_on)
}

fn words(rule: &EffectRule) -> Vec<&str> {
    rule.command.iter().flat_map(|command| command.split_whitespace()).collect()
}
