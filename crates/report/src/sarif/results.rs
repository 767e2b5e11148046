//! Findings and failed checks as SARIF's results.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use vouchsafe_core::gate::Verdict;

use super::{Anchor, set};
use crate::document::{Change, Check, Citation, Document, Finding, Level, Spot};

/// As many as GitHub shows.
const MAX_RELATED: usize = 99;

pub struct Results<'a> {
    anchor: &'a Anchor,
    /// How often each fingerprint has been given.
    seen: BTreeMap<String, usize>,
}

impl<'a> Results<'a> {
    pub fn new(anchor: &'a Anchor) -> Self {
        Self { anchor, seen: BTreeMap::new() }
    }

    pub fn of_check(check: &Check, document: &Document, anchor: &Anchor) -> Value {
        let notes: String = check.notes.iter().take(10).map(|note| format!("; {note}")).collect();
        json!({
            "ruleId": format!("check.{}", check.name),
            "level": if check.verdict == Some(Verdict::Fail) { "error" } else { "warning" },
            "message": message(&format!("{}: {}{notes}", check.name, check.detail)),
            "locations": [location(&Spot::new(document.title.clone(), 1), anchor)],
            "partialFingerprints": {"primaryLocationLineHash": hash(&[check.name]) + ":1"},
        })
    }

    pub fn of_finding(&mut self, found: &Finding) -> Value {
        let level = if found.level == Level::Waived { Level::Note } else { found.level };
        let mut result = json!({
            "ruleId": found.rule.id,
            "level": level.name(),
            "message": message(&words(found)),
            "locations": [location(&found.at.spot, self.anchor)],
            "partialFingerprints": {"primaryLocationLineHash": self.fingerprint(found)},
            "properties": {"severity": found.severity},
        });
        let related = found.related.iter().take(MAX_RELATED);
        if !found.related.is_empty() {
            let numbered = related.clone().zip(1..).map(|(cited, id): (_, u64)| {
                let mut location = self.labelled(cited, cited.label);
                set(&mut location, "id", id.into());
                location
            });
            set(&mut result, "relatedLocations", numbered.collect());
        }
        if found.is_hijack() && !found.related.is_empty() {
            let last = self.labelled(&found.at, found.message.as_str());
            let links = related.map(|cited| self.labelled(cited, cited.label)).chain([last]);
            let links: Value = links.map(|location| json!({"location": location})).collect();
            set(&mut result, "codeFlows", json!([{"threadFlows": [{"locations": links}]}]));
        }
        if let Some(waived) = &found.waived {
            let kind = if waived.is_inline { "inSource" } else { "external" };
            let one = json!({"kind": kind, "status": "accepted", "justification": waived.reason});
            set(&mut result, "suppressions", json!([one]));
        }
        if let Some(change) = found.change {
            let state = if change == Change::New { "new" } else { "unchanged" };
            set(&mut result, "baselineState", state.into());
        }
        result
    }

    fn labelled(&self, cited: &Citation, label: &str) -> Value {
        let mut location = location(&cited.spot, self.anchor);
        let text = format!("{label}: {}", cited.excerpt);
        set(&mut location, "message", message(text.trim_end_matches(": ")));
        location
    }

    /// No line goes into it, so it outlasts edits above the finding. It is made only of what the
    /// report shows, so it confirms no guess at a secret.
    fn fingerprint(&mut self, found: &Finding) -> String {
        let path = self.anchor.locate(&found.at.spot.path);
        let path = path.get("uri").and_then(Value::as_str).unwrap_or_default();
        let hash = match &found.fingerprint {
            Some(own) => hash(&[found.rule.id, own]),
            None => hash(&[found.rule.id, path, found.at.excerpt.as_str()]),
        };
        let times = self.seen.entry(hash.clone()).or_default();
        *times += 1;
        format!("{hash}:{times}")
    }
}

fn words(found: &Finding) -> String {
    let mut lines = vec![found.message.to_string()];
    lines.extend(found.at.spot.within.iter().map(|within| format!("where: {within}")));
    let excerpt = Some(&found.at.excerpt).filter(|it| !it.as_str().is_empty());
    lines.extend(excerpt.map(|excerpt| format!("excerpt: {excerpt}")));
    let remarks = found.remarks().into_iter().filter(|(label, _)| *label != "help");
    lines.extend(remarks.map(|(label, words)| format!("{label}: {words}")));
    lines.join("\n")
}

/// Even in plain text, SARIF reads brackets as a link and braces as a placeholder.
pub fn message(text: &str) -> Value {
    let could_link = text.contains("](");
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '[' | ']' if could_link => escaped.push('\\'),
            '\\' => escaped.push('\\'),
            '{' | '}' => escaped.push(character),
            _ => {}
        }
        escaped.push(character);
    }
    json!({"text": escaped})
}

/// GitHub asks for columns, so a finding about a whole record marks its start.
fn location(spot: &Spot, anchor: &Anchor) -> Value {
    let (line, columns) = (spot.line.max(1), spot.columns.clone().unwrap_or(1..2));
    let region = json!({
        "startLine": line, "endLine": line, "startColumn": columns.start, "endColumn": columns.end,
    });
    json!({"physicalLocation": {"artifactLocation": anchor.locate(&spot.path), "region": region}})
}

fn hash(parts: &[&str]) -> String {
    hex::encode(Sha256::digest(parts.join("\0")).get(..12).unwrap_or_default())
}
