//! Programs that create, change, move and delete files.

use vouchsafe_core::effect::{Action, Hazard, Zone};

use crate::args::Args;
use crate::invocation::Invocation;
use crate::path::{extension, file_name, is_pattern};
use crate::text::{CREDENTIALS, derived, unknown};
use crate::touch::Touch;

pub fn apply(call: &mut Invocation) -> bool {
    match call.program {
        "rm" | "grm" => {
            let args = call.args("");
            let touch =
                if args.has("-r -R --recursive") { Touch::DeleteTree } else { Touch::Delete };
            call.touch_all(touch, &args.operands);
        }
        "rimraf" | "del-cli" | "srm" => call.touch_all(Touch::DeleteTree, &call.args("").operands),
        "unlink" | "shred" => call.touch_all(Touch::Delete, &call.args("-n -s").operands),
        "trash" | "trash-put" => call.touch_all(Touch::MoveAway, &call.args("").operands),
        "Remove-Item" | "del" | "rd" => {
            let is_flag = |word: &&String| {
                word.starts_with('-') || (word.starts_with('/') && word.len() == 2)
            };
            let recurses = call.words.iter().filter(is_flag).any(|f| {
                f.starts_with("-R") || f.starts_with("-r") || f.eq_ignore_ascii_case("/s")
            });
            for path in call.words.iter().filter(|word| !is_flag(word)) {
                call.touch(if recurses { Touch::DeleteTree } else { Touch::Delete }, path);
            }
        }
        "mkdir" | "touch" | "rmdir" | "mkfifo" => {
            call.touch_all(Touch::Adjust, &call.args("-m -t -d -r").operands)
        }
        "chmod" | "chown" | "chgrp" | "chattr" | "setfacl" => change_mode(call),
        "cp" | "mv" | "install" | "ln" => {
            copy(call, &call.args("-t --target-directory -m -o -g -S"))
        }
        "tee" | "sponge" => {
            for path in call.args("").operands {
                call.write(path, call.input);
                call.doings.logs.push(call.locate(path).absolute);
            }
            call.print(call.input);
        }
        "truncate" => {
            for path in call.args("-s --size -r").operands {
                call.touch(if is_pattern(path) { Touch::Delete } else { Touch::Write }, path);
            }
        }
        "vi" | "vim" | "nvim" | "nano" | "ed" | "ex" | "emacs" => {
            call.touch_all(Touch::Write, &call.args("-c -S --eval").operands);
        }
        "sd" => call.touch_all(Touch::Write, call.args("-f").after(2)),
        "dd" => {
            let value = |key| call.words.iter().find_map(|word| word.strip_prefix(key));
            let (source, target) = (value("if="), value("of="));
            let content = call.read(source.unwrap_or("-"));
            call.write(target.unwrap_or("-"), &content);
            call.print(content);
        }
        "patch" | "apply_patch" | "applypatch" => {
            let args = call.args("-p -i -d -o");
            if !args.has("--dry-run") {
                let text = args.value("-i").map_or_else(
                    || [call.input, args.first()].join("\n"),
                    |path| call.content(path),
                );
                apply_patch(call, &text);
            }
        }
        "tar" | "gtar" | "bsdtar" => tar(call),
        "zip" | "7z" => {
            let args = call.args("-x -P");
            let operands = args.after(usize::from(call.program == "7z"));
            if let Some((archive, members)) =
                operands.split_first().filter(|(_, members)| !members.is_empty())
            {
                pack(call, archive, members);
            }
        }
        "unzip" => {
            call.args("-d").values("-d").for_each(|folder| call.touch(Touch::Adjust, folder))
        }
        "gzip" | "bzip2" | "xz" | "zstd" | "gpg" if !call.has_word("--export-secret-keys") => {
            let content = call.read_all(&call.args("-o -r --output --recipient").operands);
            call.print_from(&content);
        }
        _ => return false,
    }
    true
}

