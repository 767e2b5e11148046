//! What the rules said of calls that ran, to findings.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use vouchsafe_core::finding::{Citation, Finding};
use vouchsafe_core::rule::Rule;
use vouchsafe_expression::{Entry, Match};

use super::rulebook::Answer;
use super::values::entry_at;
use crate::record::Sighting;

const MAX_FINDINGS_PER_RULE: usize = 5000;
/// Past this, a finding goes without the earlier event that it rests on.
const MAX_CITABLE: usize = 50_000;
const MAX_CITED: usize = 3;

#[derive(Default)]
pub struct Findings {
    pub list: Vec<Finding>,
    /// By the index of the rule.
    counts: HashMap<usize, usize>,
    failed: HashSet<usize>,
    citable: HashMap<Entry, Citation>,
}

impl Findings {
    pub fn may_cite(&mut self, entry: Entry, event: &Sighting) {
        if self.citable.len() < MAX_CITABLE {
            self.citable.entry(entry).or_insert_with(|| event.cite("the rule looks back to this"));
        }
    }

    pub fn add(&mut self, answer: Answer, is_approved: bool, entry: Entry, call: &Sighting) {
        let Answer { index, rule, unapproved, approved } = answer;
        let count = self.counts.entry(index).or_default();
        let cause = match if is_approved { approved } else { unapproved } {
            Ok(None) => return,
            Err(fault) => fault.to_string(),
            Ok(Some(_)) if *count == MAX_FINDINGS_PER_RULE => {
                format!("it has already matched {MAX_FINDINGS_PER_RULE} calls")
            }
            Ok(Some(Match { witnesses, is_partial })) => {
                *count += 1;
                let doubt = if is_partial { ", as far as the record shows" } else { "" };
                let message = format!("{}{doubt}", rule.definition.summary);
                let own = Some(Arc::clone(&rule.definition));
                let finding = Finding { own, ..call.finding(Rule::Own, &message) };
                return self.list.push(finding.citing(self.citations(witnesses, entry)));
            }
        };
        if self.failed.insert(index) {
            let message = format!("`{}` cannot judge this call: {cause}", rule.definition.id);
            self.list.push(call.finding(Rule::RuleError, &message));
        }
    }

    pub fn forget(&mut self) {
        *self = Self { citable: std::mem::take(&mut self.citable), ..Self::default() };
    }

    fn citations(&self, witnesses: Vec<u64>, own: Entry) -> Vec<Citation> {
        let mut entries: Vec<Entry> = witnesses.into_iter().map(entry_at).collect();
        entries.sort_unstable();
        entries.dedup();
        let earlier = entries.iter().filter(|entry| **entry != own);
        earlier.filter_map(|entry| self.citable.get(entry)).take(MAX_CITED).cloned().collect()
    }
}
