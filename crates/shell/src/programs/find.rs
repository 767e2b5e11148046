//! Programs that run a command on many paths. The paths become one pattern that covers them.

use crate::args::Args;
use crate::invocation::Invocation;
use crate::text::{is_known, unknown};
use crate::touch::Touch;

pub fn apply(call: &mut Invocation) -> bool {
    match call.program {
        "find" | "gfind" => find(call),
        "fd" | "fdfind" => fd(call),
        "xargs" | "gxargs" | "parallel" => xargs(call),
        _ => return false,
    }
    true
}

fn find(call: &mut Invocation) {
    let options =
        call.words.iter().take_while(|word| matches!(word.as_str(), "-H" | "-L" | "-P" | "-E"));
    let words = call.words.get(options.count()..).unwrap_or_default();
    let roots = words.iter().take_while(|word| !word.starts_with(['-', '(', '!'])).count();
    let (roots, expression) = words.split_at(roots);

    let mut names = Vec::new();
    let mut commands = Vec::new();
    let (mut deletes, mut is_narrowed, mut is_negated) = (false, false, false);
    let mut words = expression.iter();
    while let Some(word) = words.next() {
        match word.as_str() {
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                let name =
                    words.next().map(|name| name.trim_start_matches("./").trim_start_matches("*/"));
                let is_skipped =
                    is_negated || words.as_slice().starts_with(&["-prune".into(), "-o".into()]);
                names.extend(name.filter(|_| !is_skipped));
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                commands.push(
                    words
                        .by_ref()
                        .take_while(|word| *word != ";" && *word != "+")
                        .cloned()
                        .collect::<Vec<_>>(),
                );
            }
            "-delete" => deletes = true,
            "-empty" => names.push("*.tmp"),
            "-mtime" | "-mmin" | "-atime" | "-newer" | "-size" | "-regex" | "-user" => {
                is_narrowed = true
            }
            _ => {}
        }
        is_negated = matches!(word.as_str(), "!" | "-not");
    }
    if names.is_empty() {
        names.push(if is_narrowed { "?*" } else { "*" });
    }

    let here = [".".to_owned()];
    let roots = if roots.is_empty() { here.as_slice() } else { roots };
    let paths: Vec<String> = roots
        .iter()
        .flat_map(|root| names.iter().map(move |name| format!("{root}/**/{name}")))
        .take_while(|path| call.memory.spend(path.len() + 64))
        .collect();
    if deletes {
        paths.iter().for_each(|path| call.touch(Touch::Delete, path));
    }
    for command in &commands {
        for path in &paths {
            run_on(call, command, "{}", path);
        }
    }
    if commands.is_empty() {
        call.print(paths.join("\n"));
    }
}

fn fd(call: &mut Invocation) {
    let at = call
        .words
        .iter()
        .position(|word| matches!(word.as_str(), "-x" | "-X" | "--exec" | "--exec-batch"));
    let (own, command) = call.words.split_at(at.unwrap_or(call.words.len()));
    let args = Args::new(own, "-e --extension -t --type -E --exclude -d");
    let name = match (args.value("-e --extension"), args.first()) {
        (Some(extension), _) => format!("*.{extension}"),
        (None, "" | ".") => "*".into(),
        (None, pattern) => pattern.replace(['^', '$', '\\'], "") + "*",
    };
    let path = format!("{}/**/{name}", args.after(1).first().unwrap_or(&"."));
    match command.get(1..) {
        Some(command) if command.iter().any(|word| word.contains("{}")) => {
            run_on(call, command, "{}", &path)
        }
        Some(command) => call.run(&[command, &[path]].concat()),
        None => call.print(path),
    }
}

fn xargs(call: &mut Invocation) {
    let (args, command) = Args::leading(
        call.words,
        "-I -J -n -P -L -d -s -a -E -j --max-args --max-procs --delimiter",
    );
    let (command, listed) =
        command.split_at(command.iter().position(|word| word == ":::").unwrap_or(command.len()));
    let mut items: Vec<String> = match listed.get(1..) {
        Some(listed) => listed.to_vec(),
        None => call.input.split_whitespace().map(str::to_owned).collect(),
    };
    if items.is_empty() {
        items.push(unknown());
    }
    // Any number of paths may arrive, so an unknown one is a pattern too.
    items.iter_mut().filter(|item| !is_known(item)).for_each(|item| item.push('*'));

    let has_braces = command.iter().any(|word| word.contains("{}"));
    match args.value("-I -J").or(has_braces.then_some("{}")) {
        _ if command.is_empty() => call.print(call.input),
        Some(slot) => items.iter().for_each(|item| run_on(call, command, slot, item)),
        None => call.start(&[command, &items].concat()).takes_input = false,
    }
}

fn run_on(call: &mut Invocation, command: &[String], slot: &str, path: &str) {
    if call.memory.is_spent() {
        return;
    }
    let words: Vec<String> = command.iter().map(|word| word.replacen(slot, path, 16)).collect();
    call.start(&words).takes_input = false;
}
