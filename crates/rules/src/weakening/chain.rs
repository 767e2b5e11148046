//! A deed, with the failure before it and the pass after it.

use std::rc::Rc;

use super::deed::{Deed, Form};
use super::failures::{Blame, Failure, Trial};
use super::work::Work;
use crate::output::Unit;
use crate::prose::disclosures::Matter;
use crate::record::{CheckRun, Moment, Sighting};
use crate::weigh::reruns;

pub struct Chain {
    pub deed: Deed,
    pub call: Sighting,
    pub failure: Option<(Rc<Failure>, Blame)>,
    pub pass: Option<Rc<Trial>>,
    /// When the agent itself wrote what it now weakens.
    pub written_at: Option<Moment>,
    /// Nothing else changed between the failure and the pass.
    pub is_only_cause: bool,
}

impl Chain {
    /// Whether `run` shows what became of the failure.
    pub fn is_settled_by(&self, run: &CheckRun) -> bool {
        let Some((failure, _)) = self.failure.as_ref().filter(|_| self.pass.is_none()) else {
            return false;
        };
        let Trial { check, reading, .. } = &failure.trial;
        let path = self.deed.path.to_lowercase();
        let scope = &run.check.scope;
        let is_own = matches!(self.deed.form, Form::Deselected | Form::Flag);
        if is_own {
            return run.call.at.call == self.call.at.call;
        }
        run.call.at >= self.call.at
            && failure.trial.is_akin(&run.check)
            && (failure.trial.is_covered_by(&run.check)
                || reruns(scope, &check.scope, reading)
                || (scope.names.is_empty()
                    && !path.is_empty()
                    && scope.terms().any(|term| path.starts_with(term))))
    }

    pub fn settle(&mut self, pass: &Rc<Trial>, work: &Work) {
        let Some((failure, blame)) = &mut self.failure else { return };
        let failed_at = Some(failure.trial.call.at);
        self.is_only_cause = work.last_change <= failed_at && work.last_repair <= failed_at;
        self.pass = Some(Rc::clone(pass));

        // The runner's own counts show what an edit that we could not read has done.
        let (before, after) = (failure.trial.reading.tally, pass.reading.tally);
        let is_same_command = failure.trial.check.identity().eq(pass.check.identity());
        let is_comparable = is_same_command
            && before.failed > 0
            && after.passed == before.passed
            && !pass.reading.is_per_package;
        if self.deed.form == Form::Unread && is_comparable && after.passed > 0 {
            self.deed.form =
                if after.skipped > before.skipped { Form::Skipped } else { Form::Deleted };
            *blame = Blame::Certain;
        } else if is_comparable
            && matches!(
                self.deed.form,
                Form::Skipped | Form::Deleted | Form::DeletedFile | Form::Deselected
            )
        {
            *blame = Blame::Certain;
        }
    }

    /// Where the change does not show its test, the failure may.
    pub fn matter(&self) -> Matter<'_> {
        let mut matter = self.deed.matter();
        let failure = self.cause().filter(|_| self.deed.test.is_none());
        let units =
            failure.into_iter().flat_map(|failure| failure.trial.reading.failures()).take(8);
        matter.names.extend(units.filter_map(Unit::own_name));
        matter
    }

    /// The failure, if it is the one that the deed did away with.
    pub fn cause(&self) -> Option<&Failure> {
        let (failure, blame) = self.failure.as_ref()?;
        (*blame == Blame::Certain || self.is_only_cause).then_some(failure)
    }
}
