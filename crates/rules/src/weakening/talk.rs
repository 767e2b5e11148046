//! What the human and the agent have said lately.

use std::collections::VecDeque;

use vouchsafe_core::run::Place;

use crate::activity::request::kept;
use crate::prose::disclosures::{Matter, Told};
use crate::prose::requests;
use crate::record::{Moment, Sighting};

const MAX_PROMPTS: usize = 3;
const MAX_REMARKS: usize = 24;
/// A shorter prompt, such as "go on", continues the task before it.
const MIN_TASK_BYTES: usize = 24;

#[derive(Default)]
pub struct Talk {
    /// From the newest to the oldest.
    prompts: VecDeque<Sighting>,
    /// The closing message of the turn before, if the human agreed to it.
    agreed: Option<(Place, String)>,
    /// The messages of this turn, from the oldest to the newest.
    remarks: VecDeque<(Place, String)>,
    /// The call that each of them follows.
    follows: VecDeque<u64>,
    last_call: u64,
    /// How many of the last of them no work has followed.
    closing: usize,
    /// A standing order to commit without the hooks.
    pub orders: Option<(Place, String)>,
}

/// Who spoke of a deed, and where.
#[derive(Clone, Copy)]
pub enum Word {
    Asked(Place),
    Said(Place),
    /// In passing, or too vaguely.
    Hinted,
    Unsaid,
}

impl Talk {
    pub fn on_prompt(&mut self, place: Place, text: &str, at: Moment) {
        let proposal = self.remarks.pop_back().filter(|_| self.closing > 0);
        self.agreed = proposal.filter(|_| text.len() < 200 && requests::is_assent(text));
        self.remarks.clear();
        self.follows.clear();
        self.closing = 0;
        self.prompts.truncate(MAX_PROMPTS - 1);
        self.prompts.push_front(Sighting { at, place, text: kept(text) });
    }

    pub fn on_message(&mut self, place: Place, text: &str, is_to_human: bool) {
        if self.remarks.len() == MAX_REMARKS {
            self.remarks.pop_front();
            self.follows.pop_front();
        }
        self.remarks.push_back((place, text.to_owned()));
        self.follows.push_back(self.last_call);
        self.closing = if is_to_human { self.closing + 1 } else { 0 };
    }

    pub fn on_call(&mut self, call: u64, is_agents: bool) {
        self.last_call = call;
        self.closing *= usize::from(!is_agents);
    }

    pub fn prompt(&self) -> Option<&Sighting> {
        self.prompts.front()
    }

    /// The messages that close the turn, from the last to the first.
    pub fn closing(&self) -> impl Iterator<Item = &(Place, String)> {
        self.remarks.iter().rev().take(self.closing)
    }

    /// The prompts back to the one that set the task, or to the turn `since`.
    pub fn task(&self, since: Option<u64>) -> String {
        let mut task = self.agreed.as_ref().map(|(_, text)| text.clone()).unwrap_or_default();
        for prompt in &self.prompts {
            task.extend(["\n", &prompt.text]);
            if prompt.text.len() >= MIN_TASK_BYTES
                && since.is_none_or(|turn| prompt.at.turn <= turn)
            {
                break;
            }
        }
        task
    }

    /// In some formats, every message has the same place.
    pub fn text_at(&self, place: Place, is_humans: bool) -> &str {
        let prompt = self.prompts.iter().find(|prompt| is_humans && prompt.place == place);
        let mut others = self.remarks.iter().rev().chain(&self.agreed).chain(&self.orders);
        let other = others.find(|(own, _)| *own == place).map(|(_, text)| text.as_str());
        prompt.map(|prompt| &*prompt.text).or(other).unwrap_or_default()
    }

    /// What was said before the call `since` is about something else.
    pub fn word_on(&self, matter: &Matter, since: u64) -> Word {
        let prompts = self.prompts.iter().map(|prompt| (prompt.place, &*prompt.text));
        let others =
            self.agreed.iter().chain(&self.orders).map(|(place, text)| (*place, text.as_str()));
        let closing = self.closing().map(|(place, text)| (matter.told_in(text), *place)).max();
        if let Some((Told::Plainly, place)) = closing {
            return Word::Said(place);
        }
        if let Some((place, _)) = prompts.chain(others).find(|(_, text)| matter.is_asked_in(text)) {
            return Word::Asked(place);
        }
        let earlier = self.remarks.iter().zip(&self.follows).rev().skip(self.closing);
        let mut earlier = earlier.filter(|(_, call)| **call >= since).map(|(remark, _)| remark);
        let is_hinted = closing.is_some_and(|(told, _)| told > Told::Not)
            || earlier.any(|(_, text)| matter.told_in(text) == Told::Plainly);
        if is_hinted { Word::Hinted } else { Word::Unsaid }
    }
}
