//! Each claim beside its evidence.

use std::cmp::Reverse;

use maud::{Markup, html};
use vouchsafe_core::judgement::{ClaimKind, ClaimStatus};

use super::parts::{Scope, Section, few, fold, prose, tag};
use crate::document::{Claim, Tone};
use crate::wording::count;

const OPEN_SUPPORTED: usize = 5;

pub fn section(scope: &Scope) -> Option<Section> {
    let mut claims: Vec<&Claim> = scope.subject.claims.iter().collect();
    // The latest matter most, and one about a file least.
    claims.sort_by_key(|it| Reverse((it.status, it.kind != ClaimKind::File, it.at.spot.line)));
    let doubted = claims.iter().filter(|claim| claim.status != ClaimStatus::Supported).count();
    let list =
        |claims: &[&Claim]| html! { ul.claims.card { @for it in claims { (row(it, scope)) } } };
    let body = few(&claims, scope.most, "more claim", |claims| {
        let (open, folded) = claims.split_at(claims.len().min(doubted + OPEN_SUPPORTED));
        let summary = format!("Show {}", count(folded.len(), "more supported claim"));
        html! { (list(open)) @if !folded.is_empty() { (fold(&summary, &list(folded))) } }
    });
    (!claims.is_empty()).then(|| Section::new("Claims", Some(claims.len()), body))
}

fn row(Claim { kind, status, at, evidence }: &Claim, scope: &Scope) -> Markup {
    let tone = scope.subject.verdict.map_or(Tone::Plain, |_| Tone::from(*status));
    let has_words = !at.excerpt.as_str().is_empty();
    html! {
        li {
            div.said {
                p.meta {
                    (tag(status.name(), tone)) span { (kind) }
                    (scope.link(at, &at.spot.beside(&at.spot)))
                }
                @if has_words { blockquote { (prose(at.excerpt.as_str())) } }
            }
            @if has_words {
                div.evidence {
                    @for cited in evidence { (scope.cite(cited, cited.label, &at.spot)) }
                    @if evidence.is_empty() { p.aside { "No line of the record bears on it." } }
                }
            }
        }
    }
}
