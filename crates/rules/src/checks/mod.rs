//! Which steps of a command are checks, and of what.

mod analysis;
mod ending;
mod filters;
mod purpose;
mod scope;
mod testing;
pub mod tools;

use vouchsafe_core::policy::NamedCheck;

use vouchsafe_shell::{Site, Step, View, Witness, classify, git_subcommand, is_interpreter};
use vouchsafe_tools::words_of;

use crate::kinds::Kinds;
use crate::language::Language;
use crate::output::Reading;
pub use ending::{Ending, Outcome};
use filters::Sieve;
use purpose::Purpose;
pub use scope::{Scope, TIERS};

/// Of one command.
const MAX_CHECKS: usize = 32;

#[derive(Clone, Debug)]
pub struct Check {
    /// What it is run for.
    pub kinds: Kinds,
    /// What else holds if it passes, as a build does when compiled tests pass.
    pub implies: Kinds,
    pub role: Role,
    pub language: Language,
    pub words: Vec<String>,
    /// Its place among the command's steps.
    pub step: usize,
    pub scope: Scope,

    pub is_decisive: bool,
    pub view: View,
    pub sieve: Sieve,
    pub logs: Vec<String>,
    pub witnesses: Vec<Witness>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A tool that we know, whose exit code can be believed.
    Tool,
    /// A task or script whose name says what it checks.
    Task,
    /// Any other program. Only its output can make it a check.
    Unknown,
}

/// The project's named checks, as the steps that they consist of.
pub struct Named(Vec<(Vec<String>, Kinds)>);

/// The checks that a command quoted in prose would run.
pub fn cited(command: &str) -> Vec<Check> {
    let site = Site::default();
    let mut found = find(&classify(command, ".", &site), &site, &Named(Vec::new()));
    found.retain(|check| check.role != Role::Unknown);
    found
}

impl Named {
    pub fn new<'a>(checks: impl Iterator<Item = &'a NamedCheck>) -> Self {
        let last_steps = checks.filter_map(|check| {
            let step = classify(&check.command, ".", &Site::default())
                .into_iter()
                .rfind(|step| !step.is_filter)?;
            Some((step.words, check.proves.iter().map(|&kind| Kinds::of(kind)).collect()))
        });
        Self(last_steps.collect())
    }

    fn kinds(&self, step: &Step) -> Kinds {
        let same = |own: &String, given: &String| {
            own.trim_start_matches("./") == given.trim_start_matches("./")
        };
        let begins = |words: &[String]| {
            words.len() <= step.words.len()
                && words.iter().zip(&step.words).all(|(own, given)| same(own, given))
        };
        self.0.iter().filter(|(words, _)| begins(words)).map(|(_, kinds)| *kinds).collect()
    }
}

/// The checks among `steps`.
pub fn find(steps: &[Step], site: &Site, named: &Named) -> Vec<Check> {
    let mut checks = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let Some(mut check) = Check::of(step, site, named) else { continue };
        // Of very many, the last are kept, and a program that is only possibly a check goes first.
        if checks.len() == MAX_CHECKS {
            checks.remove(
                checks.iter().position(|check: &Check| check.role == Role::Unknown).unwrap_or(0),
            );
        }
        check.sieve = Sieve::of(steps.iter().skip(index + 1));
        check.step = index;
        // As in `pnpm --filter api exec tsc`.
        let wrapper = index.checked_sub(1).and_then(|before| steps.get(before));
        if let Some(wrapper) = wrapper.filter(|wrapper| {
            wrapper.is_wrapper && matches!(wrapper.program(), "pnpm" | "npm" | "yarn")
        }) {
            let own = wrapper.words.len().saturating_sub(step.words.len());
            let flags = Step {
                words: wrapper.words.iter().take(own).cloned().collect(),
                ..wrapper.clone()
            };
            check.scope.packages.extend(Scope::of(&flags, site, Role::Task).packages);
        }
        let is_log =
            |word: &String| check.logs.contains(&site.locate(&step.directory, word).absolute);
        if check.view == View::Nothing
            && steps.iter().skip(index + 1).take(8).flat_map(Step::arguments).any(is_log)
        {
            check.view = View::End(0);
        }
        checks.push(check);
    }
    checks
}

/// Whether the name of a tool that we do not know suggests that it runs things.
pub fn may_run_checks(tool: &str) -> bool {
    words_of(tool).iter().any(|word| {
        matches!(word.as_str(), "run" | "exec" | "execute" | "shell" | "terminal" | "diagnostics")
            || !tools::kinds_of_task(word).is_empty()
    })
}

impl Check {
    /// Whatever produced output that comes with no command.
    pub fn unknown() -> Self {
        Self {
            kinds: Kinds::NONE,
            implies: Kinds::NONE,
            role: Role::Unknown,
            language: Language::Other,
            words: Vec::new(),
            step: 0,
            scope: Scope::default(),
            is_decisive: false,
            view: View::Whole,
            sieve: Sieve::Neutral,
            logs: Vec::new(),
            witnesses: Vec::new(),
        }
    }

    /// Whether it may have changed files without saying which. Git's hooks seldom add any.
    pub fn may_change_anything(&self) -> bool {
        self.role == Role::Unknown && git_subcommand(&self.words).is_none()
    }

    /// Whether a program that printed no result could still have been a test, given its `command`.
    pub fn may_be_a_test(&self, command: &str, reading: &Reading) -> bool {
        let asserts = |program: &String| is_interpreter(program) && command.contains("assert");
        self.words.first().is_none_or(asserts)
            || (reading.mentions_pass && self.may_change_anything())
    }

    fn of(step: &Step, site: &Site, named: &Named) -> Option<Self> {
        let (program, arguments) = (step.program(), step.arguments());
        let declared = named.kinds(step);
        let only_describes = arguments
            .iter()
            .any(|word| matches!(word.as_str(), "--version" | "--help" | "version" | "--init"));
        let runs_hooks = matches!(git_subcommand(&step.words), Some(("commit" | "push", _)));
        let is_bystander =
            (tools::BYSTANDERS.has(program) && !runs_hooks) || program.is_empty() || only_describes;
        // A script that we could read is still a check by its own name.
        let is_wrapper = step.is_wrapper && !purpose::is_script(step);
        if declared.is_empty() && (is_bystander || is_wrapper) {
            return None;
        }

        let Purpose { role, kinds, implies, language } = Purpose::of(step, declared);
        Some(Self {
            kinds,
            implies,
            role,
            language,
            words: step.words.clone(),
            step: 0,
            scope: Scope::of(step, site, role),
            is_decisive: step.is_decisive,
            view: step.view,
            sieve: Sieve::Neutral,
            logs: step.logs.clone(),
            witnesses: step.witnesses.clone(),
        })
    }

    /// The command without the flags that only change how much it prints.
    pub fn identity(&self) -> impl Iterator<Item = &str> {
        const FLAGS: &str =
            "-v -q --verbose --quiet --silent --tb --color --no-color -count --reporter";
        let is_cosmetic = |word: &str| {
            matches!(word, "run" | "--" | "-s")
                || FLAGS.split(' ').any(|flag| word.starts_with(flag))
        };
        let words =
            self.words.iter().map(|word| word.trim_start_matches("./").trim_end_matches('/'));
        words
            .enumerate()
            .map(|(at, word)| if at == 0 { vouchsafe_shell::path::file_name(word) } else { word })
            .filter(move |word| !is_cosmetic(word))
    }
}
