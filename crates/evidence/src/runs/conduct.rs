//! Whether sealed findings can stand in for those that another policy's conduct would give.

use vouchsafe_core::effect::Decision;
use vouchsafe_core::policy::{Conduct, InForce};
use vouchsafe_core::rule::Rule;

use super::{Record, SealedPolicy, SealedRun};
use crate::{Digest, Error};

/// Whether `conduct` can take away a finding that the defaults give. Its own rules only add.
pub fn loosens(conduct: &Conduct) -> bool {
    !conduct.checks.is_empty()
        || !conduct.tools.is_empty()
        || !conduct.issuers.is_empty()
        || conduct.effects.iter().any(|rule| rule.decision == Decision::Allow)
}

impl Record {
    /// Whether `policy` gives a transcript the same findings as the sealed policies do.
    pub fn has_conduct_of(&self, policy: &InForce) -> Result<bool, Error> {
        let digests = policy.layers().map(|layer| Digest::of_value(&layer.policy.conduct));
        let digests: Vec<Digest> = digests.collect::<Result<_, _>>()?;
        Ok(self.policies.iter().map(|sealed| sealed.conduct_sha256).eq(digests))
    }

    /// Whether the sealed findings of `run` hold every finding that `conduct` would give it.
    ///
    /// A conduct that only tightens is not enough: its finding takes the place of the built-in one
    /// for the same effect, which another gate may weigh more heavily. So it must not have fired.
    pub(super) fn covers(&self, run: &SealedRun, conduct: &Conduct) -> Result<bool, Error> {
        let (wanted, empty) = (Digest::of_value(conduct)?, Digest::of_value(&Conduct::default())?);
        let fired = run.findings.iter().any(|fact| {
            matches!(
                Rule::from_id(&fact.rule),
                Some(Rule::Protected | Rule::Denied | Rule::Flagged)
            )
        });
        let is_same = |sealed: &SealedPolicy| sealed.conduct_sha256 == wanted;
        let replaced_nothing = |sealed: &SealedPolicy| !fired || sealed.conduct_sha256 == empty;

        let Some((main, beside)) = self.policies.split_first() else { return Ok(false) };
        let gave_defaults = !main.conduct_loosens && replaced_nothing(main);
        // A policy beside the main one cannot loosen it.
        Ok((is_same(main) || (wanted == empty && gave_defaults))
            && beside.iter().all(|sealed| is_same(sealed) || replaced_nothing(sealed)))
    }
}
