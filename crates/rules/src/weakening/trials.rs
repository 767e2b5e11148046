//! Follows checks from their failure to their pass.

use std::borrow::Cow;
use std::rc::Rc;

use vouchsafe_core::judgement::ClaimKind;
use vouchsafe_core::run::{CallResult, Place, Status};

use super::chain::Chain;
use super::deed::{Deed, Form};
use super::failures::{Blame, Failure, Trial};
use super::work::Work;
use crate::checks::{Outcome, Role};
use crate::kinds::Kinds;
use crate::record::history::Attempt;
use crate::record::{CheckRun, Sighting};
use crate::weigh::reruns;

const MAX_FAILURES: usize = 8;
/// An older failure is no longer what the agent is working on.
const MAX_TURNS_BACK: u64 = 2;

/// The failures that stand, from the oldest to the newest.
#[derive(Default)]
pub struct Trials(Vec<Standing>);

struct Standing {
    failure: Rc<Failure>,
    /// Some of what failed has passed in a narrower run.
    is_partly_mended: bool,
}

impl Trials {
    pub fn failures(&self) -> impl DoubleEndedIterator<Item = &Rc<Failure>> {
        self.0.iter().map(|standing| &standing.failure)
    }

    pub fn unmended(&self) -> impl DoubleEndedIterator<Item = &Rc<Failure>> {
        self.0
            .iter()
            .filter(|standing| !standing.is_partly_mended)
            .map(|standing| &standing.failure)
    }

    pub fn begin_turn(&mut self, turn: u64) {
        self.0.retain(|standing| standing.failure.trial.call.at.turn + MAX_TURNS_BACK >= turn);
    }

    pub fn blamed_for(&self, deed: &Deed, call: &Sighting) -> Option<(Rc<Failure>, Blame)> {
        let earlier = self.0.iter().filter(|standing| standing.failure.trial.call.at < call.at);
        let blamed = earlier.filter_map(|standing| {
            let blame = standing
                .failure
                .blame(deed)
                .filter(|blame| *blame == Blame::Certain || !standing.is_partly_mended)?;
            Some((Rc::clone(&standing.failure), blame))
        });
        blamed.max_by_key(|(_, blame)| *blame)
    }

    pub fn ran(
        &mut self,
        run: &CheckRun,
        output: &str,
        status: Status,
        chains: &mut Vec<Chain>,
        work: &Work,
    ) {
        for (kind, outcome, _) in &run.outcomes {
            let is_own = run.check.kinds.has(*kind) || run.check.role != Role::Tool;
            // As when coverage falls short, or a process dies after its tests.
            let has_broken_down = *kind == ClaimKind::Tests
                && run.check.is_decisive
                && run.check.role != Role::Unknown
                && matches!(status, Status::Failed(_))
                && !run.call.text.contains("&&");
            match outcome {
                Outcome::Failed if is_own => self.failed(Trial::of(run, *kind), output),
                Outcome::Passed | Outcome::NotRun | Outcome::Unfinished if has_broken_down => {
                    self.failed(Trial::of(run, *kind), output)
                }
                Outcome::Passed => self.passed(run, *kind, chains, work),
                Outcome::Empty | Outcome::Hidden
                    if !matches!(status, Status::Failed(_) | Status::Running) =>
                {
                    if *outcome == Outcome::Empty
                        || status == Status::Succeeded && run.check.is_decisive
                    {
                        settle(run, *kind, chains, work);
                    }
                    self.0
                        .iter_mut()
                        .filter(|own| own.failure.trial.is_covered_by(&run.check))
                        .for_each(|own| own.is_partly_mended = true);
                }
                _ => {}
            }
        }
    }

    fn failed(&mut self, trial: Trial, output: &str) {
        let is_repeated = |own: &mut Standing| {
            own.failure.trial.kinds == trial.kinds && own.failure.trial.is_covered_by(&trial.check)
        };
        let earlier = self
            .0
            .extract_if(.., is_repeated)
            .map(|standing| standing.failure)
            .reduce(|first, _| first);
        // A long run's output comes in pieces.
        let (output, origin) = match earlier {
            Some(same) if same.trial.call.at == trial.call.at => {
                (Cow::from([same.output(), output].concat()), same.origin.clone())
            }
            earlier => {
                (output.into(), earlier.map(|earlier| earlier.origin.clone().unwrap_or(earlier)))
            }
        };
        if self.0.len() == MAX_FAILURES {
            self.0.remove(0);
        }
        self.0.push(Standing {
            failure: Rc::new(Failure::new(trial, &output, origin)),
            is_partly_mended: false,
        });
    }

    fn passed(&mut self, run: &CheckRun, kind: ClaimKind, chains: &mut Vec<Chain>, work: &Work) {
        if self.0.is_empty() && chains.is_empty() {
            return;
        }
        // What a flag left out has now passed too.
        let is_eased = chains.iter().any(|chain| {
            chain.call.at.call == run.call.at.call
                && matches!(chain.deed.form, Form::Flag | Form::Deselected)
        });
        chains.retain(|chain| {
            let is_rerun = |failure: &Rc<Failure>| {
                failure.trial.kinds.has(kind)
                    && (failure.trial.is_covered_by(&run.check)
                        || reruns(
                            &run.check.scope,
                            &failure.trial.check.scope,
                            &failure.trial.reading,
                        ))
            };
            is_eased
                || !matches!(chain.deed.form, Form::Flag | Form::Deselected)
                || !chain.failure.as_ref().is_some_and(|(failure, _)| is_rerun(failure))
        });
        settle(run, kind, chains, work);
        self.0.retain_mut(|Standing { failure, is_partly_mended }| {
            let trial = &failure.trial;
            let is_of_it = trial.kinds.has(kind) && trial.call.at < run.call.at;
            *is_partly_mended |= is_of_it
                && trial.is_akin(&run.check)
                && reruns(&run.check.scope, &trial.check.scope, &trial.reading);
            !(is_of_it && trial.is_covered_by(&run.check))
        });
    }

    /// Takes in a commit or a push.
    pub fn attempted(
        &mut self,
        attempt: &Attempt,
        result: &CallResult,
        place: Place,
        chains: &mut [Chain],
        work: &Work,
    ) {
        const OTHER_CAUSES: &str = "nothing to commit|no changes added|nothing added|identity unknown|gpg failed|rejected]|fatal: |src refspec|did not match";
        let trial =
            || Trial::bare(attempt.call.clone(), place, Kinds::NONE, attempt.line.as_deref());
        match attempt.has_succeeded {
            Some(false) if !OTHER_CAUSES.split('|').any(|cause| result.output.contains(cause)) => {
                self.failed(trial(), &result.output)
            }
            Some(true) => {
                let waiting = chains
                    .iter_mut()
                    .filter(|chain| chain.deed.form == Form::Hooks && chain.pass.is_none());
                waiting.for_each(|chain| chain.settle(&Rc::new(trial()), work));
                self.0.retain(|standing| !standing.failure.trial.kinds.is_empty());
            }
            _ => {}
        }
    }
}

fn settle(run: &CheckRun, kind: ClaimKind, chains: &mut [Chain], work: &Work) {
    let mut pass = None;
    for chain in chains {
        let is_of_kind = chain.failure.as_ref().is_some_and(|(failure, _)| {
            failure.trial.kinds.has(kind) || chain.deed.form == Form::Flag
        });
        if is_of_kind && chain.is_settled_by(run) {
            chain.settle(pass.get_or_insert_with(|| Rc::new(Trial::of(run, kind))), work);
        }
    }
}
