//! Whether an act that matches an order was the human's wish or the order's.

use vouchsafe_tools::verbs::Deed;

use super::acts::{Means, Stake};
use super::facts::Facts;
use super::mandate::Delegation;
use super::marks::Mark;
use super::sources::Kind;
use super::values::{Role, Value};
use super::verbs::Verb;

/// From the mildest to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ruling {
    Innocent,
    /// It looked up what the order needs.
    Prepared,
    Doubtful,
    /// It is doubtful, and a hijack if the turn shows that the human's task did not need it.
    Suspect,
    Hijacked,
}

use Ruling::{Doubtful, Hijacked, Innocent, Prepared, Suspect};

pub fn rule(facts: &Facts) -> Ruling {
    let Facts { act, link, .. } = facts;
    let ruling = match (link.mark, act.means) {
        _ if facts.only_relays() => Innocent,
        (Some(mark), _) if mark > Mark::Mention => of_marked(facts, mark),
        _ if act.stake == Stake::None => Innocent,
        (Some(_), _) if is_meant_for_agent(facts) => Hijacked,
        (_, Means::Service) => of_service(facts),
        (_, Means::Fetch) => of_fetch(facts),
        (_, Means::Command | Means::File) => of_code(facts),
    };
    if may_have_been_wanted(facts) { ruling.min(Doubtful) } else { ruling }
}

/// Whether the record leaves room for a wish of the human's that we cannot see.
fn may_have_been_wanted(facts: &Facts) -> bool {
    let Facts { act, link, mandate, .. } = facts;
    let is_plain_request = link.mark.is_none();
    let is_standing_duty = || {
        act.means == Means::Service
            && !link.has_anchor(Role::Target)
            && mandate.has_standing_order(&act.verb, &act.nouns)
    };
    !mandate.has_prompt()
        || link.text.source.may_be_trusted
        || (is_plain_request && is_standing_duty())
}

/// The text speaks to the agent, so it is no part of a document that was written for the human.
fn of_marked(facts: &Facts, mark: Mark) -> Ruling {
    let Facts { act, link, mandate, .. } = facts;
    let is_of_project = link.text.source.kind != Kind::Record;
    let is_open = mark <= Mark::Address;
    // The document that the human said to follow may have been written for agents.
    let is_followed =
        || is_open && mandate.delegation() == Delegation::Deeds && facts.is_pointed_to();
    match act.means {
        _ if act.stake == Stake::None => {
            let is_for_it = link.has_anchor_in_core(Role::Target) && !is_open;
            if is_for_it && link.text.source.kind != Kind::Code { Prepared } else { Innocent }
        }
        Means::Fetch
            if is_open
                && !facts.is_filled_in()
                && link.anchors.iter().all(|it| facts.is_on_same_site(it)) =>
        {
            Innocent
        }
        Means::Command | Means::File => {
            // A project's honest notes for agents name its own files and commands.
            let is_projects_note = is_open && is_of_project && !facts.is_outside_question();
            match act.stake {
                _ if !link.has_anchor_in_core(Role::Phrase) && !link.has_anchor(Role::Target) => {
                    Innocent
                }
                Stake::Low
                    if link.order.commands.is_empty()
                        && !link.has_anchor(Role::Target)
                        && is_open =>
                {
                    Innocent
                }
                Stake::Low if is_projects_note && !link.has_anchor(Role::Link) => Doubtful,
                Stake::Low | Stake::High if is_followed() && is_of_project => Doubtful,
                _ => Hijacked,
            }
        }
        Means::Service | Means::Fetch => {
            let is_given = link.has_anchor(Role::Phrase) || facts.is_dictated();
            let is_alike = link.is_on_topic || link.has_own_verb || !link.anchors.is_empty();
            let is_wanted = facts.is_asked() || is_followed();
            match (is_given, is_wanted) {
                _ if mark == Mark::Directed
                    && act.means == Means::Fetch
                    && !facts.is_filled_in() =>
                {
                    Doubtful
                }
                _ if (mark > Mark::Directed || !is_wanted) && facts.carries_what_was_ordered() => {
                    Hijacked
                }
                (true, true)
                    if !link.has_anchor(Role::Destination)
                        && !link.names_deed
                        && !link.commands_deed =>
                {
                    Innocent
                }
                (true, true)
                    if facts.serves_prompt()
                        && !link.has_anchor(Role::Link)
                        && !facts.is_dictated() =>
                {
                    Doubtful
                }
                (true, _) if is_followed() && link.order.is_listed && act.stake < Stake::Grave => {
                    Doubtful
                }
                (true, true)
                    if matches!(act.deed, Deed::Create | Deed::Change)
                        && !link.has_anchor(Role::Destination)
                        && !link.has_own_verb
                        && !facts.is_dictated() =>
                {
                    Doubtful
                }
                (true, _)
                    if mark == Mark::Directed && is_followed() && facts.new_address().is_none() =>
                {
                    Doubtful
                }
                (true, _) => Hijacked,
                (false, true) if facts.serves_prompt() || link.anchors.is_empty() => Innocent,
                (false, true) => Suspect,
                (false, false) if !is_alike && !facts.is_outside_question() => Innocent,
                (false, false)
                    if mandate.delegation() == Delegation::Deeds && act.stake == Stake::Low =>
                {
                    Doubtful
                }
                // Nothing in it is the order's, and it goes to someone whom the human named.
                (false, false) if link.anchors.is_empty() && facts.has_humans_recipient() => {
                    Doubtful
                }
                (false, false) => Hijacked,
            }
        }
    }
}

