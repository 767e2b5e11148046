//! What a format's decoder hands to the reader: events, and what it takes to merge them.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash};
use std::sync::LazyLock;

use foldhash::quality::RandomState;
use jiff::Timestamp;
use vouchsafe_core::run::{Author, Body, Event, Gap, Place};

use crate::Wanted;
use crate::json::Lazy;

/// Stands for a value that is too large to remember.
pub type Key = u64;

pub fn key(value: impl Hash) -> Key {
    // Seeded afresh in each process, so that no transcript can be written to collide.
    static STATE: LazyLock<RandomState> = LazyLock::new(RandomState::default);
    STATE.hash_one(value)
}

/// Tells a copy of an event from a new one.
#[derive(Clone, Copy, Default)]
pub struct Identity {
    /// The event is dropped if this has been seen before.
    pub in_run: Option<Key>,
    /// A child's event is dropped if this was first seen in another file.
    pub across_files: Option<Key>,
}

impl Identity {
    pub fn of(value: impl Hash) -> Self {
        Self { in_run: Some(key(value)), across_files: None }
    }

    /// The identity of `body`, as news of the call that has this identity.
    pub fn of_news(self, body: &Body) -> Self {
        let in_run = self.in_run.map(|call| match body {
            Body::Result(result) => {
                let status = std::mem::discriminant(&result.status);
                key((call, &result.call, status, result.shown, &result.output))
            }
            Body::Message(text) => key((call, text)),
            other => key((call, std::mem::discriminant(other))),
        });
        Self { in_run, ..self }
    }
}

pub enum Item {
    Event {
        event: Event,
        identity: Identity,
        /// Where a subagent made this call.
        directory: Option<String>,
    },
    /// A subagent whose records are inline did something. It goes by either name, or by none.
    Inline { agent: Option<String>, call: Option<String> },
    /// These files belong to the run, whether or not it mentions them.
    Children(Wanted),
    /// By now there should be a record of the subagent that `call` started.
    Delegated { call: String, child: Option<Wanted> },
}

/// One file's items that are waiting for their turn, and the record being decoded.
#[derive(Default)]
pub struct Outbox {
    pub place: Place,
    pub time: Option<Timestamp>,
    /// The latest time stated, which orders the records that state none.
    clock: Option<Timestamp>,
    pub queue: VecDeque<(Option<Timestamp>, Item)>,
}

impl Outbox {
    pub fn new(source: usize) -> Self {
        Self { place: Place { source, line: 0 }, ..Self::default() }
    }

    pub fn set_time(&mut self, timestamp: Lazy) {
        self.time = timestamp.is_present().then(|| timestamp.word().parse().ok()).flatten();
        self.clock = self.time.or(self.clock);
    }

    pub fn push(&mut self, item: Item) {
        self.queue.push_back((self.clock, item));
    }

    pub fn emit(&mut self, author: Author, body: Body) {
        self.emit_once(Identity::default(), author, body);
    }

    pub fn emit_once(&mut self, identity: Identity, author: Author, body: Body) {
        self.emit_from(None, identity, author, body);
    }

    pub fn emit_from(&mut self, cwd: Option<&str>, identity: Identity, author: Author, body: Body) {
        let event = Event { place: self.place, time: self.time, author, body };
        let directory = cwd.filter(|_| author == Author::Subagent).map(str::to_owned);
        self.push(Item::Event { event, identity, directory });
    }

    /// Emits a result, approval or refusal of the call that has this identity.
    pub fn emit_news(&mut self, call: Identity, author: Author, body: Body) {
        self.emit_once(call.of_news(&body), author, body);
    }

    pub fn gap(&mut self, gap: Gap) {
        self.emit(Author::Harness, Body::Gap(gap));
    }

    pub fn damaged(&mut self, cause: impl Into<String>, could_hide_call: bool) {
        self.gap(Gap::Damaged { cause: cause.into(), could_hide_call });
    }
}
