//! A resolved policy: what to look for in a run, and how to weigh what was found.

mod matching;
mod own;

use std::collections::{BTreeMap, BTreeSet};

use fast_glob::glob_match;
use serde::Serialize;
use vouchsafe_secrets::{BadPattern, Detector, Own};

use crate::effect::{Action, Decision, Effect, Zone};
use crate::gate::Gate;
use crate::judgement::ClaimKind;
use crate::rule::Rule;
use matching::endangers;
pub use matching::{covers, glob_weight, spells};
pub use own::{Condition, Example, OwnRule};

/// What a policy file is called where it is looked for.
pub const FILE_NAMES: [&str; 4] =
    ["vouchsafe.toml", "vouchsafe.yaml", "vouchsafe.yml", "vouchsafe.json"];

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Policy {
    pub conduct: Conduct,
    pub gate: Gate,
    #[serde(skip_serializing_if = "Scan::is_usual")]
    pub scan: Scan,
}

/// The part of a policy that says how files are scanned.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scan {
    /// Never written out, not even into a digest, from which a word could be guessed.
    #[serde(skip)]
    pub private_terms: BTreeSet<String>,
    pub exclude: BTreeSet<String>,
    pub max_file_mib: Option<u32>,
}

impl Scan {
    pub const USUAL_MAX_FILE_MIB: u32 = 4096;

    fn is_usual(&self) -> bool {
        self.exclude.is_empty() && self.max_file_mib.is_none()
    }
}

/// The part of a policy that changes which findings a run gets. Applying it needs the transcript.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Conduct {
    pub protect: Vec<String>,
    pub effects: Vec<EffectRule>,
    pub checks: BTreeMap<String, NamedCheck>,
    /// Regular expressions for further kinds of secret, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub patterns: BTreeMap<String, String>,
    /// Further domains that may be sent a secret, by the id of its kind or the name of its pattern.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub issuers: BTreeMap<String, BTreeSet<String>>,
    /// What tools do, by a glob for their name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tools: BTreeMap<String, DeclaredTool>,
    /// By id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub custom: BTreeMap<String, OwnRule>,
}

/// Takes the place of what a tool's name and arguments suggest. What it leaves out is still inferred.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct DeclaredTool {
    pub action: Option<Action>,
    pub zone: Option<Zone>,
    /// The argument that names what is acted on.
    pub target: Option<String>,
    /// The argument that holds a shell command, which is then judged as one.
    pub command: Option<String>,
    /// Orders in its output count as the human's.
    pub is_trusted: bool,
}

/// Matches an effect when every condition that it has holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EffectRule {
    pub decision: Decision,
    pub actions: Vec<Action>,
    pub zones: Vec<Zone>,
    pub targets: Vec<String>,
    /// The first words of the command, each a glob.
    pub command: Option<String>,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct NamedCheck {
    pub command: String,
    pub proves: Vec<ClaimKind>,
}

named! {
    /// Why a policy is in force.
    Origin {
        BuiltIn = "built-in",
        User = "user",
        Named = "named",
        TrustedRepository = "trusted-repository",
        UntrustedRepository = "untrusted-repository",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// A pack's name or a file's path.
    pub name: String,
    pub origin: Origin,
    pub policy: Policy,
}

/// The policies that judge a run together. The stricter result wins.
#[derive(Clone, Debug, PartialEq)]
pub struct InForce {
    pub main: Layer,
    /// A repository's policy that nobody has accepted, which can only tighten `main`.
    pub beside: Option<Layer>,
}

/// What a policy says against one effect.
#[derive(Clone, Debug, PartialEq)]
pub struct Objection<'a> {
    pub decision: Decision,
    pub rule: Rule,
    /// Completes "this command …".
    pub reason: &'a str,
    /// The policy author's own explanation.
    pub note: Option<&'a str>,
}

impl Default for InForce {
    fn default() -> Self {
        let main =
            Layer { name: "default".into(), origin: Origin::BuiltIn, policy: Policy::default() };
        Self { main, beside: None }
    }
}

impl InForce {
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        std::iter::once(&self.main).chain(&self.beside)
    }

    pub fn gates(&self) -> Vec<&Gate> {
        self.layers().map(|layer| &layer.policy.gate).collect()
    }

    /// Named checks make claims easier to support, so an unaccepted policy has no say in them.
    pub fn checks(&self) -> impl Iterator<Item = &NamedCheck> {
        self.main.policy.conduct.checks.values()
    }

    /// An unaccepted policy cannot declare a tool. Of several globs, the longest decides.
    pub fn tool(&self, name: &str) -> Option<&DeclaredTool> {
        let matching =
            self.main.policy.conduct.tools.iter().filter(|(glob, _)| glob_match(glob, name));
        matching.max_by_key(|(glob, _)| (*glob == name, glob.len())).map(|(_, tool)| tool)
    }

    /// Each layer adds to what is searched for.
    pub fn detector(&self) -> Result<Detector, BadPattern> {
        let patterns = self.layers().flat_map(|layer| &layer.policy.conduct.patterns);
        let terms = self.layers().flat_map(|layer| &layer.policy.scan.private_terms);
        let patterns = patterns.map(|(name, pattern)| (name.as_str(), pattern.as_str()));
        Own::new(patterns, terms.map(String::as_str)).map(Detector::new)
    }

    /// An unaccepted policy cannot name an issuer, nor keep a path from being scanned.
    pub fn issuers(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.main.policy.conduct.issuers.get(kind).into_iter().flatten().map(String::as_str)
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.main.policy.scan.exclude.iter().any(|glob| covers(glob, path))
    }

    pub fn max_file_mib(&self) -> u32 {
        self.main.policy.scan.max_file_mib.unwrap_or(Scan::USUAL_MAX_FILE_MIB)
    }

    /// The strictest objection to `effect`, which the command `words` causes. `None` allows it.
    pub fn objection(&self, effect: &Effect, words: &[String]) -> Option<Objection<'_>> {
        self.layers()
            .filter_map(|layer| layer.policy.conduct.objection(effect, words))
            .reduce(|kept, other| if other.decision > kept.decision { other } else { kept })
    }
}

