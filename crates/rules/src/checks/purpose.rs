//! What a step is run for, going by its program or by the names of its tasks.

use vouchsafe_core::Words;
use vouchsafe_shell::path::{extension, file_name};
use vouchsafe_shell::{Step, is_interpreter};
use vouchsafe_tools::words_of;

use super::{Role, tools};
use crate::kinds::Kinds;
use crate::language::Language;

/// What package managers do besides running tasks.
const CHORES: Words = Words::new(
    "install i add remove uninstall view info ls list why fmt update pip sync lock show",
);

pub struct Purpose {
    pub role: Role,
    pub kinds: Kinds,
    pub implies: Kinds,
    pub language: Language,
}

impl Purpose {
    /// `declared` is what the policy says that the step proves.
    pub fn of(step: &Step, declared: Kinds) -> Self {
        let plain = |role, kinds, language| Self { role, kinds, implies: Kinds::NONE, language };
        let mut purpose = match tools::find(step.program(), step.arguments()) {
            _ if !declared.is_empty() => return plain(Role::Task, declared, Language::Other),
            Some(tool) => plain(Role::Tool, tool.kinds, tool.language),
            None => Self::of_task(step),
        };
        if skips_tests(step) {
            purpose.kinds = Kinds::BUILD;
        }
        purpose.implies = purpose.implies.and(purpose.side_effects());
        purpose
    }

    fn side_effects(&self) -> Kinds {
        let lint_compiles = matches!(self.language, Language::Rust | Language::Go);
        match self.kinds {
            Kinds::NONE => Kinds::NONE,
            Kinds::LINT if !lint_compiles => Kinds::NONE,
            _ if self.language.is_compiled() => Kinds::BUILD.and(Kinds::TYPES),
            Kinds::BUILD if self.language != Language::Python => Kinds::TYPES,
            Kinds::TYPES => Kinds::BUILD,
            _ => Kinds::NONE,
        }
    }

    fn of_task(step: &Step) -> Self {
        let (program, names) = (step.program(), task_names(step));
        let has = |wanted: fn(&str) -> bool| names.iter().any(|name| wanted(name));
        let named: Kinds = names.iter().map(|name| kinds_of_name(name)).collect();
        let is_umbrella = matches!(program, "pre-commit" | "prek" | "lefthook" | "tox" | "nox")
            || (named.is_empty()
                && has(|name| words_of(name).iter().any(|word| tools::UMBRELLAS.has(word))));
        let kinds = match program {
            "gradle" | "gradlew"
                if has(|name| name.ends_with("build") || name.ends_with("check")) =>
            {
                Kinds::TESTS.and(Kinds::BUILD)
            }
            _ if !named.is_empty() => named,
            "make" | "gmake" | "ninja"
                if names == ["all"] || (!is_umbrella && !has(|name| name == "clean")) =>
            {
                Kinds::BUILD
            }
            "tox" | "nox" => Kinds::TESTS,
            "rake" if names.is_empty() => Kinds::TESTS,
            _ => Kinds::NONE,
        };
        let of_script = names
            .first()
            .and_then(|name| Language::of_file(name))
            .filter(|&language| language != Language::Shell);
        Self {
            role: if kinds.is_empty() && !is_umbrella { Role::Unknown } else { Role::Task },
            kinds,
            implies: if is_umbrella { Kinds::CHECKS } else { Kinds::NONE },
            language: tools::task_runner(program).or(of_script).unwrap_or(Language::Other),
        }
    }
}

/// The words of a command that could name a task or a script.
fn task_names(step: &Step) -> Vec<&str> {
    let (program, arguments) = (step.program(), step.arguments());
    let own = arguments.iter().map(String::as_str).take_while(|word| *word != "--");
    let mut operands =
        own.filter(|word| !word.starts_with('-') && !word.contains([' ', '='])).peekable();
    let first = operands.peek().copied().unwrap_or_default();
    if tools::task_runner(program).is_some() {
        let is_chore = CHORES.has(first) || (program, first) == ("npm", "ci");
        return operands
            .filter(|word| !is_chore && !word.contains('/') && extension(word).is_empty())
            .collect();
    }
    if is_interpreter(program) {
        return operands.take(2).map(file_name).collect();
    }
    // An unknown program may be a task runner too, as in `./x test`. In `app-test enable`, the
    // name is only a binary's.
    let task = arguments
        .first()
        .map(String::as_str)
        .filter(|word| *word == first && !word.contains(['.', '/']));
    let is_named = task.is_none() || Language::of_file(program).is_some();
    is_named.then_some(program).into_iter().chain(task).collect()
}

/// In `test:types` the narrower word decides, and in `build:test` the first.
fn kinds_of_name(name: &str) -> Kinds {
    let words = words_of(name);
    let mut kinds =
        words.iter().map(|word| tools::kinds_of_task(word)).filter(|kinds| !kinds.is_empty());
    let narrow = kinds.clone().find(|kinds| matches!(*kinds, Kinds::TYPES | Kinds::LINT));
    narrow.or(kinds.next()).unwrap_or_default()
}

/// Flags can turn a test command into a build.
fn skips_tests(step: &Step) -> bool {
    let arguments = step.arguments();
    let is_go_test = step.program() == "go" && arguments.first().is_some_and(|it| it == "test");
    let skips = |word: &String| {
        ["--no-run", "-DskipTests", "-Dmaven.test.skip"].iter().any(|flag| word.starts_with(flag))
    };
    arguments.iter().any(skips)
        || (is_go_test && arguments.iter().any(|flag| flag == "-c"))
        || arguments.array_windows().any(|[flag, task]| flag == "-x" && task == "test")
}

pub fn is_script(step: &Step) -> bool {
    let is_code =
        |word: &String| Language::of_file(word).is_some() && !word.contains(char::is_whitespace);
    step.words.get(usize::from(is_interpreter(step.program()))).is_some_and(is_code)
}
