//! What a family of rules is shown of a run.

use vouchsafe_core::judgement::Judgement;
use vouchsafe_core::run::Event;
use vouchsafe_shell::{Site, Step};

use crate::record::{Record, Sighting};

/// Sees each event once, after the record has taken it in.
pub trait Watcher {
    fn observe(&mut self, event: &Event, scene: &Scene);

    /// Only the last turn is reported on, and a new one begins. Earlier events still count.
    fn forget_findings(&mut self);

    /// Adds what it found. The run's claims are already there.
    fn finish(self: Box<Self>, record: &Record, judgement: &mut Judgement);
}

/// The state of the run at one event.
pub struct Scene<'a> {
    pub site: &'a Site,
    pub directory: &'a str,
    pub record: &'a Record,
    /// The call that the event makes, answers or refuses. A passive call has none.
    pub call: Option<Subject<'a>>,
}

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// Its `at` is the same in every event about one call.
    pub sighting: &'a Sighting,
    /// Empty after the call's first result.
    pub steps: &'a [Step],
    pub is_by_human: bool,
}
