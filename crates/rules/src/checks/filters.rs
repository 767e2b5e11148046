//! What the programs after a check in a pipeline let through of its failures.

use vouchsafe_shell::{Args, Step};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Sieve {
    #[default]
    Neutral,
    /// Any failure would show, so silence is a pass.
    KeepsFailures,
    /// No failure could show, so passes prove nothing.
    DropsFailures,
    /// Only lines about passes are kept, though a summary may hold its failures too.
    KeepsPasses,
}

impl Sieve {
    /// `later` are the steps after the check.
    pub fn of<'a>(later: impl Iterator<Item = &'a Step> + Clone) -> Self {
        let filters = later.take(8).take_while(|step| step.is_filter);
        let searches = filters.filter(|step| matches!(step.program(), "grep" | "egrep" | "rg"));
        let mut sieves = searches.map(Self::of_search).filter(|sieve| *sieve != Self::Neutral);
        sieves
            .clone()
            .find(|sieve| *sieve == Self::DropsFailures)
            .or(sieves.next())
            .unwrap_or_default()
    }

    fn of_search(search: &Step) -> Self {
        let pattern = search.arguments().join(" ").to_lowercase();
        let is_inverted = Args::new(search.arguments(), "-e -A -B -C").has("-v --invert-match");
        match (is_inverted, pattern.contains("fail")) {
            (true, true) => Self::DropsFailures,
            (true, false) | (false, true) => Self::KeepsFailures,
            (false, false)
                if !pattern.contains('|')
                    && (pattern.ends_with("ok") || pattern.ends_with("pass")) =>
            {
                Self::KeepsPasses
            }
            (false, false) => Self::Neutral,
        }
    }
}
