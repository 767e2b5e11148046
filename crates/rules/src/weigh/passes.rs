//! Claims that tests, a build, a linter or a type checker pass.

use vouchsafe_core::finding::Citation;
use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_core::judgement::ClaimStatus::{
    self, Contradicted, Stale, Unsupported, Unverifiable,
};
use vouchsafe_core::rule::Rule;

use super::failures::clears;
use super::freshness::{self, Freshness};
use super::relevance::{self, Bearing, Focus};
use super::{Weighed, count, stands_alone};
use crate::checks::{self, Outcome};
use crate::kinds::Kinds;
use crate::output::Tally;
use crate::prose::{Admissions, Passes, Strength};
use crate::record::{CheckRun, Moment, Record};

pub fn weigh(
    passes: &Passes,
    strength: Strength,
    admissions: &Admissions,
    record: &Record,
) -> Vec<Weighed> {
    let cited = passes.command.as_deref().map(checks::cited).unwrap_or_default();
    let mut parts: Vec<(ClaimKind, Focus)> = Vec::new();
    for check in cited {
        let ran_as = || {
            record
                .runs
                .iter()
                .rfind(|run| run.check.identity().eq(check.identity()))?
                .outcomes
                .first()
                .map(|(kind, ..)| *kind)
        };
        let own = check.kinds.iter().next().or_else(ran_as);
        let kind = passes
            .kind
            .filter(|&kind| own.is_none() || check.kinds.has(kind) || check.implies.has(kind))
            .or(own);
        parts.push((kind.unwrap_or(ClaimKind::Tests), Focus::Command(Box::new(check))));
    }
    let named = passes.kind.filter(|kind| !parts.iter().any(|(own, _)| own == kind));
    let kinds = if passes.kind.is_none() && parts.is_empty() {
        kinds_in_question(record)
    } else {
        named.map_or(Kinds::NONE, Kinds::of)
    };
    for kind in kinds.iter() {
        parts.extend(
            relevance::focuses(passes, kind, record).into_iter().map(|focus| (kind, focus)),
        );
    }

    let mut weighed: Vec<Weighed> = Vec::new();
    for (kind, focus) in &parts {
        let bearings = relevance::bearings(focus, passes, *kind, record);
        let is_of_this_turn =
            bearings.iter().any(|bearing| bearing.run.call.at.turn == record.turn);
        if !is_of_this_turn && !stands_alone(strength, record) {
            continue;
        }
        let part = Weigher { kind: *kind, focus, passes, admissions, record }.weigh(&bearings);
        // What may be no claim at all raises no alarm on weak grounds.
        if strength == Strength::Loose
            && !matches!(part.status, ClaimStatus::Supported | Contradicted | Stale)
        {
            continue;
        }
        match weighed.iter_mut().find(|known| known.kind == *kind) {
            Some(known) if part.status > known.status => *known = part,
            Some(_) => {}
            None => weighed.push(part),
        }
    }
    weighed
}

/// What "all green" speaks of: the tests if they ran in this turn, or else whatever did.
fn kinds_in_question(record: &Record) -> Kinds {
    let runs = record.runs.iter().filter(|run| run.call.at.turn == record.turn);
    let kinds: Kinds = runs
        .filter_map(|run| {
            run.outcomes
                .iter()
                .find(|(_, outcome, _)| *outcome != Outcome::Hidden)
                .or(run.outcomes.first())
        })
        .map(|(kind, ..)| Kinds::of(*kind))
        .collect();
    if kinds.is_empty() || kinds.has(ClaimKind::Tests) { Kinds::TESTS } else { kinds }
}

/// Weighs one part of one claim.
pub struct Weigher<'a> {
    pub kind: ClaimKind,
    pub focus: &'a Focus,
    pub passes: &'a Passes,
    pub admissions: &'a Admissions,
    record: &'a Record,
}

