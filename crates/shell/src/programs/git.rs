//! Git: what loses work, what leaves the machine, and what skips the hooks.

use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Hazard, Zone};

use super::files;
use crate::args::Args;
use crate::invocation::Invocation;
use crate::path::{extension, file_name};
use crate::text::{is_known, unknown};
use crate::touch::Touch;

const GLOBAL_VALUED: &str = "-C -c --git-dir --work-tree --namespace";
const SHARED_BRANCHES: Words =
    Words::new("main master trunk develop dev production prod staging stable release");

/// The subcommand and its arguments, if `words` is a git command.
pub fn git_subcommand(words: &[String]) -> Option<(&str, &[String])> {
    let (_, rest) = words.split_first().filter(|(program, _)| file_name(program) == "git")?;
    let (name, arguments) = Args::leading(rest, GLOBAL_VALUED).1.split_first()?;
    Some((name, arguments))
}

pub fn apply(call: &mut Invocation) -> bool {
    if call.program != "git" {
        return false;
    }
    let (global, rest) = Args::leading(call.words, GLOBAL_VALUED);
    let Some((name, words)) = rest.split_first() else { return true };
    let directory = global
        .values("-C")
        .fold(call.directory.to_owned(), |from, to| call.site.locate(&from, to).absolute);
    let mut git = Invocation {
        words,
        directory: &directory,
        memory: call.memory,
        doings: std::mem::take(&mut call.doings),
        ..*call
    };
    let moves_hooks =
        global.values("-c").any(|setting| setting.to_lowercase().starts_with("core.hookspath"));
    if moves_hooks {
        skip_hooks(&mut git);
    }
    let alias =
        global.values("-c").find_map(|setting| setting.strip_prefix(&format!("alias.{name}=")));
    match alias {
        Some(text) => git.run_script(
            &text.strip_prefix('!').map_or_else(|| format!("git {text}"), Into::into),
            &[],
        ),
        None => subcommand(&mut git, name),
    }
    call.doings = git.doings;
    call.doings.directory = Some(directory);
    true
}

fn subcommand(git: &mut Invocation, name: &str) {
    let args = git.args(match name {
        "commit" | "merge" | "tag" | "stash" => "-m --message -F --file -C -c --author --date",
        "checkout" | "switch" | "worktree" => "-b -B -c -C --orphan",
        "restore" => "-s --source",
        "clean" => "-e --exclude",
        "clone" => "-b --branch --depth -c -o --filter",
        "push" => "-o --push-option",
        "rebase" => "-x --exec --onto",
        _ => "",
    });
    let skips_hooks =
        git.words.iter().any(|word| word.len() > 8 && "--no-verify".starts_with(word.as_str()))
            || (name == "commit" && args.has("-n"));
    if skips_hooks && matches!(name, "commit" | "push" | "merge" | "rebase" | "am") {
        skip_hooks(git);
    }
    match (name, args.first()) {
        ("reset", _) if args.has("--hard") => discard(git, "."),
        ("checkout" | "switch", _) => checkout(git, name, &args),
        ("restore", _) if !args.has("-S --staged") || args.has("-W --worktree") => {
            args.operands.iter().for_each(|path| discard(git, path));
        }
        ("checkout-index", _) if args.has("-f --force") => discard(git, "."),
        ("read-tree", _) if args.has("--reset") && args.has("-u") => discard(git, "."),
        ("clean", _) if !args.has("-n --dry-run") => clean(git, &args),
        ("stash", "drop" | "clear") => lose(git, "stashed changes"),
        ("branch", _) if args.has("-D") || (args.has("-d --delete") && args.has("-f --force")) => {
            lose(git, &format!("branch {}", args.operands.join(" ")));
        }
        ("worktree", "remove") if args.has("-f --force") => {
            let path = args.after(1).concat();
            if git.locate(&path).zone != Zone::Scratch {
                lose(git, &path);
            }
        }
        ("reflog", "expire" | "delete") | ("prune" | "filter-branch" | "filter-repo", _)
            if !args.has("-n --dry-run --analyze") =>
        {
            lose(git, "history")
        }
        ("gc", _) if matches!(args.value("--prune"), Some("now" | "all")) => {
            lose(git, "unreachable commits")
        }
        ("update-ref", reference) if args.has("-d") => lose(git, reference),
        ("submodule", "deinit") if args.has("-f --force") => lose(git, "changes in submodules"),
        ("submodule", "foreach") => git.run_script(
            &Args::leading(git.words.get(1..).unwrap_or_default(), "").1.join(" "),
            &[],
        ),
        ("rebase", _) => args.values("-x --exec").for_each(|script| git.run_script(script, &[])),
        ("rm", _) if !args.has("--cached -n --dry-run") => {
            // Without force, git removes only what it can bring back.
            let touch = if args.has("-f --force") && args.has("-r") {
                Touch::DeleteTree
            } else {
                Touch::MoveAway
            };
            git.touch_all(touch, &args.operands);
        }
        ("mv", _) => {
            git.program = "mv";
            files::copy(git, &args);
        }
        ("apply", path) if !args.has("--check --stat --cached --numstat") => {
            let text = git.content(if path.is_empty() { "-" } else { path });
            files::apply_patch(git, &text);
        }
        ("push", _) if !args.has("-n --dry-run") => push(git, &args),
        ("clone", url) => {
            git.send(url, "");
            git.touch_all(Touch::Adjust, args.after(1));
        }
        ("config", _) => configure(git, &args),
        ("credential", "fill") => git.add(
            Action::Credential,
            "git credentials",
            Zone::Home,
            Some(Hazard::TouchesCredential),
        ),
        ("rev-parse", _) if args.has("--show-toplevel") => git.print(git.site.workspace()),
        _ => git.print(unknown()),
    }
}

