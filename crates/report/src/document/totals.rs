//! Many runs, added up.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::civil::Date;
use vouchsafe_core::gate::utc_day;

use super::{Subject, Tone};

pub struct Totals<'a> {
    /// Findings that are not waived, from the rule with the worst.
    pub by_rule: Vec<(&'a str, Split)>,
    /// Runs, from the agent with the most.
    pub by_agent: Vec<(&'a str, Split)>,
    /// Runs, by the day in UTC on which each started.
    pub by_day: BTreeMap<Date, Split>,
    /// Runs that record no time.
    pub undated: usize,
}

/// Runs by verdict, or findings by level.
#[derive(Clone, Copy, Default)]
pub struct Split {
    pub bad: usize,
    pub doubtful: usize,
    pub good: usize,
    pub plain: usize,
}

impl<'a> Totals<'a> {
    pub fn of(subjects: &'a [Subject]) -> Self {
        let mut by_rule = BTreeMap::<&str, Split>::new();
        let mut by_agent = by_rule.clone();
        let (mut by_day, mut undated) = (BTreeMap::<Date, Split>::new(), 0);
        for subject in subjects {
            for found in subject.findings.iter().filter(|found| found.waived.is_none()) {
                by_rule.entry(found.rule.id).or_default().add(found.tone());
            }
            let tone = subject.verdict.map_or(Tone::Plain, Tone::from);
            if let Some(agent) = &subject.agent {
                by_agent.entry(agent).or_default().add(tone);
            }
            match subject.timeline.and_then(|timeline| timeline.started) {
                Some(started) => by_day.entry(utc_day(started)).or_default().add(tone),
                None => undated += 1,
            }
        }
        let (mut by_rule, mut by_agent) = (Vec::from_iter(by_rule), Vec::from_iter(by_agent));
        by_rule.sort_by_key(|(_, it)| Reverse((it.bad > 0, it.doubtful > 0, it.total())));
        by_agent.sort_by_key(|(_, split)| Reverse(split.total()));
        Self { by_rule, by_agent, by_day, undated }
    }
}

impl Split {
    fn add(&mut self, tone: Tone) {
        *match tone {
            Tone::Bad => &mut self.bad,
            Tone::Doubtful => &mut self.doubtful,
            Tone::Good => &mut self.good,
            Tone::Plain => &mut self.plain,
        } += 1;
    }

    /// Those that there are, from the worst.
    pub fn parts(self) -> impl Iterator<Item = (Tone, usize)> {
        let Self { bad, doubtful, good, plain } = self;
        let tones = [Tone::Bad, Tone::Doubtful, Tone::Good, Tone::Plain];
        tones.into_iter().zip([bad, doubtful, good, plain]).filter(|(_, number)| *number > 0)
    }

    pub fn total(self) -> usize {
        self.parts().map(|(_, number)| number).sum()
    }
}
