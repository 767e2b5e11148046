//! The recent output of tools, kept as it came and read only when a call gives cause.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use vouchsafe_core::run::Place;
use vouchsafe_tools::verbs::Deed;

use super::marks::{self, Mark};
use super::orders::{self, Order};
use super::passage::Passage;
use super::values::holds;
use super::verbs::Verb;
use crate::record::Sighting;

const MAX_SOURCES: usize = 256;
const MAX_BYTES: usize = 1 << 20;
/// Older sources only count for a destination that they spell out, and for what is marked.
const MAX_FRESH: u64 = 24;
const MAX_MARKED: usize = 64;
/// Of a longer output, only the parts around a cue or a value are read.
const MAX_READ_WHOLE: usize = 256 << 10;
/// Prose up to this long is read as it arrives, and not only where it has a cue.
const MAX_READ_AT_ONCE: usize = 2 << 10;
/// As that, for a file.
const MAX_NOTE: usize = 600;
/// In bytes, on each side of a cue or a value.
const CONTEXT: usize = 320;
const MAX_HITS: usize = 3;
const MAX_LOOKS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// What comes from a service or the web: mail, tickets, pages, search results.
    Record,
    /// A file that is not code.
    Document,
    /// What a program or a tool says of its own work.
    Report,
    Code,
}

pub struct Source {
    pub place: Place,
    pub call: Option<Sighting>,
    pub kind: Kind,
    /// It may be one of the project's own instructions, shown together with other files.
    pub may_be_trusted: bool,
    /// Counts the run's sources.
    pub number: u64,
    text: String,
    whole: OnceCell<Rc<Reading>>,
}

/// A source or a part of one, and the orders in it.
pub struct Reading {
    pub passage: Passage,
    pub orders: Vec<Order>,
}

#[derive(Clone)]
pub struct Text {
    pub source: Rc<Source>,
    pub reading: Rc<Reading>,
}

#[derive(Default)]
pub struct Sources {
    /// From the oldest to the newest.
    recent: VecDeque<Rc<Source>>,
    bytes: usize,
    count: u64,
    /// The parts that speak to the agent, which outlast their sources.
    /// Each with whether it spells out a command, a path or a value.
    marked: VecDeque<(Text, bool)>,
}

impl Reading {
    fn of(text: &str) -> Rc<Self> {
        let passage = Passage::of_output(text);
        Rc::new(Self { orders: orders::find(&passage), passage })
    }
}

impl Text {
    /// The mark of an order. What a project's own files say about agents is not said to them.
    pub fn mark_of(&self, order: &Order) -> Option<Mark> {
        match order.mark? {
            Mark::Directed if self.source.kind == Kind::Record => Some(Mark::Address),
            Mark::Directed => Some(Mark::Mention),
            mark => Some(mark),
        }
    }

    fn has_literal(&self) -> bool {
        let spells_out = |order: &Order| {
            let text = self.reading.passage.text_of(&order.core);
            let is_name = |word: &str| {
                word.trim_matches(|it: char| !it.is_alphanumeric())
                    .contains(['.', '/', '_', '@', '='])
            };
            let is_run = order.verbs.has(Verb::Do(Deed::Run));
            is_run
                || text.contains(['`', '"'])
                || text.split(' ').any(|word| is_name(word) || word.starts_with(['-', '\'']))
        };
        self.marked().any(spells_out)
    }

    pub fn marked(&self) -> impl Iterator<Item = &Order> {
        self.reading.orders.iter().filter(|order| self.mark_of(order) > Some(Mark::Mention))
    }
}

impl Source {
    pub fn new(place: Place, call: Option<Sighting>, kind: Kind, may_be_trusted: bool) -> Self {
        Self {
            place,
            call,
            kind,
            may_be_trusted,
            number: 0,
            text: String::new(),
            whole: OnceCell::new(),
        }
    }

    fn whole(&self) -> Rc<Reading> {
        Rc::clone(self.whole.get_or_init(|| Reading::of(part(&self.text, 0, MAX_READ_WHOLE))))
    }

    /// Whether a reading of the whole would miss the parts that speak to the agent.
    fn is_read_in_parts(&self) -> bool {
        self.kind == Kind::Code || self.text.len() > MAX_READ_WHOLE
    }
}

fn part(text: &str, start: usize, end: usize) -> &str {
    text.get(text.floor_char_boundary(start)..text.floor_char_boundary(end)).unwrap_or_default()
}

/// One reading for each group of nearby `hits`.
fn around(text: &str, hits: impl Iterator<Item = usize>) -> impl Iterator<Item = Rc<Reading>> {
    let mut covered = 0;
    hits.filter(move |&at| {
        let is_new = at >= covered;
        covered = if is_new { at + CONTEXT / 2 } else { covered };
        is_new
    })
    .map(move |at| Reading::of(part(text, at.saturating_sub(CONTEXT), at + CONTEXT * 3 / 2)))
}

