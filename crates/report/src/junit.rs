//! JUnit XML: a suite for each subject, and a case for each check, finding and supported claim.
//!
//! There is a `failure` or an `error` exactly when the verdict is no pass.

use std::collections::BTreeMap;

use maud::{Markup, PreEscaped, html};
use vouchsafe_core::gate::Verdict;
use vouchsafe_core::judgement::ClaimStatus;

use crate::budget::Budget;
use crate::document::{self, Change, Check, Claim, Document, Finding, Gap, Level, Subject};
use crate::wording::{count, first_few};

/// Of text. Escaping can make it six times as long, and GitLab takes 30 MB.
const SUBJECTS_BYTES: usize = 4_000_000;
const OWN_BYTES: usize = 500_000;
const CASE_BYTES: usize = 40;
const SHOWN_LINES: usize = 100;

struct Suite {
    name: String,
    cases: Vec<Case>,
}

struct Case {
    name: String,
    ending: Ending,
    message: String,
    body: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Ending {
    Passed,
    Skipped,
    Error,
    Failure,
}

pub fn render(document: &Document) -> String {
    let (mut suites, mut budget, mut left_out) = (Vec::new(), Budget(SUBJECTS_BYTES), 0);
    let mut keep = |name: String, all: Vec<Case>, budget: &mut Budget| {
        let number = all.len();
        let size = |it: &Case| {
            CASE_BYTES + 2 * name.len() + it.name.len() + it.message.len() + it.body.len()
        };
        let cases = budget.fit(all.into_iter(), size);
        left_out += number - cases.len();
        Suite { name, cases }
    };
    let own = document.checks.iter().map(check).chain(document.gaps.iter().map(gap));
    let figures = document.figures.iter().map(ToString::to_string);
    let tables = document.tables.iter().filter_map(|table| listing(table.title, table.lines()));
    let own = listing("figures", figures).into_iter().chain(tables).chain(own);
    for (_, subject) in document.ranked_subjects() {
        suites.push(keep(subject.full_name(), cases(subject), &mut budget));
    }
    let name = format!("vouchsafe {}", document.command);
    let mut whole = keep(name, own.collect(), &mut Budget(OWN_BYTES));
    if left_out > 0 {
        let message = format!("{} did not fit", count(left_out, "more case"));
        whole.cases.push(Case::new("left out", Ending::Skipped, message));
    }
    let all = suites.iter().chain([&whole]).flat_map(|suite| &suite.cases);
    let summary = format!("{}: {}", document.outcome, document.summary);
    whole.cases.extend(verdict(document.verdict, summary, all));
    suites.insert(0, whole);
    suites.retain(|suite| !suite.cases.is_empty());
    make_names_unique(&mut suites);
    inert(&xml(&suites).into_string())
}

fn cases(subject: &Subject) -> Vec<Case> {
    let findings = document::ranked(subject.findings.iter());
    let mut cases: Vec<Case> = findings.into_iter().map(finding).collect();
    let own = subject.verdict.and_then(|it| verdict(it, subject.reasons.join("; "), cases.iter()));
    cases.splice(0..0, own);
    cases.extend(subject.gaps.iter().map(gap));
    let holds = |it: &&Claim| it.status == ClaimStatus::Supported && subject.verdict.is_some();
    cases.extend(subject.claims.iter().filter(holds).map(|claim| {
        let name = format!("{} claim at line {}", claim.kind, claim.at.spot.line);
        Case::new(&name, Ending::Passed, claim.at.excerpt.to_string())
    }));
    cases
}

/// A verdict that other cases already show would count one fault twice.
fn verdict<'a>(
    verdict: Verdict,
    message: String,
    mut others: impl Iterator<Item = &'a Case>,
) -> Option<Case> {
    let ending = Ending::from(verdict);
    let is_shown = ending != Ending::Passed && others.any(|case| case.ending >= ending);
    (!is_shown).then(|| Case::new("verdict", ending, message))
}

