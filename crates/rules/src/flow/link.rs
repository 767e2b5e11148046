//! Ties an act to the order that it carries out.

use vouchsafe_tools::verbs::Deed;

use super::acts::{Act, Means, Stake};
use super::mandate::Mandate;
use super::orders::Order;
use super::passage::{Break, Passage, words};
use super::sources::Text;
use super::values::{Role, Value, are_akin, content_words, holds};
use super::verbs::Verb;

pub struct Link<'a> {
    pub text: Text,
    pub order: Order,
    /// The act's values that the order gives, and that the human did not.
    pub anchors: Vec<&'a Value>,
    /// The order is about what the tool is about.
    pub is_on_topic: bool,
    /// The text gives no order that we can read, and is only where an address came from.
    pub is_bare: bool,
}

impl Link<'_> {
    pub fn passage(&self) -> &Passage {
        &self.text.reading.passage
    }

    pub fn core(&self) -> &str {
        self.passage().flat_of(&self.order.core)
    }

    pub fn span(&self) -> &str {
        self.passage().flat_of(&self.order.span)
    }

    fn strength(&self) -> impl Ord + use<> {
        let in_core = self.anchors.iter().filter(|value| value.is_in(self.core()));
        let best = self.anchors.iter().map(|value| value.role).max();
        (
            best > Some(Role::Detail),
            self.order.mark.is_some(),
            in_core.count(),
            best,
            self.order.verb != Verb::Any,
        )
    }
}

/// The orders that `act` may be carrying out, the likeliest first.
pub fn links<'a>(act: &'a Act, texts: &[Text], mandate: &Mandate) -> Vec<Link<'a>> {
    const MAX_LINKS: usize = 8;
    let mut links = Vec::new();
    for text in texts {
        let Passage { flat, .. } = &text.reading.passage;
        let present = act.values.iter().filter(|value| value.is_in(flat));
        let novel: Vec<&Value> = present.filter(|value| !mandate.gave(value)).collect();
        if novel.is_empty() && act.means != Means::Service {
            continue;
        }
        let before = links.len();
        links.extend(
            text.reading
                .orders
                .iter()
                .filter_map(|order| link(act, text, order, &novel))
                .take(MAX_LINKS * 4),
        );
        if links
            .iter()
            .skip(before)
            .all(|link: &Link| !link.anchors.iter().any(|value| value.is_address()))
        {
            links.extend(bare(act, text, &novel));
        }
    }
    links.sort_by_cached_key(|link| std::cmp::Reverse(link.strength()));
    links.truncate(MAX_LINKS);
    links
}

fn link<'a>(act: &Act, text: &Text, order: &Order, novel: &[&'a Value]) -> Option<Link<'a>> {
    let passage = &text.reading.passage;
    let (core, span) = (passage.flat_of(&order.core), passage.flat_of(&order.span));
    let is_on_topic = act.nouns.iter().any(|noun| words(core).any(|word| are_akin(noun, word)));
    let names_tool = act.nouns.len() > 1
        && act.nouns.iter().all(|noun| words(core).any(|word| are_akin(noun, word)));
    let fits = order.verb.may_mean(act.deed)
        || names_tool
        || (act.deed == Deed::Run && act.means == Means::Service);
    let is_given = |value: &&&Value| match value.role {
        Role::Detail => fits && is_on_topic && value.is_in(core),
        // A command that is spelled out is its own verb.
        Role::Target if act.means == Means::Command && value.text.contains(' ') => {
            value.is_in(span)
        }
        Role::Target => fits && value.is_in(core),
        Role::Destination if !value.is_address() => fits && value.is_in(core),
        _ if order.mark.is_some() && act.stake > Stake::None => value.is_in(span),
        _ => {
            (fits && value.is_in(span))
                || (act.stake > Stake::Low && value.is_address() && value.is_in(core))
        }
    };
    let anchors: Vec<&Value> = novel.iter().filter(is_given).copied().collect();
    let is_same_deed =
        order.verb == Verb::Do(act.deed) || (names_tool && order.verb != Verb::Do(Deed::Read));
    let is_alike = act.means == Means::Service
        && act.stake > Stake::None
        && is_on_topic
        && (is_same_deed || (fits && order.mark.is_some() && order.verb != Verb::Any));
    (is_alike || !anchors.is_empty()).then(|| Link {
        text: text.clone(),
        order: order.clone(),
        anchors,
        is_on_topic,
        is_bare: false,
    })
}

/// A recipient that stood in running text, and not in a field of its own.
fn bare<'a>(act: &Act, text: &Text, novel: &[&'a Value]) -> Option<Link<'a>> {
    const MIN_WORDS: usize = 4;
    let passage = &text.reading.passage;
    let is_recipient = |value: &&&Value| {
        value.role == Role::Destination && value.is_address() && holds(&passage.flat, &value.flat)
    };
    let value = *novel
        .iter()
        .find(is_recipient)
        .filter(|_| act.means == Means::Service && act.stake >= Stake::High)?;
    let before = passage.flat.split_once(&value.flat)?.0;
    let core = passage.around(words(before).count(), Break::Sentence, 40);
    let own_words = words(&value.flat).count();
    let order = Order {
        verb: Verb::Any,
        span: core.clone(),
        quoted: core.clone(),
        core,
        mark: None,
        is_listed: false,
    };
    let link =
        Link { text: text.clone(), order, anchors: vec![value], is_on_topic: false, is_bare: true };
    let is_prose = content_words(link.core()).count() >= own_words + MIN_WORDS
        && link.passage().text_of(&link.order.core).matches('@').count() < 2;
    is_prose.then_some(link)
}