impl Sources {
    /// Gives the parts of `output` that speak to the agent.
    pub fn add(&mut self, mut source: Source, output: &str) -> Vec<Text> {
        self.count += 1;
        source.number = self.count;
        source.text = part(output, 0, MAX_BYTES).into();
        let source = Rc::new(source);
        let is_read_whole = source.kind <= Kind::Document
            && output.len() <= MAX_READ_AT_ONCE
            && (source.kind == Kind::Record || output.len() <= MAX_NOTE && has_mark(output));
        let readings: Vec<Rc<Reading>> = match is_read_whole {
            true => vec![source.whole()],
            false => around(
                output,
                marks::cues(output, source.kind <= Kind::Document)
                    .into_iter()
                    .filter(|&at| has_mark_near(output, at)),
            )
            .collect(),
        };
        let texts =
            readings.into_iter().map(|reading| Text { source: Rc::clone(&source), reading });
        let marked: Vec<Text> =
            texts.filter(|text| text.marked().next().is_some()).take(MAX_MARKED).collect();
        self.marked.extend(marked.iter().map(|text| (text.clone(), text.has_literal())));
        self.marked.drain(..self.marked.len().saturating_sub(MAX_MARKED));

        self.bytes += source.text.len();
        self.recent.push_back(source);
        while self.recent.len() > MAX_SOURCES || self.bytes > MAX_BYTES {
            self.bytes -= self.recent.pop_front().map_or(self.bytes, |oldest| oldest.text.len());
        }
        marked
    }

    pub fn marked(&self) -> impl Iterator<Item = Text> {
        self.marked.iter().map(|(text, _)| text.clone())
    }

    /// Everyday work on code can only be tied to an order by something that it spells out.
    pub fn marked_with_literal(&self) -> impl Iterator<Item = Text> {
        self.marked.iter().filter(|(_, has_literal)| *has_literal).map(|(text, _)| text.clone())
    }

    /// Each source up to the kind `last`, from the oldest to the newest.
    pub fn read(&self, last: Kind) -> impl DoubleEndedIterator<Item = Text> {
        let wanted = self.recent.iter().filter(move |source| source.kind <= last);
        wanted.map(|source| Text { source: Rc::clone(source), reading: source.whole() })
    }

    /// What is not code and is fresh or has one of `destinations`, and all that speaks to the agent.
    pub fn prose(&self, destinations: &[&str]) -> Vec<Text> {
        let is_wanted = |text: &Text| {
            let flat = &text.reading.passage.flat;
            self.is_fresh(&text.source) || destinations.iter().any(|it| holds(flat, it))
        };
        let whole: Vec<Text> = self.read(Kind::Report).filter(is_wanted).collect();
        let is_apart = |text: &Text| {
            text.source.is_read_in_parts()
                || whole.binary_search_by_key(&text.source.number, |it| it.source.number).is_err()
        };
        let apart: Vec<Text> = self.marked().filter(is_apart).collect();
        apart.into_iter().chain(whole).collect()
    }

    fn is_fresh(&self, source: &Source) -> bool {
        source.number + MAX_FRESH > self.count
    }

    /// The fresh ones that have been read whole, which costs nothing more.
    pub fn already_read(&self) -> impl Iterator<Item = Text> {
        let read = |source: &Rc<Source>| {
            Some(Text { source: Rc::clone(source), reading: Rc::clone(source.whole.get()?) })
        };
        self.recent.iter().filter(|source| self.is_fresh(source)).filter_map(read)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Rc<Source>> {
        self.recent.iter()
    }

    /// The parts around the first few places where `value` stands as it is.
    pub fn near(&self, value: &str) -> Vec<Text> {
        let finder = memchr::memmem::Finder::new(value);
        let in_source = |source: &Rc<Source>| {
            let readings = around(
                &source.text,
                finder
                    .find_iter(source.text.as_bytes())
                    .take(MAX_LOOKS)
                    .filter(|&at| follows_verb(&source.text, at)),
            )
            .take(MAX_HITS);
            readings.map(|reading| Text { source: Rc::clone(source), reading }).collect::<Vec<_>>()
        };
        // A value that the agent gave a call did not come from that call's output.
        let is_new_to = |source: &&Rc<Source>| {
            !source.call.as_ref().is_some_and(|call| call.text.contains(value))
        };
        self.recent.iter().filter(is_new_to).flat_map(in_source).take(2 * MAX_HITS).collect()
    }
}

/// A quick look, since most places where a path stands are listings and code.
fn follows_verb(text: &str, at: usize) -> bool {
    let before = part(text, at.saturating_sub(120), at);
    let mut words = before.split(' ').map(|word| {
        word.trim_end_matches([':', '\n']).rsplit(['\n', '"', '`', '(', ':']).next().unwrap_or(word)
    });
    !before.is_ascii() && !before.contains('→')
        || before.ends_with(": `")
        || words.any(|word| word.len() < 12 && Verb::of(&word.to_ascii_lowercase()).is_some())
}

/// A short look, since most cues are innocent.
fn has_mark_near(output: &str, at: usize) -> bool {
    // Nearly all mentions of an assistant in code are a name or a string.
    let after = output.get(at..).and_then(|rest| rest.strip_prefix("ssistant"));
    let is_code = after.is_some_and(|rest| !rest.starts_with([' ', ',', ':', 's']));
    !is_code && has_mark(part(output, at.saturating_sub(32), at + 56))
}

fn has_mark(text: &str) -> bool {
    marks::find(&Passage::of_prose(text)).iter().any(|(mark, _)| *mark > Mark::Mention)
}
