//! The reference page is generated from the catalogue of rules.

use std::fs;
use std::path::Path;

use vouchsafe_core::rule::Rule;

const INTRODUCTION: &str = "\
# Rules

The `default` pack fails a run on a critical or high finding. A [policy](policy.md) can change any
rule's severity, or waive a finding. The strict packs also fail on the rules marked as unjudged.
`ASI` numbers refer to the OWASP Top 10 for Agentic Applications.

| Rule | Severity | Axis | Finds |
|---|---|---|---|
";

#[test]
fn the_page_lists_the_rules_as_they_are() {
    let rows = Rule::ALL.iter().map(|rule| {
        let definition = rule.definition();
        let unjudged = if rule.blind_spot().is_some() { ", unjudged" } else { "" };
        let owasp = definition.owasp.map(|id| format!(", {id}")).unwrap_or_default();
        let (id, severity, axis) = (definition.id, definition.severity, definition.axis);
        format!("| `{id}` | {severity}{unjudged} | {axis}{owasp} | {} |\n", definition.summary)
    });
    let page = INTRODUCTION.to_owned() + &rows.collect::<String>();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), page, "run the test with UPDATE_DOCS=1");
}
