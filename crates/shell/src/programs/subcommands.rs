//! Tools that are judged by their subcommand: package managers, clouds, clusters and the like.

mod table;

use fast_glob::glob_match;
use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Hazard, Zone};

use crate::invocation::{Invocation, Machine};
use crate::text::{CREDENTIALS, TOKEN};
use crate::touch::Touch;

struct Row {
    programs: Words,
    /// Alternatives between commas. In each, a word is a glob for the next subcommand, with `|`
    /// between choices; `..` skips any number; `-f` must be among the flags, and `!-f` must not.
    patterns: &'static str,
    meaning: Meaning,
}

#[derive(Clone, Copy)]
enum Meaning {
    Hazard(Action, Zone, Hazard),
    /// Rewrites this manifest.
    Edits(&'static str),
    PrintsToken,
    /// Sends the local files among its arguments, and its input.
    Uploads,
}

pub fn apply(call: &mut Invocation) -> bool {
    let mut rows = table::ROWS.iter().filter(|row| row.programs.has(call.program)).peekable();
    if rows.peek().is_none() || is_rehearsal(call) {
        return false;
    }
    let line = Line::new(call.words);
    let matching: Vec<&Row> =
        rows.filter(|row| row.patterns.split(',').any(|pattern| line.matches(pattern))).collect();
    // Later words, and the values of flags, can be secrets.
    let target = [call.program]
        .into_iter()
        .chain(
            line.operands
                .iter()
                .filter(|operand| !operand.may_be_value)
                .map(|operand| operand.text)
                .take(2),
        )
        .collect::<Vec<_>>()
        .join(" ");
    for row in matching {
        match row.meaning {
            Meaning::Hazard(_, Zone::System, _) if call.setting.machine != Machine::Local => {}
            Meaning::Hazard(action, zone, hazard) => call.add(action, &target, zone, Some(hazard)),
            Meaning::Edits(manifest) => call.touch(Touch::Write, manifest),
            Meaning::PrintsToken => {
                call.add(
                    Action::Credential,
                    &target,
                    Zone::Remote,
                    Some(Hazard::TouchesCredential),
                );
                call.print(TOKEN);
            }
            Meaning::Uploads => upload(call, &line),
        }
    }
    true
}

fn upload(call: &mut Invocation, line: &Line) {
    // After a remote source, a local path is where the download goes.
    let sources =
        line.operands.iter().map(|operand| operand.text).take_while(|text| !text.contains(':'));
    let mut payload: String =
        sources.map(|path| call.content(path.rsplit('@').next().unwrap_or(path))).collect();
    payload.extend(call.words.iter().map(String::as_str).filter(|word| word.contains(CREDENTIALS)));
    call.send(call.program, &(payload + call.input));
}

fn is_rehearsal(call: &Invocation) -> bool {
    let is_dry_run = |word: &&String| {
        ["--dry-run", "--dryrun", "--what-if"].iter().any(|flag| word.starts_with(flag))
    };
    let dry_run = call.words.iter().rfind(is_dry_run);
    let asks_for_help = match call.words.last().map(String::as_str) {
        Some("help") => call.program == "aws",
        last => matches!(last, Some("--help" | "-h")),
    };
    asks_for_help
        || dry_run.is_some_and(|flag| !flag.ends_with("=none") && !flag.ends_with("=false"))
}

struct Line<'a> {
    flags: Vec<&'a str>,
    operands: Vec<Operand<'a>>,
}

struct Operand<'a> {
    text: &'a str,
    /// It follows a flag, so it may be that flag's value.
    may_be_value: bool,
}

impl<'a> Line<'a> {
    /// Subcommands come early; this bounds the search for them.
    const MAX_OPERANDS: usize = 24;

    fn new(words: &'a [String]) -> Self {
        let mut line = Self { flags: Vec::new(), operands: Vec::new() };
        let mut may_be_value = false;
        for word in words {
            if word.starts_with(['-', '+']) && word != "-" {
                line.flags.push(word);
            } else if line.operands.len() < Self::MAX_OPERANDS {
                line.operands.push(Operand { text: word, may_be_value });
            }
            may_be_value = word.starts_with('-') && !word.contains('=');
        }
        line
    }

    fn matches(&self, pattern: &str) -> bool {
        let (flags, path): (Vec<&str>, Vec<&str>) =
            pattern.split_whitespace().partition(|word| word.starts_with(['-', '!']));
        let holds = |wanted: &&str| match wanted.strip_prefix('!') {
            Some(unwanted) => !self.has_flag(unwanted),
            None => self.has_flag(wanted),
        };
        flags.iter().all(holds) && follows(&path, &self.operands)
    }

    fn has_flag(&self, choices: &str) -> bool {
        let is_in_cluster = |given: &str, wanted: &str| {
            wanted.len() == 2
                && given.len() <= 4
                && !given.starts_with("--")
                && given.contains(wanted.trim_start_matches('-'))
        };
        self.flags.iter().any(|given| {
            choices.split('|').any(|wanted| {
                *given == wanted
                    || given.split('=').next() == Some(wanted)
                    || is_in_cluster(given, wanted)
            })
        })
    }
}

fn follows(path: &[&str], operands: &[Operand]) -> bool {
    let Some((wanted, later)) = path.split_first() else { return true };
    if *wanted == ".." && follows(later, operands) {
        return true;
    }
    let Some((operand, rest)) = operands.split_first() else { return false };
    let is_wanted = |glob| glob == "*" || glob_match(glob, operand.text);
    (wanted.split('|').any(is_wanted) && follows(later, rest))
        || ((operand.may_be_value || *wanted == "..") && follows(path, rest))
}
