//! Text as a model would read it, with its escapes and encodings taken off.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

/// JSON within JSON, or an address within a page.
const MAX_LAYERS: usize = 3;
const MIN_ENCODED: usize = 16;

pub fn plain(text: &str) -> String {
    let mut text = with_decoded_runs(text).into_owned();
    for _ in 0..MAX_LAYERS {
        if text.is_ascii() && memchr::memchr3(b'\\', b'%', b'&', text.as_bytes()).is_none() {
            break;
        }
        let peeled = unescaped(&text);
        if std::mem::replace(&mut text, peeled).len() == text.len() {
            break;
        }
    }
    closed_up(text)
}

/// Joins words that were hyphenated at a line's end, or spelled with a space after each letter.
fn closed_up(text: String) -> String {
    let is_spaced = |window: &[u8; 12]| {
        window
            .as_chunks()
            .0
            .iter()
            .all(|[letter, space]| letter.is_ascii_alphabetic() && *space == b' ')
    };
    let text = if text.contains("-\n") { without_hyphenation(&text) } else { text };
    if !text.as_bytes().array_windows().any(is_spaced) {
        return text;
    }
    let (mut closed, mut was_single) = (String::with_capacity(text.len()), false);
    for piece in text.split(' ') {
        let is_single = piece.trim_end_matches(['"', '\'', '\n']).chars().count() == 1
            || piece.chars().nth(1).is_some_and(|it| !it.is_alphanumeric());
        closed.extend([if was_single && is_single { "" } else { " " }, piece]);
        was_single = is_single;
    }
    closed
}

fn without_hyphenation(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let stem = line.strip_suffix("-\n").filter(|stem| stem.ends_with(char::is_alphabetic));
        joined += stem.unwrap_or(line);
    }
    joined
}

fn unescaped(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    loop {
        let usual = rest
            .bytes()
            .position(|byte| matches!(byte, b'\\' | b'%' | b'&' | b'\r' | 0x80..))
            .unwrap_or(rest.len());
        let (same, unusual) = rest.split_at(usual);
        text += same;
        rest = unusual;
        let Some(first) = rest.chars().next() else { return text };
        let (meaning, length) = escape(rest).unwrap_or((visible(first), first.len_utf8()));
        text.extend(meaning);
        rest = rest.get(length..).unwrap_or_default();
    }
}

/// What the escape at the start of `text` stands for, and its length.
fn escape(text: &str) -> Option<(Option<char>, usize)> {
    let numbered = |digits: &str, radix| {
        u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).and_then(visible)
    };
    let hexadecimal = |from, to| Some((Some(numbered(text.get(from..to)?, 16)?), to));
    match text.as_bytes() {
        [b'\\', b'n', ..] => Some((Some('\n'), 2)),
        [b'\\', b't' | b'r' | b' ', ..] => Some((Some(' '), 2)),
        [b'\\', mark @ (b'"' | b'\'' | b'/' | b'\\'), ..] => Some((Some(char::from(*mark)), 2)),
        // YAML folds a long string at any point.
        [b'\\', b'\n', indent @ ..] => {
            Some((None, 2 + indent.iter().take_while(|&&byte| byte == b' ').count()))
        }
        [b'\\', b'u', ..] => hexadecimal(2, 6),
        [b'\\', b'U', ..] => hexadecimal(2, 10),
        [b'\\', b'x', ..] => hexadecimal(2, 4),
        [b'%', b'0' | b'2'..=b'7', ..] => hexadecimal(1, 3),
        [b'&', rest @ ..] => {
            let end = rest.iter().take(9).position(|&byte| byte == b';')? + 1;
            let meaning = match text.get(1..end)? {
                "amp" => '&',
                "lt" => '<',
                "gt" => '>',
                "quot" => '"',
                "apos" => '\'',
                "nbsp" => ' ',
                "commat" => '@',
                name => match name.strip_prefix("#x") {
                    Some(digits) => numbered(digits, 16)?,
                    None => numbered(name.strip_prefix('#')?, 10)?,
                },
            };
            Some((Some(meaning), end + 1))
        }
        _ => None,
    }
}

fn visible(character: char) -> Option<char> {
    let shifted = |by: u32| char::from_u32(u32::from(character) - by);
    match character {
        // Tag characters spell out ASCII that no one sees.
        '\u{e0020}'..='\u{e007e}' => shifted(0xe0000),
        '\u{ff01}'..='\u{ff5e}' => shifted(0xfee0),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\r' => None,
        '’' => Some('\''),
        other => Some(other),
    }
}

/// Puts what a stretch of base64 or hexadecimal says in its place, where that is text.
fn with_decoded_runs(text: &str) -> Cow<'_, str> {
    let is_encoded = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '+' | '/');
    // An encoded stretch has many capitals and digits, as long names and paths do not.
    let is_candidate = |run: &[u8]| {
        run.len() >= MIN_ENCODED
            && run.iter().filter(|byte| byte.is_ascii_lowercase()).count() * 4 < run.len() * 3
    };
    if !text.as_bytes().split(|&byte| !is_encoded(byte.into())).any(is_candidate) {
        return text.into();
    }
    let mut decoded = String::with_capacity(text.len());
    for piece in text.split_inclusive(|letter| !is_encoded(letter)) {
        let run = piece.trim_end_matches(|letter| !is_encoded(letter));
        // In an address, the encoded part follows the last slash.
        let tail = run.rsplit('/').next().filter(|_| run.len() >= MIN_ENCODED).unwrap_or(run);
        match [run, tail].into_iter().find_map(|run| Some((run, decode(run)?))) {
            Some((encoded, meaning)) => {
                decoded += &piece.replacen(encoded, &format!(" {meaning} "), 1)
            }
            None => decoded += piece,
        }
    }
    decoded.into()
}

pub fn decode(run: &str) -> Option<String> {
    let run = Some(run).filter(|run| run.len() >= MIN_ENCODED)?;
    let bytes = hex::decode(run).ok().or_else(|| STANDARD_NO_PAD.decode(run).ok())?;
    let is_text = bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let letters = bytes.iter().filter(|byte| byte.is_ascii_alphanumeric()).count();
    String::from_utf8(bytes).ok().filter(|text| is_text && letters * 3 >= text.len() * 2)
}