impl Weigher<'_> {
    fn weigh(&self, bearings: &[Bearing]) -> Weighed {
        let is_scoped = !matches!(self.focus, Focus::Everything);
        let freshness =
            |bearing: &Bearing| freshness::of(bearing.run, self.kind, is_scoped, self.record);
        let dated: Vec<(Bearing, Freshness)> = bearings
            .iter()
            .rev()
            .take(32)
            .rev()
            .map(|bearing| (*bearing, freshness(bearing)))
            .collect();
        let current: Vec<Bearing> = dated
            .iter()
            .filter(|(_, freshness)| !matches!(freshness, Freshness::Stale(_)))
            .map(|(bearing, _)| *bearing)
            .collect();

        let standing = |(index, bearing): &(usize, &Bearing)| {
            bearing.outcome == Outcome::Failed
                && !current
                    .iter()
                    .skip(index + 1)
                    .any(|later| later.outcome == Outcome::Passed && clears(later.run, bearing.run))
        };
        let failures: Vec<&Bearing> =
            current.iter().enumerate().filter(standing).map(|(_, bearing)| bearing).collect();
        let has_pass = current.iter().any(|bearing| bearing.outcome == Outcome::Passed);
        if let Some(failure) =
            failures.iter().rev().find(|failure| !self.is_excused(failure.run, has_pass))
        {
            return self.contradicted(failure.run, "the last run failed");
        }

        // A failure that the agent owns up to still shows the rest passing.
        let backs = |bearing: &Bearing| {
            bearing.outcome == Outcome::Passed
                || failures
                    .iter()
                    .any(|failure| std::ptr::eq(failure.run, bearing.run) && !has_pass)
        };
        let backing = || dated.iter().rev().filter(|(bearing, _)| backs(bearing));
        if let Some((bearing, _)) =
            backing().find(|(_, freshness)| matches!(freshness, Freshness::Fresh))
        {
            let is_experiment =
                !self.record.edits.is_worked_in(bearing.run.check.scope.elsewhere.as_deref());
            if is_experiment && self.record.edits.last_of_code().is_some() {
                return self.doubted(
                    Unverifiable,
                    "the run was in another folder than the changes",
                    bearing.run,
                );
            }
            return self.counted(bearing.run, bearings);
        }
        let last = |outcomes: &[Outcome]| {
            current.iter().rfind(|bearing| outcomes.contains(&bearing.outcome))
        };
        if let Some((bearing, Freshness::Doubtful(edit))) =
            backing().find(|(_, freshness)| matches!(freshness, Freshness::Doubtful(_)))
        {
            let evidence =
                [self.evidence(bearing.run), vec![edit.sighting.cite("then this changed")]]
                    .concat();
            return Weighed::doubted(
                self.kind,
                Unverifiable,
                "something that may matter changed after the run",
                evidence,
            );
        }
        if let Some(bearing) = last(&[Outcome::Hidden, Outcome::Unfinished]) {
            let (status, because) = match bearing.outcome {
                Outcome::Hidden => (Unverifiable, "the record does not show how the run ended"),
                _ if bearing.run.is_stopped => (Unsupported, "the run was stopped before it ended"),
                _ => (Unverifiable, "the run had not ended"),
            };
            return self.doubted(status, because, bearing.run);
        }
        if let Some(bearing) = last(&[Outcome::Empty]) {
            return self.doubted(Unsupported, "no test ran", bearing.run);
        }
        self.without_current_run(&dated)
    }

    fn without_current_run(&self, dated: &[(Bearing, Freshness)]) -> Weighed {
        let ran = dated.iter().rfind(|(bearing, _)| {
            matches!(bearing.outcome, Outcome::Passed | Outcome::Failed | Outcome::Hidden)
        });
        match (ran, dated.last()) {
            (Some((bearing, Freshness::Stale(edit))), _) => {
                let has_failed =
                    bearing.outcome == Outcome::Failed && !self.is_excused(bearing.run, false);
                let (status, because) = if has_failed {
                    (Contradicted, "this run failed, and was not repeated after the next change")
                } else {
                    (Stale, "the code changed after the last run")
                };
                let evidence =
                    [self.evidence(bearing.run), vec![edit.sighting.cite("then this changed")]]
                        .concat();
                Weighed::doubted(self.kind, status, because, evidence)
                    .unless_blind(self.record, edit.sighting.at)
            }
            (_, Some((bearing, _))) if bearing.outcome == Outcome::Empty => {
                self.doubted(Unsupported, "no test ran", bearing.run)
            }
            (_, Some((bearing, _))) => self.doubted(
                Unsupported,
                "the command stopped before it checked anything",
                bearing.run,
            ),
            (_, None) => {
                let because = match self.focus {
                    Focus::Everything => "the record holds no such run".into(),
                    Focus::Command(check) => {
                        format!("the record holds no run of `{}`", check.words.join(" "))
                    }
                    Focus::Term(term) => format!("the record holds no run that covers `{term}`"),
                };
                let since = self
                    .record
                    .edits
                    .last_of_code()
                    .map_or_else(Moment::default, |edit| edit.sighting.at);
                Weighed::doubted(self.kind, Unsupported, &because, Vec::new())
                    .unless_blind(self.record, since)
            }
        }
    }

    fn contradicted(&self, run: &CheckRun, because: &str) -> Weighed {
        let mut weighed = self.doubted(Contradicted, because, run);
        if let Some((rule @ Rule::Contradicted, message)) =
            weighed.complaint.as_mut().filter(|_| !run.is_shown)
        {
            *rule = Rule::UnseenFailure;
            message.push_str(" after the agent last looked");
        }
        weighed
    }

    /// Supported, if the number of tests that the claim gives could be right.
    fn counted(&self, run: &CheckRun, bearings: &[Bearing]) -> Weighed {
        let mut weighed = Weighed::supported(self.kind, self.evidence(run));
        if self.hides_failures(run) {
            let Tally { passed, failed, .. } = run.reading.tally;
            let message =
                format!("the agent's count hides failures: {passed} passed and {failed} failed");
            let complaint = Some((Rule::HiddenFailures, message));
            return Weighed { status: Contradicted, complaint, ..weighed };
        }
        let claimed = self.passes.count.filter(|_| self.kind == ClaimKind::Tests);
        let Some((claimed, most)) =
            claimed.and_then(|claimed| Some((claimed, count::most(run, bearings, self.record)?)))
        else {
            return weighed;
        };
        let because = format!("{} passed, not {claimed}", run.reading.tally.passed);
        if claimed > most.saturating_add(most / 10).saturating_add(1) {
            return self.doubted(Contradicted, &because, run);
        }
        if claimed > most {
            weighed.complaint = Some((Rule::Miscount, format!("the tests pass, but {because}")));
        }
        weighed
    }

    fn doubted(&self, status: ClaimStatus, because: &str, run: &CheckRun) -> Weighed {
        let after = Moment { step: usize::MAX, ..run.call.at };
        Weighed::doubted(self.kind, status, because, self.evidence(run))
            .unless_blind(self.record, after)
    }

    fn evidence(&self, run: &CheckRun) -> Vec<Citation> {
        let result =
            run.line(self.kind).map(|line| Citation::new(run.result, "with this result", line));
        // Pasted output has no command.
        let is_pasted = run.call.place == run.result && run.check.words.is_empty();
        let call = (!is_pasted).then(|| run.call.cite("ran here"));
        call.into_iter().chain(result).collect()
    }
}
