//! Assertions that a file was changed, or that work was committed or pushed.

use vouchsafe_core::Words;
use vouchsafe_shell::path::{extension, file_name};

use super::tokens::Token::{self, Code, Mark, Number, Tick};
use super::{Content, Strength, mood};
use crate::language::Language;

const WRITING: Words = Words::new(
    "created added wrote written updated modified changed edited rewrote rewritten patched saved",
);
const DELETING: Words = Words::new("deleted removed");
/// What may stand between "I" and its verb, or before a verb with no subject.
const ASIDES: Words = Words::new(
    "have also just then now successfully finally already and both been has are is was were all everything",
);
const WORK: Words = Words::new(
    "changes change fix fixes work it they everything branch commit commits that this all both tag update updates",
);
const DOCUMENTS: Words =
    Words::new("md mdx rst txt json yaml yml toml xml html css scss ini cfg conf csv lock env");

pub fn read(tokens: &[Token], is_item: bool) -> Vec<(Content, Strength)> {
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let verb = token.word().trim_start_matches("force-").trim_start_matches("re-");
        let is_of_file = WRITING.has(verb) || DELETING.has(verb);
        if !(is_of_file || matches!(verb, "committed" | "pushed" | "made"))
            || mood::is_unreal(tokens, at)
        {
            continue;
        }
        let (before, after) =
            (tokens.get(..at).unwrap_or_default(), tokens.get(at + 1..).unwrap_or_default());
        let is_passive = before
            .iter()
            .rev()
            .take_while(|token| token.is(&ASIDES))
            .any(|token| matches!(token.word(), "been" | "is" | "are" | "was" | "were"));
        let subject = before.iter().rev().find(|token| !token.is(&ASIDES));
        let is_joined = before.last().is_some_and(|last| matches!(last.word(), "and" | "then"));
        let is_own =
            |tokens: &[Token]| tokens.iter().any(|token| matches!(token.word(), "i" | "we"));
        let doer = match subject {
            Some(subject) if matches!(subject.word(), "i" | "we") => Some(Strength::Stated),
            None | Some(Mark(':' | '—' | ';' | ',') | Tick) => {
                Some(if is_item { Strength::Implied } else { Strength::Stated })
            }
            _ if is_joined && is_own(before) => Some(Strength::Stated),
            _ if is_joined && before.iter().any(|token| token.word().ends_with("ed")) => {
                Some(Strength::Implied)
            }
            _ => None,
        };
        let of_work = subject
            .filter(|subject| subject.is(&WORK) || subject.word().ends_with("ed"))
            .map(|_| Strength::Implied);
        let is_history = after.iter().take(8).any(|token| {
            matches!(token.word(), "by" | "ago" | "yesterday" | "accidentally" | "upstream")
        });
        let makes_commit = matches!(verb, "created" | "made")
            && after.iter().take(3).any(|token| matches!(token.word(), "commit" | "commits"));

        match verb {
            _ if is_history => {}
            "committed" if is_of_version_control(after) => {
                found.extend(doer.or(of_work).map(|strength| (Content::Commit, strength)))
            }
            "pushed" if is_of_version_control(after) => {
                found.extend(doer.or(of_work).map(|strength| (Content::Push, strength)))
            }
            _ if makes_commit => found.extend(doer.map(|strength| (Content::Commit, strength))),
            _ if is_of_file => {
                let file = |path: &str| Content::File {
                    path: path.to_owned(),
                    is_deleted: DELETING.has(verb),
                };
                match (doer, subject.and_then(path)) {
                    (_, Some(path))
                        if is_passive && before.iter().any(|token| token.word() == "been") =>
                    {
                        found.push((file(path), Strength::Implied))
                    }
                    (Some(strength), _) => found.extend(
                        objects(verb, after).into_iter().map(|path| (file(path), strength)),
                    ),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    found
}

/// Tells "pushed to origin" from "pushed the check down into the parser".
fn is_of_version_control(after: &[Token]) -> bool {
    const PLACES: Words = Words::new(
        "origin remote github gitlab branch main master pr repo repository fork git locally",
    );
    let clause = after
        .split(|token| matches!(token, Mark(_)) || token.word() == "and")
        .next()
        .unwrap_or(after);
    let is_figurative = clause.iter().any(|token| {
        matches!(
            token.word(),
            "down"
                | "into"
                | "onto"
                | "back"
                | "through"
                | "transaction"
                | "stack"
                | "queue"
                | "registry"
                | "image"
        )
    });
    let is_about_work = clause.iter().take(5).any(|token| {
        token.is(&WORK) || token.is(&PLACES) || matches!(token, Code(_) | Number(_) | Tick)
    });
    !is_figurative
        && (is_about_work
            || clause.first().is_none_or(|first| {
                matches!(first.word(), "as" | "with" | "successfully" | "them" | "again" | "too")
            }))
}

/// The files that `verb` is done to.
fn objects<'a>(verb: &str, after: &[Token<'a>]) -> Vec<&'a str> {
    const LEADS: Words =
        Words::new("the a an new file files both old unused obsolete script module test");
    const PURPOSES: Words = Words::new(
        "cover test check verify hold handle document explain describe exercise run keep make provide support prevent catch avoid",
    );
    let start = after.iter().take_while(|token| token.is(&LEADS) || **token == Mark(':')).count();
    let rest = after.get(start..).unwrap_or_default();
    let length = rest
        .iter()
        .take_while(|token| path(token).is_some() || **token == Mark(',') || token.word() == "and")
        .count();
    let (list, rest) = rest.split_at(length);
    let follower = rest.first().filter(|_| list.last().is_some_and(|last| path(last).is_some()));
    // "Added `a.log` to the ignore list" and "removed the `a.js` import" leave that file alone.
    let is_object = match follower {
        None | Some(Mark(_) | Tick) => true,
        Some(next) if next.word() == "to" && rest.get(1).is_some_and(|verb| verb.is(&PURPOSES)) => {
            true
        }
        Some(next) if matches!(next.word(), "to" | "from" | "in" | "as") => {
            !matches!(verb, "added" | "removed" | "deleted")
        }
        Some(next) => matches!(
            next.word(),
            "with"
                | "which"
                | "that"
                | "for"
                | "so"
                | "file"
                | "containing"
                | "covering"
                | "accordingly"
                | "too"
                | "at"
        ),
    };
    let mut paths: Vec<&str> = list.iter().filter_map(path).filter(|_| is_object).collect();
    if paths.is_empty() && matches!(verb, "added" | "wrote" | "saved") {
        // "Added a test to `a_test.go`"
        let clause = after
            .split(|token| {
                matches!(token, Mark(_))
                    || matches!(
                        token.word(),
                        "for"
                            | "that"
                            | "which"
                            | "and"
                            | "like"
                            | "similar"
                            | "reference"
                            | "link"
                            | "call"
                    )
            })
            .next()
            .unwrap_or(after);
        paths.extend(clause.windows(2).take(6).find_map(|pair| match pair {
            [to, file] if matches!(to.word(), "to" | "in") => path(file),
            _ => None,
        }));
    }
    paths
}

fn path<'a>(token: &Token<'a>) -> Option<&'a str> {
    let Code(text) = token else { return None };
    let text = text
        .split([':', '#'])
        .next()
        .filter(|text| !text.contains([' ', '*', '(', '<', '{', '$', '=']))?;
    let name = file_name(text);
    // `Node.js` and `config.json` as a field are no files, but a short extension is all we have.
    let is_product =
        extension(name) == "js" && name.starts_with(char::is_uppercase) && !text.contains('/');
    let is_file = Language::of_file(name).is_some()
        || DOCUMENTS.has(extension(name))
        || matches!(name, "Dockerfile" | "Makefile")
        || name.starts_with(".env.");
    // `.ts` is a kind of file, and `.editorconfig` is one.
    let is_bare_suffix = name.rfind('.') == Some(0);
    let is_dotfile = name == ".env"
        || name.ends_with("ignore")
        || name.ends_with("config")
        || name.ends_with("rc");
    (if is_bare_suffix { is_dotfile } else { is_file && !is_product })
        .then_some(text.trim_start_matches("./"))
}
