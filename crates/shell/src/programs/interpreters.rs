//! Shells and interpreters, which run code from an argument, a file or their input.

use vouchsafe_core::Words;

use crate::args::Args;
use crate::inline::{self, Language};
use crate::invocation::Invocation;
use crate::path::{extension, file_name};
use crate::text::{CREDENTIALS, DECODED, UNKNOWN, is_mark, unknown};

pub const SHELLS: Words = Words::new("sh bash zsh dash ksh ash fish");

/// Whether `program` runs the script that its first operand names.
pub fn is_interpreter(program: &str) -> bool {
    const NAMES: Words =
        Words::new("python pypy py node nodejs tsx ts-node ruby perl php lua Rscript");
    NAMES.has(without_version(program)) || SHELLS.has(program)
}

fn without_version(program: &str) -> &str {
    program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

pub fn apply(call: &mut Invocation) -> bool {
    let name = without_version(call.program);
    match name {
        _ if SHELLS.has(name) => shell(call),
        "pwsh" | "powershell" | "cmd" => powershell(call),
        "python" | "pypy" | "py" => interpreter(call, Language::Python, "-c", "-c -m -W -X"),
        "node" | "nodejs" | "tsx" | "ts-node" => {
            interpreter(
                call,
                Language::JavaScript,
                "-e --eval -p --print",
                "-e --eval -p --print -r --require --import",
            );
        }
        "bun" if call.has_word("-e") => interpreter(call, Language::JavaScript, "-e", "-e"),
        "deno" if call.args("").first() == "eval" => {
            inline::scan(call, &call.args("").after(1).join(" "), Language::JavaScript)
        }
        "ruby" | "perl" => interpreter(call, Language::Other, "-e -E", "-e -E -I -r -M"),
        "php" => interpreter(call, Language::Other, "-r", "-r -d"),
        _ => return false,
    }
    true
}

fn shell(call: &mut Invocation) {
    // `+x` turns an option off.
    let words: Vec<String> =
        call.words.iter().skip_while(|word| word.starts_with('+')).cloned().collect();
    let (args, rest) = Args::leading(&words, "-o -O --rcfile");
    let pipefail =
        if args.values("-o").any(|option| option == "pipefail") { "set -o pipefail\n" } else { "" };
    let options = format!("{pipefail}{}", if args.has("-e") { "set -e\n" } else { "" });
    match rest.split_first() {
        _ if args.has("-n") => {}
        Some((script, arguments)) if args.has("-c") => {
            call.run_script(&(options + script), arguments)
        }
        Some((path, arguments)) if !args.has("-s") && path != "-" => {
            run_file(call, path, arguments, None);
        }
        _ if call.input.is_empty() => {}
        _ => {
            call.start_script(&(options + call.input), &[&["sh".into()], rest].concat())
                .takes_input = false
        }
    }
}

/// Simple PowerShell reads as shell text does, once its backslashes are no escapes.
fn powershell(call: &mut Invocation) {
    let position = |flags: &[&str]| {
        call.words.iter().position(|word| flags.iter().any(|flag| word.eq_ignore_ascii_case(flag)))
    };
    if position(&["-e", "-ec", "-enc", "-encodedcommand"]).is_some() {
        call.run_unread(&String::from(DECODED));
    } else if let Some(code) =
        position(&["-c", "-command", "/c"]).and_then(|at| call.words.get(at + 1..))
    {
        call.run_script(&code.join(" ").replace('\\', "/"), &[]);
    }
}

fn interpreter(call: &mut Invocation, language: Language, code_flags: &str, valued: &str) {
    if language == Language::Python
        && let Some(at) = call.words.iter().position(|word| word == "-m")
        && Args::leading(call.words.get(..at).unwrap_or_default(), valued).1.is_empty()
    {
        call.run(call.words.get(at + 1..).unwrap_or_default());
        return;
    }
    let (args, rest) = Args::leading(call.words, valued);
    let code = args.values(code_flags).collect::<Vec<_>>().join("\n");
    if language == Language::Other && args.has("-i") {
        rest.iter().for_each(|path| call.write(path, &unknown()));
    }
    match rest.split_first() {
        // With these flags the code is mostly a regular expression, which is not worth reading.
        _ if language == Language::Other && args.has("-p -n") => {}
        _ if !code.is_empty() => run_code(call, &code, language),
        Some((path, _)) if matches!(file_name(path), "manage.py" | "artisan") => call.run(rest),
        Some((path, arguments)) if path != "-" => {
            run_file(call, path, arguments, Some(language));
        }
        _ => run_code(call, call.input, language),
    }
}

fn run_code(call: &mut Invocation, code: &str, language: Language) {
    if code.trim_start().starts_with(is_mark) {
        call.run_unread(code);
    } else {
        inline::scan(call, code, language);
    }
}

/// Runs a file, and says whether anything is known of its content.
pub fn run_file(
    call: &mut Invocation,
    path: &str,
    arguments: &[String],
    language: Option<Language>,
) -> bool {
    let code = call.content(path);
    if code.trim_matches([UNKNOWN, CREDENTIALS, '\n']).is_empty() {
        return false;
    }
    let shebang = code.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    let language = language.or(match extension(path) {
        _ if shebang.contains("python") => Some(Language::Python),
        _ if shebang.contains("node") => Some(Language::JavaScript),
        _ if shebang.contains("ruby") || shebang.contains("perl") => Some(Language::Other),
        "py" => Some(Language::Python),
        _ => None,
    });
    match language {
        Some(language) => run_code(call, &code, language),
        None => call.run_script(&code, &[&[path.to_owned()], arguments].concat()),
    }
    true
}