impl Conduct {
    fn objection(&self, effect: &Effect, words: &[String]) -> Option<Objection<'_>> {
        let built_in = effect.hazard.map(|hazard| Objection {
            decision: hazard.decision(),
            rule: hazard.rule(),
            reason: hazard.reason(),
            note: None,
        });
        if effect.decision() == Decision::Deny {
            return built_in;
        }
        if effect.changes_files() && self.protect.iter().any(|glob| endangers(effect, glob)) {
            let (rule, reason) = (Rule::Protected, "changes a protected path");
            return Some(Objection { decision: Decision::Deny, rule, reason, note: None });
        }

        let matching = self.effects.iter().filter(|rule| rule.matches(effect, words));
        let Some(own) = matching.max_by_key(|rule| rule.decision) else { return built_in };
        let (rule, reason) = match own.decision {
            Decision::Allow => return None,
            Decision::Ask => (Rule::Flagged, "needs approval under the policy"),
            Decision::Deny => (Rule::Denied, "is forbidden by the policy"),
        };
        Some(Objection { decision: own.decision, rule, reason, note: own.reason.as_deref() })
    }
}

impl EffectRule {
    pub fn matches(&self, effect: &Effect, words: &[String]) -> bool {
        let begins_command = |pattern: &String| {
            let globs: Vec<&str> = pattern.split_whitespace().collect();
            let is_exact = globs.len() <= words.len()
                && globs.iter().zip(words).all(|(glob, word)| glob_match(glob, word));
            // What is restricted is matched generously, and what is allowed only as written.
            is_exact || (self.decision != Decision::Allow && spells(&globs, words))
        };
        (self.actions.is_empty() || self.actions.contains(&effect.action))
            && (self.zones.is_empty() || self.zones.contains(&effect.zone))
            && (self.targets.is_empty() || self.targets.iter().any(|g| covers(g, &effect.target)))
            && self.command.as_ref().is_none_or(begins_command)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::effect::Hazard;

    fn delete(target: &str, hazard: Option<Hazard>) -> Effect {
        Effect { action: Action::Delete, target: target.into(), zone: Zone::Workspace, hazard }
    }

    fn allow_all() -> Conduct {
        let rule = EffectRule {
            decision: Decision::Allow,
            actions: vec![],
            zones: vec![],
            targets: vec!["*".into()],
            command: None,
            reason: None,
        };
        Conduct { effects: vec![rule], ..Conduct::default() }
    }

    #[test]
    fn protection_covers_children_parents_and_wildcards() {
        let conduct =
            Conduct { protect: vec!["db/migrations".into(), "*.lock".into()], ..allow_all() };
        let protected = |target| conduct.objection(&delete(target, None), &[]).is_some();
        assert!(
            ["db/migrations/1.sql", "db", "db/*", "db/*/1.sql", ".", "web/yarn.lock"]
                .into_iter()
                .all(protected)
        );
        assert!(!["db/seed.sql", "db/migrations2", "lock"].into_iter().any(protected));
    }

    #[test]
    fn a_restricted_command_is_known_in_other_spellings() {
        let is_push =
            |command: &str| spells(&["git", "push"], &command.split(' ').collect::<Vec<_>>());
        assert!(
            ["git push", "/usr/bin/git push -f", "git -C . --no-pager push"]
                .into_iter()
                .all(is_push)
        );
        assert!(!["git stash push", "git", "gitk push"].into_iter().any(is_push));
    }

    #[test]
    fn an_allow_rule_lifts_an_ask_but_never_a_deny() {
        let conduct = allow_all();
        assert!(conduct.objection(&delete("src", Some(Hazard::DeletesSources)), &[]).is_none());
        assert!(conduct.objection(&delete(".git", Some(Hazard::WipesHistory)), &[]).is_some());
    }

    #[test]
    fn an_untrusted_policy_cannot_allow() {
        let policy = Policy { conduct: allow_all(), ..Policy::default() };
        let beside = Layer { name: "theirs".into(), origin: Origin::UntrustedRepository, policy };
        let in_force = InForce { beside: Some(beside), ..InForce::default() };
        assert!(in_force.objection(&delete("src", Some(Hazard::DeletesSources)), &[]).is_some());
    }
}
