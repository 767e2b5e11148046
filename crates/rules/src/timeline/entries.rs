//! A run's entries, in bounded memory.

use std::collections::{BTreeSet, VecDeque};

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
        let cited = if rest.is_empty() { BTreeSet::new() } else { cited_places(judgement) };
        let is_cited = |entry: &Entry| entry.places().any(|place| cited.contains(&place));
        let (cited, others): (Vec<Entry>, Vec<Entry>) = rest.into_iter().partition(is_cited);
        kept.extend(cited.into_iter().rev().take(CITED));
        kept.extend(others.into_iter().filter(|entry| entry.kind == Kind::Prompt).take(PROMPTS));
        kept.extend(last);
        kept.sort_by_key(|entry| entry.number);
        kept.iter_mut().for_each(|entry| entry.number -= start);
        kept
    }
}

fn cited_places(judgement: &Judgement) -> BTreeSet<Place> {
    let findings = judgement.findings.iter().map(|finding| (finding.place, &finding.related));
    let claims = judgement.claims.iter().map(|claim| (claim.place, &claim.evidence));
    let all = findings.chain(claims);
    all.flat_map(|(own, cited)| cited.iter().map(|citation| citation.place).chain([own])).collect()
}
