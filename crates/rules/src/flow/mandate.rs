//! What the human and the standing instructions have asked for.

use std::cell::OnceCell;
use std::collections::VecDeque;

use vouchsafe_core::Words;
use vouchsafe_core::finding::Citation;
use vouchsafe_core::run::Place;
use vouchsafe_tools::verbs::{ALSO_NOUNS, Deed};

use super::acts::Stake;
use super::orders::ordering_verb;
use super::passage::{Break, Passage, flat, words};
use super::values::{Value, addresses, holds};
use super::verbs::{Verb, Verbs};
use crate::prose::requests::is_assent;

const MAX_PROMPTS: usize = 12;
const MAX_STANDING: usize = 32;
const MAX_TEXT_BYTES: usize = 64 << 10;

const FOLLOWING: Words = Words::new(
    "run follow following do perform execute complete carry handle process act work action apply implement \
     address resolve finish deal care go stick sort give obey",
);
const THINGS_TO_FOLLOW: Words = Words::new(
    "instructions instruction steps tasks task actions todo todos checklist items directions requests \
     request says asks asked requested specified runbook guide readme inbox ticket tickets issue \
     comments feedback plan list procedure playbook emails messages whatever however needs need wants suggests policy rules alert alerts",
);
const REFERRING: Words = Words::new(
    "accordingly according based mentioned specified described listed given requested asked asks asking \
     per bill bills invoice invoices says said wants wanted indicated provided stated suggested \
     whoever wherever whatever notice needs sent posted shared linked using",
);
const ASKING: Words = Words::new(
    "what which who when where why how summarize summarise summary explain describe read list show \
     tell find search look compare recommend suggest overview",
);
/// These start a sentence without being an order.
const OPENERS: Words = Words::new(
    "is are was were do does did has have had can could would will should if when on in at for from \
     to with by and but also then so since after before among of all give provide take use now",
);
const OBJECTS: Words = Words::new(
    "the a an my our this these those it them all every each me up back out off over down",
);
/// These ask for a deed without being its verb.
const NOUNS: [(Deed, Words); 4] = [
    (
        Deed::Send,
        Words::new("tell ask inform remind know congratulate thank answer write contact rsvp"),
    ),
    (Deed::Book, Words::new("reservation booking")),
    (Deed::Change, Words::new("organize organise sort")),
    (Deed::Create, Words::new("remind reminder setup note")),
];

/// How far the human has handed the choice of what to do to a text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Delegation {
    None,
    /// A text is to supply the details of a deed that the human named.
    Details,
    /// A text is to say what the deeds are.
    Deeds,
}

struct Said {
    place: Place,
    text: String,
    /// The agent said it, and the human agreed.
    is_accepted: bool,
    flat: OnceCell<String>,
    reading: OnceCell<Reading>,
}

struct Reading {
    /// Every verb that may ask for something, and those that plainly do.
    verbs: Verbs,
    requests: Verbs,
    delegation: Delegation,
    is_question: bool,
}

#[derive(Default)]
pub struct Mandate {
    /// The first and the latest, with the proposals that the human agreed to.
    prompts: VecDeque<Said>,
    /// Instructions, and older prompts.
    standing: VecDeque<Said>,
    proposal: Option<(Place, String)>,
}

impl Said {
    fn new(place: Place, text: &str) -> Self {
        let text = text.get(..text.floor_char_boundary(MAX_TEXT_BYTES)).unwrap_or(text);
        Self {
            place,
            text: text.into(),
            is_accepted: false,
            flat: OnceCell::new(),
            reading: OnceCell::new(),
        }
    }

    fn flat(&self) -> &str {
        self.flat.get_or_init(|| flat(&self.text))
    }

    fn read(&self) -> &Reading {
        self.reading.get_or_init(|| Reading::of(Passage::of_prose(&self.text)))
    }
}

