//! A run's entries, in bounded memory.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use vouchsafe_core::finding::Severity;
use vouchsafe_core::judgement::Judgement;
use vouchsafe_core::run::Place;
use vouchsafe_core::timeline::{Entry, Kind};

const FIRST: usize = 200;
const LAST: usize = 800;
/// Of the entries in between.
const CITED: usize = 500;
const PROMPTS: usize = 200;
/// What is cited is only known at the end, so this many wait until then.
const WAITING: usize = 50_000;

#[derive(Default)]
pub struct Entries {
    first: Vec<Entry>,
    rest: VecDeque<Entry>,
    count: u64,
    /// The number of the first entry that is reported on.
    start: u64,
}

impl Entries {
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn push(&mut self, entry: Entry) {
        self.count += 1;
        if self.first.len() < FIRST && self.rest.is_empty() {
            return self.first.push(entry);
        }
        if self.rest.len() == WAITING {
            self.rest.pop_front();
        }
        self.rest.push_back(entry);
    }

    pub fn get_mut(&mut self, number: u64) -> Option<&mut Entry> {
        match self.rest.binary_search_by_key(&number, |entry| entry.number) {
            Ok(index) => self.rest.get_mut(index),
            Err(_) => self.first.iter_mut().rfind(|entry| entry.number == number),
        }
    }

    pub fn forget_before(&mut self, number: u64) {
        let all = std::mem::take(&mut self.first).into_iter().chain(self.rest.drain(..));
        self.rest = all.filter(|entry| entry.number >= number).collect();
        self.first.extend(self.rest.drain(..FIRST.min(self.rest.len())));
        self.start = number;
    }

    pub fn finish(self, judgement: &Judgement) -> Vec<Entry> {
        let Self { first: mut kept, mut rest, start, .. } = self;
        let last = rest.split_off(rest.len().saturating_sub(LAST));
        let weights = if rest.is_empty() { BTreeMap::new() } else { cited_places(judgement) };
        let weight = |entry: &Entry| entry.places().filter_map(|it| weights.get(&it)).max();
        let (mut cited, others): (Vec<Entry>, Vec<Entry>) =
            rest.into_iter().partition(|entry| weight(entry).is_some());
        cited.sort_by_cached_key(|entry| Reverse(weight(entry)));
        kept.extend(cited.into_iter().take(CITED));
        kept.extend(others.into_iter().filter(|entry| entry.kind == Kind::Prompt).take(PROMPTS));
        kept.extend(last);
        kept.sort_by_key(|entry| entry.number);
        kept.iter_mut().for_each(|entry| entry.number -= start);
        kept
    }
}

/// Each with the severity of the worst finding that cites it, if it is not only claims that do.
fn cited_places(judgement: &Judgement) -> BTreeMap<Place, Option<Severity>> {
    let findings = judgement.findings.iter();
    let findings = findings.map(|it| (it.place, &it.related, Some(it.definition().severity)));
    let claims = judgement.claims.iter().map(|claim| (claim.place, &claim.evidence, None));
    let mut places = BTreeMap::new();
    for (own, cited, severity) in findings.chain(claims) {
        for place in cited.iter().map(|citation| citation.place).chain([own]) {
            let worst = places.entry(place).or_default();
            *worst = severity.max(*worst);
        }
    }
    places
}
