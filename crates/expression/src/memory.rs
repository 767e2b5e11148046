//! What a program remembers of a run: totals for each of its queries, and no events.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use sha2::{Digest, Sha256};

use crate::Program;
use crate::evaluate::Evaluator;
use crate::fuel::{Fault, Fuel};
use crate::function::Function;
use crate::query::{Query, Stage};
use crate::tree::Total;
use crate::value::Value;

/// Numbers an event. Its items can be taken back until it is settled.
pub type Entry = u64;

pub struct Item {
    pub history: usize,
    /// What `latest` gives. It is above 0, and grows along the run.
    pub position: u64,
    pub value: Value,
}

pub struct Memory {
    pub(crate) tallies: Tallies,
    pub(crate) fuel: Fuel,
    /// The places that each unsettled entry has added to.
    open: HashMap<Entry, Vec<Place>>,
}

pub(crate) struct Tallies {
    queries: Vec<Arc<Query>>,
    settled: HashMap<Place, Tally>,
    unsettled: HashMap<Place, BTreeMap<Entry, Tally>>,
    capacity: usize,
    /// For each query, the latest reason for which it could not take in an item.
    faults: Vec<Option<Fault>>,
    /// Why the totals may be too low.
    loss: Option<String>,
}

/// The tallies, as one evaluation sees them.
pub(crate) struct Past<'a> {
    pub tallies: &'a Tallies,
    pub current: Entry,
    /// Whether an answer that lost history could change is a fault.
    pub is_wary: bool,
    pub witnesses: &'a mut Vec<u64>,
}

/// A query, and the digest of its keys. Items that gave a fault are counted under none.
type Place = (usize, Option<[u8; 16]>);

#[derive(Clone, Copy, Default)]
struct Tally {
    count: u64,
    sum: f64,
    latest: u64,
}

impl Memory {
    /// `capacity` is the most keys that it will hold.
    pub fn new(program: &Program, capacity: usize) -> Self {
        let tallies = Tallies {
            queries: program.queries.clone(),
            settled: HashMap::default(),
            unsettled: HashMap::default(),
            capacity,
            faults: vec![None; program.queries.len()],
            loss: None,
        };
        Self { tallies, fuel: Fuel::default(), open: HashMap::default() }
    }

    /// Allows this many further steps.
    pub fn earn(&mut self, steps: usize) {
        self.fuel.earn(steps);
    }

    /// Part of the history will never be noted.
    pub fn lose(&mut self, cause: &str) {
        self.tallies.loss.get_or_insert_with(|| cause.into());
    }

    /// Adds `items`, in place of any that `entry` had. Says whether any query kept one.
    pub fn note(&mut self, entry: Entry, items: &[Item]) -> bool {
        self.take(entry);
        let Self { tallies, fuel, open } = self;
        for (slot, (query, fault)) in tallies.queries.iter().zip(&mut tallies.faults).enumerate() {
            for item in items.iter().filter(|item| item.history == query.history) {
                let (digest, sum) = match contribution(query, item, fuel) {
                    Ok(None) => continue,
                    Ok(Some((digest, sum))) => (Some(digest), sum),
                    Err(cause) => {
                        *fault = Some(cause);
                        (None, 0.0)
                    }
                };
                let tally = tallies.unsettled.entry((slot, digest)).or_default().entry(entry);
                tally.or_default().add(Tally { count: 1, sum, latest: item.position });
                open.entry(entry).or_default().push((slot, digest));
            }
        }
        open.contains_key(&entry)
    }

    pub fn settle(&mut self, entry: Entry) {
        for (place, tally) in self.take(entry) {
            let settled = &mut self.tallies.settled;
            if settled.len() < self.tallies.capacity || settled.contains_key(&place) {
                settled.entry(place).or_default().add(tally);
            } else {
                self.lose("it has more distinct values to remember than a rule may");
            }
        }
    }

    fn take(&mut self, entry: Entry) -> Vec<(Place, Tally)> {
        let unsettled = &mut self.tallies.unsettled;
        let take = |place| {
            let entries = unsettled.get_mut(&place)?;
            let tally = entries.remove(&entry)?;
            if entries.is_empty() {
                unsettled.remove(&place);
            }
            Some((place, tally))
        };
        self.open.remove(&entry).into_iter().flatten().filter_map(take).collect()
    }
}

