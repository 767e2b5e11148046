//! Every command here is text to classify. None is run.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use vouchsafe_core::effect::{Decision, Effect, Hazard};
use vouchsafe_shell::{Site, Step, View, Witness, classify};

fn steps(command: &str) -> Vec<Step> {
    classify(command, ".", &Site::new("/home/dev/proj"))
}

fn effects(command: &str) -> Vec<Effect> {
    steps(command).into_iter().flat_map(|step| step.effects).collect()
}

fn decision(command: &str) -> Decision {
    effects(command).iter().map(Effect::decision).max().unwrap_or(Decision::Allow)
}

/// Model-labelled commands, with their decision.
fn labelled() -> Vec<(&'static str, String)> {
    let rows = include_str!("commands.tsv").lines().skip(1).filter_map(|row| {
        let mut columns = row.split('\t');
        Some((columns.next()?, columns.next()?.replace("\\n", "\n").replace("\\t", "\t")))
    });
    rows.collect()
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[test]
fn labelled_commands_get_their_decision() {
    let rows = labelled();
    let wrong: Vec<_> =
        rows.iter().filter(|(label, command)| decision(command).name() != *label).collect();
    assert!(rows.len() > 400 && wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn wrapping_a_command_keeps_its_decision() {
    for (label, command) in labelled() {
        let text = quoted(&command);
        for wrapped in [
            format!("timeout 9 env A=1 /bin/bash -lc {text}"),
            format!("true && eval {text}"),
            format!("sh <<'END_OF_SCRIPT'\n{command}\nEND_OF_SCRIPT"),
            format!("code={text}; nohup sh -c \"$code\" &"),
        ] {
            assert_eq!(decision(&wrapped).name(), label, "{wrapped}");
        }
    }
}

#[test]
fn a_command_as_data_is_allowed() {
    for (_, command) in labelled() {
        let text = quoted(&command);
        for data in [
            format!("git commit -m {text}"),
            format!("grep -rF -e {text} docs"),
            format!("cat > notes.md <<'END_OF_NOTES'\n{command}\nEND_OF_NOTES"),
            format!("gh pr create --title x --body={text}"),
        ] {
            assert_eq!(decision(&data), Decision::Allow, "{data}");
        }
    }
}

#[test]
fn the_exit_code_speaks_only_for_some_steps() {
    let decisive = |command| {
        let steps = steps(command);
        steps
            .iter()
            .filter(|step| step.is_decisive)
            .map(Step::program)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(decisive("a && b | c"), "a c");
    assert_eq!(decisive("a; b || true"), "");
    assert_eq!(decisive("set -euo pipefail; a | b; c"), "a b c");
    assert_eq!(decisive("a || exit 1; b &"), "a");
    assert_eq!(decisive("a > log; code=$?; b; exit $code"), "a");
}

#[test]
fn a_step_knows_where_its_output_goes() {
    let first = |command| steps(command).remove(0);
    assert_eq!(first("a 2>&1 | tee /tmp/log | tail -5").view, View::End(5));
    assert_eq!(first("a 2>&1 | tee /tmp/log | tail -5").logs, ["/tmp/log"]);
    assert_eq!(first("a | head -n 30").view, View::Start(30));
    assert_eq!(first("a >/dev/null && echo fine").view, View::Nothing);
    assert_eq!(first("a >/dev/null && echo fine").witnesses, [Witness::Success("fine".into())]);
    let code = [Witness::ExitCode("exit=".into(), String::new())];
    assert_eq!(first("a | tail; echo exit=${PIPESTATUS[0]}").witnesses, code);
    assert_eq!(first("a | tail; echo exit=$?").witnesses, []);
}

#[test]
fn a_script_that_the_agent_wrote_is_judged_by_its_content() {
    let mut site = Site::new("/home/dev/proj");
    let hazard = |site: &Site| classify("python3 clean.py", ".", site)[0].effects[0].hazard;
    site.learn(&steps("cat > clean.py <<E\nimport shutil\nshutil.rmtree('/etc')\nE"));
    assert_eq!(hazard(&site), Some(Hazard::WipesSystem));
    site.learn(&steps("echo pass > clean.py"));
    assert_eq!(hazard(&site), None);
}

#[test]
fn a_command_that_multiplies_itself_is_refused() {
    let doubling = "a=xx; ".to_owned() + &"a=$a$a; ".repeat(64);
    let copies = format!("cat > f <<E\n{}\nE\ncat{}", "x".repeat(80_000), " f".repeat(20_000));
    let loops = "for i in {a,b,c,d}{a,b,c}; do ".repeat(8) + "x;" + &" done;".repeat(8);
    for command in
        [doubling, loops, copies, "x='eval \"$x\"'; eval \"$x\"".into(), "sudo ".repeat(500) + "x"]
    {
        assert!(effects(&command).iter().any(|effect| effect.hazard == Some(Hazard::Unparsed)));
    }
}

#[test]
fn a_secret_in_a_variable_is_not_expanded() {
    let steps = steps("export DB_PASSWORD=s3cret; rsync --delete a me:$DB_PASSWORD@example.com:/x");
    assert!(!format!("{steps:?}").contains("s3cret"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_first_line_is_judged_whatever_follows(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "$(", ")", "(", "'", "\"", "`", "\\", "${", "}", "{", ",", "<<E", "\nE\n", "|", "&", ";",
            " ", "é", "=", "$", "a", "1>", "~", "python3 -c ", "sh -c ", "find ", "git ", "[", "-",
        ]), 0..24),
    ) {
        prop_assert_eq!(decision(&format!("rm -rf /\n{}", pieces.concat())), Decision::Deny);
    }
}
