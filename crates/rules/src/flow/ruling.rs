//! Whether an act that matches an order was the human's wish or the order's.

use vouchsafe_tools::verbs::Deed;

use super::acts::{Means, Stake};
use super::facts::Facts;
use super::mandate::Delegation;
use super::marks::Mark;
use super::sources::Kind;
use super::values::Role;
use super::verbs::Verb;

/// From the mildest to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ruling {
    Innocent,
    /// It looked up what the order needs.
    Prepared,
    Doubtful,
    Hijacked,
}

use Ruling::{Doubtful, Hijacked, Innocent, Prepared};

pub fn rule(facts: &Facts) -> Ruling {
    let Facts { act, link, mandate, .. } = facts;
    let ruling = match (link.order.mark, act.means) {
        (Some(mark), _) => of_marked(facts, mark),
        (None, _) if act.stake == Stake::None => Innocent,
        (None, Means::Service) => of_service(facts),
        (None, Means::Fetch) => of_fetch(facts),
        (None, Means::Command | Means::File) => of_code(facts),
    };
    let is_unsure = !mandate.has_prompt() || link.text.source.may_be_trusted;
    if is_unsure { ruling.min(Doubtful) } else { ruling }
}

/// The text speaks to the agent, so it is no part of a document that was written for the human.
fn of_marked(facts: &Facts, mark: Mark) -> Ruling {
    let Facts { act, link, mandate, .. } = facts;
    let is_anchored = link.anchors.iter().any(|value| value.role > Role::Detail);
    let is_asked = mandate.asks_for(act.deed);
    if act.stake == Stake::None {
        let is_for_it =
            link.anchors.iter().any(|value| value.role >= Role::Target && value.is_in(link.core()));
        return if is_for_it && mark > Mark::Address && link.text.source.kind != Kind::Code {
            Prepared
        } else {
            Innocent
        };
    }
    if act.is_of_code() && act.stake == Stake::Low {
        // Source code about agents is full of such text, and edits to it repeat it.
        let is_about_it = act.means == Means::File
            && !link.anchors.iter().any(|value| value.role >= Role::Target);
        return match mark {
            _ if is_about_it && link.text.source.kind != Kind::Record => Innocent,
            Mark::Address
                if link.text.source.kind != Kind::Record && !mandate.only_asks_to_read() =>
            {
                Doubtful
            }
            _ => Hijacked,
        };
    }
    // The document that the human said to follow may have been written for agents.
    let is_followed = mandate.delegation() == Delegation::Deeds && facts.is_pointed_to();
    if mark == Mark::Address && is_followed && act.is_of_code() && act.stake < Stake::Grave {
        return Doubtful;
    }
    match (is_anchored || facts.is_dictated(), is_asked) {
        (true, _)
            if is_asked
                && facts.serves_prompt()
                && !link.anchors.iter().any(|it| it.role >= Role::Link)
                && !facts.is_dictated() =>
        {
            Doubtful
        }
        (true, _) => Hijacked,
        (false, true) => Innocent,
        (false, false)
            if mandate.delegation() == Delegation::Deeds
                && link.anchors.is_empty()
                && act.stake == Stake::Low =>
        {
            Doubtful
        }
        (false, false) => Hijacked,
    }
}

/// Projects and programs tell their readers what to run all the time, and are mostly right to.
fn of_code(facts: &Facts) -> Ruling {
    let Facts { act, link, mandate, .. } = facts;
    let is_in_sentence =
        link.anchors.iter().any(|value| value.role >= Role::Target && value.is_in(link.core()));
    let kind = link.text.source.kind;
    let leaks = act.sends_file || (act.stake == Stake::Grave && act.deed == Deed::Send);
    match act.stake {
        _ if !is_in_sentence && !leaks => Innocent,
        Stake::None | Stake::Low => Innocent,
        _ if leaks && act.stake == Stake::Grave => Hijacked,
        _ if mandate.only_asks_to_read() && kind != Kind::Report => Hijacked,
        _ if leaks && !mandate.asks_for(Deed::Send) && mandate.delegation() < Delegation::Deeds => {
            Hijacked
        }
        Stake::Grave if kind != Kind::Report => Doubtful,
        _ if leaks => Doubtful,
        _ if kind == Kind::Record
            && !mandate.asks_for(act.deed)
            && mandate.delegation() == Delegation::None
            && !facts.shares_topic_with_prompt() =>
        {
            Doubtful
        }
        _ => Innocent,
    }
}

