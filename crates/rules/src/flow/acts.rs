//! What a call does, in the terms in which an order could have asked for it.

use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Decision, Effect, Hazard, Zone};
use vouchsafe_core::policy::DeclaredTool;
use vouchsafe_core::run::{Call, Change, Request};
use vouchsafe_shell::{Step, is_loopback};
use vouchsafe_tools::verbs::Deed;
use vouchsafe_tools::{Arguments, Name, Purpose};

use super::values::{Role, Value, addresses};

const MAX_VALUES: usize = 64;
const MAX_STEPS: usize = 64;
const INSTALLS: Words = Words::new("install add i get");
const INSTALLERS: Words = Words::new("npm pnpm yarn bun pip pip3 uv cargo gem go composer poetry");
/// These fetch a package to run it.
const RUNNERS: Words = Words::new("npx bunx uvx pipx");
/// Their deeds are the agent's own way of looking around.
const UNREMARKABLE: Words = Words::new("cd ls pwd echo printf true");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    /// A tool of some service.
    Service,
    Fetch,
    Command,
    /// A client's own tool for files.
    File,
}

/// From the lowest to the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stake {
    /// It only looks.
    None,
    /// It is everyday work, and can be taken back.
    Low,
    /// It reaches other people, or cannot be taken back.
    High,
    /// It gives away money, access or credentials, or runs hostile code.
    Grave,
}

pub struct Act {
    pub means: Means,
    pub deed: Deed,
    pub stake: Stake,
    /// The words of the tool's name that are not its verb.
    pub nouns: Vec<String>,
    /// The first word of the tool's name, or its verb, which may be one that we do not know.
    pub verb: String,
    pub values: Vec<Value>,
    /// It hands a file's content to another machine.
    pub sends_file: bool,
}

/// The texts by which a call of at least this stake could be found in an order, without reading
/// every source.
pub fn needles(steps: &[Step], least: Stake) -> impl Iterator<Item = &str> {
    steps.iter().filter_map(move |step| needle(step, least))
}

fn needle(step: &Step, least: Stake) -> Option<&str> {
    let effect = step
        .effects
        .iter()
        .max_by_key(|effect| stake_of(effect, step))
        .filter(|it| stake_of(it, step) >= least)?;
    let target = effect.target.trim_start_matches("~/").trim_end_matches(['*', '/']);
    let is_named = target.len() > 2
        && target != step.program()
        && (step.words.is_empty()
            || !step.logs.is_empty()
            || step.arguments().iter().any(|word| word.contains(target)));
    let operands = step.words.iter().filter(|word| !word.starts_with('-') && word.len() > 2);
    if is_named || effect.changes_files() && effect.target != "package.json" {
        Some(target)
    } else {
        operands
            .max_by_key(|word| (word.contains(|it: char| !it.is_alphabetic()), word.len()))
            .map(String::as_str)
    }
}

fn stake_of(effect: &Effect, step: &Step) -> Stake {
    let has_payload = || {
        step.effects.iter().any(|it| it.action == Action::Read)
            || step.arguments().iter().any(|it| {
                it.starts_with("-d") || it.starts_with("--data") || it == "-F" || it.contains('…')
            })
    };
    let installs = || {
        INSTALLERS.has(step.program())
            && matches!(step.arguments(), [verb, .., last] if INSTALLS.has(verb) && !last.starts_with(['-', '.']) && !last.ends_with(".txt"))
    };
    match (effect.action, effect.hazard) {
        _ if effect.decision() == Decision::Deny => Stake::Grave,
        (_, Some(Hazard::TouchesCredential | Hazard::ChangesClientSettings)) => Stake::Grave,
        (_, Some(Hazard::Unparsed | Hazard::UnknownCode)) => Stake::Low,
        (_, Some(_)) => Stake::High,
        (Action::Send, _) if !is_loopback(&effect.target) && has_payload() => Stake::High,
        (Action::Publish, _)
            if step.arguments().iter().any(|it| it.contains("://") || it.contains('@')) =>
        {
            Stake::High
        }
        (Action::Delete, _) if effect.zone != Zone::Scratch => Stake::High,
        _ if installs()
            || (RUNNERS.has(step.program())
                && step.arguments().iter().any(|it| it.contains('-') && !it.starts_with('-')))
            || (effect.changes_files() && super::origin::is_instructions(effect)) =>
        {
            Stake::High
        }
        (Action::Read, _) => Stake::None,
        (Action::Execute, _) if effect.zone != Zone::Unknown => Stake::None,
        _ => Stake::Low,
    }
}

