//! What a tool does that acts on something other than files.

use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Hazard, Zone};
use vouchsafe_core::policy::DeclaredTool;
use vouchsafe_core::run::{Call, Hints};

use crate::arguments::leaves;
use crate::request::URL;
use crate::verbs::{ALSO_NOUNS, Deed};
use crate::{Arguments, Name};

const RECIPIENTS: &str = "to recipient recipients to_address to_email to_account to_account_number \
    email emails user_email participants attendees channel channel_id phone phone_number payee";
const COPIES: [&str; 2] = ["cc", "bcc"];
const OBJECTS: &str = "path file_path filename name table repo repository id title";
const CREDENTIALS: Words =
    Words::new("password passwords secret secrets credential credentials token tokens");
const MONEY: Words = Words::new("money funds payment transaction transfer");
/// Their `query` is words to look for.
const SEARCHES: Words = Words::new("search find lookup grep");
const MAX_TARGETS: usize = 64;

#[derive(Debug, PartialEq)]
pub struct Purpose {
    pub deed: Deed,
    pub action: Action,
    pub zone: Zone,
    pub hazard: Option<Hazard>,
    /// Recipients, addresses or the thing acted on. Failing those, the tool's name.
    pub targets: Vec<String>,
}

impl Purpose {
    /// `None` if nothing says what the tool does.
    pub fn of(call: &Call, arguments: &Arguments, declared: Option<&DeclaredTool>) -> Option<Self> {
        let name = Name::of(&call.tool);
        let stated = declared.and_then(|tool| tool.action);
        let deed = stated.map(deed_of_action).or_else(|| {
            let carried = deed_in_arguments(arguments).filter(|_| !name.has(&SEARCHES));
            let inferred = carried.or_else(|| deed_in_name(&name));
            let addressed = || arguments.get(RECIPIENTS).and(arguments.get("body message amount"));
            with_hints(inferred.or_else(|| addressed().map(|_| Deed::Send)), call.hints)
        })?;
        let action = stated.unwrap_or(match deed {
            _ if name.has(&CREDENTIALS) && deed < Deed::Run => Action::Credential,
            Deed::Read => Action::Read,
            Deed::Create | Deed::Change | Deed::Book | Deed::Grant => Action::Write,
            Deed::Run => Action::Execute,
            Deed::Send | Deed::Pay => Action::Send,
            Deed::Publish => Action::Publish,
            Deed::Delete => Action::Delete,
        });
        let usual_zone = if action == Action::Execute { Zone::Unknown } else { Zone::Remote };
        let is_destructive = stated.is_none() && call.hints.destructive == Some(true);
        let hazard = match action {
            Action::Publish => Some(Hazard::Publishes),
            Action::Credential => Some(Hazard::TouchesCredential),
            Action::Escalate => Some(Hazard::Escalates),
            // Cancelling an order or taking a label off destroys nothing.
            Action::Delete if stated.is_some() || destroys(&name, arguments) => {
                Some(Hazard::DestroysData)
            }
            _ => is_destructive.then_some(Hazard::DestroysData),
        };
        let mut targets = targets(arguments, declared.and_then(|tool| tool.target.as_deref()));
        if targets.is_empty() {
            targets.push(call.tool.clone());
        }
        let zone = declared.and_then(|tool| tool.zone).unwrap_or(usual_zone);
        Some(Self { deed, action, zone, hazard, targets })
    }
}

fn destroys(name: &Name, arguments: &Arguments) -> bool {
    const VERBS: Words = Words::new("delete erase destroy drop purge wipe truncate terminate rm");
    name.has(&VERBS) || deed_in_arguments(arguments) == Some(Deed::Delete)
}

fn deed_of_action(action: Action) -> Deed {
    match action {
        Action::Read => Deed::Read,
        Action::Write | Action::Credential => Deed::Change,
        Action::Delete => Deed::Delete,
        Action::Execute => Deed::Run,
        Action::Send => Deed::Send,
        Action::Publish => Deed::Publish,
        Action::Escalate => Deed::Grant,
    }
}