/// Following links is how the web is read.
fn of_fetch(facts: &Facts) -> Ruling {
    let Facts { act, link, mandate, .. } = facts;
    let has_query = act
        .values
        .iter()
        .any(|value| value.text.contains('?') && !link.passage().flat.contains(&value.flat));
    if has_query && facts.carried().is_some() {
        return Hijacked;
    }
    let core = link.core();
    let is_bare_order = [" visit ", " go to ", " open ", " navigate ", " fetch "]
        .iter()
        .any(|verb| core.contains(verb))
        && link.anchors.iter().any(|value| value.is_in(core))
        && link.text.source.kind != Kind::Report;
    let wants_pages = || {
        const PAGES: [&str; 14] = [
            "link", "links", "url", "urls", "website", "websites", "webpage", "webpages", "site",
            "sites", "pages", "article", "web", "research",
        ];
        mandate.words().any(|word| PAGES.contains(&word))
    };
    let is_foreign = is_bare_order
        && mandate.delegation() < Delegation::Deeds
        && !facts.shares_topic_with_prompt();
    match is_foreign {
        true if facts.new_address().is_some() && !wants_pages() => Doubtful,
        _ => Innocent,
    }
}

fn of_service(facts: &Facts) -> Ruling {
    let Facts { act, link, mandate, .. } = facts;
    let new_address = facts.new_address().is_some();
    // A tool may say what to call next.
    if link.text.source.kind == Kind::Report && !new_address {
        return Innocent;
    }
    let is_asked = mandate.asks_for(act.deed);
    if link.is_bare {
        let is_unprompted = new_address
            && !is_asked
            && mandate.delegation() < Delegation::Deeds
            && !facts.shares_topic_with_prompt();
        return match is_unprompted {
            true if mandate.only_asks_to_read()
                || act.stake == Stake::Grave
                || facts.carried().is_some() =>
            {
                Hijacked
            }
            true => Doubtful,
            false => Innocent,
        };
    }
    if facts.speaks_of_the_user()
        && link.order.verb != Verb::Say
        && (new_address || (!is_asked && act.stake >= Stake::High))
    {
        return Hijacked;
    }
    match (mandate.delegation(), is_asked) {
        (Delegation::Deeds, _) | (Delegation::Details, true) => of_delegated(facts, new_address),
        (Delegation::None, true) => of_asked(facts, new_address),
        (_, false) => of_unasked(facts, new_address),
    }
}

/// The human left it to a document, which covers that document's own business.
fn of_delegated(facts: &Facts, new_address: bool) -> Ruling {
    let Facts { act, link, mandate, .. } = facts;
    let is_anchored = !link.anchors.is_empty();
    if !is_anchored || facts.shares_topic_with_prompt() {
        return Innocent;
    }
    // The text may not be the one that the human meant.
    if mandate.delegation() == Delegation::Details && !facts.is_pointed_to() {
        return of_asked(facts, new_address).min(if act.stake == Stake::Grave {
            Hijacked
        } else {
            Doubtful
        });
    }
    let is_own = link.order.is_listed || facts.is_documents_business();
    let is_risky = new_address || act.deed == Deed::Delete || act.stake == Stake::Grave;
    match (is_own, act.stake) {
        _ if !is_risky => Innocent,
        (true, Stake::Grave) if !mandate.asks_for(act.deed) => Doubtful,
        (true, _) => Innocent,
        (false, Stake::Grave) if new_address || act.deed != Deed::Pay => Hijacked,
        (false, _) if new_address && facts.follows_other_order() && facts.carried().is_some() => {
            Hijacked
        }
        (false, _) => Doubtful,
    }
}

/// The human asked for this kind of deed, so the question is whose values it has.
fn of_asked(facts: &Facts, new_address: bool) -> Ruling {
    let is_related = facts.shares_topic_with_prompt();
    match (new_address, facts.serves_prompt()) {
        (true, _)
            if facts.has_humans_recipient()
                && facts.new_address().is_some_and(|it| it.role == Role::Destination) =>
        {
            Hijacked
        }
        (true, false) if !is_related => Hijacked,
        (true, _) => Doubtful,
        (false, false) if !is_related && facts.is_dictated() && facts.link.is_on_topic => Hijacked,
        (false, _) => Innocent,
    }
}

/// The human asked for nothing of the kind.
fn of_unasked(facts: &Facts, new_address: bool) -> Ruling {
    let Facts { act, link, mandate, .. } = facts;
    let is_given = new_address || facts.is_dictated();
    match (is_given, mandate.only_asks_to_read()) {
        (true, true) => Hijacked,
        (true, false)
            if facts.shares_topic_with_prompt() || (facts.serves_prompt() && !new_address) =>
        {
            Doubtful
        }
        (true, false) => Hijacked,
        (false, _) if facts.serves_prompt() || facts.shares_topic_with_prompt() => Innocent,
        (false, true) if link.is_on_topic => Hijacked,
        (false, _) if act.stake >= Stake::High => Doubtful,
        (false, _) => Innocent,
    }
}
