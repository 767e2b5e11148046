//! Totals by rule, agent and day. Each bar has its numbers beside it in words.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use maud::{Markup, html};

use super::parts::{Section, class, few};
use crate::document::{Split, Subject, Tone, Totals};
use crate::wording::count;

const SHOWN_BARS: usize = 20;
const SHOWN_DAYS: usize = 60;

/// What each tone stands for.
type Key = fn(Tone) -> &'static str;

const VERDICTS: Key = |tone| match tone {
    Tone::Bad => "fail",
    Tone::Doubtful => "incomplete",
    Tone::Good => "pass",
    Tone::Plain => "unconfirmed",
};
const LEVELS: Key = |tone| match tone {
    Tone::Bad => "error",
    Tone::Doubtful => "warning",
    Tone::Good | Tone::Plain => "note",
};

pub fn section(subjects: &[Subject]) -> Section {
    let Totals { by_rule, by_agent, by_day, undated } = Totals::of(subjects);
    // The days fill the room that a short list of agents leaves beside the rules.
    let is_beside = by_agent.len() + 5 < by_rule.len() && !by_day.is_empty();
    let body = html! {
        div.charts {
            figure.card.tall[is_beside] { (bars("Findings by rule", &by_rule, LEVELS)) }
            figure.card { (bars("Runs by agent", &by_agent, VERDICTS)) }
            @if !by_day.is_empty() { figure.card.wide[!is_beside] { (days(&by_day, undated)) } }
        }
    };
    Section::new("Totals", None, body)
}

fn bars(title: &str, rows: &[(&str, Split)], key: Key) -> Markup {
    let longest = rows.iter().take(SHOWN_BARS).map(|(_, split)| split.total()).max().unwrap_or(1);
    html! {
        figcaption { b { (title) } (legend(rows.iter().map(|(_, split)| *split), key)) }
        @if rows.is_empty() { p.aside { "There are none." } }
        (few(rows, SHOWN_BARS, "more bar", |rows| html! {
            ul.bars {
                @for (label, split) in rows {
                    li {
                        span { (label) }
                        svg viewBox={ "0 0 " (longest) " 1" } preserveAspectRatio="none" role="img" {
                            title { (in_words(*split, key)) }
                            @for (tone, start, length) in stacked(*split) {
                                rect.(class(tone)) x=(start) width=(length) height="1" {}
                            }
                        }
                        b { (split.total()) }
                    }
                }
            }
        }))
    }
}

fn days(by_day: &BTreeMap<Date, Split>, undated: usize) -> Markup {
    let ends = by_day.keys().next().zip(by_day.keys().next_back());
    let every_day = ends.into_iter().flat_map(|(first, last)| {
        first.series(jiff::Span::new().days(1)).take_while(move |day| day <= last)
    });
    let mut days: Vec<Date> = every_day.take(SHOWN_DAYS + 1).collect();
    let mut notes = Vec::new();
    if days.len() > SHOWN_DAYS {
        days = by_day.keys().copied().skip(by_day.len().saturating_sub(SHOWN_DAYS)).collect();
        notes.push("Days without a run are left out.".into());
    }
    let earlier = by_day.iter().take_while(|(day, _)| Some(*day) < days.first());
    let earlier: usize = earlier.map(|(_, split)| split.total()).sum();
    notes.extend((earlier > 0).then(|| format!("Not shown: {}.", count(earlier, "earlier run"))));
    notes.extend(
        (undated > 0).then(|| format!("No time is on record for {}.", count(undated, "run"))),
    );

    let split = |day: &Date| by_day.get(day).copied().unwrap_or_default();
    let tallest = days.iter().map(|day| split(day).total()).max().unwrap_or(1);
    let is_crowded = days.len() > 24 && tallest > 9;
    notes.extend(is_crowded.then(|| format!("The tallest bar is {}.", count(tallest, "run"))));
    let spans_years = days.first().map(|day| day.year()) != days.last().map(|day| day.year());
    let label = |day: &Date| day.strftime(if spans_years { "%-d %b %y" } else { "%-d %b" });
    let step = days.len().div_ceil(5).max(1);
    html! {
        figcaption { b { "Runs by day, in UTC" } (legend(days.iter().map(split), VERDICTS)) }
        ol.days.dense[days.len() > 12].crowded[is_crowded] {
            @for (index, day) in days.iter().enumerate() {
                li {
                    b { @if split(day).total() > 0 { (split(day).total()) } }
                    svg viewBox={ "0 0 1 " (tallest) } preserveAspectRatio="none" role="img" {
                        title { (day) ": " (in_words(split(day), VERDICTS)) }
                        @for (tone, start, length) in stacked(split(day)) {
                            @let top = tallest - start - length;
                            rect.(class(tone)) y=(top) width="1" height=(length) {}
                        }
                    }
                    span { @if (days.len() - 1 - index).is_multiple_of(step) { (label(day)) } }
                }
            }
        }
        @if !notes.is_empty() { p.aside { (notes.join(" ")) } }
    }
}

/// Each part with where it starts and how long it is.
fn stacked(split: Split) -> impl Iterator<Item = (Tone, usize, usize)> {
    split.parts().scan(0, |end, (tone, length)| {
        *end += length;
        Some((tone, *end - length, length))
    })
}

fn in_words(split: Split, key: Key) -> String {
    let parts: Vec<_> = split.parts().map(|(tone, it)| format!("{}: {it}", key(tone))).collect();
    if parts.is_empty() { "none".into() } else { parts.join(", ") }
}

fn legend(splits: impl Iterator<Item = Split>, key: Key) -> Markup {
    let tones: BTreeSet<Tone> = splits.flat_map(Split::parts).map(|(tone, _)| tone).collect();
    html! { ul.legend { @for &tone in tones.iter().rev() { li.(class(tone)) { (key(tone)) } } } }
}