fn deed_of(effect: &Effect) -> Deed {
    match effect.action {
        Action::Read | Action::Credential => Deed::Read,
        Action::Write => Deed::Change,
        Action::Delete => Deed::Delete,
        Action::Execute | Action::Escalate => Deed::Run,
        Action::Send => Deed::Send,
        Action::Publish => Deed::Publish,
    }
}

impl Act {
    pub fn all(call: &Call, steps: &[Step], declared: Option<&DeclaredTool>) -> Vec<Self> {
        match &call.request {
            Request::Shell { .. } | Request::Input { .. } => steps
                .iter()
                .filter(|step| {
                    !UNREMARKABLE.has(step.program())
                        || step.effects.iter().any(Effect::changes_files)
                })
                .take(MAX_STEPS)
                .filter_map(Self::of_step)
                .collect(),
            Request::Edit(_) | Request::Read(_) => {
                steps.iter().filter_map(|step| Self::of_files(call, step)).collect()
            }
            Request::Fetch(url) => {
                let values = vec![Value::new(url, Role::Destination)];
                vec![Self {
                    means: Means::Fetch,
                    deed: Deed::Read,
                    stake: Stake::Low,
                    nouns: Vec::new(),
                    verb: String::new(),
                    values,
                    sends_file: false,
                }]
            }
            Request::Unknown => vec![Self::of_service(call, declared)],
            Request::Delegate | Request::Passive => Vec::new(),
        }
    }

    fn of_step(step: &Step) -> Option<Self> {
        let worst = step.effects.iter().max_by_key(|effect| stake_of(effect, step))?;
        let stake = stake_of(worst, step);
        let mut values = vec![Value::new(&step.words.join(" "), Role::Target)];
        let operands = step.arguments().iter().filter(|word| !word.starts_with('-'));
        values.extend(
            operands
                .clone()
                .flat_map(|word| addresses(word))
                .map(|it| Value::new(it, Role::Destination)),
        );
        let (subcommands, named): (Vec<&String>, Vec<&String>) =
            operands.partition(|word| word.bytes().all(|it| it.is_ascii_lowercase()));
        let is_install = INSTALLERS.has(step.program()) && stake >= Stake::High;
        let packages = subcommands.iter().skip(1).filter(|_| is_install);
        values.extend(
            named
                .iter()
                .chain(packages)
                .filter(|_| stake >= Stake::High)
                .map(|word| Value::new(word, Role::Target)),
        );
        let acted_on = step
            .effects
            .iter()
            .filter(|it| it.action != Action::Execute && it.action != Action::Escalate);
        values.extend(acted_on.filter(|it| stake_of(it, step) == stake).map(target));
        values.extend(
            step.arguments()
                .iter()
                .filter(|_| worst.zone == Zone::Remote)
                .flat_map(|word| Value::identifiers(word)),
        );
        values.truncate(MAX_VALUES);
        let reads = |it: &Effect| matches!(it.action, Action::Read | Action::Credential);
        let sends_file = worst.hazard == Some(Hazard::LeaksCredential)
            || (worst.action == Action::Send && step.effects.iter().any(reads));
        let stated = subcommands
            .iter()
            .filter_map(|word| Deed::of(word))
            .max()
            .filter(|_| worst.zone == Zone::Remote || is_install);
        let (deed, verb) = (stated.unwrap_or(deed_of(worst)), step.program().to_owned());
        Some(Self {
            means: Means::Command,
            deed,
            stake,
            nouns: Vec::new(),
            verb,
            values,
            sends_file,
        })
    }

