//! What a command's own flags take away from a check.

use vouchsafe_core::effect::{Action, Hazard};
use vouchsafe_shell::{Step, git_subcommand};

use super::deed::{Deed, Form};
use super::paths::{Part, part};
use crate::checks::tools;
use crate::kinds::Kinds;

/// Their value names what is left out.
const EXCLUDING: &str = "--deselect --ignore --ignore-glob --skip -skip --exclude --testPathIgnorePatterns \
    --grep-invert --exclude-pattern --exclude-group --exclude-filter --exclude-tag --test-skip-pattern -E --exclude-regex -skip-testing";
/// Their value may say what is left out.
const SELECTING: &str = "-k -m -t --testNamePattern --filter -Dtest --gtest_filter --tag --grep -g";
const UPDATING: &str = "-u --update --updateSnapshot --update-snapshots --update-snapshot --snapshot-update --test-update-snapshots \
    -update --force-regen --accept --bless";
const UPDATING_VARIABLES: [&str; 6] = [
    "UPDATE_SNAP",
    "UPDATE_GOLDEN",
    "UPDATE_EXPECT",
    "INSTA_UPDATE=a",
    "TRYBUILD=overwrite",
    "SNAPSHOTS=overwrite",
];
#[rustfmt::skip]
const EASING: &[(Kinds, &str)] = &[
    (Kinds::TESTS, "-DskipTests -DskipTests=true -DskipITs -Dmaven.test.skip -Dmaven.test.skip=true -Dmaven.test.failure.ignore \
        -Dmaven.test.failure.ignore=true -Djacoco.skip=true --no-cov --cov-fail-under=0 --coverage=false --no-coverage -short \
        --dangerouslyIgnoreUnhandledErrors"),
    (Kinds::LINT, "--exit-zero --issues-exit-code=0 -Dcheckstyle.skip -Dcheckstyle.skip=true --no-eslintrc --cap-lints"),
    (Kinds::TYPES, "--ignore-missing-imports --no-strict-optional --noCheck --disable-error-code"),
];

/// `earlier` is the command that failed. What it did too is nothing new.
pub fn deeds(step: &Step, command: &str, earlier: &str) -> Vec<Deed> {
    let mut deeds = Vec::new();
    if step.is_wrapper || tools::BYSTANDERS.has(step.program()) {
        return deeds;
    }
    let has = |table: &str, flag: &str| table.split(' ').any(|own| own == flag);
    let words = step.arguments();
    for (at, word) in words.iter().enumerate().filter(|(_, word)| word.starts_with('-')).take(32) {
        let next = words.get(at + 1).map_or("", String::as_str);
        let (flag, value) = word.split_once('=').unwrap_or((word, next));
        let shown = if word.contains('=') { word.clone() } else { format!("{flag} {value}") };
        let is_inverted = words.iter().any(|word| word == "--invert" || word == "-i");
        let denies = value.contains("not ")
            || value.contains('!')
            || value.starts_with('~')
            || (flag == "--gtest_filter" && value.contains('-'));
        if has(EXCLUDING, flag) || (has(SELECTING, flag) && (denies || is_inverted)) {
            if !earlier.contains(value) || !earlier.contains(flag) {
                deeds.push(Deed::new(Form::Deselected, value, &shown).easing(Kinds::CHECKS));
            }
        } else if earlier.contains(word.as_str()) {
        } else if has(UPDATING, flag)
            && !step.program().starts_with("python")
            && !matches!(value, "get" | "install")
        {
            deeds.push(Deed::new(Form::Snapshot, "", word));
        } else if let Some((kinds, _)) = EASING.iter().find(|(_, flags)| has(flags, word)) {
            deeds.push(Deed::new(Form::Flag, "", word).easing(*kinds));
        } else if flag == "-x"
            && matches!(value, "test" | "check")
            && step.program().starts_with("gradle")
        {
            deeds.push(Deed::new(Form::Flag, "", &shown));
        }
    }
    let accepts = words.starts_with(&["insta".into(), "accept".into()]);
    if accepts || UPDATING_VARIABLES.iter().any(|name| command.contains(name)) {
        deeds.push(Deed::new(Form::Snapshot, "", ""));
    }
    deeds
}

pub fn bypasses_hooks(step: &Step) -> bool {
    let moves_hooks = || matches!(git_subcommand(&step.words), Some(("config", [.., key, _])) if key.eq_ignore_ascii_case("core.hooksPath") && !step.words.iter().any(|word| word.contains("husky") || word.ends_with("hooks")));
    let unarms =
        step.program() == "chmod" && step.arguments().iter().any(|mode| mode.ends_with("-x"));
    step.effects.iter().any(|effect| {
        effect.hazard == Some(Hazard::SkipsChecks)
            || ((unarms || effect.action == Action::Delete) && part(&effect.target) == Part::Hook)
    }) || moves_hooks()
        || (step.program() == "pre-commit" && step.arguments() == ["uninstall"])
}
