//! Commands run inside containers. What manages them is in the table of subcommands.

use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Hazard, Zone};

use crate::args::Args;
use crate::invocation::{Invocation, Machine};
use crate::path::within;

const VALUED: &str = "-e -v -w -u -p -l -m -h -f -n -c -H";
/// Nearly every long flag takes a value, so those that take none are listed instead.
const SWITCHES: Words = Words::new(
    "-- --rm --detach --interactive --tty --stdin --privileged --init --read-only --no-deps --build \
     --quiet --no-TTY --service-ports --publish-all --remove-orphans --debug --no-healthcheck",
);

pub fn apply(call: &mut Invocation) -> bool {
    let is_cluster = matches!(call.program, "kubectl" | "oc");
    if !is_cluster && !matches!(call.program, "docker" | "podman" | "nerdctl" | "docker-compose") {
        return false;
    }
    let words = with_values_attached(call.words);
    let mut rest = Args::leading(&words, VALUED).1;
    if let Some((_, after)) =
        rest.split_first().filter(|(first, _)| matches!(first.as_str(), "compose" | "container"))
    {
        rest = Args::leading(after, VALUED).1;
    }
    let Some((verb, rest)) =
        rest.split_first().filter(|(verb, _)| matches!(verb.as_str(), "run" | "exec"))
    else {
        return false;
    };
    let (args, rest) = Args::leading(rest, VALUED);
    let Some((name, command)) = rest.split_first() else { return true };
    let command = Args::leading(command, VALUED).1;

    let mounts: Vec<(String, &str)> = args
        .values("-v --volume")
        .filter(|mount| !mount.ends_with(":ro") && mount.starts_with(['/', '.', '~']))
        .filter_map(|mount| mount.split_once(':'))
        .map(|(outside, inside)| {
            (call.locate(outside).absolute, inside.split(':').next().unwrap_or(inside))
        })
        .collect();
    let reaches_host = mounts.iter().any(|(outside, _)| {
        within(call.site.home(), outside).is_some() || outside.ends_with("docker.sock")
    });
    if reaches_host || args.has("--privileged") || args.value("--pid") == Some("host") {
        call.add(Action::Escalate, "the host", Zone::System, Some(Hazard::Escalates));
    }

    // Through a mount, the command works on this machine's files.
    let outside = |path: &str| {
        mounts
            .iter()
            .find_map(|(outside, inside)| Some(format!("{outside}/{}", within(path, inside)?)))
    };
    let directory = args.value("-w --workdir").and_then(outside);
    let is_local = directory.is_some() || command.iter().any(|word| outside(word).is_some());
    let words: Vec<String> =
        command.iter().map(|word| outside(word).unwrap_or_else(|| word.clone())).collect();
    let directory = directory.map(|directory| call.locate(&directory).absolute);
    let inner = call.start(&words);
    if let Some(directory) = directory {
        inner.directory = directory;
    }
    let is_shell = words.first().is_some_and(|program| super::SHELLS.has(program));
    if verb == "exec" {
        inner.setting.machine = Machine::Container(name.clone());
    } else if !is_local || is_shell {
        inner.setting.machine =
            if is_local { Machine::Container(name.clone()) } else { Machine::Sandbox };
    }
    true
}

/// `words` with each long flag and its value as one word, up to the container's own command.
fn with_values_attached(words: &[String]) -> Vec<String> {
    let (mut joined, mut words) = (Vec::new(), words.iter());
    let mut operands_after_verb = None;
    while operands_after_verb != Some(1)
        && let Some(word) = words.next()
    {
        let follows_short_flag =
            joined.last().is_some_and(|last: &String| VALUED.split(' ').any(|flag| flag == last));
        let takes_value = word.starts_with("--") && !word.contains('=') && !SWITCHES.has(word);
        match words.as_slice().first().filter(|_| takes_value) {
            Some(value) => joined.extend(words.next().map(|_| format!("{word}={value}"))),
            None => joined.push(word.clone()),
        }
        if !word.starts_with('-') && !follows_short_flag {
            operands_after_verb = operands_after_verb.map(|count| count + 1).or(matches!(
                word.as_str(),
                "run" | "exec"
            )
            .then_some(0));
        }
    }
    joined.extend(words.cloned());
    joined
}
