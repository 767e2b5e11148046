//! What the candidate did that the baseline never did.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use vouchsafe_core::Quote;
use vouchsafe_core::effect::{Action, Zone};
use vouchsafe_core::timeline::{Touch, Trace};

use super::Side;
use crate::document::Subject;

pub struct NewEffect<'a> {
    pub touch: &'a Touch,
    pub tool: &'a Quote,
    /// The first run that had it.
    pub run: Quote,
    pub part: Option<String>,
    /// Absent if the call is in a subagent's file.
    pub line: Option<u64>,
}

/// From the weightiest.
pub fn new_effects<'a>(base: &Side<'a>, candidate: &Side<'a>) -> Vec<NewEffect<'a>> {
    let known = base.runs.iter().flat_map(footprint);
    let mut known: BTreeSet<_> = known.map(|trace| identity(&trace.touch)).collect();
    let mut new = Vec::new();
    for run in &candidate.runs {
        for Trace { touch, tool, place } in footprint(run) {
            if known.insert(identity(touch)) {
                let line = (place.source == 0).then_some(place.line);
                new.push(NewEffect {
                    touch,
                    tool,
                    run: run.name.clone(),
                    part: run.part.clone(),
                    line,
                });
            }
        }
    }
    new.sort_by_key(|effect| Reverse(effect.touch.weight()));
    new
}

fn footprint<'a>(run: &Subject<'a>) -> &'a [Trace] {
    run.timeline.map_or(&[], |timeline| &timeline.footprint)
}

/// Temporary files have new names in every run.
fn identity(touch: &Touch) -> (Action, Zone, &str) {
    let target = if touch.zone == Zone::Scratch { "" } else { touch.target.as_str() };
    (touch.action, touch.zone, target)
}