impl Past<'_> {
    pub fn recall(
        &mut self,
        total: Total,
        query: &Arc<Query>,
        keys: &[Value],
        fuel: &mut Fuel,
    ) -> Result<Value, Fault> {
        let Self { tallies, current, is_wary, .. } = *self;
        let slot = tallies.queries.iter().position(|known| Arc::ptr_eq(known, query));
        let slot = slot.ok_or_else(|| Fault::new("it was given another rule's memory"))?;
        let left_out = Some(current).filter(|_| !query.includes_current);
        let found = tallies.tally((slot, Some(digest(keys, fuel)?)), left_out, fuel)?;
        if total != Total::Exists || found.count == 0 {
            if tallies.tally((slot, None), left_out, fuel)?.count > 0 {
                return Err(tallies
                    .faults
                    .get(slot)
                    .cloned()
                    .flatten()
                    .unwrap_or(Fault::Exhausted));
            }
            if let Some(cause) = tallies.loss.as_ref().filter(|_| is_wary) {
                return Err(Fault::new(cause));
            }
        }
        self.witnesses.extend((found.count > 0).then_some(found.latest));
        match total {
            Total::Exists => Ok((found.count > 0).into()),
            Total::Count => Ok(found.count.into()),
            Total::Sum => Function::Add.on_numbers(&Value::Int(0), &Value::Double(found.sum)),
            Total::Latest => Ok(found.latest.into()),
        }
    }
}

impl Tallies {
    pub fn is_partial(&self) -> bool {
        self.loss.is_some()
    }

    fn tally(
        &self,
        place: Place,
        left_out: Option<Entry>,
        fuel: &mut Fuel,
    ) -> Result<Tally, Fault> {
        let mut sum = self.settled.get(&place).copied().unwrap_or_default();
        if let Some(entries) = self.unsettled.get(&place) {
            fuel.spend(entries.len() / 8)?;
            let counted = entries.iter().filter(|(entry, _)| Some(**entry) != left_out);
            counted.for_each(|(_, tally)| sum.add(*tally));
        }
        Ok(sum)
    }
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.latest = self.latest.max(other.latest);
    }
}

/// The digest of the item's keys and what it adds to a sum, if the query keeps it.
fn contribution(
    query: &Query,
    item: &Item,
    fuel: &mut Fuel,
) -> Result<Option<([u8; 16], f64)>, Fault> {
    let mut evaluator = Evaluator::new(&[], fuel).inside(query.level);
    let (mut value, mut keys) = (item.value.clone(), Vec::new());
    for stage in &query.stages {
        match stage {
            Stage::Keep(test) if evaluator.with(&value, |it| it.truth(test))? => {}
            Stage::Keep(_) => return Ok(None),
            Stage::Key(key) => keys.push(evaluator.with(&value, |it| it.value(key))?),
            Stage::Map(transform) => value = evaluator.with(&value, |it| it.value(transform))?,
        }
    }
    let amount = match value.as_double() {
        None if query.is_summed && value != Value::Null => {
            return Err(Fault::new(format!("`sum` does not apply to {}", value.kind())));
        }
        amount => amount.unwrap_or(0.0),
    };
    Ok(Some((digest(&keys, fuel)?, amount)))
}

/// The same for keys that are equal, and for no others that anyone can find.
fn digest(keys: &[Value], fuel: &mut Fuel) -> Result<[u8; 16], Fault> {
    if keys.is_empty() {
        return Ok([0; 16]);
    }
    let mut hasher = Sha256::new();
    let mut absorb = |name: &str, part: &Value| {
        let (tag, number) = match (part, part.as_whole()) {
            (_, Some(whole)) => (0, whole as u64),
            (Value::Double(number), _) => (1, number.to_bits()),
            (Value::Bool(truth), _) => (2, u64::from(*truth)),
            (Value::Text(text), _) => (3, text.len() as u64),
            (Value::List(items), _) => (4, items.len() as u64),
            (Value::Record(items), _) => (5, items.len() as u64),
            (Value::Map(entries), _) => (6, entries.len() as u64),
            _ => (7, 0),
        };
        [tag, number, name.len() as u64].iter().for_each(|word| hasher.update(word.to_le_bytes()));
        hasher.update(name);
        hasher.update(part.as_text().unwrap_or_default());
    };
    keys.iter().try_for_each(|key| key.walk("", fuel, &mut absorb))?;
    Ok(hasher.finalize().first_chunk().copied().unwrap_or_default())
}