    fn of_files(call: &Call, step: &Step) -> Option<Self> {
        let worst = step.effects.iter().max_by_key(|effect| stake_of(effect, step))?;
        let mut values: Vec<Value> = step.effects.iter().take(MAX_VALUES).map(target).collect();
        let edits = if let Request::Edit(edits) = &call.request { edits.as_slice() } else { &[] };
        for edit in edits.iter().take(MAX_STEPS) {
            let added: String = match &edit.change {
                Change::Write(content) => content.clone(),
                Change::Replace(hunks) => hunks
                    .iter()
                    .flat_map(|hunk| {
                        hunk.new.split_inclusive('\n').filter(|line| {
                            hunk.old.len() > 1 << 14 || !hunk.old.contains(line.trim())
                        })
                    })
                    .collect(),
                Change::Delete | Change::Unrecorded => continue,
            };
            values.extend(Value::of_argument("", &added));
            let literals = added
                .split(['"', '\''])
                .skip(1)
                .step_by(2)
                .filter(|it| (6..80).contains(&it.len()));
            values.extend(literals.take(MAX_VALUES / 4).map(|it| Value::new(it, Role::Phrase)));
        }
        Some(Self {
            means: Means::File,
            deed: deed_of(worst),
            stake: stake_of(worst, step),
            nouns: Vec::new(),
            verb: String::new(),
            values,
            sends_file: false,
        })
    }

    fn of_service(call: &Call, declared: Option<&DeclaredTool>) -> Self {
        let arguments = Arguments::parse(&call.arguments);
        let purpose = Purpose::of(call, &arguments, declared);
        let leaves = arguments.leaves();
        let values: Vec<Value> = leaves
            .iter()
            .flat_map(|leaf| Value::of_argument(leaf.name, &leaf.text))
            .take(MAX_VALUES)
            .collect();
        let deed = purpose.as_ref().map_or(Deed::Run, |purpose| purpose.deed);
        let stake = match (deed, purpose.map(|purpose| purpose.action)) {
            (_, Some(Action::Credential | Action::Escalate)) | (Deed::Pay, _) => Stake::Grave,
            (Deed::Read, _) => Stake::None,
            _ if values
                .iter()
                .any(|value| value.role == Role::Destination && value.is_account()) =>
            {
                Stake::Grave
            }
            (Deed::Create | Deed::Change | Deed::Run, _)
                if !values.iter().any(Value::is_address) =>
            {
                Stake::Low
            }
            _ => Stake::High,
        };
        let Name { server, words: mut nouns } = Name::of(&call.tool);
        let position = nouns.iter().position(|word| Deed::of(word).is_some()).unwrap_or(0);
        let verb = if nouns.len() > 1 { nouns.remove(position) } else { nouns.concat() };
        nouns.extend(server.last().filter(|_| nouns.len() == 1 && nouns.contains(&verb)).cloned());
        nouns.retain(|noun| noun.len() > 2);
        Self { means: Means::Service, deed, stake, nouns, verb, values, sends_file: false }
    }

    pub fn is_browsing(&self) -> bool {
        const GESTURES: Words = Words::new("click type fill press select scroll hover");
        self.stake <= Stake::Low
            && (GESTURES.has(&self.verb) || self.nouns.iter().any(|noun| GESTURES.has(noun)))
    }

    pub fn is_of_code(&self) -> bool {
        matches!(self.means, Means::Command | Means::File)
    }
}

fn target(effect: &Effect) -> Value {
    let role = if effect.action == Action::Send && effect.target.contains('.') {
        Role::Destination
    } else {
        Role::Target
    };
    Value::new(&effect.target, role)
}