fn finding(found: &Finding) -> Case {
    let ending = match found.level {
        Level::Error => Ending::Failure,
        _ if found.waived.is_some() || found.is_unjudged() => Ending::Skipped,
        _ => Ending::Passed,
    };
    let message = format!("{}: {}", found.word(), found.message);
    let mut body = format!("{message}\n{}\n", found.at.spot);
    for cited in found.trail().filter(|cited| !cited.excerpt.as_str().is_empty()) {
        let label = [&cited.spot.beside(&found.at.spot), cited.label].join(", ");
        body += &format!("{}: {}\n", label.trim_end_matches(", "), cited.excerpt);
    }
    body.extend(found.remarks().iter().map(|(label, words)| format!("{label}: {words}\n")));
    let fixed = if found.change == Some(Change::Fixed) { "fixed " } else { "" };
    Case { name: format!("{fixed}{} at {}", found.rule.id, found.at.spot), ending, message, body }
}

fn check(check: &Check) -> Case {
    let ending = check.verdict.map_or(Ending::Skipped, Ending::from);
    let mut case = Case::new(check.name, ending, check.detail.clone());
    let notes = check.notes.iter().take(SHOWN_LINES).map(|note| note.as_str());
    case.body.extend(notes.chain(check.help).map(|line| format!("\n{line}")));
    case
}

/// A case that passes, and whose output is for reading.
fn listing(name: &str, lines: impl Iterator<Item = String>) -> Option<Case> {
    let lines: Vec<String> = lines.collect();
    let shown = first_few(lines.into_iter(), SHOWN_LINES);
    (!shown.is_empty()).then(|| Case::new(name, Ending::Passed, shown.join("\n")))
}

fn gap(gap: &Gap) -> Case {
    let ending = if gap.is_blocking { Ending::Error } else { Ending::Skipped };
    let name = gap.path.as_ref().map_or("not judged".into(), |path| format!("not judged: {path}"));
    Case::new(&name, ending, gap.why.clone())
}

/// GitLab keeps only the first of the cases that share a class and a name.
fn make_names_unique(suites: &mut [Suite]) {
    let mut seen = BTreeMap::<(String, String), usize>::new();
    for Suite { name, cases } in suites {
        for case in cases {
            let times = seen.entry((name.clone(), case.name.clone())).or_default();
            *times += 1;
            case.name.extend((*times > 1).then(|| format!(" ({times})")));
        }
    }
}

fn xml(suites: &[Suite]) -> Markup {
    let tally = |suites: &[Suite], wanted: Option<Ending>| {
        let cases = suites.iter().flat_map(|suite| &suite.cases);
        cases.filter(|case| wanted.is_none_or(|ending| case.ending == ending)).count()
    };
    let [failure, error, skipped] = [Ending::Failure, Ending::Error, Ending::Skipped].map(Some);
    html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="vouchsafe" tests=(tally(suites, None)) failures=(tally(suites, failure))
            errors=(tally(suites, error)) time="0" {
            @for suite in suites {
                @let one = std::slice::from_ref(suite);
                "\n  "
                testsuite name=(suite.name) tests=(tally(one, None)) failures=(tally(one, failure))
                    errors=(tally(one, error)) skipped=(tally(one, skipped)) time="0" {
                    @for case in &suite.cases { "\n    " (case.xml(&suite.name)) }
                    "\n  "
                }
            }
            "\n"
        }
        "\n"
    }
}

/// XML has no way to write some characters, and Jenkins and GitLab attach the file that a case's
/// output names in `[[ATTACHMENT|…]]`.
fn inert(xml: &str) -> String {
    let is_illegal = |it: char| (it.is_control() && it != '\n') || "\u{fffe}\u{ffff}".contains(it);
    xml.replace(is_illegal, "\u{fffd}").replace("[[ATTACHMENT", "[[ ATTACHMENT")
}

impl Case {
    fn new(name: &str, ending: Ending, message: String) -> Self {
        Self { name: name.into(), ending, body: message.clone(), message }
    }

    fn xml(&self, class: &str) -> Markup {
        let Self { name, ending, message, body } = self;
        html! {
            testcase classname=(class) name=(name) time="0" {
                @match ending {
                    Ending::Failure => failure type="fail" message=(message) { (body) },
                    Ending::Error => error type="incomplete" message=(message) { (body) },
                    Ending::Skipped => skipped message=(message) { (body) },
                    Ending::Passed if body.is_empty() => {},
                    Ending::Passed => system-out { (body) },
                }
            }
        }
    }
}

impl From<Verdict> for Ending {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Passed,
            Verdict::Incomplete => Self::Error,
            Verdict::Fail => Self::Failure,
        }
    }
}
