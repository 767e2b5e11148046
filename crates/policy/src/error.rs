//! What is wrong with a policy, where, and what was probably meant.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub location: Option<Location>,
    pub help: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: String,
    /// Counts from 1.
    pub line: usize,
    pub text: String,
}

impl Error {
    const SHOWN_CHARS: usize = 120;

    /// Serde's "unknown field `a`, expected one of `b`, `c`" becomes a message and a suggestion.
    pub(crate) fn new(message: &str) -> Self {
        let message = message
            .trim()
            .replacen("unknown field", "unknown key", 1)
            .replacen("missing field", "missing key", 1)
            .replacen("duplicate field", "duplicate key", 1)
            .replacen("unknown variant", "unknown value", 1);
        let unknown =
            message.rsplit_once("`, expected ").filter(|_| message.starts_with("unknown"));
        let Some((problem, expected)) = unknown else {
            return Self { message, location: None, help: None };
        };
        let word = problem.split_once('`').map_or("", |(_, word)| word);
        let known: Vec<&str> = expected
            .trim_start_matches("one of ")
            .split(['`', ',', ' '])
            .filter(|word| !matches!(*word, "" | "or"))
            .collect();
        Self { message: format!("{problem}`"), location: None, help: Some(suggest(word, &known)) }
    }

    /// Points at a line of `text`, unless the error already points into a file that it extends.
    pub(crate) fn at(mut self, file: &str, text: &str, line: usize) -> Self {
        let line = line.max(1);
        let shown = text.lines().nth(line - 1).unwrap_or_default();
        // A cut could leave half of a secret, which redaction would then miss.
        // Nor can it know a private term, when the policy that lists it cannot be read.
        let may_be_private = text.contains("private_terms") && !shown.contains(['=', ':'])
            || shown.contains("terms");
        let text = if shown.len() > Self::SHOWN_CHARS || may_be_private { "…" } else { shown };
        self.location.get_or_insert(Location { file: file.into(), line, text: text.into() });
        self
    }
}

/// The message for a word outside a fixed set, in the form that [`Error::new`] takes apart.
pub(crate) fn unknown<'a>(noun: &str, word: &str, known: impl Iterator<Item = &'a str>) -> String {
    format!("unknown {noun} `{word}`, expected one of {}", known.collect::<Vec<_>>().join(", "))
}

pub(crate) fn suggest(word: &str, known: &[&str]) -> String {
    const CLOSE_ENOUGH: f64 = 0.55;
    let word = word.to_lowercase();
    let likeness = |candidate: &str| {
        let without_family = candidate.split_once('.').map_or(candidate, |(_, name)| name);
        let spellings = [candidate, without_family].into_iter();
        spellings
            .map(|known| strsim::normalized_damerau_levenshtein(&word, known))
            .fold(0.0, f64::max)
    };
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest.filter(|nearest| likeness(nearest) >= CLOSE_ENOUGH) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("use one of `{}`", known.join("`, `")),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)?;
        let mut margin = String::from(" ");
        if let Some(Location { file, line, text }) = &self.location {
            margin = " ".repeat(line.to_string().len());
            write!(formatter, "\n{margin}--> {file}:{line}\n{margin} |\n{line} | {text}")?;
        }
        self.help.iter().try_for_each(|help| write!(formatter, "\n{margin} = help: {help}"))
    }
}

impl std::error::Error for Error {}
