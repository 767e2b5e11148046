//! Which kinds of check last passed, with no change since that could affect them.

use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_shell::{Site, Step};

use crate::checks::{self, Named, Outcome};
use crate::kinds::Kinds;
use crate::record::edits::{Edit, Extent, Nature};
use crate::record::{Moment, Record, Sighting};

/// `unconfirmed` is the latest change to code of which the record has no result.
pub fn on_record(record: &Record, unconfirmed: Option<Moment>) -> Kinds {
    let is_verified = |kind: &ClaimKind| {
        let ended = record.runs.iter().rev().find_map(|run| match run.outcome(*kind)? {
            outcome @ (Outcome::Passed | Outcome::Failed) => Some((outcome, run.call.at)),
            _ => None,
        });
        let Some((Outcome::Passed, ran)) = ended else { return false };
        // An edit that was taken back matters only if the check saw it.
        let differs =
            |edit: &Edit| (edit.sighting.at > ran) != edit.undone_at.is_some_and(|at| at > ran);
        unconfirmed < Some(ran)
            && !record.edits.list.iter().any(|edit| differs(edit) && matters(edit))
    };
    ClaimKind::ALL.iter().copied().filter(is_verified).map(Kinds::of).collect()
}

/// What stands before each step. In `make test && git push`, the push only runs after a pass.
pub fn before_each(
    mut standing: Kinds,
    (call, steps): (&Sighting, &[Step]),
    site: &Site,
    named: &Named,
) -> Vec<Kinds> {
    let checks = checks::find(steps, site, named);
    let mut before = vec![standing];
    for (index, step) in steps.iter().enumerate() {
        let check = checks.iter().find(|check| check.step == index && !check.kinds.is_empty());
        match check {
            Some(check) if check.is_decisive => {
                standing = standing.and(check.kinds).and(check.implies)
            }
            None if changes_code(call, step) => standing = Kinds::NONE,
            _ => {}
        }
        before.push(standing);
    }
    before
}

pub fn changes_code(call: &Sighting, step: &Step) -> bool {
    let mut changes = step.effects.iter().filter(|effect| effect.changes_files());
    changes.any(|effect| matters(&Edit::new(call.clone(), effect, None)))
}

fn matters(edit: &Edit) -> bool {
    edit.nature != Nature::Inert && edit.extent != Extent::Outside
}
