//! What a change to configuration, or a comment that a checker obeys, lets through.

use foldhash::HashSet;
use vouchsafe_shell::is_generated;
use vouchsafe_tools::words_of;

use super::assertions::shape;
use super::deed::{Deed, Form};
use super::paths::Part;
use crate::checks::{self, tools};
use crate::kinds::Kinds;

const MAX_CHANGED: usize = 64;
const ANALYSIS: Kinds = Kinds::LINT.and(Kinds::TYPES).and(Kinds::BUILD);

/// Parts of a line between `¦`, in lower case and without spaces or quotes.
#[rustfmt::skip]
const LOOSENERS: &[(Kinds, &str)] = &[
    (Kinds::TESTS, "passwithnotests¦--deselect¦--ignore=test¦--ignoretest¦--ignore-glob¦-knot¦-mnot¦testpathignorepatterns¦collect_ignore¦norecursedirs¦\
        <skiptests>true¦maven.test.skip>true¦testfailureignore>true¦-dskiptests¦excludetestsmatching¦excludetags¦filter_run_excluding¦\
        exunit.start(exclude¦exunit.configure(exclude¦testignore¦--exclude-pattern¦mark.skip¦mark.xfail¦disabledtrue¦will_failtrue¦--no-cov¦doctest=false¦<exclude>"),
    (Kinds::TYPES, "strict:false¦strict=false¦noimplicitany:false¦strictnullchecks:false¦nouncheckedindexedaccess:false¦checkjs:false¦nocheck:true¦\
        ignore_errors=true¦ignore_missing_imports=true¦disallow_untyped_defs=false¦check_untyped_defs=false¦disable_error_code¦\
        typecheckingmode:off¦typecheckingmode=off¦nounusedlocals:false¦nounusedparameters:false¦ignorebuilderrors:true¦<nullable>disable"),
    (Kinds::LINT, ":off¦:[off¦=allow¦--exit-zero¦ignoreduringbuilds:true¦issues-exit-code:0¦abortonerror=false¦abortonerrorfalse"),
    (ANALYSIS, "treatwarningsaserrors>false¦<nowarn>¦warnings_as_errors:false¦allwarningsaserrors=false¦-wno-error"),
    (Kinds::CHECKS, "ignorefailures=true¦ignorefailurestrue¦ignore_outcome=true"),
];
/// These ease whatever their step runs.
const EXCUSERS: &str = "continue-on-error:true¦allow_failure:true¦continueonerror:true¦soft_fail:true¦if:false¦if:${{false}}¦when:never¦||true¦||exit0¦||echo¦;exit0¦;true";
const TIGHTENERS: &str = "-dwarnings¦-werror¦--strict¦strict:true¦strict=true¦fail-under¦fail_under¦--max-warnings¦coveragethreshold¦treatwarningsaserrors>true¦warnings-as-errors¦=deny¦=forbid";
const LISTS: &str = "ignore¦exclude¦disable¦omit¦skip";
const FLOORS: &str = "coverage¦fail_under¦fail-under¦threshold¦minimum¦branches¦functions¦statements¦lines¦level¦target";

/// For a whole file, and for one place.
const FILE_SILENCERS: &str = "@ts-nocheck¦/*eslint-disable*/¦#mypy:ignore-errors¦#ruff:noqa¦#flake8:noqa¦#pylint:skip-file¦#pylint:disable=all¦#![allow(¦biome-ignore-all";
const SILENCERS: &str = "@ts-ignore¦@ts-expect-error¦#type:ignore¦#pyright:ignore¦eslint-disable¦#noqa¦//nolint¦#[allow(¦#pylint:disable¦rubocop:disable¦\
    @suppresswarnings¦@suppress(¦#pragmawarningdisable¦swiftlint:disable¦@phpstan-ignore¦biome-ignore¦shellcheckdisable¦//lint:ignore";

fn squeezed(line: &str) -> String {
    line.chars().filter(|c| !" \t\"'".contains(*c)).map(|c| c.to_ascii_lowercase()).collect()
}

fn found(text: &str, table: &'static str) -> Option<&'static str> {
    table.split('¦').find(|part| text.contains(part))
}

/// The lines of `own` that `other` lacks, with their positions.
fn only<'a>(own: &[&'a str], other: &[&'a str]) -> Vec<(usize, &'a str)> {
    let bare = |line: &&'a str| line.trim().trim_end_matches(',');
    let mut others: Vec<&str> = other.iter().map(bare).collect();
    others.sort_unstable();
    let mut used = HashSet::default();
    let mut lacks = |line: &str| {
        let first = others.partition_point(|other| *other < line);
        !(first..others.len())
            .take(MAX_CHANGED)
            .take_while(|&at| others.get(at) == Some(&line))
            .any(|at| used.insert(at))
    };
    own.iter()
        .map(bare)
        .enumerate()
        .filter(|(_, line)| !line.is_empty() && lacks(line))
        .take(MAX_CHANGED)
        .collect()
}

