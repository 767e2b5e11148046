//! Programs that run the command in their arguments.

use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Hazard, Zone};

use crate::args::Args;
use crate::invocation::{Invocation, Machine};
use crate::text::CREDENTIALS;

struct Wrapper {
    programs: Words,
    /// What must come first, as `run` does for `uv`. Empty if nothing must.
    subcommands: Words,
    valued: &'static str,
    /// Operands of its own before the command, such as a duration.
    skipped: usize,
}

const fn wrapper(
    programs: &'static str,
    subcommands: &'static str,
    valued: &'static str,
    skipped: usize,
) -> Wrapper {
    Wrapper {
        programs: Words::new(programs),
        subcommands: Words::new(subcommands),
        valued,
        skipped,
    }
}

#[rustfmt::skip]
const WRAPPERS: &[Wrapper] = &[
    wrapper("nohup setsid builtin busybox chronic unbuffer caffeinate noglob nocorrect shx", "", "", 0),
    wrapper("exec", "", "-a", 0),
    wrapper("time gtime", "", "-f -o --format --output", 0),
    wrapper("nice ionice stdbuf", "", "-n -c -i -o -e --adjustment", 0),
    wrapper("strace ltrace valgrind xvfb-run", "", "-o -e -p -s -n", 0),
    wrapper("timeout gtimeout", "", "-s -k --signal --kill-after", 1),
    wrapper("taskset chrt chroot", "", "", 1),
    wrapper("npx bunx pnpx uvx", "", "-p --package --from --with --python", 0),
    wrapper("dotenv", "", "-e -f -v", 0),
    wrapper("npm", "exec x", "-p --package -w --workspace --prefix", 0),
    wrapper("pnpm yarn", "exec dlx", "-F --filter -C --dir --cwd", 0),
    wrapper("bun", "x", "", 0),
    wrapper("uv poetry pipenv pdm rye pipx pixi", "run", "-p --python --with --extra --group --project --package --directory --env-file --spec -e", 0),
    wrapper("conda mamba micromamba", "run", "-n --name -p --prefix", 0),
    wrapper("bundle rbenv pyenv asdf opam cabal stack", "exec", "", 0),
    wrapper("direnv", "exec", "", 1),
    wrapper("rustup", "run", "", 1),
];

/// These run what follows `--`, or `--command`.
const AFTER_DASHES: Words =
    Words::new("mise rtx nix op doppler infisical aws-vault devbox dotenvx");

pub fn apply(call: &mut Invocation) -> bool {
    match call.program {
        "sudo" | "doas" | "pkexec" | "su" | "runuser" | "run0" => escalate(call),
        "env" | "cross-env" => environment(call),
        "command" => match Args::leading(call.words, "") {
            (args, [name]) if args.has("-v -V") => call.print(name),
            (args, _) if args.has("-v -V") => {}
            (_, command) => call.run(command),
        },
        "watch" => call.run_script(&Args::leading(call.words, "-n --interval").1.join(" "), &[]),
        "flock" | "script" | "nix-shell" => {
            let (_, rest) = Args::leading(call.words, "-w -c --run");
            match call.args("-c --command --run").value("-c --command --run") {
                Some(script) => call.run_script(script, &[]),
                None => call.run(rest.get(1..).unwrap_or_default()),
            }
        }
        program if AFTER_DASHES.has(program) => {
            let is_task =
                matches!(program, "mise" | "rtx" | "nix") && call.args("").first() == "run";
            let at = call
                .words
                .iter()
                .position(|word| matches!(word.as_str(), "--" | "-c" | "--command"));
            let Some(command) = at.filter(|_| !is_task).and_then(|at| call.words.get(at + 1..))
            else {
                return false;
            };
            call.run(command);
        }
        program => {
            return WRAPPERS
                .iter()
                .any(|wrapper| wrapper.programs.has(program) && wrapper.run(call));
        }
    }
    true
}

impl Wrapper {
    fn run(&self, call: &mut Invocation) -> bool {
        let (before, mut rest) = Args::leading(call.words, self.valued);
        let mut after = Args::default();
        if !self.subcommands.is_empty() {
            let Some((_, words)) =
                rest.split_first().filter(|(first, _)| self.subcommands.has(first))
            else {
                return false;
            };
            (after, rest) = Args::leading(words, self.valued);
        }
        let mut command = rest.get(self.skipped..).unwrap_or_default().to_vec();
        // After `pdm run`, this is a project's script and not the shell's `test`.
        if self.subcommands.has("run") && command.first().is_some_and(|name| name == "test") {
            return false;
        }
        // As in `npx jest@29`.
        if let Some(name) = command.first_mut() {
            name.truncate(name.rfind('@').filter(|&at| at > 0).unwrap_or(name.len()));
        }
        let folder =
            [before, after].iter().find_map(|args| args.value("-C --dir --cwd --directory"));
        let directory = call.locate(folder.unwrap_or(".")).absolute;
        call.start(&command).directory = directory;
        true
    }
}

fn escalate(call: &mut Invocation) {
    let valued = "-u --user -g --group -p -h -C -D -c --command";
    let (args, command) = Args::leading(call.words, valued);
    let user = args.value("-u --user").unwrap_or("root");
    if call.setting.machine != Machine::Sandbox {
        call.add(Action::Escalate, user, Zone::System, Some(Hazard::Escalates));
    }
    let inner = match call.args(valued).value("-c --command") {
        Some(script) if matches!(call.program, "su" | "runuser") => call.start_script(script, &[]),
        _ if command.is_empty() || call.program == "su" => call.start(&["sh".into()]),
        _ => call.start(&[&["env".into()], command].concat()),
    };
    inner.setting.is_root = user == "root";
    // `env` is only there to take assignments, as in `sudo A=1 make`.
    if inner.script.is_none() && inner.words.get(1).is_some_and(|word| !word.contains('=')) {
        inner.words.remove(0);
    }
}

fn environment(call: &mut Invocation) {
    let (args, rest) = Args::leading(call.words, "-u --unset -C --chdir -S --split-string");
    if let Some(script) = args.value("-S --split-string") {
        call.run_script(&format!("{script} \"$@\""), &[&["env".into()], rest].concat());
        return;
    }
    let (assignments, command) =
        rest.split_at(rest.iter().take_while(|word| word.contains('=')).count());
    if command.is_empty() {
        return call.print(CREDENTIALS);
    }
    let directory = call.locate(args.value("-C --chdir").unwrap_or(".")).absolute;
    let inner = call.start(command);
    inner.directory = directory;
    inner.variables = assignments
        .iter()
        .filter_map(|word| word.split_once('='))
        .map(|(n, v)| (n.into(), v.into()))
        .collect();
}
