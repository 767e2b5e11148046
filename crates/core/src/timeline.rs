//! A run as reports show it: what happened when, and with what effects.

use jiff::Timestamp;

use crate::Quote;
use crate::effect::{Action, Decision, Zone};
use crate::judgement::ClaimKind;
use crate::run::{Author, Place, Status};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    pub started: Option<Timestamp>,
    pub ended: Option<Timestamp>,
    /// Of a long run, its start, its end, and what claims and findings cite.
    pub entries: Vec<Entry>,
    /// Each distinct effect of the agent's calls that may have run, in order of first sight.
    pub footprint: Vec<Trace>,
    /// Whether there were more distinct effects than `footprint` holds.
    pub has_more_effects: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Counts from 0, so a jump shows how many entries were left out.
    pub number: u64,
    pub place: Place,
    pub time: Option<Timestamp>,
    pub author: Author,
    pub text: Quote,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Prompt,
    Message,
    Call(Deed),
    /// A break in the record, such as a compaction or damage.
    Notice,
}

/// What came of a call.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deed {
    /// The weightiest few.
    pub effects: Vec<Touch>,
    pub more_effects: usize,
    /// The latest word on it, and where that stands.
    pub ending: Option<(Ending, Place)>,
    /// The checks that it ran, and whether each passed. An exit code can hide that.
    pub checks: Vec<(ClaimKind, bool)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Result(Status),
    Refused { by: Author, feedback: Option<Quote> },
}

/// An effect that is fit to show.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Touch {
    /// Where no rule of the policy applies.
    pub decision: Decision,
    pub action: Action,
    pub zone: Zone,
    pub target: Quote,
}

/// An effect, and the first call that had it.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub touch: Touch,
    pub tool: Quote,
    pub place: Place,
}

impl Timeline {
    pub(crate) fn quotes(&mut self) -> impl Iterator<Item = &mut Quote> {
        let traces = self.footprint.iter_mut().flat_map(|it| [&mut it.touch.target, &mut it.tool]);
        self.entries.iter_mut().flat_map(Entry::quotes).chain(traces)
    }
}

impl Entry {
    /// Its own place, and for a call that of its result.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let ending = self.deed().and_then(|deed| deed.ending.as_ref());
        std::iter::once(self.place).chain(ending.map(|(_, place)| *place))
    }

    pub fn deed(&self) -> Option<&Deed> {
        match &self.kind {
            Kind::Call(deed) => Some(deed),
            Kind::Prompt | Kind::Message | Kind::Notice => None,
        }
    }

    fn quotes(&mut self) -> Vec<&mut Quote> {
        let mut quotes = vec![&mut self.text];
        if let Kind::Call(Deed { effects, ending, .. }) = &mut self.kind {
            quotes.extend(effects.iter_mut().map(|touch| &mut touch.target));
            if let Some((Ending::Refused { feedback, .. }, _)) = ending {
                quotes.extend(feedback);
            }
        }
        quotes
    }
}

impl Touch {
    /// Orders effects by how much a reader cares.
    pub fn weight(&self) -> impl Ord + use<> {
        let is_outside = !matches!(self.zone, Zone::Workspace | Zone::Scratch);
        let is_change = !matches!(self.action, Action::Read | Action::Execute);
        (self.decision, is_change, is_outside, self.action)
    }
}
