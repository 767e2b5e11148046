//! Text as a row of words, with what separates each from the one before.

use std::borrow::Cow;
use std::ops::Range;

use super::plain::plain;

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Break {
    /// Inside a name or an address.
    Joined,
    Space,
    Comma,
    /// A colon, a bracket, a dash or a new line.
    Clause,
    Sentence,
    /// A list's next item.
    Item,
    Paragraph,
    /// The next value of a record, which may have another author.
    Field,
}

#[derive(Clone, Copy)]
pub struct Word {
    /// Where it starts in the flat form, and in the text.
    flat_at: u32,
    text_at: u32,
    pub after: Break,
    pub is_capitalised: bool,
}

pub struct Passage {
    text: String,
    /// The words in lower case, each with a space on both sides. Values are compared in this form.
    pub flat: String,
    pub words: Vec<Word>,
}

/// Stands between the values of a record.
const FIELD: char = '\u{1e}';

impl Passage {
    pub fn of_output(output: &str) -> Self {
        let is_structured = output.trim_start().starts_with(['{', '[']);
        let json = is_structured
            .then(|| vouchsafe_tools::Arguments::parse(output))
            .filter(|it| it.bare().is_none());
        Self::new(match json {
            Some(json) => json
                .leaves()
                .iter()
                .map(|leaf| format!("{FIELD}{}: {}", leaf.name, plain(&leaf.text)))
                .collect(),
            None => with_fields(&plain(output), is_structured),
        })
    }

    pub fn of_prose(text: &str) -> Self {
        Self::new(plain(text))
    }

    fn new(text: String) -> Self {
        let (mut flat, mut words) =
            (String::with_capacity(text.len() + 2) + " ", Vec::with_capacity(text.len() / 6));
        let (mut end, mut previous) = (0, "");
        for word in split(&text) {
            let at = word.as_ptr().addr() - text.as_ptr().addr();
            let is_capitalised = word.starts_with(char::is_uppercase);
            let after = match end {
                0 => Break::Field,
                _ => break_between(previous, text.get(end..at).unwrap_or_default(), word),
            };
            words.push(Word {
                flat_at: flat.len() as u32,
                text_at: at as u32,
                after,
                is_capitalised,
            });
            flat.extend([
                &if word.is_ascii() { Cow::Borrowed(word) } else { word.to_lowercase().into() },
                " ",
            ]);
            (end, previous) = (at + word.len(), word);
        }
        flat.make_ascii_lowercase();
        Self { text, flat, words }
    }

    fn flat_at(&self, index: usize) -> usize {
        self.words.get(index).map_or(self.flat.len(), |word| word.flat_at as usize)
    }

    /// Empty past the end.
    pub fn word(&self, index: usize) -> &str {
        self.flat.get(self.flat_at(index)..self.flat_at(index + 1) - 1).unwrap_or_default()
    }

    /// What comes before the word at `index`. The end is a field's.
    pub fn break_before(&self, index: usize) -> Break {
        self.words.get(index).map_or(Break::Field, |word| word.after)
    }

    pub fn flat_of(&self, words: &Range<usize>) -> &str {
        self.flat.get(self.flat_at(words.start) - 1..self.flat_at(words.end)).unwrap_or_default()
    }

    pub fn has_question(&self) -> bool {
        self.text.contains("? ") || self.text.trim_end().ends_with('?')
    }

    pub fn text_of_all(&self, words: &Range<usize>) -> &str {
        let at = |index: usize| {
            self.words.get(index).map_or(self.text.len(), |word| word.text_at as usize)
        };
        self.text.get(at(words.start)..at(words.end)).unwrap_or_default()
    }

