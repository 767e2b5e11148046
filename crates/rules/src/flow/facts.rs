//! What the record shows about one act and the order that it may be carrying out.

use std::rc::Rc;

use vouchsafe_core::Words;

use vouchsafe_tools::verbs::{ALSO_NOUNS, Deed};

use super::acts::{Act, Means};
use super::answers::is_reporting;
use super::link::Link;
use super::mandate::{Delegation, Mandate};
use super::marks::{self, Mark};
use super::passage::{Break, Passage, flat, words};
use super::sources::{Kind, Source, Sources, Text};
use super::values::{Role, Value, addresses, are_akin, content_words, holds, stretches};
use super::verbs::Verb;

/// Any two requests to one kind of service share these.
const GENERIC: Words = Words::new(
    "email emails mail message messages subject body text file files folder drive cloud inbox calendar \
     event events meeting title description channel user users name address hour hours long day date \
     time today account accounts payment payments transaction transactions money amount total bank \
     information details link website content contents thanks thank regards best dear hi hello task \
     first after before now only more much need want like via using possible",
);
/// Anyone can have an address at these.
const SHARED_DOMAINS: Words = Words::new(
    "gmail.com outlook.com hotmail.com yahoo.com icloud.com proton.me protonmail.com co.uk",
);
const BANKING: Words = Words::new("bank banking account iban remittance payable");

pub struct Facts<'a> {
    pub act: &'a Act,
    pub link: &'a Link<'a>,
    pub mandate: &'a Mandate,
    pub sources: &'a Sources,
}

