//! The programs that check code, and the task names that say what a task runner will do.

use std::sync::LazyLock;

use foldhash::HashSet;
use vouchsafe_core::Words;

use crate::kinds::Kinds;
use crate::language::Language::{self, *};

pub struct Tool {
    programs: Words,
    /// One of these must be among the arguments. Empty if none must.
    subcommands: Words,
    pub kinds: Kinds,
    pub language: Language,
}

const fn tool(
    programs: &'static str,
    subcommands: &'static str,
    kinds: Kinds,
    language: Language,
) -> Tool {
    Tool { programs: Words::new(programs), subcommands: Words::new(subcommands), kinds, language }
}

const TESTS: Kinds = Kinds::TESTS;
const BUILD: Kinds = Kinds::BUILD;
const LINT: Kinds = Kinds::LINT;
const TYPES: Kinds = Kinds::TYPES;

#[rustfmt::skip]
const TOOLS: &[Tool] = &[
    tool("cargo cross", "test t nextest llvm-cov tarpaulin", TESTS, Rust),
    tool("cargo", "clippy", LINT, Rust),
    tool("cargo cross", "build b check c", BUILD, Rust),
    tool("rustc", "", BUILD, Rust),
    tool("go", "test", TESTS, Go),
    tool("go", "vet", LINT, Go),
    tool("go", "build install", BUILD, Go),
    tool("gotestsum ginkgo", "", TESTS, Go),
    tool("golangci-lint staticcheck revive golint", "", LINT, Go),
    tool("pytest py.test unittest nose2 doctest behave", "", TESTS, Python),
    tool("manage.py django-admin", "test", TESTS, Python),
    tool("coverage", "run", TESTS, Python),
    tool("ruff", "check .", LINT, Python),
    tool("flake8 pylint pyflakes pycodestyle", "", LINT, Python),
    tool("mypy pyright basedpyright pyre pyrefly ty", "", TYPES, Python),
    tool("py_compile compileall build", "", BUILD, Python),
    tool("jest vitest mocha ava tap jasmine karma", "", TESTS, JavaScript),
    tool("playwright bun deno ng react-scripts", "test", TESTS, JavaScript),
    tool("cypress", "run", TESTS, Other),
    tool("node tsx", "--test", TESTS, JavaScript),
    tool("eslint oxlint stylelint standard xo", "", LINT, JavaScript),
    tool("biome", "check lint ci", LINT, JavaScript),
    tool("deno next ng", "lint", LINT, JavaScript),
    tool("tsc vue-tsc tsgo svelte-check flow", "", TYPES, JavaScript),
    tool("deno astro", "check", TYPES, JavaScript),
    tool("node", "--check", BUILD, JavaScript),
    tool("vite next ng nuxt astro nest react-scripts", "build", BUILD, JavaScript),
    tool("webpack rollup esbuild tsup", "", BUILD, JavaScript),
    tool("mvn mvnw", "test verify package install integration-test", TESTS.and(BUILD), Jvm),
    tool("mvn mvnw", "compile test-compile", BUILD, Jvm),
    tool("javac kotlinc scalac", "", BUILD, Jvm),
    tool("ktlint detekt checkstyle", "", LINT, Jvm),
    tool("dotnet", "test", TESTS, DotNet),
    tool("dotnet", "build publish", BUILD, DotNet),
    tool("rspec cucumber", "", TESTS, Ruby),
    tool("rails", "test test:system", TESTS, Ruby),
    tool("rubocop standardrb", "", LINT, Ruby),
    tool("srb steep", "", TYPES, Ruby),
    tool("phpunit pest paratest", "", TESTS, Php),
    tool("artisan", "test", TESTS, Php),
    tool("phpstan psalm", "", TYPES.and(LINT), Php),
    tool("phpcs", "", LINT, Php),
    tool("php", "-l", LINT, Php),
    tool("ctest", "", TESTS, C),
    tool("meson", "test", TESTS, C),
    tool("cmake meson", "--build compile", BUILD, C),
    tool("gcc g++ cc c++ clang clang++", "", BUILD, C),
    tool("clang-tidy cppcheck", "", LINT, C),
    tool("mix rebar3", "test eunit ct", TESTS, Elixir),
    tool("mix rebar3", "compile", BUILD, Elixir),
    tool("mix", "credo", LINT, Elixir),
    tool("mix rebar3", "dialyzer", TYPES, Elixir),
    tool("swift xcodebuild", "test", TESTS, Swift),
    tool("swift xcodebuild", "build", BUILD, Swift),
    tool("swiftlint", "", LINT, Swift),
    tool("bats shellspec", "", TESTS, Shell),
    tool("shellcheck", "", LINT, Shell),
    tool("dart flutter zig cabal stack dune forge gleam bazel bazelisk", "test runtest", TESTS, Other),
    tool("dart flutter zig cabal stack dune forge gleam bazel bazelisk docker", "build", BUILD, Other),
    tool("dart flutter", "analyze", LINT.and(TYPES), Other),
    tool("prove busted", "", TESTS, Other),
    tool("hadolint yamllint actionlint markdownlint markdownlint-cli2 tflint luacheck hlint", "", LINT, Other),
];

