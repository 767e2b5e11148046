//! Commands run inside containers. What manages them is in the table of subcommands.

use vouchsafe_core::effect::{Action, Hazard, Zone};

use crate::args::Args;
use crate::invocation::{Invocation, Machine};
use crate::path::within;

const VALUED: &str = "-e --env --env-file -v --volume --mount -w --workdir -u --user -p --publish \
    --name --network --net --platform --entrypoint -l --label -m --memory --cpus --add-host --pid \
    --cap-add --restart --gpus -h -f --file --profile --project-name -n --namespace -c --container --context";

pub fn apply(call: &mut Invocation) -> bool {
    let is_cluster = matches!(call.program, "kubectl" | "oc");
    if !is_cluster && !matches!(call.program, "docker" | "podman" | "nerdctl" | "docker-compose") {
        return false;
    }
    let mut rest = Args::leading(call.words, VALUED).1;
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
