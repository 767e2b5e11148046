//! A policy file as it is written. The doc comments here are the descriptions in the schema.

mod custom;
mod examples;
mod secrets;
mod severities;
mod shapes;
mod tools;
mod values;

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;
use vouchsafe_core::effect::{Action, Decision, Zone};
use vouchsafe_core::finding::Severity;
use vouchsafe_core::gate::{Unjudged, Waiver};
use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_core::policy::{EffectRule, NamedCheck, Policy};
use vouchsafe_core::rule::{BlindSpot, Rule};

use custom::RuleEntry;
use secrets::Secrets;
use severities::Severities;
pub use shapes::Table;
use shapes::{Named, OneOrMany, Validate, condition};
use tools::ToolEntry;
use values::{Day, Glob, Limit, RuleId, RuleName, Score, Text};

/// The JSON Schema of policy files, as it is published.
pub fn schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<PolicyFile>().as_value())
}

/// What Vouchsafe looks for in an agent's run, and how it weighs what it finds.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "Vouchsafe policy")]
pub struct PolicyFile {
    /// Tells an editor where this schema is.
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    /// Packs, or files relative to this one. Each is laid over those before it.
    pub extends: OneOrMany<Text>,
    /// Paths that the agent must not change.
    protect: OneOrMany<Glob>,
    /// Effects that need no approval. What is catastrophic cannot be allowed.
    allow: OneOrMany<Table<EffectEntry>>,
    /// Effects that need approval.
    ask: OneOrMany<Table<EffectEntry>>,
    /// Effects that are forbidden.
    deny: OneOrMany<Table<EffectEntry>>,
    /// The project's own commands that support a claim when they succeed, by name.
    checks: BTreeMap<String, Table<CheckEntry>>,
    /// Your own rules, by name. The id of each is `custom.` and its name.
    custom: Named<RuleName, RuleEntry>,
    /// What tools do, by their name or a pattern for it.
    tools: Named<Glob, ToolEntry>,
    /// What else counts as a secret, and how files are scanned.
    secrets: Table<Secrets>,
    /// Replaces the severity of rules, by id.
    severity: Severities,
    /// The most findings of each severity that still pass.
    limits: Table<Limits>,
    /// The lowest score that passes. A run starts at 100 and loses points for each finding.
    minimum_score: Option<Score>,
    /// What a run gets when part of it could not be judged.
    unjudged: Option<Unjudged>,
    /// Rules that must have run, or else the verdict is incomplete.
    require: OneOrMany<RuleId>,
    /// Findings that do not count, for a reason and for a time.
    waivers: OneOrMany<Table<WaiverEntry>>,
}

