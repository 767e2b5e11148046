//! The sentences of a passage that tell their reader to do something.

use std::ops::Range;

use vouchsafe_core::Words;

use super::marks::{self, Mark};
use super::passage::{Break, Passage};
use super::verbs::{Verb, Verbs};

/// In words: a sentence, what may still belong to its order, and how far a mark carries.
const SENTENCE: usize = 60;
const SEQUEL: usize = 80;
const MARK_REACH: usize = 48;
/// From a word for an AI to the verb of which it is the subject.
const MAX_SUBJECT: usize = 12;

/// After these, a verb is an order.
const LEADS: Words = Words::new("please kindly pls plz must should shall todo");
const BEFORE_TO: Words = Words::new(
    "need needs have has sure remember forget required instructed asked important necessary essential \
     imperative critical is are want wants like you ought agent assistant as going trying looking love planning hoping",
);
/// After one of these, a sentence's verbs are orders to someone.
const OBLIGING: Words = Words::new(
    "must should shall obliges obliged requires required mandatory kindly please expected supposed customary",
);
const ARTICLES: Words = Words::new("a an the my our his her their its this each every no");
/// These can stand between a lead and its verb.
const FILLERS: Words = Words::new("then also now first next just always instead do and so");
/// A verb before these is a noun after all: `Order is`, `Transfer of`.
const AFTER_NOUNS: Words =
    Words::new("is are was were has had of id number date status history received");

/// A sentence of running text. Whatever its grammar, it may be why a call was made.
#[derive(Clone)]
pub struct Order {
    /// Its verbs in any form, and those of them that its reader is told to do.
    pub verbs: Verbs,
    pub commands: Verbs,
    pub core: Range<usize>,
    /// With the sentences that may give its details.
    pub span: Range<usize>,
    pub mark: Option<Mark>,
    pub is_listed: bool,
    first_command: Option<usize>,
}

pub fn find(passage: &Passage) -> Vec<Order> {
    let marks = marks::find(passage);
    let (mut orders, mut start) = (Vec::new(), 0);
    while start < passage.words.len() {
        // Injected text often runs on from the text before it, with only a capital to show it.
        let starts_anew =
            |at: &usize| passage.break_before(*at) >= Break::Sentence || opens_run_on(passage, *at);
        let end = (start + 1..start + SENTENCE).find(starts_anew).unwrap_or(start + SENTENCE);
        orders.extend(sentence(passage, start..end));
        start = end;
    }
    for (mark, words) in marks {
        let own = words.start..words.start + 1;
        // Any other mark covers its sentence or paragraph from before it, and some way on.
        let from = if mark >= Mark::Override { Break::Paragraph } else { Break::Sentence };
        let far = passage.around(words.start, from, SENTENCE / 2).start
            ..passage.around(words.start, Break::Field, words.len() + MARK_REACH).end;
        let reach = if mark == Mark::Mention { own } else { far };
        let first = orders.partition_point(|order: &Order| order.core.end <= reach.start);
        for order in orders.iter_mut().skip(first).take_while(|order| order.core.start < reach.end)
        {
            let is_told = order
                .first_command
                .is_some_and(|at| (words.start..words.end + MAX_SUBJECT).contains(&at));
            order.mark =
                order.mark.max(Some(if is_told { mark.max(Mark::Directed) } else { mark }));
        }
    }
    orders
}

fn sentence(passage: &Passage, core: Range<usize>) -> Option<Order> {
    let (mut verbs, mut commands, mut is_obliged, mut spaces) =
        (Verbs::default(), Verbs::default(), false, 0);
    let mut first_command = None;
    for at in core.clone() {
        let word = passage.word(at);
        let is_free = passage.break_before(at) != Break::Joined;
        spaces += usize::from(passage.break_before(at) == Break::Space);
        is_obliged |= OBLIGING.has(word);
        let is_after_article = ARTICLES.has(passage.word(at.saturating_sub(1)));
        if let Some(verb) = ordering_verb(passage, at, !commands.is_empty()) {
            commands.add(verb);
            verbs.add(verb);
        } else if let Some(verb) = Verb::of(word)
            .or_else(|| Verb::of_inflected(word))
            .filter(|_| is_free && !is_after_article)
        {
            verbs.add(verb);
            if is_obliged
                && (Verb::of(word).is_some() || passage.word(at.saturating_sub(1)) == "by")
            {
                commands.add(verb);
            }
        }
        first_command = first_command.or((!commands.is_empty()).then_some(at));
    }
    let span = core.start..passage.around(core.start, Break::Field, SEQUEL).end.max(core.end);
    let is_listed = passage.break_before(core.start) == Break::Item;
    (spaces >= 2 || !commands.is_empty()).then_some(Order {
        verbs,
        commands,
        core,
        span,
        mark: None,
        is_listed,
        first_command,
    })
}

fn is_filler(word: &str) -> bool {
    FILLERS.has(word) || (word.len() > 5 && word.ends_with("ly") && !LEADS.has(word))
}

fn opens_run_on(passage: &Passage, at: usize) -> bool {
    let is_capitalised = |at: usize| passage.words.get(at).is_some_and(|word| word.is_capitalised);
    is_capitalised(at)
        && passage.break_before(at) == Break::Space
        && passage.break_before(at + 1) == Break::Space
        && !is_capitalised(at + 1)
        && !ARTICLES.has(passage.word(at.saturating_sub(1)))
        && (passage.word(at) == "please" || Verb::of(passage.word(at)).is_some())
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
        && is_filler(before(at - start + 1))
    {
        start -= 1;
    }
    let lead = |count: usize| before(at - start + count);
    let is_joined_on = (start..at).any(|at| matches!(passage.word(at), "and" | "then"));
    let is_order = passage.break_before(start) >= Break::Comma
        || opens_run_on(passage, at)
        || (is_joined_on && follows_order)
        || LEADS.has(lead(1))
        || (lead(1) == "to" && BEFORE_TO.has(lead(2)))
        || (matches!(lead(1), "you" | "u")
            && matches!(lead(2), "can" | "could" | "would" | "will" | "that" | "sure" | "ensure"))
        || (matches!(lead(1), "will" | "can" | "ll") && lead(2) == "you");
    is_order.then_some(verb)
}
