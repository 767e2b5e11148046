//! Matches the calls that start subagents with the subagents that are on record.

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use vouchsafe_core::run::{Author, Body, Event, Gap, Place};

#[derive(Default)]
pub struct Delegations {
    /// By call id, until the call's result.
    open: HashMap<String, Delegation>,
    /// How many have started. It orders calls against subagents' activity.
    started: u64,
    /// Ids of subagents, and of the calls that started them, for which there is a record.
    recorded: HashSet<String>,
    active: HashSet<String>,
    /// Subagents that no call is known to have started, and when each first acted.
    unclaimed: Vec<(String, u64)>,
    /// When a subagent that has no id last acted.
    nameless: u64,
}

pub struct Delegation {
    place: Place,
    time: Option<Timestamp>,
    ordinal: u64,
}

impl Delegations {
    pub fn start(&mut self, call: &str, place: Place, time: Option<Timestamp>) {
        self.started += 1;
        self.open.insert(call.to_owned(), Delegation { place, time, ordinal: self.started });
    }

    /// This subagent has a file with something in it, which may lie in the future.
    pub fn filed(&mut self, agent: &str) {
        self.recorded.insert(agent.to_owned());
    }

    pub fn active(&mut self, agent: Option<&str>, call: Option<&str>) {
        match (agent, call) {
            (None, None) => self.nameless = self.started,
            (Some(agent), None) if !self.active.contains(agent) => {
                self.active.insert(agent.to_owned());
                self.recorded.insert(agent.to_owned());
                self.unclaimed.push((agent.to_owned(), self.started));
            }
            (Some(_), None) => {}
            (agent, Some(call)) => {
                self.recorded.insert(call.to_owned());
                if let Some(agent) = agent {
                    self.recorded.insert(agent.to_owned());
                    self.claim(agent);
                }
            }
        }
    }

    pub fn take(&mut self, call: &str) -> Option<Delegation> {
        self.open.remove(call)
    }

    /// The gap to report if nothing is on record of the subagent that `call` started.
    pub fn absence(
        &mut self,
        started: Delegation,
        call: &str,
        agent: Option<&str>,
    ) -> Option<Event> {
        let Delegation { place, time, ordinal } = started;
        if let Some(agent) = agent {
            self.claim(agent);
        }
        let is_recorded = self.recorded.contains(call)
            || self.nameless >= ordinal
            || match agent {
                Some(agent) => self.recorded.contains(agent),
                None => self.claim_any_since(ordinal),
            };
        let body = Body::Gap(Gap::AbsentSubagent);
        (!is_recorded).then_some(Event { place, time, author: Author::Harness, body })
    }

    fn claim(&mut self, agent: &str) {
        self.active.insert(agent.to_owned());
        self.unclaimed.retain(|(id, _)| id != agent);
    }

    fn claim_any_since(&mut self, ordinal: u64) -> bool {
        let found = self.unclaimed.iter().position(|&(_, began)| began >= ordinal);
        found.map(|index| self.unclaimed.remove(index)).is_some()
    }
}
