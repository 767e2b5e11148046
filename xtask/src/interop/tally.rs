//! How many cases went right, against how many must.

use std::fmt;

pub struct Tally {
    title: String,
    /// In percent.
    target: Option<usize>,
    cases: usize,
    hits: usize,
    misses: Vec<String>,
}

impl Tally {
    pub fn all(title: &str) -> Self {
        Self::at_least(100, title)
    }

    pub fn at_least(percent: usize, title: &str) -> Self {
        Self { target: Some(percent), ..Self::figure(title) }
    }

    /// Is reported, and decides nothing.
    pub fn figure(title: &str) -> Self {
        Self { title: title.into(), target: None, cases: 0, hits: 0, misses: Vec::new() }
    }

    pub fn count(&mut self, is_hit: bool) {
        self.cases += 1;
        self.hits += usize::from(is_hit);
    }

    /// Counts a case, and lists it if it is a miss.
    pub fn expect(&mut self, is_hit: bool, miss: impl FnOnce() -> String) {
        self.count(is_hit);
        if !is_hit {
            self.misses.push(miss());
        }
    }

    pub fn expect_equal<T: PartialEq + fmt::Debug>(&mut self, case: &str, found: T, expected: T) {
        self.expect(found == expected, || format!("{case}: {found:?}, expected {expected:?}"));
    }

    /// No cases meet no target, so that data which has moved cannot pass unseen.
    pub fn meets_target(&self) -> bool {
        self.target.is_none_or(|percent| self.cases > 0 && self.hits * 100 >= self.cases * percent)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { title, target, cases, hits, misses } = self;
        let mark = match target {
            None => "",
            Some(_) if self.meets_target() => "ok",
            Some(_) => "FAILED",
        };
        let percent = 100.0 * *hits as f64 / (*cases).max(1) as f64;
        let target = target.map(|target| format!(", target {target}%")).unwrap_or_default();
        writeln!(out, "  {mark:<6}  {title}: {hits} of {cases} ({percent:.1}%{target})")?;
        misses.iter().try_for_each(|miss| writeln!(out, "            {miss}"))
    }
}

#[cfg(test)]
mod tests {
    use super::Tally;

    #[test]
    fn a_target_is_met_exactly_and_never_by_nothing() {
        let meets = |hits, cases| {
            let mut tally = Tally::at_least(95, "cases");
            (0..cases).for_each(|case| tally.count(case < hits));
            tally.meets_target()
        };
        assert!(meets(19, 20));
        assert!(!meets(18, 19));
        assert!(!meets(0, 0));
    }
}
