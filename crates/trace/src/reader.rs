//! Merges a transcript and its subagents' files into one stream, by time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::io::Read;

use jiff::Timestamp;
use vouchsafe_core::run::Event;

use crate::formats::Format;
use crate::item::Item;
use crate::ledger::Ledger;
use crate::open::{Bytes, sniff};
use crate::stream::Stream;
use crate::{Error, Locator, Wanted};

/// The events of one run. After the last, [`Reader::finish`] says whether they can be used.
pub struct Reader<'a, L> {
    format: &'static Format,
    locator: L,
    /// Indexed by source.
    files: Vec<File<'a>>,
    /// The files that have an item waiting.
    waiting: BinaryHeap<Reverse<(Timestamp, Standing, usize)>>,
    ledger: Ledger,
    /// The file of the last event. It is read on only when the next is asked for.
    paused: Option<usize>,
}

struct File<'a> {
    stream: Stream<'a>,
    /// What the parent calls this subagent.
    id: Option<String>,
    standing: Standing,
}

/// Decides between files where their times do not.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    /// A subagent whose parent states no times, and has reached its result.
    Overdue,
    /// A subagent whose parent has reached its result.
    Due,
    Main,
    /// A subagent that nothing has mentioned yet.
    Unmentioned,
}

impl<'a, L: Locator<'a>> Reader<'a, L> {
    /// Reads as far as it takes to tell the format, which must be one of lines.
    pub fn open(bytes: impl Read + 'a, locator: L) -> Result<Self, Error> {
        let (bytes, format) = sniff(bytes)?;
        Ok(Self::new(bytes, format.ok_or(Error::UnknownFormat)?, locator))
    }

    pub(crate) fn new(bytes: Bytes<'a>, format: &'static Format, locator: L) -> Self {
        let stream = Stream::main(bytes, format);
        // The main file goes first whatever the time, since it names the workspace.
        let waiting = BinaryHeap::from([Reverse((Timestamp::MIN, Standing::Main, 0))]);
        let files = vec![File { stream, id: None, standing: Standing::Main }];
        let mut reader =
            Self { format, locator, files, waiting, ledger: Ledger::default(), paused: None };
        if let Some(wanted) = &format.children {
            reader.open_children(wanted);
        }
        reader
    }

    /// Such as `claude-code`.
    pub fn format(&self) -> &'static str {
        self.format.name
    }

    /// Whether the events so far show the main file to be some other run's subagent.
    pub fn is_subagent(&self) -> bool {
        self.files.first().is_some_and(|main| main.stream.is_subagent())
    }

    pub fn finish(mut self) -> Result<(), Error> {
        match self.files.first_mut().and_then(|main| main.stream.failure.take()) {
            Some(error) => Err(error.into()),
            None if self.ledger.has_conversation() => Ok(()),
            None => Err(Error::NoConversation),
        }
    }

    fn open_children(&mut self, wanted: &Wanted) {
        for child in self.locator.find(wanted) {
            let source = self.files.len();
            let mut stream = Stream::child(child.bytes, self.format, source);
            if stream.peek().is_some() {
                self.ledger.delegations.filed(&child.id);
            }
            self.files.push(File { stream, id: Some(child.id), standing: Standing::Unmentioned });
            self.schedule(source);
        }
    }

    fn schedule(&mut self, source: usize) {
        let Some(file) = self.files.get_mut(source) else { return };
        let Some(&(time, _)) = file.stream.peek() else { return };
        let time = match file.standing {
            Standing::Overdue => Timestamp::MIN,
            Standing::Due | Standing::Main => time.unwrap_or(Timestamp::MIN),
            Standing::Unmentioned => time.unwrap_or(Timestamp::MAX),
        };
        self.waiting.push(Reverse((time, file.standing, source)));
    }

    /// Lets what a subagent has done so far come before its result.
    fn summon(&mut self, wanted: &Wanted, standing: Standing) {
        let is_wanted = |file: &File| file.id.is_some() && file.id.as_deref() == wanted.id();
        if !self.files.iter().any(is_wanted) {
            self.open_children(wanted);
        }
        for source in 0..self.files.len() {
            if let Some(file) = self.files.get_mut(source).filter(|file| is_wanted(file)) {
                file.standing = standing;
                self.waiting.retain(|Reverse((_, _, waiting))| *waiting != source);
                self.schedule(source);
            }
        }
    }

    fn advance(&mut self, source: usize) -> Option<Event> {
        let file = self.files.get_mut(source)?;
        let is_timed = file.stream.peek()?.0.is_some();
        if let Some(id) = &file.id {
            self.ledger.delegations.active(Some(id), None);
        }
        match file.stream.pop()? {
            Item::Event { event, identity, directory } => {
                self.ledger.admit(event, identity, directory)
            }
            Item::Inline { agent, call } => {
                self.ledger.delegations.active(agent.as_deref(), call.as_deref());
                None
            }
            Item::Children(wanted) => {
                self.open_children(&wanted);
                None
            }
            Item::Delegated { call, child } => {
                let delegation = self.ledger.delegations.take(&call)?;
                if let Some(wanted) = &child {
                    self.summon(wanted, if is_timed { Standing::Due } else { Standing::Overdue });
                }
                let agent = child.as_ref().and_then(Wanted::id);
                self.ledger.delegations.absence(delegation, &call, agent)
            }
        }
    }
}

impl<'a, L: Locator<'a>> Iterator for Reader<'a, L> {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        loop {
            if let Some(source) = self.paused.take() {
                self.schedule(source);
            }
            let Reverse((_, _, source)) = self.waiting.pop()?;
            self.paused = Some(source);
            if let Some(event) = self.advance(source) {
                return Some(event);
            }
        }
    }
}
