//! One self-contained page, with no script. The templates are compiled, and escape all text.

mod charts;
mod claims;
mod deeds;
mod findings;
mod overview;
mod parts;
mod runs;
mod timeline;

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use crate::document::Document;
use parts::{Scope, Section, prose};

pub const STYLE: &str = include_str!("style.css");

pub fn render(document: &Document) -> String {
    // With only this sheet allowed, not even a `style` attribute has any effect.
    let policy = format!(
        "default-src 'none'; style-src 'sha256-{}'; img-src data:; \
         base-uri 'none'; form-action 'none'",
        BASE64_STANDARD.encode(Sha256::digest(STYLE))
    );
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                meta name="referrer" content="no-referrer";
                // Or the browser asks the server for an icon.
                link rel="icon" href="data:,";
                title {
                    (document.outcome) " · " (document.title) " · Vouchsafe " (document.command)
                }
                style { (PreEscaped(STYLE)) }
            }
            body { (content(document)) }
        }
    };
    page.into_string() + "\n"
}

/// What stands in the page's body. It needs [`STYLE`].
pub fn content(document: &Document) -> Markup {
    let sections = sections(document);
    html! {
        header.masthead {
            p.brand { (parts::logo()) "Vouchsafe" span { (document.command) } }
            @if sections.len() > 1 {
                nav aria-label="Sections" {
                    @for Section { id, name, .. } in &sections { a href={ "#" (id) } { (name) } }
                }
            }
        }
        main {
            (overview::verdict(document))
            (overview::figures(document.all_figures()))
            @for section in &sections { (section.at_top()) }
        }
        footer {
            @if !document.facts.is_empty() {
                dl {
                    @for (label, words) in &document.facts { dt { (label) } dd { (prose(words)) } }
                }
            }
            p { "Made by Vouchsafe " (env!("CARGO_PKG_VERSION")) ", with no model in the verdict." }
        }
    }
}

fn sections(document: &Document) -> Vec<Section> {
    let mut sections = Vec::from_iter(overview::checks(&document.checks));
    let tables = document.tables.iter().enumerate().map(|(index, it)| overview::table(index, it));
    match document.only_subject() {
        Some(only) => {
            let scope = Scope::alone(only);
            sections.extend(findings::sections(&scope));
            sections.extend(tables);
            sections.extend(claims::section(&scope));
            sections.extend(findings::unjudged(&scope, &document.all_gaps(), true));
            sections.extend(timeline::section(&scope));
            sections.extend(runs::changed_files(&scope));
        }
        None if document.subjects.is_empty() => sections.extend(tables),
        None => {
            sections.push(charts::section(&document.subjects));
            sections.extend(tables);
            sections.extend([runs::unjudged(document), runs::section(document)]);
        }
    }
    sections
}
