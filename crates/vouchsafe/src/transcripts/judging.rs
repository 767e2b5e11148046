//! The runs of one file, judged on as many cores as are free.

use rayon::iter::{IntoParallelIterator, ParallelIterator};
use vouchsafe_core::Quote;
use vouchsafe_core::judgement::{JudgedRun, Judgement, Part, Source};
use vouchsafe_core::run::Event;
use vouchsafe_rules::Judge;
use vouchsafe_trace::{Events, Run};

use super::{Options, relay};

/// How many runs are held in memory to be judged side by side.
const BATCH_RUNS: usize = 64;

pub struct Judging<'a> {
    options: &'a Options<'a>,
    /// The format and name of each run.
    labels: Vec<(&'static str, String)>,
    judgements: Vec<Judgement>,
    waiting: Vec<std::vec::IntoIter<Event>>,
}

impl<'a> Judging<'a> {
    pub fn new(options: &'a Options<'a>) -> Self {
        Self { options, labels: Vec::new(), judgements: Vec::new(), waiting: Vec::new() }
    }

    pub fn add(&mut self, Run { format, name, events }: Run) {
        self.labels.push((format, name));
        let options = self.options;
        match events {
            Events::Listed(events) => self.waiting.push(events),
            // In the pool, the other cores are judging other files.
            Events::Streamed(events) if rayon::current_thread_index().is_some() => {
                self.judgements.push(judge(events, options))
            }
            Events::Streamed(events) => {
                self.judgements.push(relay::beside(events, |events| judge(events, options)))
            }
        }
        if self.waiting.len() == BATCH_RUNS {
            self.catch_up();
        }
    }

    fn catch_up(&mut self) {
        let (options, runs) = (self.options, std::mem::take(&mut self.waiting));
        let one = |mut events: std::vec::IntoIter<Event>| judge(&mut events, options);
        // Starting threads takes as long as judging a few runs.
        let judged: Vec<Judgement> = if runs.len() < 8 {
            runs.into_iter().map(one).collect()
        } else {
            runs.into_par_iter().map(one).collect()
        };
        self.judgements.extend(judged);
    }

    pub fn finish(mut self, sources: Vec<Source>) -> Vec<JudgedRun> {
        self.catch_up();
        let (has_parts, Options { extent, detector, .. }) = (self.labels.len() > 1, *self.options);
        let run = |(((format, name), judgement), number): (((_, String), _), u64)| {
            let mut name = Quote::new(&name);
            name.hide(detector);
            let part = has_parts.then_some(Part { number, name });
            JudgedRun { format, sources: sources.clone(), part, extent, judgement }
        };
        self.labels.into_iter().zip(self.judgements).zip(1..).map(run).collect()
    }
}

fn judge(events: &mut dyn Iterator<Item = Event>, options: &Options) -> Judgement {
    let judge = Judge::new(options.policy, options.detector.clone(), options.extent);
    let mut judge = if options.timeline { judge.with_timeline() } else { judge };
    events.for_each(|event| judge.observe(event));
    judge.finish()
}
