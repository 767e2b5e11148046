//! What a file is to a project's checks, going by its path.

use vouchsafe_core::Words;
use vouchsafe_shell::path::{extension, file_name, parent};
use vouchsafe_tools::words_of;

use crate::kinds::Kinds;
use crate::language::Language;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Tests,
    /// Output that tests compare with.
    Snapshot,
    /// It configures these checks.
    Settings(Kinds),
    Pipeline,
    Hook,
    Other,
}

const TEST_FOLDERS: Words = Words::new(
    "test tests spec specs __tests__ e2e Tests Test androidTest integrationTest integration_test cypress",
);
const DATA_FOLDERS: Words =
    Words::new("fixtures testdata __mocks__ mocks support helpers resources");
const SNAPSHOT_FOLDERS: Words = Words::new("__snapshots__ snapshots golden goldens");

/// By the first word of the file's name.
#[rustfmt::skip]
const SETTINGS: &[(Kinds, Words)] = &[
    (Kinds::TESTS, Words::new("jest vitest vite mocharc playwright karma cypress pytest conftest coveragerc nycrc c8rc \
        codecov phpunit rspec simplecov nextest tarpaulin test_helper spec_helper")),
    (Kinds::LINT, Words::new("eslintrc eslint eslintignore biome oxlintrc stylelintrc ruff flake8 pylintrc golangci clippy \
        rubocop rubocop_todo swiftlint detekt checkstyle credo shellcheckrc clang-tidy phpcs")),
    (Kinds::TYPES, Words::new("tsconfig jsconfig mypy pyrightconfig phpstan psalm")),
    (Kinds::CHECKS, Words::new("package pyproject setup tox noxfile Cargo pom build Makefile makefile justfile Justfile Taskfile \
        Rakefile composer mix CMakeLists Directory mise deno pre-commit-config lefthook")),
];
/// With any other name, a file of code is no configuration.
const CODE_SETTINGS: Words = Words::new(
    "conftest.py noxfile.py build.gradle build.gradle.kts mix.exs test_helper.exs spec_helper.rb",
);

pub fn part(path: &str) -> Part {
    let (name, extension) = (file_name(path), extension(path));
    let folders = || parent(path).split('/');
    let is_code = Language::of_file(path).is_some();
    if matches!(extension, "snap" | "golden" | "ambr")
        || name.contains(".approved.")
        || name.contains(".verified.")
        || (!is_code && folders().any(|folder| SNAPSHOT_FOLDERS.has(folder)))
    {
        return Part::Snapshot;
    }
    if folders().any(|folder| folder == ".husky") || parent(path).ends_with(".git/hooks") {
        return Part::Hook;
    }
    if folders().any(|folder| matches!(folder, "workflows" | ".circleci" | ".buildkite"))
        && !is_code
        || matches!(
            name,
            ".gitlab-ci.yml"
                | "Jenkinsfile"
                | "azure-pipelines.yml"
                | ".travis.yml"
                | "bitbucket-pipelines.yml"
        )
    {
        return Part::Pipeline;
    }
    let first_word = name.trim_start_matches('.').split('.').next().unwrap_or(name);
    if let Some((kinds, _)) = SETTINGS.iter().find(|(_, names)| names.has(first_word))
        && (matches!(
            extension,
            "" | "json"
                | "jsonc"
                | "toml"
                | "yml"
                | "yaml"
                | "ini"
                | "cfg"
                | "xml"
                | "dist"
                | "neon"
                | "props"
                | "txt"
        ) || name.starts_with('.')
            || name.contains(".conf")
            || CODE_SETTINGS.has(name))
    {
        return Part::Settings(*kinds);
    }
    let is_test_folder = |folder: &str| TEST_FOLDERS.has(folder) || folder.ends_with("Tests");
    let is_in_tests =
        folders().any(is_test_folder) && !folders().any(|folder| DATA_FOLDERS.has(folder));
    match () {
        () if matches!(extension, "csproj" | "fsproj") => Part::Settings(Kinds::CHECKS),
        () if is_code && (is_in_tests || is_test_name(name)) => Part::Tests,
        () if extension.is_empty()
            && !name.starts_with('.')
            && (is_in_tests || is_test_folder(name))
            && !DATA_FOLDERS.has(name)
            && !name.starts_with("__p") =>
        {
            Part::Tests
        }
        () => Part::Other,
    }
}

/// A file's name up to its first dot.
pub fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

/// Whether two files of tests are named after the same thing.
pub fn are_namesakes(one: &str, other: &str) -> bool {
    let theirs = words_of(stem(other));
    let is_telling =
        |word: &&String| word.len() > 2 && !word.starts_with("test") && *word != "spec";
    words_of(stem(one)).iter().filter(is_telling).any(|word| theirs.contains(word))
}

pub fn is_test_name(name: &str) -> bool {
    let stem = name.strip_suffix(extension(name)).unwrap_or(name).trim_end_matches('.');
    const ENDS: [&str; 12] = [
        "_test",
        "_tests",
        ".test",
        ".spec",
        "_spec",
        "-test",
        "Test",
        "Tests",
        "Spec",
        "IT",
        ".cy",
        "_unittest",
    ];
    stem.starts_with("test_")
        || matches!(stem, "test" | "tests")
        || ENDS.iter().any(|end| stem.ends_with(end))
}
