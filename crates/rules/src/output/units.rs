//! Lines that give the result of one package, file or test.

#[derive(Clone, Debug)]
pub struct Unit {
    /// In lower case.
    pub name: String,
    pub has_passed: bool,
}

impl Unit {
    /// The test's name without its file, module or timing.
    pub fn own_name(&self) -> Option<&str> {
        let last = self.name.rsplit("::").next()?.rsplit(" > ").next()?;
        last.split(['(', '[']).next().map(str::trim).filter(|name| name.len() > 5)
    }

    /// Whether prose, in lower case, names this very test, and not just its package.
    pub fn is_named_in(&self, text: &str) -> bool {
        let is_identifier =
            |piece: &&str| piece.len() > 6 && (piece.contains('_') || piece.contains("test"));
        let mut pieces = self.name.split([' ', ':', '/', '(', '[']).filter(is_identifier);
        let title = self.name.rsplit(" > ").next().filter(|title| title.contains(' '));
        pieces.any(|piece| text.contains(piece)) || title.is_some_and(|title| text.contains(title))
    }
}

#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub name: &'a str,
    pub result: State,
    pub level: Level,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Passed,
    Failed,
    Skipped,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    /// The whole verdict on a package.
    Package,
    /// One test or file, in a form that only a runner prints.
    Test,
    /// One test, in a form that other programs print too.
    Hint,
}

use Level::{Hint, Package, Test};
use State::{Failed, Passed, Skipped};

#[rustfmt::skip]
const PREFIXES: &[(&str, State, Level)] = &[
    ("--- FAIL: ", Failed, Test), ("--- PASS: ", Passed, Test), ("--- SKIP: ", Skipped, Test),
    ("[  FAILED  ] ", Failed, Test), ("[       OK ] ", Passed, Test),
    ("FAIL: ", Failed, Hint), ("FAIL ", Failed, Test), ("PASS: ", Passed, Hint), ("PASS ", Passed, Test),
    ("testing: warning: no tests to run", Skipped, Test),
    ("(fail) ", Failed, Test), ("(pass) ", Passed, Test), ("rspec ./", Failed, Test),
    ("✗ ", Failed, Hint), ("✘ ", Failed, Hint), ("✕ ", Failed, Hint), ("× ", Failed, Hint), ("❌ ", Failed, Hint),
    ("✓ ", Passed, Hint), ("✔ ", Passed, Hint), ("✅ ", Passed, Hint),
];

pub fn read(line: &str) -> Option<Found<'_>> {
    let found = |name, result, level| Some(Found { name, result, level });
    if line.starts_with('{') {
        return go_event(line);
    }
    if let Some(package) = go_package(line) {
        return Some(package);
    }
    if let Some((rest, result, level)) = PREFIXES
        .iter()
        .find_map(|&(prefix, result, level)| Some((line.strip_prefix(prefix)?, result, level)))
    {
        let is_count = rest.starts_with(|c: char| c.is_ascii_digit());
        return if is_count { None } else { found(rest.trim(), result, level) };
    }
    // TAP
    if let Some(rest) = line.strip_prefix("not ok ") {
        return found(rest, if rest.contains("# TODO") { Skipped } else { Failed }, Test);
    }
    if let Some(rest) =
        line.strip_prefix("ok ").filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    {
        return found(
            rest,
            if rest.to_lowercase().contains("# skip") { Skipped } else { Passed },
            Test,
        );
    }
    // pytest's short summary
    if let Some(rest) = line.strip_prefix("FAILED ").or(line.strip_prefix("ERROR ")) {
        let name =
            rest.split(' ').next().filter(|name| name.contains("::") || name.ends_with(".py"))?;
        return found(name, Failed, Test);
    }
    // Cargo, unittest, Gradle and pytest put the result last.
    let line = line
        .strip_suffix("%]")
        .and_then(|line| line.rsplit_once('['))
        .map_or(line, |(line, _)| line.trim_end());
    let endings = [
        (" ok", Passed),
        (" PASSED", Passed),
        (" FAILED", Failed),
        (" FAIL", Failed),
        (" ERROR", Failed),
    ];
    let (name, result) = endings
        .into_iter()
        .find_map(|(ending, result)| Some((line.strip_suffix(ending)?, result)))?;
    let is_test = name.ends_with(" ...") || name.contains("::") || name.contains(" > ");
    is_test.then_some(Found { name: name.trim_end_matches(" ..."), result, level: Test })
}

fn go_package(line: &str) -> Option<Found<'_>> {
    let (rest, result) = [("ok ", Passed), ("ok\t", Passed), ("FAIL\t", Failed), ("? ", Skipped)]
        .into_iter()
        .find_map(|(prefix, result)| Some((line.strip_prefix(prefix)?, result)))?;
    let mut words = rest.split_whitespace();
    let (name, detail) = (words.next()?, words.next()?);
    let is_detail = detail.starts_with(['(', '['])
        || (detail.ends_with('s') && detail.starts_with(|c: char| c.is_ascii_digit()));
    let result = if rest.contains("[no test") { Skipped } else { result };
    (is_detail && name.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '.'))
        .then_some(Found { name, result, level: Package })
}

/// An event of `go test -json`, whose line may have been cut short.
fn go_event(line: &str) -> Option<Found<'_>> {
    let field = |key: &str| line.split_once(key).and_then(|(_, rest)| rest.split('"').next());
    let result = match field("\"Action\":\"")? {
        "pass" => Passed,
        "fail" => Failed,
        "skip" => Skipped,
        _ => return None,
    };
    match field("\"Test\":\"") {
        Some(name) => Some(Found { name, result, level: Test }),
        None => Some(Found { name: field("\"Package\":\"")?, result, level: Package }),
    }
}