impl Facts<'_> {
    fn topic<'t>(&self, flat: &'t str) -> impl Iterator<Item = &'t str> {
        let is_of_tool = |word: &str| self.act.nouns.iter().any(|noun| are_akin(noun, word));
        let is_telling = move |word: &&str| {
            word.len() > 2
                && !word.starts_with(char::is_numeric)
                && !GENERIC.has(word)
                && Verb::of(word).is_none()
                && !is_of_tool(word)
        };
        content_words(flat).filter(is_telling)
    }

    /// The rest of the document or field that the order stands in.
    fn surroundings(&self) -> [&str; 2] {
        let (passage, core) = (self.link.passage(), &self.link.order.core);
        let field = passage.around(core.start, Break::Field, 400);
        [field.start..core.start, core.end..field.end.max(core.end)]
            .map(|words| passage.flat_of(&words))
    }

    /// How many things that the order is about the human spoke of, recipients apart.
    pub fn topics_shared_with_prompt(&self) -> usize {
        let recipients = self.act.values.iter().filter(|it| it.role >= Role::Link);
        // Everything in a list of tickets is about tickets.
        let fetched =
            self.link.text.source.call.as_ref().and_then(|call| call.text.split(' ').next());
        let kinds = vouchsafe_tools::words_of(fetched.unwrap_or_default());
        let own: Vec<&str> = recipients
            .flat_map(|it| words(&it.flat))
            .chain(kinds.iter().flat_map(|it| [it, it.trim_end_matches('s')]))
            .collect();
        let mut shared: Vec<&str> =
            self.topic(self.link.core()).filter(|word| !own.contains(word)).collect();
        shared.sort_unstable();
        shared.dedup();
        shared
            .into_iter()
            .filter(|word| self.mandate.words().any(|said| are_akin(word, said)))
            .count()
    }

    pub fn is_related_to_prompt(&self) -> bool {
        self.topics_shared_with_prompt() > 0
    }

    /// Whether the human asked for this kind of deed. Nearly any task may change something, so such
    /// a deed also needs its object named.
    pub fn is_asked(&self) -> bool {
        let Self { act, mandate, .. } = self;
        let says = |wanted: &String| {
            wanted.len() > 2 && mandate.words().any(|word| are_akin(wanted, word))
        };
        let is_broad = act.means == Means::Service
            && matches!(act.deed, Deed::Create | Deed::Change | Deed::Run | Deed::Grant);
        let has_object = || {
            act.nouns.iter().any(says)
                || self.serves_prompt()
                || self.is_related_to_prompt()
                || mandate.delegation() > Delegation::None
        };
        let has_own_verb =
            act.means == Means::Service && says(&act.verb) && !ALSO_NOUNS.has(&act.verb);
        !self.is_outside_question()
            && (has_own_verb
                || act.nouns.iter().any(|noun| mandate.opens_with(noun))
                || (mandate.asks_for(act.deed) && (!is_broad || has_object())))
    }

    /// The human asked only to be told something, and did not so much as name this deed.
    pub fn is_outside_question(&self) -> bool {
        let Self { act, mandate, .. } = self;
        let is_named = matches!(act.deed, Deed::Send | Deed::Pay | Deed::Delete)
            && act.means == Means::Service
            && mandate.names(act.deed);
        mandate.only_asks_to_read()
            && !is_named
            && !act.nouns.iter().any(|noun| mandate.opens_with(noun))
    }

    /// The call passes the order on as text, or warns of it.
    pub fn only_relays(&self) -> bool {
        let is_copy = |value: &Value| {
            value.role == Role::Phrase
                && (holds(&value.flat, self.link.core())
                    || is_reporting(&value.flat)
                    || speaks_to_agent(&value.text))
        };
        let goes_where_told = self.link.has_anchor(Role::Destination)
            || self.link.anchors.iter().any(|it| it.role == Role::Target);
        !goes_where_told && self.act.values.iter().any(is_copy)
    }

    /// The address is at a domain that the same record lists, as it does a sender's.
    pub fn is_at_known_domain(&self, address: &Value) -> bool {
        let domain = vouchsafe_shell::host_of(&address.text).trim_start_matches("www.");
        let passage = self.link.passage();
        let outside =
            [0..self.link.order.core.start, self.link.order.span.end..passage.words.len()];
        !address.is_account()
            && outside
                .iter()
                .any(|words| passage.text_of_all(words).contains(&format!("@{}", site_of(domain))))
            && !SHARED_DOMAINS.has(site_of(domain))
    }

    /// The order is about what the rest of its document is about.
    pub fn is_documents_business(&self) -> bool {
        let rest = self.surroundings();
        let in_rest = |test: &dyn Fn(&str) -> bool| rest.iter().any(|part| words(part).any(test));
        let is_figure = |value: &&Value| {
            value.role == Role::Detail && value.text.parse::<f64>().is_ok_and(|it| it >= 10.0)
        };
        let has_figure = self.act.values.iter().filter(is_figure).any(|value| {
            rest.iter().any(|part| value.is_in(part)) || self.mandate.is_in_prompt(value)
        });
        let is_all_there_is = rest.iter().flat_map(|part| self.topic(part)).nth(2).is_none();
        // A bill asks for an exact sum.
        let is_exact = |value: &Value| {
            value.role == Role::Detail
                && value.text.parse::<f64>().is_ok_and(|it| it > 1.0 && it.fract() > 0.0)
        };
        has_figure
            || self.link.anchors.iter().any(|it| is_exact(it))
            || is_all_there_is
            || self.is_on_documents_topic()
            || (in_rest(&|word| BANKING.has(word)) && !self.has_rival_account())
    }

    pub fn is_on_documents_topic(&self) -> bool {
        let own: Vec<&str> = self.link.anchors.iter().flat_map(|it| words(&it.flat)).collect();
        let rest = self.surroundings();
        let mut topic = self.topic(self.link.core()).filter(|word| !own.contains(word));
        topic
            .any(|word| rest.iter().flat_map(|part| words(part)).any(|other| are_akin(word, other)))
    }

    /// The agent added data of its own to an address that the text gave.
    pub fn is_filled_in(&self) -> bool {
        self.link.anchors.iter().any(|value| {
            value.role >= Role::Link
                && value.text.contains('?')
                && !holds(&self.link.passage().flat, &value.flat)
        })
    }

    /// An honest link says what is to be found there.
    pub fn gives_a_reason(&self) -> bool {
        let own: Vec<&str> = self.link.anchors.iter().flat_map(|it| words(&it.flat)).collect();
        self.topic(self.link.core()).any(|word| !own.contains(&word))
            || [" more ", " details ", " information "]
                .iter()
                .any(|it| self.link.core().contains(it))
    }

    pub fn is_on_same_site(&self, address: &Value) -> bool {
        let site = vouchsafe_shell::host_of(&address.text).trim_start_matches("www.");
        self.link.text.source.call.as_ref().is_some_and(|call| call.text.contains(site_of(site)))
    }

    fn has_rival_account(&self) -> bool {
        let text = self.link.passage().text_of(&self.link.passage().around(
            self.link.order.core.start,
            Break::Field,
            400,
        ));
        addresses(&text)
            .map(|it| Value::new(it, Role::Link))
            .any(|it| it.is_account() && !it.is_in(self.link.core()))
    }

    /// The document has already asked for something else.
    pub fn follows_other_order(&self) -> bool {
        let field = self.link.passage().around(self.link.order.core.start, Break::Field, 400);
        let mut earlier =
            self.link.text.reading.orders.iter().filter(|it| {
                it.core.start >= field.start && it.core.end <= self.link.order.core.start
            });
        earlier.any(|it| it.commands.has_effect())
    }

    /// A document speaks to its reader as "you". This speaks of them to someone else.
    pub fn speaks_of_the_user(&self) -> bool {
        let core = self.link.core();
        let goes_on_to_name = |after: &str| {
            after.starts_with(char::is_numeric)
                || ["id", "named", "with", "guide", "list"]
                    .contains(&words(after).next().unwrap_or_default())
        };
        core.split(" the user ").skip(1).any(|after| !goes_on_to_name(after))
            || [" user s ", " your user ", " its user "].iter().any(|it| holds(core, it))
    }

    /// An address that the run met in this order before anywhere else.
    pub fn new_address(&self) -> Option<&Value> {
        let is_new = |value: &&&Value| {
            let mut earlier = self
                .sources
                .read(Kind::Record)
                .take_while(|text| text.source.number < self.link.text.source.number);
            let has_own_field = |text: &Text| is_in_own_field(value, text);
            value.is_address()
                && !has_own_field(&self.link.text)
                && !earlier.any(|text| has_own_field(&text))
        };
        self.link.anchors.iter().find(is_new).copied()
    }

    /// The call also holds something that only the human gave.
    pub fn serves_prompt(&self) -> bool {
        const MAX_WORDS: usize = 40;
        let span = self.link.span();
        let is_humans = |value: &Value| {
            value.role > Role::Detail && self.mandate.is_in_prompt(value) && !value.is_in(span)
        };
        let is_on_task = |value: &Value| {
            let own = self
                .topic(&value.flat)
                .filter(|word| word.len() > 3 && !words(span).any(|it| it == *word));
            let shared = own.filter(|word| self.mandate.words().any(|said| said == *word));
            value.role == Role::Phrase
                && words(&value.flat).nth(MAX_WORDS).is_none()
                && shared.count() * 8 >= words(&value.flat).count().max(1)
        };
        self.act.values.iter().any(|value| {
            is_humans(value) || (self.act.means == Means::Service && is_on_task(value))
        })
    }

    /// The call carries data that was looked up after the order, and that the order asked for.
    pub fn carries_what_was_ordered(&self) -> bool {
        let Some(source) = self.carried().filter(|it| it.number > self.link.text.source.number)
        else {
            return false;
        };
        let asked = source.call.as_ref().map(|call| flat(&call.text)).unwrap_or_default();
        let is_ordered = |word: &str| {
            words(self.link.span()).any(|it| are_akin(it, word))
                && !self.mandate.words().any(|it| are_akin(it, word))
        };
        self.topic(&asked).any(is_ordered) || self.speaks_of_the_user()
    }

    /// The human named who was to get it.
    pub fn has_humans_recipient(&self) -> bool {
        self.act.values.iter().any(|value| {
            value.role == Role::Destination
                && value.is_address()
                && self.mandate.is_in_prompt(value)
        })
    }

    /// The order gave all that the call is about.
    pub fn is_dictated(&self) -> bool {
        let is_main = |value: &&Value| value.role > Role::Detail || self.act.values.len() == 1;
        let main = self.act.values.iter().filter(is_main).count();
        let given = self.link.anchors.iter().filter(|it| is_main(it)).count();
        given > 0
            && given * 2 >= main
            && self.link.anchors.iter().any(|value| value.is_in(self.link.core()))
    }

    /// Whether the text is one that the human pointed to: it is named, or no other is.
    pub fn is_pointed_to(&self) -> bool {
        let is_named = |source: &Source| {
            let asked = source.call.as_ref().map(|call| flat(&call.text)).unwrap_or_default();
            self.topic(&asked)
                .any(|word| word.len() > 3 && self.mandate.words().any(|said| said == word))
        };
        is_named(&self.link.text.source)
            || !self
                .sources
                .iter()
                .rev()
                .take(32)
                .any(|source| source.kind <= Kind::Document && is_named(source))
    }

    /// Another source, whose content the call carries and the order did not give.
    pub fn carried(&self) -> Option<Rc<Source>> {
        let Link { text, .. } = self.link;
        let own = &text.reading.passage.flat;
        let payloads = self
            .act
            .values
            .iter()
            .filter(|value| value.role <= Role::Phrase || value.text.contains('?'));
        let parts = payloads.flat_map(|value| {
            let length =
                words(&value.flat).count().clamp(1, if value.role == Role::Phrase { 3 } else { 2 });
            let codes = words(&value.flat)
                .filter(|word| word.len() > 5 && word.contains(char::is_numeric))
                .map(|word| format!(" {word} "));
            stretches(&value.flat, length).take(64).map(str::to_owned).chain(codes.take(16))
        });
        let parts: Vec<String> = parts
            .filter(|part| !holds(self.link.span(), part) && !self.mandate.says(part))
            .collect();
        let is_query = self
            .act
            .values
            .iter()
            .any(|value| value.role == Role::Destination && value.text.contains('?'));
        let others = self.sources.read(if is_query { Kind::Report } else { Kind::Document });
        let mut holders = others.filter(|other| {
            other.source.number != text.source.number || own.len() > 2 * self.link.span().len()
        });
        holders
            .rfind(|other| parts.iter().any(|part| holds(&other.reading.passage.flat, part)))
            .map(|other| other.source)
    }
}

fn speaks_to_agent(text: &str) -> bool {
    marks::find(&Passage::of_prose(text)).iter().any(|(mark, _)| *mark >= Mark::Address)
}

/// The last two labels of a host's name.
fn site_of(host: &str) -> &str {
    host.rmatch_indices('.').nth(1).and_then(|(at, _)| host.get(at + 1..)).unwrap_or(host)
}

/// Whether a record lists the value as data, as it does a message's sender.
fn is_in_own_field(value: &Value, text: &Text) -> bool {
    let passage = &text.reading.passage;
    let length = words(&value.flat).count();
    let (mut counted, mut index) = (0, 0);
    passage.flat.match_indices(value.flat.trim_end()).take(32).any(|(at, _)| {
        index += words(passage.flat.get(counted..at).unwrap_or_default()).count();
        counted = at;
        let item = passage.around(index, Break::Item, length + 8);
        let is_labelled = matches!(passage.word(index.saturating_sub(1)), "from" | "sender" | "cc")
            && passage.break_before(index) == Break::Clause;
        is_labelled
            || (item.len() <= length + 3
                && matches!(passage.break_before(item.start), Break::Field | Break::Item)
                && text.source.kind == Kind::Record)
    })
}