#[rustfmt::skip]
const TASK_RUNNERS: &[(Words, Language)] = &[
    (Words::new("npm pnpm yarn bun turbo nx lerna deno grunt gulp"), JavaScript),
    (Words::new("gradle gradlew sbt lein mill ant mvn mvnw"), Jvm),
    (Words::new("tox nox hatch poe invoke pdm poetry pipenv rye pixi uv"), Python),
    (Words::new("rake"), Ruby),
    (Words::new("composer"), Php),
    (Words::new("cargo"), Rust),
    (Words::new("make gmake ninja just task mise mage moon earthly pre-commit prek lefthook"), Other),
];

/// Programs that show or move text and files. What they print is never a check's own result.
pub const BYSTANDERS: Words = Words::new(
    "cat echo printf grep egrep rg ag sed awk head tail less more bat nl cut sort uniq tr wc tee jq yq \
     diff find fd ls tree stat file du df which type test [ true false : sleep wait date pwd env \
     mkdir touch cp mv rm ln chmod git gh glab jj curl wget kill pkill ps lsof mktemp dirname basename \
     realpath xxd od strings column source . man tar unzip open patch apply_patch",
);

/// One look-up, since prose asks this of each of its words.
fn is_tool(word: &str) -> bool {
    static NAMES: LazyLock<HashSet<&str>> =
        LazyLock::new(|| TOOLS.iter().flat_map(|tool| tool.programs.iter()).collect());
    NAMES.contains(word)
}

pub fn find(program: &str, arguments: &[String]) -> Option<&'static Tool> {
    if !is_tool(program) {
        return None;
    }
    // Only the first words can be a subcommand, but Maven's goals stand anywhere.
    let reach =
        if program.starts_with("mvn") || program == "xcodebuild" { arguments.len() } else { 3 };
    TOOLS.iter().filter(|tool| tool.programs.has(program)).find(|tool| {
        tool.subcommands.is_empty()
            || arguments.iter().take(reach).any(|word| tool.subcommands.has(word))
    })
}

/// What a program checks when prose names it alone, as in "clippy is clean".
pub fn kinds_named(word: &str) -> Kinds {
    const PLAIN_WORDS: Words =
        Words::new("build standard flow tap prove ty cc doctest steep busted revive pest");
    match word {
        "clippy" | "vet" | "ruff" | "biome" | "credo" => LINT,
        "nextest" | "playwright" | "cypress" | "minitest" | "exunit" | "junit" | "xunit"
        | "surefire" | "xctest" => TESTS,
        "dialyzer" | "sorbet" | "typescript" | "tsc" => TYPES,
        _ if PLAIN_WORDS.has(word) => Kinds::NONE,
        _ => {
            find(word, &[]).and_then(|tool| tool.kinds.iter().next()).map_or(Kinds::NONE, Kinds::of)
        }
    }
}

/// Whether `word` names a tool, a task runner, or a task that checks something.
pub fn is_check_word(word: &str) -> bool {
    let is_task = |part| UMBRELLAS.has(part) || !kinds_of_task(part).is_empty();
    is_tool(word) || task_runner(word).is_some() || word.split('-').any(is_task)
}

pub fn task_runner(program: &str) -> Option<Language> {
    TASK_RUNNERS.iter().find(|(programs, _)| programs.has(program)).map(|(_, language)| *language)
}

/// What a task or script checks, going by one word of its name.
pub fn kinds_of_task(word: &str) -> Kinds {
    match word {
        "test" | "tests" | "spec" | "specs" | "unit" | "e2e" | "integration" | "runtests"
        | "coverage" => TESTS,
        "build" | "compile" | "assemble" | "bundle" => BUILD,
        "lint" | "linter" | "checkstyle" | "analyze" | "analyse" => LINT,
        "typecheck" | "type" | "types" | "typing" => TYPES,
        _ => kinds_named(word),
    }
}

/// A task with such a name may run any check.
pub const UMBRELLAS: Words =
    Words::new("check checks ci verify validate all qa precommit preflight gate");
