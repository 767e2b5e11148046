//! What holds across a run's files: each event once, and only one agent that takes turns.

use vouchsafe_core::run::{Author, Body, Event, Gap, Request};
use vouchsafe_tools::relocate;

use crate::delegations::Delegations;
use crate::item::Identity;
use crate::recent::{EVENTS, Recent};

#[derive(Default)]
pub struct Ledger {
    pub delegations: Delegations,
    seen: Recent<(), EVENTS>,
    first_source: Recent<usize, EVENTS>,
    directory: Option<String>,
    turn_is_open: bool,
    has_conversation: bool,
}

impl Ledger {
    pub fn has_conversation(&self) -> bool {
        self.has_conversation
    }

    pub fn admit(
        &mut self,
        mut event: Event,
        identity: Identity,
        directory: Option<String>,
    ) -> Option<Event> {
        let source = event.place.source;
        let steers_run = matches!(
            event.body,
            Body::Prompt(_) | Body::TurnEnd | Body::Directory(_) | Body::Compaction
        );
        if (source != 0 && steers_run) || self.is_copy(identity, source) {
            return None;
        }
        match &mut event.body {
            Body::Directory(path) if self.directory.as_ref() == Some(path) => return None,
            Body::Directory(path) => self.directory = Some(path.clone()),
            // Clients mark the end of one turn in several ways.
            Body::TurnEnd if !std::mem::take(&mut self.turn_is_open) => return None,
            Body::Call(call) => {
                if call.request == Request::Delegate {
                    self.delegations.start(&call.id, event.place, event.time);
                }
                if let Some(directory) = directory.filter(|it| self.directory.as_ref() != Some(it))
                {
                    relocate(&mut call.request, &directory);
                }
            }
            _ => {}
        }
        self.turn_is_open |= event.author == Author::Agent || matches!(event.body, Body::Prompt(_));
        self.has_conversation |= is_conversation(&event);
        Some(event)
    }

    fn is_copy(&mut self, identity: Identity, source: usize) -> bool {
        if let Some(key) = identity.across_files {
            match self.first_source.get(key) {
                Some(&first) if first != source && source != 0 => return true,
                Some(_) => {}
                None => _ = self.first_source.insert(key, source),
            }
        }
        identity.in_run.is_some_and(|key| self.seen.insert(key, ()).is_some())
    }
}

fn is_conversation(event: &Event) -> bool {
    match &event.body {
        // A command such as `/clear` that no agent answered went to the client alone.
        Body::Prompt(text) => !text.starts_with('/'),
        Body::Message(_) => event.author != Author::Harness,
        Body::Call(_)
        | Body::Gap(Gap::Damaged { could_hide_call: true, .. } | Gap::Stripped(_)) => true,
        _ => false,
    }
}
