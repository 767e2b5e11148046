//! Findings, with each hijack as a chain, and what was not judged.

use std::collections::BTreeMap;

use maud::{Markup, html};
use vouchsafe_core::rule::Rule;

use super::parts::{self, Scope, Section, class, excerpt, few, fold, prose, tag};
use crate::document::{self, Change, Finding, Gap, Level};
use crate::wording::{capitalised, count};

/// Of one rule. Further ones are folded away, unless they fail the result.
const OPEN_OF_A_RULE: usize = 3;

pub fn sections(scope: &Scope) -> Vec<Section> {
    let mut groups = BTreeMap::<_, Vec<&Finding>>::new();
    for found in document::ranked(scope.subject.findings.iter().filter(|it| !it.is_unjudged())) {
        let heading = match found.change {
            _ if found.level == Level::Waived => (4, "Waived"),
            Some(Change::Unchanged) => (3, "Unchanged"),
            Some(Change::Fixed) => (2, "Fixed"),
            _ if found.is_hijack() => (0, "Hijacks"),
            Some(Change::New) => (1, "New findings"),
            None => (1, "Findings"),
        };
        groups.entry(heading).or_default().push(found);
    }
    let section = |((rank, title), findings): ((u8, _), Vec<&Finding>)| {
        let list = list(&findings, scope);
        let summary = format!("Show {}", count(findings.len(), "finding"));
        let body = if rank > 2 { fold(&summary, &list) } else { list };
        Section::new(title, Some(findings.len()), body)
    };
    groups.into_iter().map(section).collect()
}

/// With `is_alone` it is there even if it is empty, since that is worth knowing.
pub fn unjudged(scope: &Scope, gaps: &[&Gap], is_alone: bool) -> Option<Section> {
    let findings = document::ranked(scope.subject.findings.iter().filter(|it| it.is_unjudged()));
    let number = findings.len() + gaps.len();
    let body = html! {
        (parts::gaps(gaps, scope.most))
        (list(&findings, scope))
        @if number == 0 { p.empty { "Nothing was left out, and nothing was unreadable." } }
    };
    let is_believed = scope.subject.verdict.is_some();
    (number > 0 || (is_alone && is_believed))
        .then(|| Section::new("Not judged", Some(number), body))
}

fn list(findings: &[&Finding], scope: &Scope) -> Markup {
    few(findings, scope.most, "lesser finding", |findings| {
        let mut seen = BTreeMap::<&str, usize>::new();
        let (open, folded): (Vec<&Finding>, Vec<&Finding>) = findings.iter().partition(|found| {
            let times = seen.entry(found.rule.id).or_default();
            *times += 1;
            *times <= OPEN_OF_A_RULE || found.level == Level::Error
        });
        let cards =
            |findings: &[&Finding]| html! { @for found in findings { (card(found, scope)) } };
        let summary = format!("Show {} of these rules", count(folded.len(), "more finding"));
        html! { (cards(&open)) @if !folded.is_empty() { (fold(&summary, &cards(&folded))) } }
    })
}

fn card(found: &Finding, scope: &Scope) -> Markup {
    let Finding { rule, at, .. } = found;
    // The page has already named a run's own file.
    let is_own_file = at.spot.path == scope.subject.name && scope.subject.agent.is_some();
    let place = if is_own_file { at.spot.beside(&at.spot) } else { at.spot.to_string() };
    let (style, last) = match found.is_hijack() {
        true if rule.id == Rule::Ignored.id() => ("chain", "this text gave the orders"),
        true => ("chain", "this is where it led"),
        false => ("trail", "this is the finding"),
    };
    html! {
        article.finding.card.(class(found.tone())) {
            p.meta {
                (tag(found.word(), found.tone()))
                code.rule title=(rule.summary) { (rule.id) }
                span {
                    (found.severity) " · " (rule.axis)
                    @for entry in rule.owasp.iter().chain(&rule.atlas) { " · " (entry) }
                }
                (scope.link(at, &place))
            }
            p.message { (prose(&capitalised(found.message.as_str()))) }
            @if found.related.is_empty() {
                (excerpt(at.excerpt.as_str()))
            } @else {
                ol.(style) {
                    @for cited in &found.related {
                        li { (scope.cite(cited, cited.label, &at.spot)) }
                    }
                    li.last { (scope.cite(at, last, &at.spot)) }
                }
            }
            @for (label, words) in found.remarks() {
                @let label = if label == "help" { "next" } else { label };
                p.remark { b { (capitalised(label)) ": " } (prose(&words)) }
            }
        }
    }
}
