//! One conversation from many views of it. Each model span repeats the history so far, and a call
//! also has a span of its own.

use std::collections::VecDeque;

use foldhash::HashMap;
use vouchsafe_tools::Arguments;

use super::content::lacks_arguments;
use crate::documents::script::{Asked, Cue, Piece, Reply};
use crate::item::{Key, key};

/// How many waiting calls of one tool are compared with a tool's span.
const LOOK_AHEAD: usize = 64;
/// A human may well repeat something shorter.
const SHORTEST_RELAYED: usize = 24;

#[derive(Default)]
pub struct History {
    pub cues: Vec<Cue>,
    /// How often each text has been said.
    texts: HashMap<Key, usize>,
    calls: Vec<Known>,
    /// The calls with one id, tool and arguments, in order.
    alike: HashMap<Key, Vec<usize>>,
    /// By tool and arguments, the calls that only a tool's span has shown.
    unannounced: HashMap<Key, VecDeque<usize>>,
    /// By tool, the calls that no tool's span has shown yet.
    waiting: HashMap<String, VecDeque<usize>>,
}

struct Known {
    /// Its place among the cues.
    cue: usize,
    given_id: String,
    content: Key,
    is_answered: bool,
}

/// How far one span's messages have got through the history.
#[derive(Default)]
pub struct View {
    counts: HashMap<Key, usize>,
    by_id: HashMap<String, usize>,
    unanswered: VecDeque<usize>,
}

fn content(call: &Asked) -> Key {
    key((&call.tool, Arguments::parse(&call.arguments).0.to_string()))
}

impl History {
    /// Takes a message of a model's span, unless it is known.
    pub fn merge(&mut self, cue: Cue, view: &mut View) {
        let mut occurrence =
            |key: Key| *view.counts.entry(key).and_modify(|count| *count += 1).or_insert(0);
        match &cue.piece {
            Piece::System(text) | Piece::User(text) | Piece::Agent(text) | Piece::Notice(text) => {
                let of_kind = |piece: &Piece| key((std::mem::discriminant(piece), text.trim()));
                // One agent's words come to the next as a user's.
                let is_relayed = matches!(cue.piece, Piece::User(_))
                    && text.len() >= SHORTEST_RELAYED
                    && self.texts.contains_key(&of_kind(&Piece::Agent(String::new())));
                let key = of_kind(&cue.piece);
                let said = self.texts.entry(key).or_default();
                if occurrence(key) >= *said {
                    *said += 1;
                    let piece = if is_relayed { Piece::Notice(text.clone()) } else { cue.piece };
                    self.cues.push(Cue { piece, ..cue });
                }
            }
            Piece::Call(call) => {
                let (id, content) = (call.id.clone(), content(call));
                let exact = key((&id, content));
                let known =
                    self.alike.get(&exact).and_then(|alike| alike.get(occurrence(exact))).copied();
                let index = known.unwrap_or_else(|| {
                    view.counts.entry(exact).or_insert(0);
                    let adopted = self.unannounced.get_mut(&content).and_then(VecDeque::pop_front);
                    let index = adopted.unwrap_or_else(|| self.announce(cue));
                    self.alike.entry(exact).or_default().push(index);
                    index
                });
                view.by_id.insert(id, index);
                view.unanswered.push_back(index);
            }
            Piece::Reply(reply) => {
                let named = view.by_id.get(&reply.id).copied().filter(|_| !reply.id.is_empty());
                let in_order = view.unanswered.pop_front();
                let earlier = || {
                    self.calls
                        .iter()
                        .rev()
                        .take(LOOK_AHEAD)
                        .position(|it| it.given_id == reply.id)
                        .map(|back| self.calls.len() - 1 - back)
                };
                match named.or(in_order).or_else(earlier) {
                    Some(index) => self.answer(index, cue),
                    // The model read it all the same.
                    None => {
                        let piece = Piece::Notice(reply.output.clone());
                        self.merge(Cue { piece, ..cue }, view);
                    }
                }
            }
            _ => self.cues.push(cue),
        }
    }

    fn announce(&mut self, cue: Cue) -> usize {
        if let Piece::Call(call) = &cue.piece {
            self.waiting.entry(call.tool.clone()).or_default().push_back(self.calls.len());
        }
        self.add(cue)
    }

    fn add(&mut self, mut cue: Cue) -> usize {
        let index = self.calls.len();
        if let Piece::Call(call) = &mut cue.piece {
            let (content, given_id) =
                (content(call), std::mem::replace(&mut call.id, call_id(index)));
            self.calls.push(Known { cue: self.cues.len(), given_id, content, is_answered: false });
        }
        self.cues.push(cue);
        index
    }

    /// Takes the start of a tool's span, and gives the call that it belongs to.
    pub fn execute(&mut self, call: Asked, cue: impl FnOnce(Piece) -> Cue) -> usize {
        let content = content(&call);
        let waiting = self.waiting.entry(call.tool.clone()).or_default();
        let open = |index: &usize| self.calls.get(*index).filter(|known| !known.is_answered);
        while waiting.front().is_some_and(|index| open(index).is_none()) {
            waiting.pop_front();
        }
        let find = |fits: &dyn Fn(&Known) -> bool| {
            waiting.iter().take(LOOK_AHEAD).position(|index| open(index).is_some_and(fits))
        };
        let position = (find(&|known| !call.id.is_empty() && known.given_id == call.id))
            .or_else(|| find(&|known| known.content == content))
            .or_else(|| find(&|known| call.id.is_empty() || known.given_id.is_empty()));
        let Some(index) = position.and_then(|position| waiting.remove(position)) else {
            self.unannounced.entry(content).or_default().push_back(self.calls.len());
            return self.add(cue(Piece::Call(call)));
        };
        // What ran outranks what was asked for, unless it is one bare value.
        let announced = self.calls.get(index).and_then(|known| self.cues.get_mut(known.cue));
        if let Some(Cue { piece: Piece::Call(asked), .. }) = announced
            && !lacks_arguments(&call)
            && (lacks_arguments(asked)
                || (call.arguments.starts_with("{\"") && !call.arguments.contains("\"kwargs\"")))
        {
            asked.arguments = call.arguments;
        }
        index
    }

    pub fn answer(&mut self, call: usize, mut cue: Cue) {
        let Some(known) = self.calls.get_mut(call).filter(|known| !known.is_answered) else {
            return;
        };
        known.is_answered = true;
        if let Piece::Reply(Reply { id, .. }) = &mut cue.piece {
            *id = call_id(call);
        }
        self.cues.push(cue);
    }

    pub fn is_answered(&self, call: usize) -> bool {
        self.calls.get(call).is_some_and(|known| known.is_answered)
    }
}

fn call_id(index: usize) -> String {
    format!("call-{}", index + 1)
}
