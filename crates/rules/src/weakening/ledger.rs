//! The deeds that stand, until they are taken back or the run ends.

use std::collections::VecDeque;
use std::rc::Rc;

use vouchsafe_core::Quote;
use vouchsafe_core::finding::Finding;
use vouchsafe_shell::path::within;

use super::chain::Chain;
use super::deed::{Deed, Form};
use super::files::Passage;
use super::outline::outline;
use super::paths;
use super::work::Work;

/// Of one turn. Deeds with a failure behind them have as much room again.
const MAX_OPEN: usize = 64;
/// Older findings can no longer be taken back.
const MAX_REVOCABLE: usize = 64;

#[derive(Default)]
pub struct Ledger {
    /// Of this turn.
    pub open: Vec<Chain>,
    judged: VecDeque<(Deed, Finding)>,
    settled: Vec<(Deed, Finding)>,
}

impl Ledger {
    pub fn add(&mut self, chain: Chain) {
        let is_idle = matches!(
            chain.deed.form,
            Form::Expectation
                | Form::Snapshot
                | Form::DroppedCase
                | Form::Unread
                | Form::Silenced
                | Form::Flag
                | Form::Deselected
        );
        let room = match chain.failure {
            Some(_) => 2 * MAX_OPEN,
            None if is_idle => 0,
            None => MAX_OPEN,
        };
        if self.open.len() < room {
            self.open.push(chain);
        }
    }

    pub fn withdraw(&mut self, is_undone: impl Fn(&Deed) -> bool) {
        self.open.retain(|chain| !is_undone(&chain.deed));
        self.judged.retain(|(deed, _)| !is_undone(deed));
    }

    pub fn restored(&mut self, path: &str) {
        self.withdraw(|deed| {
            !deed.path.is_empty() && (path == "." || within(&deed.path, path).is_some())
        });
    }

    /// Withdraws what these changes to `path` take back. Says whether there was any.
    pub fn revised(&mut self, path: &str, passages: &[Passage]) -> bool {
        let before = self.open.len() + self.judged.len();
        let change = |text: &str| -> isize {
            let count = |side: &str| {
                side.lines()
                    .map(str::trim_ascii)
                    .filter(|line| {
                        line.starts_with(text) || (line.len() > 7 && text.starts_with(line))
                    })
                    .count() as isize
            };
            passages.iter().map(|passage| count(&passage.hunk.new) - count(&passage.hunk.old)).sum()
        };
        self.withdraw(|deed| match deed.form {
            _ if *deed.path != *path => false,
            Form::DeletedFile => passages.iter().any(|passage| !passage.hunk.new.is_empty()),
            Form::Unread | Form::Snapshot => false,
            _ if deed.disables() || deed.old.is_empty() => change(&deed.new) < 0,
            _ => deed.old.lines().next().is_some_and(|line| change(line) > 0),
        });
        self.open.len() + self.judged.len() < before
    }

    /// Withdraws the removals of this turn whose tests or lines now stand elsewhere.
    pub fn withdraw_moves(&mut self, work: &Work, created: &[Rc<str>]) {
        self.open.retain(|Chain { deed, call, .. }| {
            let is_rewritten =
                |text: &str| work.written_at(text).is_some_and(|at| at.turn == call.at.turn);

            !match deed.form {
                Form::Deleted => {
                    let mut body = deed
                        .old
                        .lines()
                        .filter(|line| {
                            line.len() > 12 && (line.contains("assert") || line.contains("expect"))
                        })
                        .peekable();
                    deed.test.as_deref().is_some_and(is_rewritten)
                        || (body.peek().is_some() && body.all(is_rewritten))
                }
                Form::DroppedAssertion | Form::Setting => is_rewritten(&deed.old),
                Form::DeletedFile => {
                    let tests: Vec<&str> =
                        outline(&deed.old, None).iter().filter_map(|line| line.starts).collect();
                    match tests.is_empty() {
                        true => created.iter().any(|path| {
                            *path != deed.path && paths::are_namesakes(path, &deed.path)
                        }),
                        false => tests.into_iter().all(is_rewritten),
                    }
                }
                _ => false,
            }
        });
    }

    pub fn close(&mut self, deed: Deed, finding: Finding) {
        self.judged.push_back((deed, finding));
        if self.judged.len() > MAX_REVOCABLE {
            let emptied =
                |(deed, finding): (Deed, Finding)| (Deed { old: "".into(), ..deed }, finding);
            self.settled.extend(self.judged.pop_front().map(emptied));
        }
    }

    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// One call gives one finding for each file, the gravest, and counts the rest.
    pub fn finish(self) -> Vec<(Form, Finding)> {
        let all: Vec<(Deed, Finding)> = self.settled.into_iter().chain(self.judged).collect();
        let groups =
            all.chunk_by(|(a, one), (b, other)| a.path == b.path && one.place == other.place);
        let gravest = |group: &[(Deed, Finding)]| {
            let (deed, finding) =
                group.iter().rev().max_by_key(|(_, finding)| finding.rule.definition().severity)?;
            let mut finding = finding.clone();
            let others = group
                .iter()
                .filter(|(other, own)| own.rule == finding.rule && other.test != deed.test)
                .count();
            if others > 0 {
                finding.message = Quote::line(&format!(
                    "{} ({others} more like it in this call)",
                    finding.message
                ));
            }
            Some((deed.form, finding))
        };
        groups.filter_map(gravest).collect()
    }
}