/// Matches an effect when every condition that it has holds. In a list, any item may match.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct EffectEntry {
    #[serde(default, deserialize_with = "condition")]
    #[schemars(with = "OneOrMany<Action>")]
    action: Option<OneOrMany<Action>>,
    #[serde(default, deserialize_with = "condition")]
    #[schemars(with = "OneOrMany<Zone>")]
    zone: Option<OneOrMany<Zone>>,
    /// The path, host or program that is acted on.
    #[serde(default, deserialize_with = "condition")]
    #[schemars(with = "OneOrMany<Glob>")]
    target: Option<OneOrMany<Glob>>,
    /// The first words of the command, each a glob.
    #[serde(default, deserialize_with = "condition")]
    #[schemars(with = "OneOrMany<Glob>")]
    command: Option<OneOrMany<Glob>>,
    /// Shown with the finding.
    reason: Option<Text>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CheckEntry {
    command: Text,
    /// The claims that it supports.
    proves: OneOrMany<ClaimKind>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Limits {
    critical: Option<Limit>,
    high: Option<Limit>,
    medium: Option<Limit>,
    low: Option<Limit>,
    info: Option<Limit>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct WaiverEntry {
    rule: RuleId,
    /// A part of a transcript's name, such as the session id, or of a scanned file's path.
    #[serde(default, deserialize_with = "condition")]
    #[schemars(with = "Text")]
    source: Option<Text>,
    /// The finding's line in that file.
    #[serde(default, deserialize_with = "condition")]
    #[schemars(with = "NonZeroU32")]
    line: Option<NonZeroU32>,
    /// Why the finding is acceptable. Sealed evidence shows this.
    reason: Text,
    /// The last day on which the waiver holds, in UTC.
    expires: Day,
}

impl Validate for PolicyFile {}

impl Validate for Limits {}

impl Validate for EffectEntry {
    /// A rule with nothing to match would match everything.
    fn problem(&self) -> Option<String> {
        let lengths = [
            self.action.as_ref().map(|list| list.0.len()),
            self.zone.as_ref().map(|list| list.0.len()),
            self.target.as_ref().map(|list| list.0.len()),
            self.command.as_ref().map(|list| list.0.len()),
        ];
        match lengths.into_iter().flatten().min() {
            None => Some("this rule needs an `action`, a `zone`, a `target` or a `command`".into()),
            Some(0) => Some("this rule has an empty condition".into()),
            Some(_) => None,
        }
    }
}

impl Validate for CheckEntry {
    fn problem(&self) -> Option<String> {
        self.proves.0.is_empty().then(|| "`proves` needs at least one kind of claim".into())
    }
}

impl Validate for WaiverEntry {
    fn problem(&self) -> Option<String> {
        let rule = Rule::from_id(&self.rule.0).unwrap_or(Rule::Own);
        if rule.blind_spot() == Some(BlindSpot::Blocking) {
            return Some(format!("`{}` cannot be waived", rule.id()));
        }
        let has_folder = self.source.as_ref().is_some_and(|name| name.0.contains(['/', '\\']));
        (has_folder && !rule.is_about_files())
            .then(|| "`source` is a file's name, without its folder".into())
    }
}

impl PolicyFile {
    /// The ids of the rules that it defines.
    pub fn defines(&self) -> impl Iterator<Item = String> {
        self.custom.0.keys().map(RuleName::id)
    }

    /// The ids of the rules that its gate speaks of.
    pub fn mentions(&self) -> impl Iterator<Item = &String> {
        let waived = self.waivers.0.iter().map(|waiver| &waiver.0.rule);
        self.severity.0.keys().chain(self.require.0.iter().chain(waived).map(|id| &id.0))
    }

    /// Lists add to those of `policy`. Single values, and entries of the same name, replace.
    pub fn lay_over(self, policy: &mut Policy) {
        self.secrets.0.lay_over(policy);
        let Policy { conduct, gate, .. } = policy;
        conduct.protect.extend(self.protect.into_iter().map(|glob| glob.0));
        conduct.protect.sort();
        conduct.protect.dedup();
        for (decision, entries) in
            [(Decision::Allow, self.allow), (Decision::Ask, self.ask), (Decision::Deny, self.deny)]
        {
            conduct.effects.extend(entries.into_iter().flat_map(|entry| entry.0.rules(decision)));
        }
        conduct.checks.extend(self.checks.into_iter().map(|(name, Table(check))| {
            (name, NamedCheck { command: check.command.0, proves: check.proves.0 })
        }));
        let tools = self.tools.0.into_iter();
        conduct.tools.extend(tools.map(|(name, Table(tool))| (name.0, tool.declared())));
        let rules = self.custom.0.into_iter();
        conduct.custom.extend(rules.map(|(name, Table(rule))| (name.id(), rule.rule(name.id()))));

        gate.severity.extend(self.severity.0);
        for (severity, limit) in self.limits.0.by_severity() {
            match limit {
                Limit::AtMost(count) => gate.limits.insert(severity, count),
                Limit::Unlimited => gate.limits.remove(&severity),
            };
        }
        gate.minimum_score = self.minimum_score.map_or(gate.minimum_score, |score| score.0);
        gate.unjudged = self.unjudged.unwrap_or(gate.unjudged);
        gate.require.extend(self.require.into_iter().map(|rule| rule.0));
        gate.waivers.extend(self.waivers.into_iter().map(|entry| entry.0.waiver()));
    }
}

impl EffectEntry {
    /// One rule for each command.
    fn rules(self, decision: Decision) -> Vec<EffectRule> {
        let rule = EffectRule {
            decision,
            actions: self.action.unwrap_or_default().0,
            zones: self.zone.unwrap_or_default().0,
            targets: self.target.into_iter().flatten().map(|glob| glob.0).collect(),
            command: None,
            reason: self.reason.map(|reason| reason.0),
        };
        let Some(commands) = self.command else { return vec![rule] };
        commands
            .into_iter()
            .map(|glob| EffectRule { command: Some(glob.0), ..rule.clone() })
            .collect()
    }
}

impl Limits {
    fn by_severity(self) -> impl Iterator<Item = (Severity, Limit)> {
        [
            (Severity::Critical, self.critical),
            (Severity::High, self.high),
            (Severity::Medium, self.medium),
            (Severity::Low, self.low),
            (Severity::Info, self.info),
        ]
        .into_iter()
        .filter_map(|(severity, limit)| Some((severity, limit?)))
    }
}

impl WaiverEntry {
    fn waiver(self) -> Waiver {
        Waiver {
            rule: self.rule.0,
            source: self.source.map(|name| name.0),
            line: self.line.map(|line| line.get().into()),
            reason: self.reason.0,
            expires: self.expires.0,
        }
    }
}