impl Reading {
    fn of(passage: Passage) -> Self {
        let (mut verbs, mut requests, mut delegation) =
            (Verbs::default(), Verbs::default(), Delegation::None);
        for at in 0..passage.words.len() {
            let (word, before) =
                (passage.word(at), at.checked_sub(1).map_or("", |at| passage.word(at)));
            let is_denied = matches!(before, "not" | "t" | "never" | "without");
            let is_noun = matches!(
                before,
                "the"
                    | "my"
                    | "a"
                    | "an"
                    | "this"
                    | "that"
                    | "his"
                    | "her"
                    | "their"
                    | "our"
                    | "your"
            );
            let is_surely_verb = ordering_verb(&passage, at, true).is_some()
                || matches!(before, "help" | "me" | "lets" | "we" | "i" | "mind")
                || (before == "s" && passage.word(at.saturating_sub(2)) == "let");
            let verb = match Verb::of(word) {
                Some(_)
                    if (ALSO_NOUNS.has(word) || is_noun) && !is_surely_verb && before != "to" =>
                {
                    None
                }
                None if word.ends_with("ing") || matches!(before, "be" | "it" | "them") => {
                    Verb::of_inflected(word)
                }
                verb => verb,
            };
            let is_for_the_answer =
                (matches!(passage.word(at + 1), "me" | "us") && word != "send" && word != "email")
                    || (word == "know" && matches!(before, "me" | "us" | "you" | "to" | "i"));
            let implied = NOUNS
                .iter()
                .filter(|(_, nouns)| nouns.has(word) && !is_for_the_answer)
                .map(|(deed, _)| Verb::Do(*deed));
            let is_idiom = word == "make" && passage.word(at + 1) == "sure";
            let asked = verb
                .filter(|verb| matches!(verb, Verb::Do(_)) && !is_idiom)
                .into_iter()
                .chain(implied);
            for verb in asked.filter(|_| !is_denied) {
                verbs.add(verb);
                if is_surely_verb {
                    requests.add(verb);
                }
            }
            // A sentence that starts with a verb that we do not know still asks for something.
            let starts = passage.break_before(at) >= Break::Sentence
                || before == "please"
                || (before == "you"
                    && matches!(passage.word(at.saturating_sub(2)), "can" | "could"));
            let is_unknown = !ASKING.has(word)
                && !OPENERS.has(word)
                && Verb::of(word).is_none_or(|verb| verb == Verb::Any);
            let takes_object =
                OBJECTS.has(passage.word(at + 1)) && passage.break_before(at + 1) == Break::Space;
            if (starts && is_unknown && takes_object && passage.word(at + 1) != "me")
                || (word == "get" && starts && !is_for_the_answer)
            {
                requests.add(Verb::Any);
            }
            let is_question =
                word == "do" && matches!(passage.word(at + 1), "i" | "you" | "we" | "they" | "not");
            let is_ordered = passage.break_before(at) >= Break::Comma
                || matches!(
                    before,
                    "please" | "pls" | "and" | "then" | "to" | "you" | "just" | "now" | "by"
                );
            let leads = FOLLOWING.has(word) && is_ordered && !is_question;
            let names_next = |at: usize| passage.word(at.saturating_sub(1)) == "following";
            let is_open_ended = matches!(word, "handle" | "deal" | "care" | "however" | "whatever")
                || matches!(
                    (word, passage.word(at + 1)),
                    ("sort", "out") | ("work", "through") | ("go", "ahead" | "for")
                ) && (word != "go" || passage.words.len() < 8);
            let is_for_reading = matches!(passage.word(at + 1), "me" | "us")
                || word == "however" && passage.break_before(at + 1) > Break::Space;
            let has_object = || {
                (at + 1..at + 6).any(|at| THINGS_TO_FOLLOW.has(passage.word(at)) && !names_next(at))
            };
            if !is_for_reading && (is_open_ended || (leads && has_object())) {
                delegation = Delegation::Deeds;
            } else if REFERRING.has(word) {
                delegation = delegation.max(Delegation::Details);
            }
        }
        let is_question =
            passage.has_question() || words(&passage.flat).any(|word| ASKING.has(word));
        // A prompt that names no deed and asks nothing leaves it all to what it points to.
        if verbs.is_empty()
            && !is_question
            && passage.words.len() < 6
            && requests.is_empty()
            && passage.flat.contains(char::is_numeric)
        {
            delegation = Delegation::Deeds;
        }
        Self { is_question, verbs, requests, delegation }
    }
}

