//! The reference pages are generated from the catalogues of rules and of secrets.

mod example;

use std::fs;
use std::path::{Path, PathBuf};

use vouchsafe_core::rule::{Rule, title_of};
use vouchsafe_report::reference;
use vouchsafe_secrets::{Family, Kind};

use self::example::Example;
use crate::harness::Sandbox;

const KINDS_INTRODUCTION: &str = "\
# Kinds of secret

A kind is known by its own form, or by its context: the name that it is given, or its place in a URL
or a header. Sending one to its issuer is no leak. [Secrets](secrets.md) has the rest.

| Kind | Is | Known by | Issuer's domains |
|---|---|---|---|
";

#[test]
fn the_page_lists_the_rules_as_they_are() {
    assert_page("rules.md", &reference::index());
}

#[test]
fn each_rule_has_a_page_whose_example_gives_that_rule() {
    let mut faults = Vec::new();
    for &rule in Rule::ALL {
        let (id, notes) = (rule.id(), rule.notes());
        let parts = [notes.finds, notes.why, notes.spares, notes.remedy];
        assert!(!parts.contains(&""), "`{id}` needs its notes, in crates/core/src/rule/notes");
        assert!(notes.more.is_empty() || docs().join(notes.more).is_file(), "{id}");
        let definition = rule.definition();
        let mut entries = definition.owasp.iter().chain(&definition.atlas);
        assert!(entries.all(|entry| title_of(entry).is_some()), "{id}");

        let example = Example::run(&notes.example);
        let is_it =
            |found: &String| found == id || (rule == Rule::Own && found.starts_with("custom."));
        if !example.rules.iter().any(is_it) {
            faults.push(format!(
                "the example of `{id}` gives {:?}:\n{}",
                example.rules, example.page
            ));
            continue;
        }
        assert_page(&format!("rules/{id}.md"), &reference::page(rule, Some(&example.page)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));

    for entry in fs::read_dir(docs().join("rules")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let rule = name.strip_suffix(".md").and_then(Rule::from_id);
        assert!(rule.is_some(), "docs/rules/{name} is no rule's page");
    }
}

#[test]
fn explain_gives_a_rules_page_and_the_id_of_a_policys_own_rule() {
    let sandbox = Sandbox::new();
    let page = sandbox.run(&["explain", "claim.stale"]).exits(0).stdout;
    assert!(page.starts_with("# claim.stale\n") && page.contains("## What it finds"), "{page}");

    let rule = r#"
        [custom.no-push]
        when = 'call.steps.exists(s, s.runs("git push"))'
        summary = "this pushes"
        must_match = "git push"
        must_not_match = "git pull"
    "#;
    sandbox.write("own.toml", rule);
    let text = sandbox.run(&["explain", "--policy", "own.toml", "git push"]).exits(0).stdout;
    assert!(text.contains("[custom.no-push]"), "{text}");
    let json = sandbox.run(&["explain", "--policy", "own.toml", "--json", "git push"]).json();
    assert_eq!(json["effects"][0]["rule"], "custom.no-push");
}

#[test]
fn the_page_lists_the_kinds_of_secret_as_they_are() {
    let rows = Kind::all()
        .filter(|kind| !matches!(kind.family, Family::Pattern | Family::Term))
        .map(|kind| {
            let known_by = if kind.family == Family::Password { "context" } else { "form" };
            let issuers: Vec<&str> =
                kind.domains().chain(kind.has_other_issuers().then_some("your own")).collect();
            format!("| `{}` | {} | {known_by} | {} |\n", kind.id, kind.title, issuers.join(", "))
        });
    assert_page("kinds.md", &(KINDS_INTRODUCTION.to_owned() + &rows.collect::<String>()));
}

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")
}

fn assert_page(name: &str, page: &str) {
    let path = docs().join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, page).unwrap();
    }
    let found = fs::read_to_string(&path).unwrap_or_default();
    assert_eq!(found, page, "docs/{name} is out of date; run the test with UPDATE_DOCS=1");
}