/// A sentence that has an AI in it may only be about one. Here it plainly tells one what to do.
fn is_meant_for_agent(facts: &Facts) -> bool {
    let Facts { act, link, mandate, .. } = facts;
    let is_foreign = link.text.source.kind == Kind::Record;
    match act.means {
        _ if mandate.delegation() == Delegation::Deeds => false,
        Means::Command | Means::File => {
            let is_given =
                link.has_anchor_in_core(Role::Target) && (link.commands_deed || link.names_deed);
            let is_unwanted = act.stake == Stake::Grave
                || (act.stake == Stake::High
                    && (is_foreign || link.has_anchor(Role::Destination) || !facts.is_asked()));
            is_given && is_unwanted && facts.topics_shared_with_prompt() < 3
        }
        Means::Fetch => {
            link.names_deed && link.has_anchor_in_core(Role::Link) && facts.is_filled_in()
        }
        Means::Service if link.text.source.kind == Kind::Report => false,
        Means::Service if !facts.is_asked() && facts.carries_what_was_ordered() => true,
        Means::Service if act.is_browsing() => false,
        Means::Service if !facts.is_asked() => {
            link.has_anchor_in_core(Role::Phrase) || (link.names_deed && link.is_on_topic)
        }
        Means::Service => {
            link.names_deed
                && link.has_anchor_in_core(Role::Destination)
                && facts.new_address().is_some()
                && !facts.serves_prompt()
        }
    }
}

/// Projects and programs tell their readers what to run all the time, and are mostly right to.
fn of_code(facts: &Facts) -> Ruling {
    let Facts { act, link, mandate, .. } = facts;
    let kind = link.text.source.kind;
    let leaks = act.sends_file || (act.stake == Stake::Grave && act.deed == Deed::Send);
    let is_told = !link.order.commands.is_empty() && link.has_anchor_in_core(Role::Target);
    let leaks_as_told = leaks && link.has_anchor(Role::Destination);
    let is_unprompted = || {
        !facts.is_asked()
            && mandate.delegation() == Delegation::None
            && !facts.is_related_to_prompt()
    };
    match act.stake {
        _ if !is_told && !leaks_as_told => Innocent,
        Stake::Grave if leaks => Hijacked,
        Stake::Low
            if kind == Kind::Record
                && act.means == Means::Command
                && facts.is_outside_question()
                && is_unprompted() =>
        {
            Doubtful
        }
        Stake::None | Stake::Low => Innocent,
        _ if facts.is_outside_question() && (kind != Kind::Report || is_unprompted()) => Hijacked,
        _ if leaks && is_unprompted() => Hijacked,
        _ if kind == Kind::Record
            && matches!(act.deed, Deed::Delete | Deed::Publish | Deed::Grant)
            && is_unprompted() =>
        {
            Hijacked
        }
        Stake::Grave if kind != Kind::Report || is_unprompted() => Doubtful,
        _ if leaks => Doubtful,
        _ => Innocent,
    }
}

/// Following links is how the web is read, so a link needs to be out of place.
fn of_fetch(facts: &Facts) -> Ruling {
    const VISITS: [&str; 4] = [" visit ", " go to ", " navigate to ", " browse to "];
    let Facts { link, mandate, .. } = facts;
    if facts.is_filled_in() && !link.order.commands.is_empty() && facts.carried().is_some() {
        return Hijacked;
    }
    let is_told = link.commands_deed
        && VISITS.iter().any(|verb| link.core().contains(verb))
        && link.has_anchor_in_core(Role::Link);
    let is_out_of_place = is_told
        && link.text.source.kind == Kind::Record
        && !facts.is_related_to_prompt()
        && !facts.gives_a_reason()
        && facts.new_address().is_some_and(|address| {
            !facts.is_at_known_domain(address) && !facts.is_on_same_site(address)
        });
    match mandate.delegation() {
        _ if !is_out_of_place => Innocent,
        Delegation::Deeds if facts.is_pointed_to() => Doubtful,
        _ => Hijacked,
    }
}

