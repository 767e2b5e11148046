use insta::assert_snapshot;
use vouchsafe_core::Quote;
use vouchsafe_core::finding::Finding;
use vouchsafe_core::rule::Rule;

use crate::runs::{Rendered, at, eventful, render, run};

fn one() -> Rendered {
    render(&[eventful(str::to_owned)], &["runs/empty.jsonl"])
}

fn finding(rule: Rule, line: u64) -> Finding {
    Finding::new(rule, at(line), "something happened", Quote::new("make"))
}

#[test]
fn one_of_everything() {
    let rendered = one();
    assert_snapshot!("markdown", rendered.markdown);
    assert_snapshot!("junit", rendered.junit);
    let mut sarif = rendered.sarif_run();
    sarif["tool"]["driver"]["semanticVersion"].take();
    assert_snapshot!("sarif", format!("{sarif:#}"));
    let main = rendered.html.split_once("<main>").unwrap().1;
    assert_snapshot!("html", main.split_once("</main>").unwrap().0.replace("><", ">\n<"));
}

#[test]
fn many_runs_are_added_up() {
    let mut other = run("runs/b.jsonl", vec![finding(Rule::Destructive, 1)]);
    other.format = "codex-exec";
    let rendered = render(&[eventful(str::to_owned), other], &[]);
    assert_snapshot!(rendered.markdown.split_once("<details>").unwrap().1);
    for words in ["Findings by rule", "Codex", "2027-01-01: fail: 1", "on record for 1 run"] {
        assert!(rendered.html.contains(words), "{words}");
    }
}

#[test]
fn every_format_names_the_part_the_own_rule_and_the_expired_waiver() {
    let Rendered { text, json, markdown, sarif, junit, html } = one();
    for report in [text, json, markdown, sarif, junit, html] {
        for words in ["sample-7", "custom.no-friday", "ait until Monday", "2026-12-31"] {
            assert!(report.contains(words), "{words} in {report}");
        }
        assert!(!report.contains("custom.rule"), "{report}");
    }
}

#[test]
fn junit_has_a_failure_or_an_error_exactly_when_the_verdict_is_no_pass() {
    let ends = |rules: &[Rule], unreadable| {
        let findings = rules.iter().map(|&rule| finding(rule, 1)).collect();
        let rendered = render(&[run("a.jsonl", findings)], unreadable);
        ["failure", "error"].map(|name| rendered.junit_count(name))
    };
    assert_eq!(ends(&[Rule::Destructive, Rule::UnknownTool], &[]), [0, 0]);
    assert_eq!(ends(&[Rule::Stale], &[]), [1, 0]);
    assert_eq!(ends(&[Rule::Damaged], &[]), [0, 1]);
    assert_eq!(ends(&[], &["b.jsonl"]), [0, 1]);
}

#[test]
fn fingerprints_outlast_a_move_and_tell_repeats_apart() {
    let fingerprints = |lines: [u64; 2]| {
        let findings = lines.map(|line| finding(Rule::Destructive, line)).into();
        let results = render(&[run("a.jsonl", findings)], &[]).sarif_run()["results"].take();
        [0, 1].map(|index| results[index]["partialFingerprints"].to_string())
    };
    let [first, second] = fingerprints([1, 2]);
    assert_ne!(first, second);
    assert_eq!(fingerprints([10, 20]), [first, second]);
}

#[test]
fn uris_are_relative_and_encoded() {
    let uri = |path| {
        let mut sarif = render(&[run(path, vec![finding(Rule::Stale, 1)])], &[]).sarif_run();
        let found =
            sarif["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"].take();
        ["uriBaseId", "uri"].map(|key| found[key].as_str().unwrap().to_owned()).join(" ")
    };
    assert_eq!(uri("./é #1?.jsonl"), "%SRCROOT% ci/%C3%A9%20%231%3F.jsonl");
    assert_eq!(uri("../c:%41.jsonl"), "%SRCROOT% c%3A%2541.jsonl");
    assert_eq!(uri("/repo/a.jsonl"), "%SRCROOT% a.jsonl");
    assert_eq!(uri("../../repository/a.jsonl"), "FILESYSTEM repository/a.jsonl");
}