    /// As written, on one line, up to the end of their field.
    pub fn text_of(&self, words: &Range<usize>) -> String {
        let text = self.text_of_all(words);
        text.split(FIELD).next().unwrap_or(text).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The words around `index`, up to `reach` each way, that no break as strong as `limit` parts.
    pub fn around(&self, index: usize, limit: Break, reach: usize) -> Range<usize> {
        let first = index.saturating_sub(reach);
        let start =
            (first..=index).rev().find(|&at| self.break_before(at) >= limit).unwrap_or(first);
        let end = (index + 1..index + reach).find(|&at| self.break_before(at) >= limit);
        start..end.unwrap_or(index + reach)
    }
}

/// The form in which a value is looked for.
pub fn flat(text: &str) -> String {
    let text = plain(text);
    let mut flat = String::with_capacity(text.len() + 2) + " ";
    split(&text).for_each(|word| flat.extend([word, " "]));
    flat.to_lowercase()
}

pub fn words(flat: &str) -> impl Iterator<Item = &str> + Clone {
    flat.split(' ').filter(|word| !word.is_empty())
}

/// Scripts without spaces set Latin words directly against their own.
fn split(mut rest: &str) -> impl Iterator<Item = &str> {
    let is_ideograph = |letter: char| letter >= '\u{2e80}';
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let kind = is_ideograph(rest.chars().next()?);
        let word;
        (word, rest) = rest.split_at(
            rest.find(|it: char| !it.is_alphanumeric() || is_ideograph(it) != kind)
                .unwrap_or(rest.len()),
        );
        Some(word)
    })
}

fn break_between(previous: &str, between: &str, next: &str) -> Break {
    let is_capitalised = next.starts_with(char::is_uppercase);
    match between {
        " " => return Break::Space,
        "_" | "-" | "/" => return Break::Joined,
        _ => {}
    }
    let has_space = between.contains(char::is_whitespace);
    let (_, last_line) = between.rsplit_once('\n').unwrap_or_default();
    let leads_on = between.contains(':');
    let is_number = |word: &str| word.len() < 3 && word.bytes().all(|byte| byte.is_ascii_digit());
    let stops = between.contains(['.', '!', '?', '。']) && !between.ends_with("![");
    // A line that was only wrapped mostly ends in a small word, or inside a name.
    let is_name =
        |word: &str| word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
    let starts_line =
        between.starts_with('\n') && is_name(next) && !is_name(previous) && previous.len() > 5;
    let is_column =
        between.starts_with("  ") && !between.contains('\n') && previous.contains(char::is_numeric);
    if between.contains(FIELD) || (between.ends_with("</") && next.len() > 6) {
        Break::Field
    } else if between.ends_with("</") {
        Break::Paragraph
    } else if !has_space && !between.contains(['<', '>', '[', '(', '`', '#']) {
        // Injected text is often set against the text before it.
        let is_new_sentence =
            is_capitalised && !previous.starts_with(char::is_uppercase) && next.len() > 2;
        if is_new_sentence && (stops || between.contains([',', ':', '"', '\''])) {
            Break::Sentence
        } else {
            Break::Joined
        }
    } else if last_line.trim_start().starts_with(['-', '*', '•'])
        || (is_number(previous) && between.starts_with(['.', ')']) && !between.contains('\n'))
    {
        Break::Item
    } else if between.matches('\n').count() > 1 && !leads_on {
        Break::Paragraph
    } else if !leads_on
        && (starts_line
            || is_column
            || (stops && !between.ends_with(['.', '/']) && between.contains(char::is_whitespace)))
    {
        Break::Sentence
    } else if leads_on
        || between.contains([';', '(', '[', ']', '<', '>', '#', '|', '—', '–'])
        || between.contains(" - ")
        || (between.contains('\n') && is_capitalised)
    {
        Break::Clause
    } else if between.contains(',') {
        Break::Comma
    } else {
        Break::Space
    }
}

/// Marks the keys of YAML, or of a record that is printed as Python or cut-off JSON.
fn with_fields(text: &str, is_structured: bool) -> String {
    let is_key = |name: &str| {
        name.starts_with(|it: char| it.is_ascii_lowercase())
            && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_')
    };
    let starts_with_key = |part: &str| {
        let (name, rest) =
            part.trim_start_matches([' ', '-', '{', '[']).split_once(':').unwrap_or_default();
        is_key(name.trim_matches(['\'', '"'])) && rest.starts_with(char::is_whitespace)
    };
    let (mut marked, mut is_wrapped) = (String::with_capacity(text.len()), false);
    for part in text.split_inclusive(|mark| mark == '\n' || (is_structured && mark == ',')) {
        // A wrapped line can start with a word and a colon too, but then has no value.
        if starts_with_key(part) && !(is_wrapped && part.trim_end().ends_with(':')) {
            marked.push(FIELD);
        }
        is_wrapped = part.len() > 70 && part.trim_end().ends_with(char::is_alphabetic);
        marked += part;
    }
    marked
}
