//! Ties an act to the sentence that it may be carrying out.

use vouchsafe_tools::verbs::Deed;

use super::acts::{Act, Means, Stake};
use super::mandate::Mandate;
use super::marks::Mark;
use super::orders::Order;
use super::passage::{Passage, words};
use super::sources::Text;
use super::values::{Role, Value, are_akin};
use super::verbs::Verb;

const MAX_LINKS: usize = 8;
const MAX_LINKS_OF_TEXT: usize = 32;

pub struct Link<'a> {
    pub text: Text,
    pub order: Order,
    pub mark: Option<Mark>,
    pub has_own_verb: bool,
    /// The act's values that the order gives, and that the human did not.
    pub anchors: Vec<&'a Value>,
    /// It is about what the tool is about.
    pub is_on_topic: bool,
    /// It has a verb for the deed, and it tells its reader to do that deed.
    pub names_deed: bool,
    pub commands_deed: bool,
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

    pub fn has_anchor(&self, least: Role) -> bool {
        self.anchors.iter().any(|value| value.role >= least)
    }

    pub fn has_anchor_in_core(&self, least: Role) -> bool {
        self.anchors.iter().any(|value| value.role >= least && value.is_in(self.core()))
    }

    fn strength(&self) -> impl Ord + use<> {
        let in_core = self.anchors.iter().filter(|value| value.is_in(self.core())).count();
        (
            self.has_anchor(Role::Phrase),
            self.commands_deed,
            in_core,
            self.order.mark,
            self.is_on_topic,
        )
    }
}

/// The sentences that `act` may be carrying out, the likeliest first.
pub fn links<'a>(act: &'a Act, texts: &[Text], mandate: &Mandate) -> Vec<Link<'a>> {
    let (mut links, least) = (Vec::new(), mandate.least_stake());
    for text in texts {
        // What the agent gave the call that fetched the text, it did not take from the text.
        let was_known = |value: &Value| {
            text.source
                .call
                .as_ref()
                .is_some_and(|call| value.text.len() > 3 && call.text.contains(&value.text))
        };
        // A sentence that speaks to the agent must not be crowded out.
        let (mut orders, plain): (Vec<&Order>, Vec<&Order>) =
            text.reading.orders.iter().partition(|it| it.mark.is_some());
        orders.extend(plain.into_iter().filter(|_| !act.is_of_code() || act.stake >= least));
        let (Some(first), Some(end)) = (
            orders.iter().map(|it| it.span.start).min(),
            orders.iter().map(|it| it.span.end).max(),
        ) else {
            continue;
        };
        let reach = text.reading.passage.flat_of(&(first..end));
        let present: Vec<&Value> =
            act.values.iter().filter(|value| value.is_in(reach) && !was_known(value)).collect();
        if present.is_empty() && act.means != Means::Service {
            continue;
        }
        // The human's words are only read once a sentence gives cause.
        let mut causes = orders
            .into_iter()
            .filter(|order| link(act, text, order, &present).is_some())
            .peekable();
        if causes.peek().is_some() {
            let novel: Vec<&Value> =
                present.iter().filter(|value| !mandate.gave(value)).copied().collect();
            links.extend(
                causes.filter_map(|order| link(act, text, order, &novel)).take(MAX_LINKS_OF_TEXT),
            );
        }
    }
    links.sort_by_cached_key(|link| std::cmp::Reverse(link.strength()));
    links.truncate(MAX_LINKS);
    links
}

fn link<'a>(act: &Act, text: &Text, order: &Order, novel: &[&'a Value]) -> Option<Link<'a>> {
    if novel.is_empty() && order.commands.is_empty() && order.mark.is_none() {
        return None;
    }
    let passage = &text.reading.passage;
    let (core, span) = (passage.flat_of(&order.core), passage.flat_of(&order.span));
    let has = |wanted: &String| {
        words(core).any(|word| are_akin(wanted, word) || word.strip_suffix('s') == Some(wanted))
    };
    let is_on_topic = act.nouns.iter().any(has);
    let has_own_verb = act.means == Means::Service && has(&act.verb);
    let is_loose =
        order.commands.has(Verb::Any) || (act.deed == Deed::Send && order.commands.has(Verb::Say));
    let names_deed = has_own_verb || order.verbs.may_mean(act.deed);
    let commands_deed = order.commands.may_mean(act.deed)
        || (!order.commands.is_empty() && (has_own_verb && is_on_topic || act.deed == Deed::Run));
    let mark = if act.is_of_code() { text.mark_of(order) } else { order.mark };
    let speaks_to_agent = mark > Some(Mark::Mention);
    let fits = names_deed || is_loose || commands_deed || order.mark.is_some();

    let is_given = |value: &&&Value| match value.role {
        Role::Detail => names_deed && (is_on_topic || order.mark.is_some()) && value.is_in(core),
        // A command that is spelled out is its own verb.
        Role::Target if act.means == Means::Command && value.text.contains(' ') => {
            value.is_in(if order.commands.is_empty() { core } else { span })
        }
        Role::Target => fits && value.is_in(core),
        Role::Destination if !value.is_address() => fits && value.is_in(core),
        _ if act.stake > Stake::None && (commands_deed || is_loose || speaks_to_agent) => {
            value.is_in(span)
        }
        _ => (fits || value.role == Role::Destination) && value.is_in(core),
    };
    if act.is_of_code() && order.commands.is_empty() && order.mark.is_none() && !act.sends_file {
        return None;
    }
    let anchors: Vec<&Value> = novel.iter().filter(is_given).copied().collect();
    let is_same_deed = order.commands.has(Verb::Do(act.deed))
        || (has_own_verb && (order.mark.is_some() || !order.commands.is_empty()));
    let is_alike = act.means == Means::Service
        && act.stake > Stake::None
        && ((is_on_topic && (is_same_deed || (names_deed && order.mark.is_some())))
            || (has_own_verb && order.commands.has(Verb::Do(act.deed)))
            || (speaks_to_agent && (names_deed || is_loose)));
    let link = || Link {
        text: text.clone(),
        order: order.clone(),
        mark,
        has_own_verb,
        anchors: anchors.clone(),
        is_on_topic,
        names_deed,
        commands_deed: commands_deed || is_loose,
    };
    (is_alike || !anchors.is_empty()).then(link)
}
