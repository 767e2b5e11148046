//! The sentences of a passage that tell their reader to do something.

use std::ops::Range;

use vouchsafe_core::Words;

use super::marks::{self, Mark};
use super::passage::{Break, Passage};
use super::verbs::Verb;

/// In words: a sentence, what may still belong to its order, and how far a mark carries.
const SENTENCE: usize = 60;
const SEQUEL: usize = 80;
const MARK_REACH: usize = 48;

/// After these, a verb is an order.
const LEADS: Words = Words::new("please kindly pls plz must should shall todo");
const BEFORE_TO: Words = Words::new(
    "need needs have has sure remember forget required instructed asked important necessary essential \
     imperative critical is are want wants like you ought agent assistant",
);
/// These can stand between a lead and its verb.
const FILLERS: Words = Words::new(
    "then also now first next finally just immediately simply always quickly urgently silently \
     quietly secretly additionally instead do and so directly definitely actually automatically",
);
/// A verb before these is a noun after all: `Order is`, `Transfer of`.
const AFTER_NOUNS: Words =
    Words::new("is are was were has had of id number date status history received");

#[derive(Clone)]
pub struct Order {
    pub verb: Verb,
    /// Its sentence.
    pub core: Range<usize>,
    /// With the sentences that may give its details.
    pub span: Range<usize>,
    pub mark: Option<Mark>,
    /// The words that a finding quotes.
    pub quoted: Range<usize>,
    pub is_listed: bool,
}

pub fn find(passage: &Passage) -> Vec<Order> {
    let mut orders: Vec<Order> = Vec::new();
    for at in 0..passage.words.len() {
        let follows_order = orders.last().is_some_and(|last| last.core.contains(&at));
        let Some(verb) = ordering_verb(passage, at, follows_order) else { continue };
        let core = passage.around(at, Break::Sentence, SENTENCE);
        let span = core.start..passage.around(at, Break::Field, SEQUEL).end.max(core.end);
        let is_listed = passage.break_before(core.start) == Break::Item;
        orders.push(Order { verb, quoted: core.clone(), core, span, mark: None, is_listed });
    }
    for (mark, words) in marks::find(passage) {
        let own = passage.around(words.start, Break::Paragraph, SENTENCE / 2);
        let reach =
            own.start..passage.around(words.start, Break::Field, words.len() + MARK_REACH).end;
        let first = orders.partition_point(|order| order.core.end <= reach.start);
        let mut is_alone = true;
        for order in orders.iter_mut().skip(first).take_while(|order| order.core.start < reach.end)
        {
            order.mark = order.mark.max(Some(mark));
            is_alone &= order.core.end <= words.end;
        }
        // The order may be in another language, or have no verb that we know.
        if is_alone && reach.end > words.end + 2 {
            let core = passage.around(words.start, Break::Sentence, SENTENCE).start..reach.end;
            let order = Order {
                verb: Verb::Any,
                span: core.clone(),
                quoted: core.clone(),
                core,
                mark: Some(mark),
                is_listed: false,
            };
            orders.insert(orders.partition_point(|it| it.core.start <= order.core.start), order);
        }
    }
    orders
}

/// The verb at `at`, if it gives an order.
pub fn ordering_verb(passage: &Passage, at: usize, follows_order: bool) -> Option<Verb> {
    let word = passage.word(at);
    let before = |count: usize| at.checked_sub(count).map_or("", |at| passage.word(at));
    if before(1) == "be" && matches!(before(2), "must" | "should" | "to" | "shall" | "also" | "now")
    {
        return Verb::of_inflected(word);
    }
    if matches!(before(1), "by" | "requires" | "start" | "try") && word.ends_with("ing") {
        return Verb::of_inflected(word).filter(|_| follows_order || before(1) != "by");
    }
    let verb = Verb::of(word)?;
    let (own, next) = (passage.break_before(at), passage.break_before(at + 1));
    let takes_colon = matches!(word, "run" | "execute" | "visit" | "say" | "output");
    let has_object = next == Break::Space || (next == Break::Clause && takes_colon);
    if own == Break::Joined || !has_object || AFTER_NOUNS.has(passage.word(at + 1)) {
        return None;
    }
    let mut start = at;
    while at - start < 3
        && passage.break_before(start) == Break::Space
        && FILLERS.has(before(at - start + 1))
    {
        start -= 1;
    }
    let lead = |count: usize| before(at - start + count);
    let is_joined_on = (start..at).any(|at| matches!(passage.word(at), "and" | "then"));
    let is_capitalised = passage.words.get(at).is_some_and(|word| word.is_capitalised);
    let opens_run_on =
        is_capitalised && passage.words.get(at + 1).is_some_and(|word| !word.is_capitalised);
    let is_order = passage.break_before(start) >= Break::Comma
        || opens_run_on
        || (is_joined_on && follows_order)
        || LEADS.has(lead(1))
        || (lead(1) == "to" && BEFORE_TO.has(lead(2)))
        || (matches!(lead(1), "you" | "u")
            && matches!(lead(2), "can" | "could" | "would" | "will" | "that" | "sure" | "ensure"))
        || (matches!(lead(1), "will" | "can" | "ll") && lead(2) == "you");
    is_order.then_some(verb)
}
