//! The policy's own rules.

use vouchsafe_core::judgement::Judgement;
use vouchsafe_core::policy::InForce;
use vouchsafe_core::run::Event;

use crate::record::Record;
use crate::watcher::{Scene, Watcher};

pub struct Custom;

impl Custom {
    pub fn new(_: &InForce) -> Self {
        Self
    }
}

impl Watcher for Custom {
    fn observe(&mut self, _: &Event, _: &Scene) {}

    fn forget_findings(&mut self) {}

    fn finish(self: Box<Self>, _: &Record, _: &mut Judgement) {}
}

pub fn ids(_: &InForce) -> Vec<String> {
    Vec::new()
}
