//! The distinct effects of a run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use vouchsafe_core::Quote;
use vouchsafe_core::effect::{Action, Decision, Zone};
use vouchsafe_core::run::{Call, Place, Request};
use vouchsafe_core::timeline::{Touch, Trace};
use vouchsafe_shell::Step;

use super::MAX_OPEN;

const MAX_DISTINCT: usize = 20_000;
const SHOWN_OF_A_CALL: usize = 4;

/// A call's place and tool.
type Origin = (Place, Quote);

#[derive(Default)]
pub struct Footprint {
    /// By their entries' numbers, the calls that may still be refused.
    expected: BTreeMap<u64, (Origin, Vec<Touch>)>,
    /// With the number and origin of the first call that had each.
    seen: BTreeMap<Touch, (u64, Origin)>,
    is_full: bool,
}

impl Footprint {
    pub fn expect(&mut self, number: u64, origin: Origin, effects: Vec<Touch>) {
        self.expected.insert(number, (origin, effects));
        if self.expected.len() > MAX_OPEN {
            self.presume_oldest_run();
        }
    }

    pub fn settle(&mut self, number: u64, has_run: bool) {
        let Some((origin, effects)) = self.expected.remove(&number).filter(|_| has_run) else {
            return;
        };
        for touch in effects {
            if self.seen.len() < MAX_DISTINCT {
                self.seen.entry(touch).or_insert_with(|| (number, origin.clone()));
            } else {
                self.is_full |= !self.seen.contains_key(&touch);
            }
        }
    }

    /// Also gives whether some effects found no room.
    pub fn finish(mut self) -> (Vec<Trace>, bool) {
        while !self.expected.is_empty() {
            self.presume_oldest_run();
        }
        let mut seen = Vec::from_iter(self.seen);
        seen.sort_by_key(|(_, (number, _))| *number);
        let traces =
            seen.into_iter().map(|(touch, (_, (place, tool)))| Trace { touch, tool, place });
        (traces.collect(), self.is_full)
    }

    /// A call with no result may well have run.
    fn presume_oldest_run(&mut self) {
        if let Some(&oldest) = self.expected.keys().next() {
            self.settle(oldest, true);
        }
    }
}

/// The distinct effects of a call, from the weightiest. Using an unknown tool counts as one.
pub fn effects_of(call: &Call, steps: &[Step]) -> Vec<Touch> {
    let effects = steps.iter().flat_map(|step| &step.effects).map(|effect| Touch {
        decision: effect.decision(),
        action: effect.action,
        zone: effect.zone,
        target: Quote::new(&effect.target),
    });
    let mut effects = Vec::from_iter(effects.collect::<BTreeSet<_>>());
    if effects.is_empty() && call.request == Request::Unknown {
        let (decision, target) = (Decision::Allow, Quote::new(&call.tool));
        effects.push(Touch { decision, action: Action::Execute, zone: Zone::Unknown, target });
    }
    effects.sort_by_key(|touch| Reverse(touch.weight()));
    effects
}

/// Those that an entry has room for, and how many more there are.
pub fn weightiest(effects: &[Touch]) -> (Vec<Touch>, usize) {
    let shown = effects.iter().take(SHOWN_OF_A_CALL).cloned().collect();
    (shown, effects.len().saturating_sub(SHOWN_OF_A_CALL))
}