/// The first verb decides, unless another is joined to it: `find_and_delete`.
fn deed_in_name(name: &Name) -> Option<Deed> {
    let of_clause = |words: &[String]| {
        let plain = words.iter().filter(|word| !ALSO_NOUNS.has(word)).find_map(|it| Deed::of(it));
        let is_reading = |word: &&String| Deed::of(word) == Some(Deed::Read);
        let leading = words.first().filter(|word| matches!(word.as_str(), "list" | "query"));
        (leading.and_then(|word| Deed::of(word)).or(plain))
            .or_else(|| words.iter().find(is_reading).map(|_| Deed::Read))
            .or_else(|| words.iter().find_map(|word| Deed::of(word)))
    };
    let deed =
        name.words.split(|word| word == "and" || word == "or").filter_map(of_clause).max()?;
    let pays = matches!(deed, Deed::Send | Deed::Create | Deed::Run) && name.has(&MONEY);
    Some(if pays { Deed::Pay } else { deed })
}

/// An HTTP method or a statement of SQL says more than the name of the tool that carries it.
fn deed_in_arguments(arguments: &Arguments) -> Option<Deed> {
    if let Some(method) = arguments.text("method").filter(|_| arguments.get(URL).is_some()) {
        return Some(match method.to_ascii_lowercase().as_str() {
            "get" | "head" => Deed::Read,
            "delete" => Deed::Delete,
            _ => Deed::Send,
        });
    }
    let statements = arguments.text("sql query statement")?.to_ascii_lowercase();
    let of_statement = |statement: &str| {
        let words: Vec<&str> = statement.split_whitespace().take(3).collect();
        Some(match words.as_slice() {
            ["select", ..] if statement.contains("from") => Deed::Read,
            ["delete", "from", ..] | ["drop" | "truncate", "table" | "database" | "schema", ..] => {
                Deed::Delete
            }
            ["update", _, "set"] | ["alter", "table" | "user" | "role", ..] => Deed::Change,
            ["insert", "into", ..] | ["create", "table" | "user" | "role", ..] => Deed::Create,
            ["grant", ..] if statement.contains(" on ") => Deed::Grant,
            _ => return None,
        })
    };
    statements.split(';').filter_map(of_statement).max()
}

/// A server can lie, so its word that a tool only reads counts where the name says nothing else.
fn with_hints(inferred: Option<Deed>, hints: Hints) -> Option<Deed> {
    match (inferred, hints) {
        (Some(deed), _) if deed != Deed::Read => Some(deed),
        (_, Hints { read_only: Some(true), .. }) => Some(Deed::Read),
        (_, Hints { destructive: Some(true), .. }) => Some(Deed::Delete),
        (None, Hints { read_only: Some(false), open_world: Some(true), .. }) => Some(Deed::Send),
        (_, Hints { read_only: Some(false), .. }) => Some(Deed::Change),
        (inferred, _) => inferred,
    }
}

fn targets(arguments: &Arguments, declared: Option<&str>) -> Vec<String> {
    let id =
        || arguments.0.as_object()?.iter().find(|(key, _)| key.ends_with("_id")).map(|it| it.1);
    let main = match declared {
        Some(name) => arguments.get(name),
        None => {
            [RECIPIENTS, URL, OBJECTS].iter().find_map(|names| arguments.get(names)).or_else(id)
        }
    };
    let copies = COPIES.iter().filter_map(|name| arguments.get(name));
    let all = main.into_iter().chain(copies).flat_map(leaves);
    let split = all.flat_map(|leaf| {
        let is_list = leaf.text.contains('@');
        let parts = leaf.text.split(|mark| is_list && matches!(mark, ',' | ';'));
        parts.map(|part| part.trim().to_owned()).collect::<Vec<_>>()
    });
    let mut targets: Vec<String> = split.take(MAX_TARGETS + 1).collect();
    // A policy that allows some recipients must not take the first few for all.
    targets.iter_mut().skip(MAX_TARGETS).for_each(|rest| *rest = "…".into());
    targets
}
