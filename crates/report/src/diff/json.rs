//! The report for programs. Fields may be added; none is renamed or removed.

use serde_json::{Value, json};

use super::effects::NewEffect;
use super::{Comparison, Side};
use crate::document::{Change, Finding, Gap, Level};
use crate::wording::policy_names;

pub fn json(comparison: &Comparison) -> serde_json::Result<String> {
    let findings = |change| comparison.with(change).map(finding).collect::<Value>();
    let effects = comparison.effects.as_ref();
    let report = json!({
        "verdict": comparison.verdict,
        "reasons": comparison.reasons,
        "policies": policy_names(comparison.policy),
        "base": side(&comparison.base),
        "candidate": side(&comparison.candidate),
        "new": findings(Change::New),
        "fixed": findings(Change::Fixed),
        "unchanged": findings(Change::Unchanged),
        "new_effects": effects.map(|effects| effects.iter().map(effect).collect::<Value>()),
        "not_judged": comparison.gaps.iter().map(gap).collect::<Value>(),
    });
    Ok(serde_json::to_string_pretty(&report)? + "\n")
}

fn side(side: &Side) -> Value {
    json!({
        "source": side.name,
        "sealed": side.is_sealed,
        "runs": side.runs.len(),
        "verdict": side.verdict,
        "score": side.score(),
    })
}

fn finding(found: &Finding) -> Value {
    json!({
        "rule": found.rule.id,
        "severity": found.severity,
        "axis": found.rule.axis,
        "source": found.at.spot.path,
        "part": found.at.spot.within,
        "line": found.at.spot.line,
        "message": found.message,
        "excerpt": found.at.excerpt,
        "fails": found.level == Level::Error,
    })
}

fn effect(NewEffect { touch, tool, run, part, line }: &NewEffect) -> Value {
    json!({
        "action": touch.action,
        "zone": touch.zone,
        "target": touch.target,
        "decision": touch.decision,
        "tool": tool,
        "source": run,
        "part": part,
        "line": line,
    })
}

fn gap(gap: &Gap) -> Value {
    json!({"source": gap.path, "cause": gap.why, "blocking": gap.is_blocking})
}