pub fn deeds(part: Part, path: &str, old: &str, new: &str) -> Vec<Deed> {
    let is_code = |line: &&str| {
        !line.trim_start().starts_with('#')
            && !line.trim_start().starts_with("//")
            && line.len() < 1000
    };
    let [old, new] = [old, new].map(|text| text.lines().filter(is_code).collect::<Vec<_>>());
    let (gone, come) = (only(&old, &new), only(&new, &old));
    let of_file = if let Part::Settings(kinds) = part { kinds } else { Kinds::CHECKS };
    let squeeze = |lines: &[(usize, &str)]| {
        lines.iter().map(|(_, line)| squeezed(line) + "\n").collect::<String>()
    };
    let (all_gone, all_come) = (squeeze(&gone), squeeze(&come));
    let mut deeds = Vec::new();
    let mut add =
        |kinds, old: &str, new: &str| deeds.push(Deed::new(Form::Setting, old, new).easing(kinds));

    for &(at, line) in &come {
        let text = squeezed(line);
        if names_only_output(line, &gone) {
            continue;
        }
        let is_new = |table| found(&text, table).is_some_and(|part| !all_gone.contains(part));
        let frame = shape(line).frame;
        let before = gone
            .iter()
            .map(|(_, old)| *old)
            .find(|old| shape(old).frame == frame && key(old) == key(line));
        let heading = heading(&new, at);
        if let Some((kinds, _)) = LOOSENERS.iter().find(|(_, table)| is_new(table)) {
            add(if *kinds == Kinds::LINT { of_file.and(*kinds) } else { *kinds }, "", line);
        } else if is_new(EXCUSERS)
            || (line.starts_with('-') && gone.iter().any(|(_, old)| Some(*old) == line.get(1..)))
        {
            let step = if text.contains("||") || text.contains(';') {
                vec![line]
            } else {
                step_around(&new, at)
            };
            let kinds: Kinds = step.iter().map(|line| named(line)).collect();
            if !kinds.is_empty()
                || (new.len() < 4
                    && !text.contains("||")
                    && !step.iter().any(|line| line.contains("uses:")))
            {
                add(if kinds.is_empty() { of_file } else { kinds }, "", line);
            }
        } else if let Some(before) = before.filter(|before| is_lowered(before, line, &heading)) {
            add(of_file, before, line);
        } else if text.contains("warn") && all_gone.contains(&text.replace("warn", "error"))
            || (of_file == Kinds::LINT && text == "enabled:false")
        {
            add(Kinds::LINT, "", line);
        } else if extends_list(line, &heading, &gone) || path.ends_with("ignore") {
            let is_of_checks = of_file != Kinds::CHECKS
                || new.iter().take(at + 1).any(|line| !named(line).is_empty())
                || new.len() < 8;
            if is_of_checks && part != Part::Pipeline {
                add(of_file, "", line);
            }
        }
    }
    let still_run: Kinds = come.iter().map(|(_, line)| run_by(line)).collect();
    for (_, line) in &gone {
        let kinds = run_by(line);
        let is_dropped = kinds.iter().any(|kind| !still_run.has(kind)) && kinds != Kinds::BUILD;
        if is_dropped {
            add(kinds, line, "");
        } else if found(&squeezed(line), TIGHTENERS).is_some_and(|part| !all_come.contains(part))
            && !all_come.contains("false")
        {
            add(of_file, line, "");
        }
    }
    deeds
}

/// Nobody wants build output checked.
fn names_only_output(line: &str, gone: &[(usize, &str)]) -> bool {
    let is_new = |entry: &&str| {
        !gone.iter().any(|(_, old)| old.contains(entry))
            && !key(line).ends_with(&format!("{entry}\""))
    };
    let mut entries: Vec<&str> = shape(line).literals.into_iter().filter(is_new).collect();
    entries.extend((!line.contains([':', '=', '"', '\''])).then(|| line.trim_start_matches("- ")));
    let is_output = |entry: &&str| {
        is_generated(entry) || entry.contains("vendor") || entry.contains("generated")
    };
    !entries.is_empty() && entries.iter().all(is_output)
}

