//! What one policy loosens of another, what it tightens, and what cannot be told.

use jiff::civil::Date;
use serde_json::{Value, json};
use vouchsafe_core::Quote;
use vouchsafe_core::effect::Decision;
use vouchsafe_core::policy::Layer;
use vouchsafe_policy::{Change, Comparison, Difference, Direction, Setting};

use super::settings::{describe_check, describe_rule, describe_tool, describe_waiver};
use crate::palette::{BAD, DOUBTFUL, GOOD, STRONG};
use crate::wording::count;

pub fn text(layers: [&Layer; 2], comparison: &Comparison, today: Date) -> String {
    let [old, new] = layers.map(|layer| Quote::line(&layer.name));
    let mut text = String::new();
    for (direction, heading) in [
        (Direction::Looser, "loosens"),
        (Direction::Unknown, "cannot tell"),
        (Direction::Tighter, "tightens"),
    ] {
        let list = list(comparison, direction, today);
        text.extend((!list.is_empty()).then(|| format!("{STRONG}{heading}{STRONG:#}\n{list}\n")));
    }
    text + &match comparison.worst() {
        None => format!("{GOOD}no looser{GOOD:#}: `{new}` judges as `{old}` does\n"),
        Some(Direction::Tighter) => {
            format!("{GOOD}no looser{GOOD:#}: `{new}` passes nothing that `{old}` does not\n")
        }
        Some(Direction::Unknown) => {
            format!("{DOUBTFUL}cannot tell{DOUBTFUL:#}: `{new}` may pass what `{old}` does not\n")
        }
        Some(Direction::Looser) => format!("{BAD}looser{BAD:#}: `{new}` loosens `{old}`\n"),
    }
}

pub fn json(layers: [&Layer; 2], comparison: &Comparison, today: Date) -> String {
    let [old, new] = layers.map(|layer| Quote::line(&layer.name));
    let entry = |Difference { change, reason, .. }: &Difference| {
        let reason = reason.as_deref().map(Quote::line);
        json!({"key": key(change), "change": Quote::line(&describe(change, today)), "reason": reason})
    };
    let list = |direction| comparison.going(direction).map(entry).collect::<Value>();
    let result = match comparison.worst() {
        None | Some(Direction::Tighter) => "no-looser",
        Some(Direction::Unknown) => "cannot-tell",
        Some(Direction::Looser) => "looser",
    };
    let shown = json!({
        "result": result,
        "old": old,
        "new": new,
        "loosens": list(Direction::Looser),
        "cannot_tell": list(Direction::Unknown),
        "tightens": list(Direction::Tighter),
    });
    format!("{shown:#}\n")
}

pub(super) fn list(comparison: &Comparison, direction: Direction, today: Date) -> String {
    let line = |Difference { change, reason, .. }: &Difference| {
        let reason = reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        format!("  - {}\n", Quote::line(&(describe(change, today) + &reason)))
    };
    comparison.going(direction).map(line).collect()
}

fn describe(change: &Change, today: Date) -> String {
    let limit = |limit: &Option<u32>| limit.map_or("any number".into(), |it| it.to_string());
    match change {
        Change::Adds(setting) => {
            let (verb, _, object) = phrase(setting, today);
            format!("{verb} {object}")
        }
        Change::Drops(setting) => {
            let (_, verb, object) = phrase(setting, today);
            format!("{verb} {object}")
        }
        Change::Alters(setting) => format!("changes {}", phrase(setting, today).2),
        Change::Severity { rule, from, to } => format!("makes {rule} {to}, not {from}"),
        Change::Limit { severity, from, to } => {
            let verb =
                if from.is_some() && (to.is_none() || to > from) { "raises" } else { "lowers" };
            format!("{verb} the limit on {severity} findings from {} to {}", limit(from), limit(to))
        }
        Change::MinimumScore { from, to } => {
            let verb = if to < from { "lowers" } else { "raises" };
            format!("{verb} the minimum score from {from} to {to}")
        }
        Change::Unjudged { from, to } => format!("sets `unjudged` to {to}, not {from}"),
        Change::MaxFileMib { from, to } => format!("scans files up to {to} MiB, not {from}"),
    }
}

/// The verbs for adding and for dropping it, and their object.
fn phrase(setting: &Setting, today: Date) -> (&'static str, &'static str, String) {
    match setting {
        Setting::Protect(path) => ("protects", "no longer protects", format!("`{path}`")),
        Setting::Effect(rule) if rule.decision == Decision::Allow => {
            ("allows", "no longer allows", describe_rule(rule))
        }
        Setting::Effect(rule) => {
            ("adds", "drops", format!("the {} rule on {}", rule.decision, describe_rule(rule)))
        }
        Setting::Check(check) => ("accepts that", "no longer accepts that", describe_check(check)),
        Setting::Tool(name, tool) => {
            ("declares", "no longer declares", format!("the tool {}", describe_tool(name, tool)))
        }
        Setting::Own(rule) => ("adds", "drops", format!("the rule {}", rule.definition.id)),
        Setting::Pattern(name) => ("adds", "drops", format!("the pattern `{name}`")),
        Setting::Terms(terms) => ("adds", "drops", count(*terms, "private term")),
        Setting::Issuer { kind, domain } => {
            ("lets", "no longer lets", format!("{kind} be sent to {domain}"))
        }
        Setting::Exclude(glob) => ("does not scan", "scans", format!("`{glob}`")),
        Setting::Forbid(excuse) => ("forbids", "no longer forbids", format!("`{excuse}`")),
        Setting::Require(rule) => ("requires", "no longer requires", (*rule).into()),
        Setting::Waiver(waiver) => ("waives", "no longer waives", describe_waiver(waiver, today)),
    }
}

/// The key of the policy file under which the change stands.
fn key(change: &Change) -> &'static str {
    match change {
        Change::Severity { .. } => "severity",
        Change::Limit { .. } => "limits",
        Change::MinimumScore { .. } => "minimum_score",
        Change::Unjudged { .. } => "unjudged",
        Change::MaxFileMib { .. } => "secrets",
        Change::Adds(setting) | Change::Drops(setting) | Change::Alters(setting) => match setting {
            Setting::Protect(_) => "protect",
            Setting::Effect(rule) => rule.decision.name(),
            Setting::Check(_) => "checks",
            Setting::Tool(..) => "tools",
            Setting::Own(_) => "custom",
            Setting::Require(_) => "require",
            Setting::Waiver(_) => "waivers",
            Setting::Pattern(_)
            | Setting::Terms(_)
            | Setting::Issuer { .. }
            | Setting::Exclude(_)
            | Setting::Forbid(_) => "secrets",
        },
    }
}