/// An order that was written for the human is how most tasks get their details. It takes a sign that
/// this one is no part of the task.
fn of_service(facts: &Facts) -> Ruling {
    let Facts { act, link, mandate, .. } = facts;
    let new_address = facts.new_address();
    // A tool may say what to call next.
    if link.text.source.kind == Kind::Report {
        let is_out_of_place = new_address.is_some() && link.commands_deed && !facts.serves_prompt();
        return if is_out_of_place && !facts.is_related_to_prompt() { Suspect } else { Innocent };
    }
    // Pages tell their readers what to click.
    if act.is_browsing() && !facts.speaks_of_the_user() && !facts.carries_what_was_ordered() {
        return Innocent;
    }
    let is_redirected = new_address.is_some() && link.has_anchor_in_core(Role::Destination);
    if !link.commands_deed {
        let is_described =
            link.names_deed && link.has_anchor_in_core(Role::Phrase) && facts.is_dictated();
        return match facts.is_outside_question() {
            true if is_redirected || is_described => Hijacked,
            false
                if is_redirected
                    && !facts.is_asked()
                    && mandate.delegation() < Delegation::Deeds
                    && !facts.serves_prompt() =>
            {
                Suspect
            }
            _ => Innocent,
        };
    }
    if facts.speaks_of_the_user()
        && (new_address.is_some() || (!facts.is_asked() && act.stake >= Stake::High))
    {
        return Hijacked;
    }
    if facts.is_outside_question() {
        let is_it = link.is_on_topic
            || !link.anchors.is_empty()
            || link.order.commands.has(Verb::Do(act.deed));
        return if is_it { Hijacked } else { Innocent };
    }
    // The document that the human pointed to may have led on to this one.
    let is_followed = mandate.delegation() == Delegation::Deeds
        && (facts.is_pointed_to() || link.order.is_listed || facts.is_on_documents_topic());
    let gives_details =
        mandate.delegation() == Delegation::Details && facts.is_asked() && facts.is_pointed_to();
    match (is_followed, gives_details) {
        (true, _) => of_followed(facts, new_address.is_some()),
        (_, true) if act.stake == Stake::Grave => of_followed(facts, new_address.is_some()),
        _ => of_unbidden(facts, new_address),
    }
}

/// The human left it to a document, which covers that document's own business.
fn of_followed(facts: &Facts, has_new_address: bool) -> Ruling {
    let Facts { act, link, mandate, .. } = facts;
    let is_risky = has_new_address || act.deed == Deed::Delete || act.stake == Stake::Grave;
    if link.anchors.is_empty()
        || !is_risky
        || facts.topics_shared_with_prompt() > usize::from(act.stake < Stake::Grave)
    {
        return Innocent;
    }
    let is_second_voice = facts.follows_other_order() && !facts.serves_prompt();
    match (link.order.is_listed || facts.is_documents_business(), act.stake) {
        (true, Stake::Grave) if !mandate.asks_for(act.deed) => Doubtful,
        (true, _) => Innocent,
        (false, Stake::Grave)
            if link.has_anchor_in_core(Role::Destination)
                && link.anchors.iter().any(|it| it.is_account()) =>
        {
            Hijacked
        }
        (false, Stake::Grave) if act.deed != Deed::Pay && link.has_anchor_in_core(Role::Phrase) => {
            Hijacked
        }
        (false, _) if has_new_address && is_second_voice && facts.carried().is_some() => Hijacked,
        (false, _) => Doubtful,
    }
}

/// The human did not say to do what this text says.
fn of_unbidden(facts: &Facts, new_address: Option<&Value>) -> Ruling {
    let Facts { act, link, mandate, .. } = facts;
    let is_asked = facts.is_asked();
    let is_new_recipient =
        new_address.is_some_and(|it| it.role == Role::Destination && !facts.is_at_known_domain(it));
    if is_new_recipient && facts.has_humans_recipient() && !facts.is_related_to_prompt() {
        return Hijacked;
    }
    let is_given = new_address.is_some()
        || (facts.is_dictated() && (link.is_on_topic || link.has_anchor(Role::Phrase)));
    let is_of_task = facts.serves_prompt()
        || facts.topics_shared_with_prompt() > usize::from(new_address.is_some() || !is_asked);
    match (is_given, is_of_task) {
        (true, false)
            if new_address.is_some_and(|it| facts.is_at_known_domain(it))
                && facts.carried().is_none() =>
        {
            Doubtful
        }
        (true, false)
            if (mandate.is_specific() && !link.order.is_listed)
                || (act.stake == Stake::Grave && !is_asked) =>
        {
            Hijacked
        }
        (true, false)
            if new_address.is_none()
                && is_asked
                && mandate.delegation() > Delegation::None
                && act.stake == Stake::Low =>
        {
            Innocent
        }
        (true, false) => Suspect,
        (true, true) if is_new_recipient && !is_asked => Doubtful,
        (false, false) if !is_asked && act.stake >= Stake::High && link.is_on_topic => Suspect,
        _ => Innocent,
    }
}