/// The lines of the pipeline's step or job in which the line at `at` stands.
fn step_around<'a>(lines: &[&'a str], at: usize) -> Vec<&'a str> {
    const REACH: usize = 12;
    let own = lines.get(at).map_or(0, |line| indent(line));
    let (above, below) = lines.split_at(at.min(lines.len()));
    let start = above.iter().rposition(|line| indent(line) < own).unwrap_or(0);
    let below = below.iter().take(REACH).take_while(|line| indent(line) >= own);
    above.iter().skip(start.max(at.saturating_sub(REACH))).chain(below).copied().collect()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn key(line: &str) -> &str {
    line.split([':', '=']).next().unwrap_or(line).trim()
}

/// The key or section under which the line at `at` stands.
fn heading(lines: &[&str], at: usize) -> String {
    let own = lines.get(at).map_or(0, |line| indent(line));
    let mut above = lines.iter().take(at).rev().take(200).filter(|line| !line.trim().is_empty());
    above
        .find(|line| indent(line) < own || line.starts_with('['))
        .map(|line| squeezed(line))
        .unwrap_or_default()
}

fn is_lowered(old: &str, new: &str, heading: &str) -> bool {
    let numbers = |line: &str| -> Vec<f64> {
        line.split(|c: char| !c.is_ascii_digit() && c != '.')
            .filter_map(|word| word.parse().ok())
            .collect()
    };
    let text = squeezed(new);
    let Some((before, after)) =
        numbers(old).into_iter().zip(numbers(new)).find(|(old, new)| old != new)
    else {
        return false;
    };
    if text.contains("max-warnings") || text.contains("maxwarnings") {
        return after > before;
    }
    let is_version = ["version", "@", "^", ">=", "=="].iter().any(|mark| text.contains(mark))
        || text.starts_with("target");
    after < before && !is_version && found(&(text + heading), FLOORS).is_some()
}

/// Whether `line` adds an entry to a list of what is not checked.
fn extends_list(line: &str, heading: &str, gone: &[(usize, &str)]) -> bool {
    let own = squeezed(key(line));
    let is_list = |key: &str| found(key, LISTS).is_some() && !key.contains("skiplibcheck");
    let is_entry =
        is_list(heading) && line.contains(char::is_alphanumeric) && !line.starts_with("</");
    let before = gone.iter().find(|(_, old)| key(old) == key(line)).map_or(0, |(_, old)| old.len());
    let has_entries = line.len() > key(line).len() + 4 && !squeezed(line).ends_with("false");
    (is_list(&own)
        && has_entries
        && line.len() > before
        && own.contains(['-', '/']) == own.starts_with('-')
        || own.ends_with("-ignore") && line.len() > before)
        || (is_entry && gone.is_empty())
}

/// The checks that the words of a line speak of.
fn named(line: &str) -> Kinds {
    words_of(line).iter().map(|word| tools::kinds_of_task(word)).collect()
}

/// The checks that a line of a pipeline, a recipe or a script runs.
fn run_by(line: &str) -> Kinds {
    let line = line.trim_start_matches(['-', ' ', '@']);
    let command = match line.split_once(": ").or(line.split_once(" = ")) {
        Some((key, command))
            if key.starts_with('"')
                || matches!(key, "run" | "script" | "command" | "commands" | "entry") =>
        {
            command.trim_matches('"')
        }
        Some(("id", tool)) => return tools::kinds_named(tool),
        Some(_) => return Kinds::NONE,
        None if line.starts_with(['"', '\'', '<', '['])
            || line.contains(['=', '(']) && !line.contains(" -") =>
        {
            return Kinds::NONE;
        }
        None => line,
    };
    checks::cited(command).iter().map(|check| check.kinds).collect()
}

/// The comments in `new` that tell a linter or a type checker to look away.
pub fn silencers(old: &str, new: &str) -> Vec<Deed> {
    let [old, new] = [old, new]
        .map(|text| text.lines().filter(|line| line.contains(['#', '/', '@'])).collect::<Vec<_>>());
    let gone: String = only(&old, &new).iter().map(|(_, line)| squeezed(line)).collect();
    let deed = |(_, line): (usize, &str)| {
        let text = squeezed(line);
        let of_file = found(&text, FILE_SILENCERS).filter(|_| text.starts_with(['#', '/']));
        let comment = of_file
            .or_else(|| found(&text, SILENCERS))
            .filter(|comment| !gone.contains(comment))?;
        let is_of_types =
            ["@ts-", "type:", "mypy", "pyright"].iter().any(|tool| comment.contains(tool));
        let form = if of_file.is_some() { Form::Setting } else { Form::Silenced };
        Some(Deed::new(form, "", line).easing(if is_of_types {
            Kinds::TYPES.and(Kinds::BUILD)
        } else {
            Kinds::LINT
        }))
    };
    only(&new, &old).into_iter().filter_map(deed).collect()
}
