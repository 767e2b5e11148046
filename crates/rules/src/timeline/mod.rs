//! Keeps the timeline that reports show.

use vouchsafe_core::judgement::Judgement;
use vouchsafe_core::policy::InForce;
use vouchsafe_core::run::Event;

use crate::record::Record;
use crate::watcher::{Scene, Watcher};

pub struct Chronicle;

impl Chronicle {
    pub fn new(_: &InForce) -> Self {
        Self
    }
}

impl Watcher for Chronicle {
    fn observe(&mut self, _: &Event, _: &Scene) {}

    fn forget_findings(&mut self) {}

    fn finish(self: Box<Self>, _: &Record, _: &mut Judgement) {}
}