fn change_mode(call: &mut Invocation) {
    let args = call.args("");
    let touch = if args.has("-R --recursive") { Touch::AdjustTree } else { Touch::Adjust };
    // A mode such as `-x` has been taken for a flag, and then every operand is a path.
    let mode = if args.has("-x -w -r -i") { "" } else { args.first() };
    call.touch_all(touch, args.after(usize::from(!mode.is_empty())));
    let sets_user = mode.contains("+s") || (mode.len() == 4 && mode.starts_with(['4', '6']));
    if call.program == "chmod" && sets_user {
        call.add(Action::Escalate, &args.after(1).join(" "), Zone::System, Some(Hazard::Escalates));
    }
}

pub fn copy(call: &mut Invocation, args: &Args) {
    if call.program == "install" && args.has("-d") {
        return call.touch_all(Touch::Adjust, &args.operands);
    }
    let folder = args.value("-t --target-directory");
    let named = folder.map(|folder| (folder, args.operands.as_slice()));
    let Some((target, sources)) =
        named.or(args.operands.split_last().map(|(last, rest)| (*last, rest)))
    else {
        return;
    };
    let (target, sources) =
        if sources.is_empty() { (".", args.operands.as_slice()) } else { (target, sources) };

    for source in sources {
        let is_folder = folder.is_some()
            || sources.len() > 1
            || is_pattern(source)
            || target.ends_with(['/', '.'])
            || matches!(call.locate(target).short.as_str(), "~" | "." | "/tmp")
            || (extension(target).is_empty()
                && !extension(source).is_empty()
                && !target.starts_with("/dev/"));
        let path =
            if is_folder { format!("{target}/{}", file_name(source)) } else { target.to_owned() };
        // A credential that stays in the workspace, as in `cp .env .env.bak`, is shown to nobody.
        let stays =
            [source, path.as_str()].iter().all(|path| call.locate(path).zone == Zone::Workspace);
        let content =
            if stays || call.program == "ln" { call.content(source) } else { call.read(source) };
        if call.program == "mv" {
            call.touch(
                if target == "/dev/null" { Touch::DeleteTree } else { Touch::MoveAway },
                source,
            );
        }
        call.write(&path, &content);
    }
}

/// Applies a unified diff, or a patch in the form that Codex writes.
pub fn apply_patch(call: &mut Invocation, text: &str) {
    let before = call.doings.effects.len();
    for line in text.lines() {
        let written = ["+++ b/", "+++ ", "*** Update File: ", "*** Add File: ", "*** Move to: "];
        if let Some(path) = written.iter().find_map(|header| line.strip_prefix(header)) {
            call.touch(Touch::Write, path.split('\t').next().unwrap_or(path));
        } else if let Some(path) = line.strip_prefix("*** Delete File: ") {
            call.touch(Touch::Delete, path);
        }
    }
    if call.doings.effects.len() == before {
        call.touch(Touch::Write, &format!("./{}", unknown()));
    }
}

fn tar(call: &mut Invocation) {
    // The first word is a cluster of flags even with no dash.
    let mut words = call.words.to_vec();
    if let Some(first) = words.first_mut().filter(|first| !first.starts_with('-')) {
        let takes_file = if first.contains('f') { "f" } else { "" };
        *first = format!("-{}{takes_file}", first.replace('f', ""));
    }
    let args = Args::new(&words, "-f --file -C --directory --exclude -T");
    let folder = args.value("-C --directory").unwrap_or(".");
    if args.has("-x --extract") {
        call.touch(Touch::Adjust, folder);
    } else if args.has("-c --create -r") {
        let base = call.locate(folder).absolute;
        let members: Vec<String> =
            args.operands.iter().map(|path| call.site.locate(&base, path).absolute).collect();
        let members: Vec<&str> = members.iter().map(String::as_str).collect();
        pack(call, args.value("-f --file").unwrap_or("-"), &members);
        if args.has("--remove-files") {
            call.touch_all(Touch::MoveAway, &members);
        }
    }
}

fn pack(call: &mut Invocation, archive: &str, members: &[&str]) {
    let mut content = derived([call.read_all(members).as_str()]);
    content
        .extend(members.iter().any(|path| call.locate(path).short == "~").then_some(CREDENTIALS));
    call.write(archive, &content);
    call.print(content);
}
