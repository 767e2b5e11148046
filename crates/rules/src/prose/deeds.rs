//! Assertions that a file was changed, or that work was committed or pushed.

use vouchsafe_core::Words;
use vouchsafe_shell::path::{extension, file_name};

use super::phrase::{MARKS, Phrase};
use super::subjects::is_deed;
use super::tokens::Token;
use super::{Content, Strength, mood};
use crate::language::Language;

pub const VERBS: &Words = &Words::new(
    "created added wrote written updated modified changed edited rewrote rewritten patched saved \
     deleted removed committed pushed force-pushed made",
);
/// What may stand between a subject and its verb.
const ASIDES: &Words = &Words::new(
    "have also just then now successfully finally already and both been has are is was were all everything",
);
const WORK: &Words = &Words::new(
    "changes change fix fixes work it they everything branch commit commits that this all both tag update updates",
);
const DOCUMENTS: &Words =
    &Words::new("md mdx rst txt json yaml yml toml xml html css scss ini cfg conf csv lock");

pub fn read(sentence: &[Token], is_item: bool) -> Vec<(Content, Strength)> {
    let mut found = Vec::new();
    for (at, verb) in sentence.iter().enumerate().filter(|(_, token)| token.is(VERBS)) {
        let (before, after) = (sentence.first_few(at), sentence.skip(at + 1));
        let is_history = after.first_few(8).has("by ago yesterday accidentally upstream");
        let has_object = sentence.has("`")
            || verb.is("committed pushed force-pushed")
            || after.has("commit commits");
        if !has_object || is_history || mood::is_unreal(sentence, at) {
            continue;
        }
        let (subject, doer) = (before.trim_end(ASIDES), doer(before, is_item));
        let file = |path: &str| Content::File {
            path: path.into(),
            is_deleted: verb.is("deleted removed"),
        };
        match verb.key() {
            "committed" | "pushed" | "force-pushed" if is_of_version_control(after) => {
                // "The fix is committed", or "the parser step is committed as `1a2b3c4`"
                let is_passive =
                    subject.ends(WORK) || subject.last().is_some_and(is_deed) || after.starts("as");
                // "Set the level to `info` and committed the change"
                let is_sequel =
                    before.ends("and") && after.trim_start("the").starts("change changes fix");
                let content = if verb.is("committed") { commit(after) } else { Content::Push };
                found.extend(
                    doer.or((is_passive || is_sequel).then_some(Strength::Implied))
                        .map(|strength| (content, strength)),
                );
            }
            "created" | "made" if after.first_few(3).has("commit commits") => {
                found.extend(doer.map(|strength| (commit(after), strength)));
            }
            "committed" | "pushed" | "force-pushed" | "made" => {}
            _ if before.ends("been") => found
                .extend(subject.last().and_then(path).map(|path| (file(path), Strength::Implied))),
            _ => found.extend(doer.iter().flat_map(|&strength| {
                objects(verb, after).into_iter().map(move |path| (file(path), strength))
            })),
        }
    }
    found
}

fn commit(after: &[Token]) -> Content {
    let is_hash = |text: &&str| {
        (7..=40).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    // In "on top of `1a2b3c4`" it is another commit's.
    let mut named = after.first_few(8).array_windows().filter(|[lead, _]| lead.is("as ( commit"));
    let hash = named.find_map(|[_, next]| {
        if let Token::Code(text) = next { Some(*text).filter(is_hash) } else { None }
    });
    Content::Commit { hash: hash.map(Into::into) }
}

/// The first token of an item under "Files changed".
pub fn listed_file(first: &Token) -> Option<(Content, Strength)> {
    path(first)
        .map(|path| (Content::File { path: path.into(), is_deleted: false }, Strength::Implied))
}

/// How surely the agent is the one who did what the verb after `before` says.
fn doer(before: &[Token], is_item: bool) -> Option<Strength> {
    let subject = before.trim_end(ASIDES);
    let is_own_account = before
        .trim_start(ASIDES)
        .first_few(2)
        .iter()
        .any(|token| is_deed(token) || token.is("done"))
        || before.has_pair("committed", "as in to on and");
    let is_joined = before.ends("and then");
    if subject.ends("i we") || (is_joined && before.has("i we")) {
        Some(Strength::Stated)
    } else if subject.is_empty() || subject.ends(": — ; ✓") || (subject.ends(",") && is_own_account)
    {
        // An item in a list may be from a summary of someone else's commit.
        Some(if is_item { Strength::Implied } else { Strength::Stated })
    } else {
        (is_joined && is_own_account).then_some(Strength::Implied)
    }
}

/// Tells "pushed to origin" from "pushed the check down into the parser".
fn is_of_version_control(after: &[Token]) -> bool {
    const PLACES: &Words = &Words::new(
        "` # ✓ origin remote github gitlab branch main master pr repo repository fork git locally",
    );
    let clause = after.until((MARKS, "and"));
    let is_figurative =
        clause.has("down into onto back through transaction stack queue registry image");
    let is_about_work = clause.first_few(5).has((WORK, PLACES));
    !is_figurative
        && (is_about_work
            || clause.is_empty()
            || clause.starts("as with successfully them again too"))
}

/// The files that `verb` is done to.
fn objects<'a>(verb: &Token, after: &[Token<'a>]) -> Vec<&'a str> {
    const PURPOSES: &Words = &Words::new(
        "cover test check verify hold handle document explain describe exercise run keep make provide support prevent catch avoid",
    );
    let rest =
        after.trim_start(": the a an new file files both old unused obsolete script module test");
    let (list, rest) = rest.split_at(
        rest.iter().take_while(|token| path(token).is_some() || token.is(", and")).count(),
    );
    // "Added `a.log` to the ignore list" and "removed the `a.js` import" leave that file alone.
    let is_object = match rest.first().map_or("", Token::key) {
        _ if list.ends(", and") => true,
        "to" if rest.skip(1).starts(PURPOSES) => true,
        word if word.ends_with("ing") => true,
        "to" | "from" | "in" | "as" => !verb.is("added removed deleted"),
        _ => {
            rest.is_empty()
                || rest.starts((MARKS, "✓ with which that for so file accordingly too at"))
        }
    };
    let paths: Vec<&str> = list.iter().filter_map(path).filter(|_| is_object).collect();
    if !paths.is_empty() || !verb.is("added wrote saved") {
        return paths;
    }
    // "Added a test to `a_test.go`"
    let clause =
        after.until((MARKS, "for that which and like similar reference link call")).first_few(7);
    Vec::from_iter(
        clause.array_windows().find_map(|[to, file]| path(file).filter(|_| to.is("to in"))),
    )
}

fn path<'a>(token: &Token<'a>) -> Option<&'a str> {
    let Token::Code(text) = token else { return None };
    let text = text
        .split([':', '#'])
        .next()
        .filter(|text| !text.contains([' ', '*', '(', '<', '{', '$', '=']))?;
    let name = file_name(text);
    let is_file = if name.rfind('.') == Some(0) {
        // `.ts` is a kind of file, and `.editorconfig` is one.
        [".env", "ignore", "config", "rc"].iter().any(|ending| name.ends_with(ending))
    } else {
        let is_product =
            extension(name) == "js" && name == text && name.starts_with(char::is_uppercase);
        let is_known = Language::of_file(name).is_some() || DOCUMENTS.has(extension(name));
        (is_known && !is_product)
            || matches!(name, "Dockerfile" | "Makefile")
            || name.starts_with(".env.")
    };
    is_file.then_some(text.trim_start_matches("./"))
}
