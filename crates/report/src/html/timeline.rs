//! What happened, in order. Long stretches with nothing of note are folded away.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use maud::{Markup, html};
use vouchsafe_core::effect::Action;
use vouchsafe_core::gate::utc_day;
use vouchsafe_core::timeline::{Ending, Entry, Kind, Timeline, Touch};

use super::deeds::{deed, who};
use super::parts::{Scope, Section, class, prose, tag};
use crate::document::{Level, Tone};
use crate::wording::count;

/// A timeline up to this long is shown whole.
const SHORT: usize = 30;
const LEAST_FOLDED: usize = 4;
const SHOWN_FLAGS: usize = 4;

struct Row<'a> {
    index: usize,
    entry: &'a Entry,
    /// How many entries before it are not on record.
    left_out: u64,
    /// If it is the first entry of a later day.
    new_day: Option<Date>,
    /// The rules that found something here.
    flags: Vec<(&'a str, Tone)>,
    is_notable: bool,
}

pub fn section(scope: &Scope) -> Option<Section> {
    let timeline =
        scope.subject.timeline.filter(|it| scope.has_timeline && !it.entries.is_empty())?;
    let rows = rows(timeline, scope);
    let body = html! {
        div.card.timeline {
            @if rows.len() > SHORT { (strip(&rows)) }
            ol {
                @for stretch in rows.chunk_by(|a, b| !a.is_notable && !b.is_notable) {
                    @if stretch.len() < LEAST_FOLDED || rows.len() <= SHORT {
                        @for it in stretch { (row(it, scope)) }
                    } @else {
                        li.quiet { details {
                            summary { (gist(stretch)) }
                            ol { @for it in stretch { (row(it, scope)) } }
                        } }
                    }
                }
            }
        }
    };
    Some(Section::new("Timeline", None, body))
}

fn rows<'a>(timeline: &'a Timeline, scope: &Scope<'a>) -> Vec<Row<'a>> {
    let mut flags = BTreeMap::<usize, Vec<(&str, Tone)>>::new();
    for found in scope.subject.findings.iter().filter(|found| found.level != Level::Waived) {
        if let Some(entry) =
            found.at.entry.filter(|_| found.level > Level::Note || !found.is_unjudged())
        {
            let (here, flag) = (flags.entry(entry).or_default(), (found.rule.id, found.tone()));
            here.extend((!here.contains(&flag) && here.len() < SHOWN_FLAGS).then_some(flag));
        }
    }
    let weighty = scope.subject.findings.iter().filter(|found| found.level > Level::Note);
    let cited: BTreeSet<usize> =
        weighty.flat_map(|found| &found.related).filter_map(|cited| cited.entry).collect();
    let (mut expected, mut today) = (0, timeline.started.map(utc_day));
    let row = |(index, entry): (usize, &'a Entry)| {
        let flags = flags.remove(&index).unwrap_or_default();
        let left_out = entry.number.saturating_sub(expected);
        expected = entry.number + 1;
        let ends_turn =
            timeline.entries.get(index + 1).is_none_or(|next| next.kind == Kind::Prompt);
        let stands_out = match &entry.kind {
            Kind::Prompt | Kind::Notice => true,
            Kind::Message => ends_turn,
            Kind::Call(deed) => {
                !deed.checks.is_empty() || matches!(deed.ending, Some((Ending::Refused { .. }, _)))
            }
        };
        let new_day = entry.time.map(utc_day).filter(|day| Some(*day) > today);
        today = new_day.or(today);
        let follows_break = left_out > 0 || new_day.is_some();
        let is_notable = stands_out || follows_break || !flags.is_empty() || cited.contains(&index);
        Row { index, entry, left_out, new_day, flags, is_notable }
    };
    timeline.entries.iter().enumerate().map(row).collect()
}

/// The whole run at a glance: one stroke an entry.
fn strip(rows: &[Row]) -> Markup {
    let mut paths = BTreeMap::<&str, String>::new();
    for Row { index, entry, flags, .. } in rows {
        let worst = flags.iter().map(|(_, tone)| *tone).max().filter(|tone| *tone > Tone::Good);
        let passed = entry.deed().and_then(|deed| deed.checks.iter().map(|it| it.1).min());
        let (class, height) = match (worst, passed, &entry.kind) {
            (Some(tone), ..) => (class(tone), 30),
            (_, _, Kind::Prompt) => ("human", 30),
            (_, Some(true), _) => ("good", 20),
            (_, _, Kind::Call(_)) => ("plain", 12),
            _ => ("plain", 6),
        };
        *paths.entry(class).or_default() += &format!("M{index}.5 30v-{height}");
    }
    html! {
        div.strip {
            svg viewBox={ "0 0 " (rows.len()) " 30" } preserveAspectRatio="none" aria-hidden="true" {
                @for (class, path) in paths.iter().rev() { path.(class) d=(path) {} }
            }
            ul.legend aria-hidden="true" {
                li.human { "prompt" } li.plain { "call or message" } li.good { "check passed" }
                li.doubtful { "warning" } li.bad { "error" }
            }
        }
    }
}

fn gist(stretch: &[Row]) -> String {
    let deeds = || stretch.iter().filter_map(|row| row.entry.deed());
    let is_change = |touch: &Touch| matches!(touch.action, Action::Write | Action::Delete);
    let changes = deeds().filter(|deed| deed.effects.iter().any(is_change)).count();
    let numbers = [(deeds().count(), "call"), (stretch.len() - deeds().count(), "message")];
    let parts: Vec<String> = numbers
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(it, noun)| count(*it, noun))
        .collect();
    let changed = if changes > 0 {
        format!(", with {} to files", count(changes, "change"))
    } else {
        String::new()
    };
    parts.join(" and ") + &changed
}

fn row(Row { index, entry, left_out, new_day, flags, .. }: &Row, scope: &Scope) -> Markup {
    let kind = match entry.kind {
        Kind::Prompt => "prompt",
        Kind::Message => "said",
        Kind::Call(_) => "call",
        Kind::Notice => "notice",
    };
    let worst = flags.iter().map(|(_, tone)| *tone).max().filter(|tone| *tone > Tone::Good);
    let place = if entry.place.source == 0 { "line" } else { "subagent line" };
    html! {
        @if *left_out > 0 { li.quiet { p { (count(*left_out, "event")) " left out" } } }
        @if let Some(day) = new_day { li.quiet { p { b { (day.strftime("%-d %B %Y")) } } } }
        li.entry.(kind).flagged[worst.is_some()].(worst.map_or("", class))
            id=(scope.anchor(*index)) {
            span.when {
                @if let Some(at) = entry.time { time datetime=(at) { (at.strftime("%H:%M:%S")) } }
            }
            div.what {
                @match &entry.kind {
                    Kind::Call(_) => code { (entry.text) },
                    _ => p {
                        b { (who(entry.author)) } " "
                        (prose(&entry.text.as_str().replace('↵', " ")))
                    },
                }
                @let marks = html! {
                    @for (rule, tone) in flags { (tag(rule, *tone)) }
                    @if let Some(it) = entry.deed() { (deed(it, entry.author)) }
                };
                @if !marks.0.is_empty() { p.marks { (marks) } }
            }
            span.place { (place) " " (entry.place.line) }
        }
    }
}
