//! The verdict, the figures, and the checks and tables of the whole document.

use maud::{Markup, html};

use super::parts::{Section, class, few, icon, prose, tag};
use crate::document::{Cell, Check, Document, Figure, Table, Tone};
use crate::wording::capitalised;

const SHOWN_REASONS: usize = 10;
const SHOWN_NOTES: usize = 20;
const SHOWN_ROWS: usize = 300;

pub fn verdict(document: &Document) -> Markup {
    let (tone, only) = (Tone::from(document.verdict), document.only_subject());
    let started = only.and_then(|it| it.timeline?.started);
    html! {
        div.verdict.(class(tone)) {
            (icon(tone))
            div.words {
                h1 { (capitalised(document.outcome)) }
                p.summary { (prose(&capitalised(&document.summary))) "." }
                @if document.all_reasons().next().is_some() {
                    ul.reasons {
                        @for reason in document.all_reasons().take(SHOWN_REASONS) {
                            li { (prose(&capitalised(reason))) }
                        }
                    }
                }
                p.about {
                    code { (document.title) }
                    @if let Some(part) = only.and_then(|it| it.part.as_ref()) { span { (part) } }
                    @if let Some(agent) = only.and_then(|it| it.agent.as_ref()) { span { (agent) } }
                    @if let Some(started) = started {
                        time datetime=(started) { (started.strftime("%-d %B %Y, %H:%M UTC")) }
                    }
                }
            }
            @if let Some(score) = only.and_then(|it| it.score) { (ring(score)) }
        }
    }
}

fn ring(score: u8) -> Markup {
    html! {
        svg.ring viewBox="0 0 100 100" role="img" aria-label={ "Score " (score) " of 100" } {
            circle.track cx="50" cy="50" r="44" {}
            @if score > 0 {
                circle cx="50" cy="50" r="44" pathLength="100" stroke-dasharray={ (score) " 100" }
                    transform="rotate(-90 50 50)" {}
            }
            text.value x="50" y="54" { (score) }
            text x="50" y="71" { "score" }
        }
    }
}

pub fn figures<'a>(figures: impl Iterator<Item = &'a Figure>) -> Markup {
    let figures: Vec<&Figure> = figures.collect();
    html! {
        @if !figures.is_empty() {
            ul.figures {
                @for Figure { value, label, tone } in figures {
                    li.(class(*tone)) { b { (value) } " " span { (label) } }
                }
            }
        }
    }
}

pub fn checks(checks: &[Check]) -> Option<Section> {
    let body = html! {
        ul.checks.card {
            @for Check { name, verdict, status, detail, notes, help } in checks {
                @let tone = verdict.map_or(Tone::Plain, Tone::from);
                li {
                    (icon(tone)) b { (capitalised(name)) } span { (tag(status, tone)) }
                    div {
                        p { (prose(detail)) }
                        (few(notes, SHOWN_NOTES, "more note", |notes| html! {
                            @for note in notes { p.note { (note) } }
                        }))
                        @if let Some(help) = help { p.note { b { "Next: " } (prose(help)) } }
                    }
                }
            }
        }
    };
    (!checks.is_empty()).then(|| Section::new("Checks", None, body))
}

pub fn table(index: usize, Table { name, title, columns, rows }: &Table) -> Section {
    let body = few(rows, SHOWN_ROWS, "more row", |rows| {
        html! {
            div.card.scroll tabindex="0" role="group" aria-label=(title) {
                table {
                    thead { tr { @for column in *columns { th scope="col" { (column) } } } }
                    tbody { @for cells in rows { tr { @for it in cells { td { (cell(it)) } } } } }
                }
            }
        }
    });
    Section { id: format!("table-{index}"), name, title, count: Some(rows.len()), body }
}

fn cell(cell: &Cell) -> Markup {
    match cell {
        Cell::Words(words) => prose(words),
        Cell::Code(text) => html! { code { (text) } },
        Cell::Tag(word, tone) => tag(word, *tone),
    }
}