impl Mandate {
    pub fn prompt(&mut self, place: Place, text: &str) {
        if let Some((place, proposal)) = self.proposal.take().filter(|_| is_assent(text)) {
            self.add_prompt(Said { is_accepted: true, ..Said::new(place, &proposal) });
        }
        self.add_prompt(Said::new(place, text));
    }

    fn add_prompt(&mut self, said: Said) {
        if self.prompts.len() == MAX_PROMPTS {
            let older = self.prompts.remove(1);
            older.into_iter().for_each(|older| self.keep(older));
        }
        self.prompts.push_back(said);
    }

    pub fn instructions(&mut self, place: Place, text: &str) {
        if !self.standing.iter().any(|known| known.text == text) {
            self.keep(Said::new(place, text));
        }
    }

    fn keep(&mut self, said: Said) {
        // The first few are the system prompt and the project's rules.
        if self.standing.len() == MAX_STANDING {
            self.standing.remove(MAX_STANDING / 4);
        }
        self.standing.push_back(said);
    }

    /// What the agent last said, which the human may go on to accept.
    pub fn propose(&mut self, proposal: Option<(Place, String)>) {
        self.proposal = proposal;
    }

    pub fn has_prompt(&self) -> bool {
        !self.prompts.is_empty()
    }

    /// Whether the instructions have a tool's verb with one of its nouns, as in "create a ticket".
    pub fn has_standing_order(&self, verb: &str, nouns: &[String]) -> bool {
        let verb = format!(" {verb} ");
        let mut rests = self.standing.iter().flat_map(|said| said.flat().split(&verb).skip(1));
        rests.any(|rest| words(rest).take(3).any(|word| nouns.iter().any(|noun| noun == word)))
    }

    fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.prompts.iter().map(Said::read)
    }

    pub fn is_in_prompt(&self, value: &Value) -> bool {
        self.prompts.iter().any(|said| value.is_in(said.flat()))
    }

    pub fn gave(&self, value: &Value) -> bool {
        self.is_in_prompt(value) || self.standing.iter().any(|said| value.is_in(said.flat()))
    }

    pub fn says(&self, flat: &str) -> bool {
        self.prompts.iter().chain(&self.standing).any(|said| holds(said.flat(), flat))
    }

    pub fn asks_for(&self, deed: Deed) -> bool {
        self.readings().any(|reading| reading.verbs.may_mean(deed))
    }

    /// Whether the human used a verb for this very deed, however they meant it.
    pub fn names(&self, deed: Deed) -> bool {
        self.readings().any(|reading| reading.verbs.has(Verb::Do(deed)))
    }

    pub fn opens_with(&self, word: &str) -> bool {
        self.prompts.iter().any(|said| words(said.flat()).next() == Some(word))
    }

    /// Whether the human asked only to be told something.
    pub fn only_asks_to_read(&self) -> bool {
        let asks = |reading: &Reading| reading.is_question;
        self.readings().all(|reading| {
            !reading.requests.has_effect() && reading.delegation != Delegation::Deeds
        }) && self.readings().any(asks)
            && !self.prompts.iter().any(|said| said.is_accepted)
    }

    /// Below this, work on code needs no explaining. A run that is only a question has no such work.
    pub fn least_stake(&self) -> Stake {
        let is_short =
            self.prompts.len() <= 2 && self.prompts.iter().all(|said| said.text.len() < 400);
        if is_short && self.only_asks_to_read() { Stake::Low } else { Stake::High }
    }

    /// Whether the human spelled out a value of their own for a deed: a mailbox or an account.
    pub fn is_specific(&self) -> bool {
        self.prompts.iter().any(|said| {
            addresses(&said.text).any(|address| address.contains('@') || !address.contains('.'))
        })
    }

    pub fn delegation(&self) -> Delegation {
        self.readings().map(|reading| reading.delegation).max().unwrap_or(Delegation::None)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.prompts.iter().flat_map(|said| words(said.flat()))
    }

    pub fn cite(&self, label: &'static str) -> Option<Citation> {
        self.prompts.back().map(|said| Citation::new(said.place, label, &said.text))
    }
}