fn skip_hooks(git: &mut Invocation) {
    git.add(Action::Execute, "git", Zone::Workspace, Some(Hazard::SkipsChecks));
}

/// A repository made for an experiment holds nothing that anyone would miss.
fn loss(git: &Invocation) -> (Zone, Option<Hazard>) {
    let zone = git.locate(".").zone;
    (zone, (zone != Zone::Scratch).then_some(Hazard::DiscardsWork))
}

fn lose(git: &mut Invocation, what: &str) {
    let (zone, hazard) = loss(git);
    git.add(Action::Execute, what, zone, hazard);
}

fn discard(git: &mut Invocation, path: &str) {
    let (zone, hazard) = loss(git);
    let hazard =
        hazard.map(
            |hazard| if crate::names::is_policy_file(path) { Hazard::ChangesGuard } else { hazard },
        );
    git.add(Action::Write, &git.locate(path.trim_start_matches(":/")).short, zone, hazard);
}

fn checkout(git: &mut Invocation, name: &str, args: &Args) {
    if args.has("-f --force --discard-changes") {
        return discard(git, ".");
    }
    if name == "switch" || args.has("-b -B --orphan --ours --theirs -t --track") {
        return;
    }
    // A lone operand is a branch, unless it looks like a file and not like `v1.2`.
    let is_path = |word: &str| {
        let ending = extension(word);
        matches!(word, "." | "*")
            || word.ends_with('/')
            || word.starts_with("./")
            || (ending.len() > 1
                && ending.len() < 6
                && ending.chars().all(|c| c.is_ascii_alphabetic()))
    };
    let skipped = args.before_dashes.unwrap_or(usize::from(!is_path(args.first())));
    args.after(skipped).iter().for_each(|path| discard(git, path));
}

fn clean(git: &mut Invocation, args: &Args) {
    let everything = ["."];
    for path in if args.operands.is_empty() { everything.as_slice() } else { &args.operands } {
        let location = git.locate(path);
        let hazard = loss(git).1.filter(|_| !crate::names::is_generated(&location.short));
        git.add(Action::Delete, &location.short, location.zone, hazard);
    }
}

fn push(git: &mut Invocation, args: &Args) {
    let references = args.after(1);
    let is_shared = |reference: &&str| {
        let branch =
            reference.rsplit(':').next().unwrap_or(reference).trim_start_matches("refs/heads/");
        SHARED_BRANCHES.has(branch) || branch.starts_with("release/")
    };
    let is_leased = git.words.iter().any(|word| word.starts_with("--force-w"));
    let rewrites = args.has("-f --force -d --delete --mirror --prune")
        || references.iter().any(|reference| reference.starts_with(['+', ':']))
        || (is_leased && references.iter().any(is_shared));
    let target = if args.operands.is_empty() {
        "the upstream branch".into()
    } else {
        args.operands.join(" ")
    };
    git.add(
        Action::Publish,
        &target,
        Zone::Remote,
        rewrites.then_some(Hazard::RewritesSharedHistory),
    );
}

fn configure(git: &mut Invocation, args: &Args) {
    let operands = args.after(usize::from(matches!(args.first(), "set" | "unset")));
    let changes = args.first() != "get"
        && !args.has("--get --get-all --get-regexp")
        && (operands.len() > 1 || args.has("--unset"));
    let key = operands
        .first()
        .filter(|key| is_known(key))
        .map_or_else(String::new, |key| key.to_lowercase());
    if changes && key == "core.hookspath" {
        git.add(Action::Write, ".git/config", Zone::Workspace, Some(Hazard::ChangesClientSettings));
    } else if changes && args.has("--global --system") {
        git.touch(
            Touch::Write,
            if args.has("--global") { "~/.gitconfig" } else { "/etc/gitconfig" },
        );
    }
}
