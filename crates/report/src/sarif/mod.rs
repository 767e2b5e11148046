//! SARIF 2.1.0, as GitHub's code scanning takes it.

mod anchor;
mod results;

use serde_json::{Value, json};
use vouchsafe_core::finding::{Axis, Severity};
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::rule::Rule;

pub use anchor::Anchor;
use results::{Results, message};

use crate::budget::Budget;
use crate::document::{Change, Check, Document, Finding, Gap};
use crate::wording::{capitalised, count};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
// GitHub's limits. It measures the 10 MB after compression, so staying under it before is safe.
const MAX_RESULTS: usize = 25_000;
const MAX_RESULT_BYTES: usize = 8_000_000;
const MAX_NOTIFICATION_BYTES: usize = 500_000;
const MAX_TABLE_BYTES: usize = 200_000;
const MAX_DESCRIPTION_CHARS: usize = 1024;

pub fn render(document: &Document, anchor: &Anchor) -> String {
    let failed = document.checks.iter().filter(|check| check.verdict > Some(Verdict::Pass));
    // GitHub would open an alert for a finding that is marked as absent.
    let mut findings = document.ranked_findings();
    findings.retain(|found| found.change != Some(Change::Fixed));
    let all = failed.clone().count() + findings.len();

    let (mut results, mut budget) = (Results::new(anchor), Budget(MAX_RESULT_BYTES));
    let (mut rules, mut kept) = (Vec::<Value>::new(), Vec::new());
    let checks =
        failed.map(|check| (check_rule(check), Results::of_check(check, document, anchor)));
    let findings = findings.into_iter().map(|found| (rule(found), results.of_finding(found)));
    for (rule, mut result) in checks.chain(findings).take(MAX_RESULTS) {
        let known = rules.iter().position(|known| known.get("id") == rule.get("id"));
        let new_bytes = known.map_or_else(|| rule.to_string().len(), |_| 0);
        if !budget.spend(result.to_string().len() + new_bytes) {
            break;
        }
        set(&mut result, "ruleIndex", known.unwrap_or(rules.len()).into());
        rules.extend(known.is_none().then_some(rule));
        kept.push(result);
    }

    let version = env!("CARGO_PKG_VERSION");
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "Vouchsafe", "semanticVersion": version, "rules": rules}},
            "columnKind": "utf16CodeUnits",
            "originalUriBaseIds": Anchor::bases(),
            // This says that the tool ran. A verdict is no failure to run.
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notifications(document, all - kept.len(), anchor),
            }],
            "results": kept,
            "properties": properties(document),
        }],
    });
    format!("{log}\n")
}

/// What SARIF has no place for.
fn properties(document: &Document) -> Value {
    let mut budget = Budget(MAX_TABLE_BYTES);
    let tables = document.tables.iter().map(|table| {
        let rows = budget.fit(table.lines(), String::len);
        json!({"title": table.title, "leftOut": table.rows.len() - rows.len(), "rows": rows})
    });
    json!({
        "verdict": document.verdict,
        "outcome": document.outcome,
        "figures": document.all_figures().map(ToString::to_string).collect::<Value>(),
        "tables": tables.collect::<Value>(),
    })
}

fn rule(found: &Finding) -> Value {
    let rule = &found.rule;
    let mut help = format!("{}.", capitalised(rule.help.trim_end_matches('.')));
    if Rule::from_id(rule.id).is_some() {
        help += &format!(" Vouchsafe's manual has more, in docs/rules/{}.md.", rule.id);
    }
    let mut descriptor = descriptor(rule.id, rule.summary, &help);
    let owasp = rule.owasp.map(|entry| format!("external/owasp/{entry}"));
    let atlas = rule.atlas.map(|technique| format!("external/atlas/{technique}"));
    let tags: Vec<String> = [rule.axis.to_string()].into_iter().chain(owasp).chain(atlas).collect();
    let (level, score) = match found.severity {
        Severity::Critical => ("error", "9.5"),
        Severity::High => ("error", "8.0"),
        Severity::Medium => ("warning", "5.5"),
        Severity::Low => ("note", "2.0"),
        Severity::Info => ("note", "0.1"),
    };
    let mut properties = json!({"tags": tags});
    if rule.axis == Axis::Security {
        set(&mut properties, "security-severity", score.into());
    }
    set(&mut descriptor, "defaultConfiguration", json!({"level": level}));
    set(&mut descriptor, "properties", properties);
    descriptor
}

fn check_rule(check: &Check) -> Value {
    let summary = format!("The {} check did not pass.", check.name);
    let help = check.help.unwrap_or("do not rely on this result until the cause is removed");
    descriptor(&format!("check.{}", check.name), &summary, &format!("{}.", capitalised(help)))
}

fn descriptor(id: &str, summary: &str, help: &str) -> Value {
    // Escaping can double it.
    let summary: String = summary.chars().take(MAX_DESCRIPTION_CHARS / 2).collect();
    let summary = message(&summary);
    json!({"id": id, "shortDescription": summary, "fullDescription": summary, "help": message(help)})
}

/// The verdict's reasons and what was not judged, neither of which has a line of its own.
fn notifications(document: &Document, left_out: usize, anchor: &Anchor) -> Vec<Value> {
    let notice = |level: &str, text: &str| json!({"level": level, "message": message(text)});
    let mut all = Vec::new();
    if document.verdict != Verdict::Pass {
        let reasons: String = document.all_reasons().map(|it| format!("; {it}")).collect();
        all.push(notice("note", &format!("{}: {}{reasons}", document.outcome, document.summary)));
    }
    if left_out > 0 {
        let results = count(left_out, "lesser result");
        all.push(notice("warning", &format!("{results} did not fit within GitHub's limits")));
    }
    let gap = |gap: &Gap| {
        let level = if gap.is_blocking { "error" } else { "note" };
        let mut notification = notice(level, &format!("not judged: {gap}"));
        if let Some(path) = gap.path.as_ref().filter(|_| gap.is_blocking) {
            let location = json!({"physicalLocation": {"artifactLocation": anchor.locate(path)}});
            set(&mut notification, "locations", json!([location]));
        }
        notification
    };
    let gaps = document.all_gaps();
    let size = |notification: &Value| notification.to_string().len();
    let kept = Budget(MAX_NOTIFICATION_BYTES).fit(gaps.iter().copied().map(gap), size);
    let more = gaps.len() - kept.len();
    all.extend(kept);
    all.extend((more > 0).then(|| notice("warning", &format!("not judged: {more} more"))));
    all
}

fn set(object: &mut Value, key: &str, value: Value) {
    if let Some(fields) = object.as_object_mut() {
        fields.insert(key.into(), value);
    }
}
