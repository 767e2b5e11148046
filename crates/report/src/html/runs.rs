//! Many runs, from the worst. Each opens to its own report while the page has room.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::parts::{self, Scope, Section, class, few, icon, left_out, prose, tag};
use super::{claims, findings, overview, timeline};
use crate::budget::Budget;
use crate::document::{Document, Finding, Level, Subject, Tone};
use crate::wording::{capitalised, count};

/// For the runs' own reports, without their timelines.
const REPORT_BYTES: usize = 2_500_000;
const TIMELINE_BYTES: usize = 2_500_000;
const LIST_BYTES: usize = 1_000_000;
const SHOWN_OF_A_RUN: usize = 25;
const SHOWN_GAPS: usize = 50;
const OPEN_RUNS: usize = 50;

pub fn section(document: &Document) -> Section {
    let [mut reports, mut timelines] = [REPORT_BYTES, TIMELINE_BYTES].map(Budget);
    let mut list = Budget(LIST_BYTES);
    let mut rows = Vec::new();
    for (index, subject) in document.ranked_subjects() {
        let line = line(subject, document.title.as_str());
        if !list.spend(line.0.len()) {
            break;
        }
        let mut scope = Scope { subject, index, most: SHOWN_OF_A_RUN, has_timeline: true };
        let timeline = within(&mut timelines, || timeline::section(&scope).map(|it| it.nested()));
        scope.has_timeline = timeline.is_some();
        rows.push(match within(&mut reports, || Some(report(&scope))) {
            Some(report) => html! {
                details.run {
                    summary { (line) }
                    div.inside { (report) @if let Some(it) = timeline { (it) } }
                }
            },
            None => html! { div.run { div.summary { (line) } } },
        });
    }
    let (open, folded) = rows.split_at(rows.len().min(OPEN_RUNS));
    let card = |rows: &[Markup]| html! { div.card.runs { @for row in rows { (row) } } };
    let body = html! {
        (card(open))
        @if !folded.is_empty() {
            (parts::fold(&format!("Show {}", count(folded.len(), "more run")), &card(folded)))
        }
        @if reports.0 == 0 || timelines.0 == 0 {
            p.aside { "Later runs have less detail here. Check one alone for its whole report." }
        }
        (left_out(document.subjects.len() - rows.len(), "more run"))
    };
    Section::new("Runs", Some(document.subjects.len()), body)
}

/// Once something does not fit, nothing more is made.
fn within(budget: &mut Budget, make: impl FnOnce() -> Option<Markup>) -> Option<Markup> {
    let markup = (budget.0 > 0).then(make)??;
    let fits = budget.spend(markup.0.len());
    budget.0 *= usize::from(fits);
    fits.then_some(markup)
}

fn line(subject: &Subject, folder: &str) -> Markup {
    let tone = subject.verdict.map_or(Tone::Plain, Tone::from);
    let name = subject.full_name();
    let inside = name.strip_prefix(folder).and_then(|rest| rest.strip_prefix(['/', ',']));
    html! {
        (icon(tone))
        span.name {
            code { (inside.unwrap_or(&name)) }
            small {
                span.(class(tone)) { (subject.verdict.map_or("unconfirmed", |it| it.name())) }
                @if let Some(agent) = &subject.agent { " · " (agent) }
                @if let Some(it) = subject.timeline.and_then(|it| it.started) {
                    " · " (it.strftime("%-d %b %Y"))
                }
                @if let Some(score) = subject.score { " · score " (score) }
            }
        }
        span.marks {
            @for level in [Level::Error, Level::Warning] {
                @let number = subject.count(level);
                @if number > 0 { (tag(&count(number, level.name()), level.tone())) }
            }
        }
    }
}

fn report(scope: &Scope) -> Markup {
    let mut sections = findings::sections(scope);
    sections.extend(claims::section(scope));
    sections.extend(findings::unjudged(scope, &Vec::from_iter(&scope.subject.gaps), false));
    sections.extend(changed_files(scope));
    html! {
        @for reason in scope.subject.reasons.iter().take(5) {
            p { (prose(&capitalised(reason))) "." }
        }
        (overview::figures(scope.subject.figures.iter()))
        @for section in sections { (section.nested()) }
    }
}

pub fn changed_files(scope: &Scope) -> Option<Section> {
    let files = scope.subject.changed_files;
    let body = few(files, scope.most, "more file", |files| {
        html! { ul.files.card { @for file in files { li { code { (file) } } } } }
    });
    (!files.is_empty()).then(|| Section::new("Changed files", Some(files.len()), body))
}

/// Of all runs together. Each run's own report has the places.
pub fn unjudged(document: &Document) -> Section {
    let mut by_rule = BTreeMap::<&str, (&Finding, usize)>::new();
    for found in document.subjects.iter().flat_map(|it| &it.findings).filter(|it| it.is_unjudged())
    {
        by_rule.entry(found.rule.id).or_insert((found, 0)).1 += 1;
    }
    let own = Vec::from_iter(&document.gaps);
    let theirs = Vec::from_iter(document.subjects.iter().flat_map(|subject| &subject.gaps));
    let number = own.len() + theirs.len() + by_rule.values().map(|(_, it)| it).sum::<usize>();
    let body = html! {
        (parts::gaps(&own, SHOWN_GAPS))
        @if !by_rule.is_empty() {
            ul.rows.card {
                @for (id, (found, times)) in by_rule.iter().take(SHOWN_GAPS) {
                    li {
                        (tag(&count(*times, "time"), found.tone()))
                        span { code { (id) } ": " (prose(found.rule.summary)) }
                    }
                }
            }
        }
        @if !theirs.is_empty() {
            @let summary = format!("Show {} of single runs", count(theirs.len(), "omission"));
            (parts::fold(&summary, &parts::gaps(&theirs, SHOWN_GAPS)))
        }
        @if number == 0 { p.empty { "Nothing was left out, and nothing was unreadable." } }
    };
    Section::new("Not judged", Some(number), body)
}
