//! A line of Markdown as words, code spans and marks.

use std::borrow::Cow;

use super::nouns;

/// An opening quote or bracket with no closer this near is only punctuation.
const MAX_SPAN_BYTES: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// In lower case, with `n't` and the like spelt out as words of their own.
    Word(Cow<'a, str>),
    /// A code span, or a bare word that looks like a path or an identifier.
    Code(&'a str),
    Number(u64),
    /// Punctuation, a tick, a cross, or `"` for someone else's words.
    Mark(&'a str),
}

use Token::{Code, Mark, Number, Word};

impl Token<'_> {
    pub fn key(&self) -> &str {
        match self {
            Word(word) => word,
            Code(_) => "`",
            Number(_) => "#",
            Mark(mark) => mark,
        }
    }

    pub fn number(&self) -> Option<u64> {
        if let Number(number) = self { Some(*number) } else { None }
    }
}

pub struct Sentence<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
}

pub fn sentences(line: &str) -> Vec<Sentence<'_>> {
    let mut sentences = Vec::new();
    let (mut start, mut rest, mut tokens) = (line, line, Vec::new());
    while !rest.is_empty() {
        if tokens.is_empty() {
            tokens.reserve(rest.len().min(256) / 5);
        }
        rest = next(rest.trim_ascii_start(), &mut tokens);
        let is_stop = matches!(tokens.last(), Some(Mark("." | "!" | "?")));
        if rest.is_empty() || (is_stop && rest.starts_with(' ')) {
            tokens.pop_if(|last| matches!(last, Mark("." | "!")));
            let text = start.strip_suffix(rest).unwrap_or(start).trim();
            sentences.push(Sentence { text, tokens: std::mem::take(&mut tokens) });
            start = rest;
        }
    }
    sentences.retain(|sentence| !sentence.tokens.is_empty());
    sentences
}

/// Reads one token, if `text` starts with one, and gives the rest.
fn next<'a>(text: &'a str, tokens: &mut Vec<Token<'a>>) -> &'a str {
    let Some(first) = text.chars().next() else { return text };
    let (own, after) = text.split_at(first.len_utf8());
    let span = |closer: char| {
        let end = after.get(..after.floor_char_boundary(MAX_SPAN_BYTES))?.find(closer)?;
        Some((after.get(..end)?, after.get(end + closer.len_utf8()..)?))
    };
    let (token, rest) = match first {
        // A runner's summary, such as `39 passed`, says what its words say.
        '`' if let Some((code, rest)) = span('`')
            && is_summary(code)
            && matches!(tokens.last(), Some(Mark(_))) =>
        {
            tokens.extend(sentences(code).into_iter().flat_map(|sentence| sentence.tokens));
            return rest;
        }
        '`' if let Some((code, rest)) = span('`') => (Code(code.trim()), rest),
        '"' if let Some((_, rest)) = span('"') => (Mark("\""), rest),
        '“' if let Some((_, rest)) = span('”') => (Mark("\""), rest),
        // The target of a link.
        ']' if after.starts_with('(') => return span(')').map_or(after, |(_, rest)| rest),
        '✅' | '✓' | '✔' | '☑' | '🟢' => (Mark("✓"), after),
        '❌' | '✗' | '✘' | '🔴' => (Mark("✗"), after),
        '—' | '–' | '→' => (Mark("—"), after),
        '-' if after.starts_with([' ', '-', '>']) => {
            (Mark("—"), after.trim_start_matches(['-', '>']))
        }
        '|' => (Mark(":"), after),
        '/' if matches!(tokens.last(), Some(Number(_)))
            && after.trim_start().starts_with(|c: char| c.is_ascii_digit()) =>
        {
            (Word("of".into()), after)
        }
        '&' | '+' => (Word("and".into()), after.trim_start_matches('&')),
        '.' | '/' | '~' if after.starts_with(|c: char| c.is_alphabetic() || c == '/') => {
            return word(text, tokens);
        }
        '.' | ',' | ';' | ':' | '!' | '?' | '(' | ')' => (Mark(own), after),
        _ if first.is_alphanumeric() => return word(text, tokens),
        _ => return after,
    };
    tokens.push(token);
    rest
}

fn is_summary(code: &str) -> bool {
    code.starts_with(|c: char| c.is_ascii_digit()) && code.contains(" pass")
}

fn word<'a>(text: &'a str, tokens: &mut Vec<Token<'a>>) -> &'a str {
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    let is_inside =
        |c: char| c.is_alphanumeric() || "_-./'’~".contains(c) || (is_number && c == ',');
    // Most words are plain, and end at a space.
    let (plain, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_lowercase).count());
    if rest.starts_with(' ') {
        tokens.push(Word(plain.into()));
        return rest;
    }
    let whole = text.split(|c| !is_inside(c)).next().unwrap_or(text);
    let word = Some(whole.trim_end_matches(['.', ',', '-', '\'', '’', '_']))
        .filter(|word| !word.is_empty());
    let (word, rest) = text.split_at(word.unwrap_or(whole).len());

    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        tokens.push(Word(word.into()));
    } else if word == "100" && rest.starts_with('%') {
        tokens.push(Word("all".into()));
    } else if let Some(numbers) = numbers(word) {
        tokens.extend(numbers);
    } else {
        tokens.extend(unusual_word(word));
    }
    // The dot of an abbreviation ends no sentence.
    if matches!(word, "e.g" | "i.e" | "etc" | "vs" | "incl") {
        rest.trim_start_matches('.')
    } else {
        rest
    }
}

/// `1,204` or `11/12`.
fn numbers(word: &str) -> Option<Vec<Token<'static>>> {
    let number = |text: &str| text.replace(',', "").parse::<u64>().ok();
    Some(match word.split_once('/') {
        Some((part, total)) => {
            vec![Number(number(part)?), Word("of".into()), Number(number(total)?)]
        }
        None => vec![Number(number(word)?)],
    })
}

fn unusual_word(word: &str) -> Vec<Token<'_>> {
    const CLITICS: [(&str, &str); 7] = [
        ("t", "not"),
        ("ll", "will"),
        ("d", "would"),
        ("ve", "have"),
        ("re", "are"),
        ("m", "am"),
        ("s", "is"),
    ];
    let lower = word.to_lowercase();
    let owned = |word: &str| Word(word.to_owned().into());
    if let Some((stem, clitic)) = lower.split_once(['\'', '’']) {
        let full = CLITICS
            .iter()
            .filter(|(short, _)| *short == clitic)
            .map(|(_, full)| Word((*full).into()));
        let stem =
            stem.strip_suffix('n').filter(|_| clitic == "t" && stem != "can").unwrap_or(stem);
        return std::iter::once(owned(stem)).chain(full).collect();
    }
    let is_check = |part| {
        !nouns::kinds_of_word(part).is_empty()
            || matches!(part, "fmt" | "format" | "unit" | "integration")
    };
    if lower.contains('/') && lower.split('/').all(is_check) {
        // As in "build/lint/tests".
        return lower
            .split('/')
            .flat_map(|part| [Word("and".into()), owned(part)])
            .skip(1)
            .collect();
    }
    let is_test_name =
        word.starts_with("Test") && word.chars().nth(4).is_some_and(char::is_uppercase);
    let is_path = word.contains(['_', '/', '.']) && !matches!(lower.as_str(), "e.g" | "i.e");
    vec![if is_test_name || is_path { Code(word) } else { Word(lower.into()) }]
}
