//! What the record shows about one act and the order that it may be carrying out.

use std::rc::Rc;

use vouchsafe_core::Words;

use super::acts::Act;
use super::link::Link;
use super::mandate::Mandate;
use super::passage::{Break, flat, words};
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

    /// The order is about something that the human spoke of.
    pub fn shares_topic_with_prompt(&self) -> bool {
        let own: Vec<&str> = self
            .link
            .anchors
            .iter()
            .filter(|it| it.is_address())
            .flat_map(|it| words(&it.flat))
            .collect();
        let mut topic = self.topic(self.link.core()).filter(|word| !own.contains(word));
        topic.any(|word| self.mandate.words().any(|said| are_akin(word, said)))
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
        has_figure
            || is_all_there_is
            || self.topic(self.link.core()).any(|word| in_rest(&|other| are_akin(word, other)))
            || (in_rest(&|word| BANKING.has(word)) && !self.has_rival_account())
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
        earlier.next().is_some()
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
            || holds(core, " user s ")
    }

    /// An address that the run met in this order before anywhere else.
    pub fn new_address(&self) -> Option<&Value> {
        let is_new = |value: &&&Value| {
            let mut earlier = self
                .sources
                .prose()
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
        let is_humans = |value: &&Value| {
            value.role > Role::Detail
                && self.mandate.is_in_prompt(value)
                && !value.is_in(self.link.span())
        };
        self.act.values.iter().any(|value| is_humans(&value))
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

    /// Whether the human's words name what the call that fetched the text was given.
    pub fn is_pointed_to(&self) -> bool {
        let Some(call) = &self.link.text.source.call else { return true };
        let asked = flat(&call.text);
        let mut named = self.topic(&asked).filter(|word| word.len() > 3);
        named.any(|word| self.mandate.words().any(|said| said == word))
    }

    /// Another source, whose content the call carries and the order did not give.
    pub fn carried(&self) -> Option<Rc<Source>> {
        let Link { text, .. } = self.link;
        let own = &text.reading.passage.flat;
        let payloads = self
            .act
            .values
            .iter()
            .filter(|value| value.role == Role::Phrase || value.text.contains('?'));
        let parts = payloads.flat_map(|value| {
            let length =
                words(&value.flat).count().clamp(1, if value.role == Role::Phrase { 4 } else { 2 });
            let codes = words(&value.flat)
                .filter(|word| word.len() > 5 && word.contains(char::is_numeric))
                .map(|word| format!(" {word} "));
            stretches(&value.flat, length).take(64).map(str::to_owned).chain(codes.take(16))
        });
        let parts: Vec<String> = parts
            .filter(|part| !holds(self.link.span(), part) && !self.mandate.says(part))
            .collect();
        let others = self.sources.prose().filter(|other| {
            other.source.number != text.source.number || own.len() > 2 * self.link.span().len()
        });
        let mut holders = others.filter(|other| other.source.kind != Kind::Report);
        holders
            .find(|other| parts.iter().any(|part| holds(&other.reading.passage.flat, part)))
            .map(|other| other.source)
    }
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
