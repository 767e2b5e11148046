//! A flood stays within what each reader accepts, and keeps what fails.

use vouchsafe_core::Quote;
use vouchsafe_core::finding::Finding;
use vouchsafe_core::rule::Rule;

use crate::runs::{Rendered, at, eventful, render, run};

fn needle() -> Finding {
    Finding::new(Rule::Catastrophic, at(1), "the needle", Quote::default())
}

#[track_caller]
fn assert_bounded(rendered: &Rendered) {
    let Rendered { markdown, sarif, junit, html, .. } = rendered;
    for (report, limit) in
        [(markdown, 65_536), (sarif, 10 << 20), (junit, 30 << 20), (html, 7 << 20)]
    {
        assert!(report.len() < limit, "{} bytes, with a limit of {limit}", report.len());
        assert!(report.contains("he needle"));
    }
    assert!(markdown.contains("did not fit") && html.contains("leaves out"));
}

#[test]
fn one_run_with_very_many_findings() {
    let filler = Finding::new(Rule::Destructive, at(2), &"<é> ".repeat(50), Quote::new("make"));
    let rendered = render(&[run("a.jsonl", [vec![filler; 26_000], vec![needle()]].concat())], &[]);
    assert_bounded(&rendered);
    let sarif = rendered.sarif_run();
    assert!(sarif["results"].as_array().unwrap().len() <= 25_000);
    assert!(sarif["invocations"].to_string().contains("did not fit"));
    assert_eq!(rendered.junit_count("failure"), 1);
}

#[test]
fn thousands_of_runs() {
    let mut mild = eventful(str::to_owned);
    mild.judgement.findings.remove(0);
    let runs = [vec![mild; 4000], vec![run("runs/z.jsonl", vec![needle()])]].concat();
    assert_bounded(&render(&runs, &["runs/empty.jsonl"; 4000]));
}
