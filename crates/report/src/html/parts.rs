//! What several parts of the page are made of.

use maud::{Markup, html};

use crate::document::{Citation, Gap, Spot, Subject, Tone};
use crate::wording::{count, spans};

const OPEN_GAPS: usize = 6;

/// A part of the page, under a heading.
pub struct Section {
    pub id: String,
    /// For the link to it.
    pub name: &'static str,
    pub title: &'static str,
    pub count: Option<usize>,
    pub body: Markup,
}

/// A subject, and how much room the page has for it.
pub struct Scope<'a> {
    pub subject: &'a Subject<'a>,
    /// Tells its anchors from those of other subjects.
    pub index: usize,
    /// Of each list.
    pub most: usize,
    pub has_timeline: bool,
}

impl Section {
    pub fn new(title: &'static str, count: Option<usize>, body: Markup) -> Self {
        Self { id: title.to_lowercase().replace(' ', "-"), name: title, title, count, body }
    }

    pub fn at_top(&self) -> Markup {
        html! { section id=(self.id) { h2 { (self.heading()) } (self.body) } }
    }

    pub fn nested(&self) -> Markup {
        html! { section { h3 { (self.heading()) } (self.body) } }
    }

    fn heading(&self) -> Markup {
        html! { (self.title) @if let Some(count) = self.count { " " span.count { (count) } } }
    }
}

impl<'a> Scope<'a> {
    pub fn alone(subject: &'a Subject<'a>) -> Self {
        Self { subject, index: 0, most: 200, has_timeline: subject.timeline.is_some() }
    }

    pub fn anchor(&self, entry: usize) -> String {
        format!("r{}e{entry}", self.index)
    }

    /// `words`, as a link to the timeline if `cited` is on it.
    pub fn link(&self, cited: &Citation, words: &str) -> Markup {
        html! {
            @match cited.entry.filter(|_| self.has_timeline) {
                Some(entry) => a.place href={ "#" (self.anchor(entry)) } { (words) },
                None => span.place { (words) },
            }
        }
    }

    /// A line of the record, with its label and its place.
    pub fn cite(&self, cited: &Citation, label: &str, from: &Spot) -> Markup {
        html! {
            p.label { span { (label) } (self.link(cited, &cited.spot.beside(from))) }
            (excerpt(cited.excerpt.as_str()))
        }
    }
}

pub fn class(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Doubtful => "doubtful",
        Tone::Bad => "bad",
    }
}

pub fn tag(word: &str, tone: Tone) -> Markup {
    html! { span.tag.(class(tone)) { (word) } }
}

/// A phrase, in which backticks mark code.
pub fn prose(text: &str) -> Markup {
    html! {
        @for (span, is_code) in spans(text) { @if is_code { code { (span) } } @else { (span) } }
    }
}

pub fn excerpt(text: &str) -> Markup {
    let lines: Vec<&str> = text.split('↵').filter(|line| !line.trim().is_empty()).collect();
    html! { @if !lines.is_empty() { code.excerpt { (lines.join("\n")) } } }
}

/// The first `most` of `items`, and how many more there are.
pub fn few<T>(items: &[T], most: usize, noun: &str, show: impl Fn(&[T]) -> Markup) -> Markup {
    let (shown, more) = items.split_at(items.len().min(most));
    html! { (show(shown)) (left_out(more.len(), noun)) }
}

pub fn left_out(number: usize, noun: &str) -> Markup {
    html! {
        @if number > 0 {
            p.aside { "This page leaves out " (count(number, noun)) ". See the JSON report." }
        }
    }
}

pub fn fold(summary: &str, body: &Markup) -> Markup {
    html! { details.fold { summary { (summary) } (body) } }
}

pub fn gaps(gaps: &[&Gap], most: usize) -> Markup {
    let show = |gaps: &[&Gap]| {
        html! {
            ul.rows.card {
                @for gap in gaps {
                    li {
                        @if gap.is_blocking { (tag("blocks a pass", Tone::Doubtful)) }
                        @else { (tag("left out", Tone::Plain)) }
                        span {
                            @if let Some(path) = &gap.path { code { (path) } ": " }
                            (prose(&gap.why))
                        }
                    }
                }
            }
        }
    };
    few(gaps, most, "more item", |gaps| {
        let (open, folded) = gaps.split_at(gaps.len().min(OPEN_GAPS));
        html! {
            @if !open.is_empty() { (show(open)) }
            @if !folded.is_empty() { (fold(&format!("Show {} more", folded.len()), &show(folded))) }
        }
    })
}

/// A mark for each tone, so that colour is never the only sign.
pub fn icon(tone: Tone) -> Markup {
    let path = match tone {
        Tone::Good => "M6.5 12.5l3.8 3.8 7.2-8.3",
        Tone::Bad => "M7.8 7.8l8.4 8.4M16.2 7.8l-8.4 8.4",
        Tone::Doubtful => "M12 6.5v7M12 17.4v.1",
        Tone::Plain => "M8 12h8",
    };
    html! {
        svg.icon.(class(tone)) viewBox="0 0 24 24" aria-hidden="true" {
            circle cx="12" cy="12" r="12" {}
            path d=(path) {}
        }
    }
}

pub fn logo() -> Markup {
    html! {
        svg viewBox="0 0 24 24" aria-hidden="true" {
            path d="M12 2.5l8 3v6c0 5-3.3 8.4-8 10-4.7-1.6-8-5-8-10v-6z" {}
            path d="M8.5 8.5l3.5 7.5 3.5-7.5" {}
        }
    }
}
