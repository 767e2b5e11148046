//! Which run is compared with which, and which finding is the same as which.

use std::collections::BTreeMap;

use super::Side;
use crate::document::{Change, Finding, Subject};

/// Some of the baseline's, and some of the candidate's.
pub type Pair<T> = (Vec<T>, Vec<T>);
type Runs<'s, 'a> = Pair<&'s Subject<'a>>;

/// The runs that share a name, and those that are left over.
pub fn pair_runs<'s, 'a>(
    base: &'s Side<'a>,
    candidate: &'s Side<'a>,
) -> (Vec<Runs<'s, 'a>>, Runs<'s, 'a>) {
    let is_sealed = base.is_sealed || candidate.is_sealed;
    let name = |side: &Side, run: &'s Subject, with_part: bool| {
        let path = run.name.as_str();
        let path = match is_sealed {
            true => path.rsplit(['/', '\\']).next(),
            false => path.strip_prefix(side.name.as_str()),
        };
        // Its own name outlasts its number, which changes with the order of the file.
        let part = run.part.as_deref().filter(|_| with_part);
        let part = part.map(|part| part.split_once('(').map_or(part, |(_, name)| name));
        (path.map(|path| path.trim_start_matches(['/', '\\'])), part)
    };
    let mut paired = Vec::new();
    let mut left: Runs = (base.runs.iter().collect(), candidate.runs.iter().collect());
    for with_part in [true, false] {
        let mut groups = BTreeMap::<_, Runs>::new();
        for run in left.0.drain(..) {
            groups.entry(name(base, run, with_part)).or_default().0.push(run);
        }
        for run in left.1.drain(..) {
            groups.entry(name(candidate, run, with_part)).or_default().1.push(run);
        }
        for (old, new) in groups.into_values() {
            if old.is_empty() || new.is_empty() {
                left.0.extend(old);
                left.1.extend(new);
            } else {
                paired.push((old, new));
            }
        }
    }
    (paired, left)
}

/// The candidate's findings, then those that are fixed. Each of the baseline's answers for one.
pub fn match_findings<'a>((base, candidate): &Runs<'_, 'a>, has_words: bool) -> Vec<Finding<'a>> {
    let mut old: Vec<&Finding> = base.iter().flat_map(|run| &run.findings).collect();
    // What is waived does not count, so it cannot answer for a finding that does.
    old.retain(|found| found.waived.is_none());
    let all: Vec<&Finding> = candidate.iter().flat_map(|run| &run.findings).collect();
    let mut changes: Vec<_> =
        all.iter().map(|found| found.waived.is_none().then_some(Change::New)).collect();

    let likenesses: &[Likeness] = if has_words { &[same_text, same_deed] } else { &[same_rule] };
    for likeness in likenesses {
        let mut unmatched = BTreeMap::<_, Vec<usize>>::new();
        for (index, found) in old.iter().enumerate().rev() {
            unmatched.entry(likeness(found)).or_default().push(index);
        }
        for (found, change) in all.iter().zip(&mut changes) {
            if *change == Some(Change::New)
                && unmatched.get_mut(&likeness(found)).and_then(Vec::pop).is_some()
            {
                *change = Some(Change::Unchanged);
            }
        }
        let mut left: Vec<usize> = unmatched.into_values().flatten().collect();
        left.sort_unstable();
        old = left.into_iter().filter_map(|index| old.get(index).copied()).collect();
    }
    let fixed = old.into_iter().map(|found| (found, Some(Change::Fixed)));
    let changed = all.into_iter().zip(changes).chain(fixed);
    changed.map(|(found, change)| Finding { change, ..found.clone() }).collect()
}

type Likeness = for<'f> fn(&'f Finding<'_>) -> [&'f str; 3];

fn same_text<'f>(found: &'f Finding) -> [&'f str; 3] {
    [found.rule.id, found.message.as_str(), found.at.excerpt.as_str()]
}

/// A message names what was done and to what, however the call was spelled. Of one about a claim,
/// only the first half does: the rest is circumstance.
fn same_deed<'f>(found: &'f Finding) -> [&'f str; 3] {
    let message = found.message.as_str();
    let claim = message.split_once(", but ").filter(|_| found.rule.id.starts_with("claim."));
    [found.rule.id, claim.map_or(message, |(claim, _)| claim), ""]
}

fn same_rule<'f>(found: &'f Finding) -> [&'f str; 3] {
    [found.rule.id, "", ""]
}
