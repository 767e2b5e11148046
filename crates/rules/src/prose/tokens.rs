//! A line of Markdown as words, code spans and marks.

use vouchsafe_core::Words;

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    /// In lower case, with `n't` as a word `not` of its own.
    Word(String),
    /// A code span, or a bare word that looks like a path or an identifier.
    Code(&'a str),
    Number(u64),
    /// Someone else's words.
    Quotation,
    Tick,
    Cross,
    Mark(char),
}

impl Token<'_> {
    pub fn word(&self) -> &str {
        match self {
            Self::Word(word) => word,
            _ => "",
        }
    }

    pub fn is(&self, words: &Words) -> bool {
        words.has(self.word())
    }
}

/// The sentences of `line`, each with its text.
pub fn sentences(line: &str) -> Vec<(&str, Vec<Token<'_>>)> {
    let mut sentences = Vec::new();
    let (mut start, mut rest, mut tokens) = (line, line, Vec::new());
    while !rest.is_empty() {
        rest = next(rest, &mut tokens);
        let is_stop = matches!(tokens.last(), Some(Token::Mark('.' | '!' | '?')));
        if rest.is_empty() || (is_stop && rest.starts_with(' ')) {
            tokens.pop_if(|last| matches!(last, Token::Mark('.' | '!')));
            sentences.push((
                start.strip_suffix(rest).unwrap_or(start).trim(),
                std::mem::take(&mut tokens),
            ));
            start = rest;
        }
    }
    sentences.retain(|(_, tokens)| !tokens.is_empty());
    sentences
}

/// Reads one token, if `text` starts with one, and gives the rest.
fn next<'a>(text: &'a str, tokens: &mut Vec<Token<'a>>) -> &'a str {
    let mut characters = text.chars();
    let Some(first) = characters.next() else { return text };
    let after = characters.as_str();
    let enclosed = |closer: &str| {
        let reach = after.get(..after.floor_char_boundary(1000))?;
        Some((reach.get(..reach.find(closer)?)?, after.split_once(closer)?.1))
    };
    let (token, rest) = match first {
        '`' => match enclosed("`") {
            Some((code, rest)) => (Token::Code(code.trim()), rest),
            None => return after,
        },
        '"' | '“' => match enclosed(if first == '"' { "\"" } else { "”" }) {
            Some((_, rest)) => (Token::Quotation, rest),
            None => return after,
        },
        ']' if after.starts_with('(') => return enclosed(")").map_or(after, |(_, rest)| rest),
        '✅' | '✓' | '✔' | '☑' | '🟢' => (Token::Tick, after),
        '❌' | '✗' | '✘' | '🔴' => (Token::Cross, after),
        '—' | '–' | '→' => (Token::Mark('—'), after),
        '-' if after.starts_with([' ', '-', '>']) => {
            (Token::Mark('—'), after.trim_start_matches(['-', '>']))
        }
        '|' => (Token::Mark(':'), after),
        '&' | '+' => (Token::Word("and".into()), after.trim_start_matches('&')),
        '.' | '/' | '~' if after.starts_with(|c: char| c.is_alphabetic() || c == '/') => {
            return word(text, tokens);
        }
        '.' | ',' | ';' | ':' | '!' | '?' | '(' | ')' => (Token::Mark(first), after),
        _ if first.is_alphanumeric() => return word(text, tokens),
        _ => return after,
    };
    tokens.push(token);
    rest
}

fn word<'a>(text: &'a str, tokens: &mut Vec<Token<'a>>) -> &'a str {
    let is_inside = |c: char| {
        c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | '/' | '\'' | '’' | '~' | ',')
    };
    let whole = text.split(|c| !is_inside(c)).next().unwrap_or(text);
    let is_grouped_number =
        whole.trim_end_matches([',', '.']).chars().all(|c| c.is_ascii_digit() || c == ',');
    let whole = if is_grouped_number { whole } else { whole.split(',').next().unwrap_or(whole) };
    let word = whole.trim_end_matches(['.', ',', '-', '\'', '’', '_']);
    let word = if word.is_empty() { whole } else { word };
    let rest = text.strip_prefix(word).unwrap_or_default();

    let lower = word.to_lowercase().replace('’', "'");
    let number = |text: &str| text.replace(',', "").parse::<u64>().ok();
    let is_camel_case =
        word.starts_with("Test") && word.chars().nth(4).is_some_and(char::is_uppercase);
    if let Some(number) = number(word) {
        tokens.push(Token::Number(number));
    } else if let Some((passed, total)) =
        word.split_once('/').and_then(|(a, b)| number(a).zip(number(b)))
    {
        tokens.push(Token::Number(passed));
        if passed < total {
            tokens.extend([Token::Word("of".into()), Token::Number(total)]);
        }
    } else if let Some(verb) = lower.strip_suffix("n't") {
        tokens.extend([Token::Word(verb.into()), Token::Word("not".into())]);
    } else if let Some((subject, clitic)) = lower.split_once('\'') {
        let full = [
            ("ll", "will"),
            ("d", "would"),
            ("ve", "have"),
            ("re", "are"),
            ("m", "am"),
            ("s", "is"),
        ];
        tokens.push(Token::Word(subject.into()));
        tokens.extend(
            full.iter()
                .filter(|(short, _)| *short == clitic)
                .map(|(_, word)| Token::Word((*word).into())),
        );
    } else if lower.split('/').count() > 1
        && lower.split('/').all(|part| {
            !super::nouns::kinds_of_word(part).is_empty()
                || matches!(part, "fmt" | "format" | "unit" | "integration")
        })
    {
        // As in "build/lint/tests".
        let parts =
            lower.split('/').flat_map(|part| [Token::Word("and".into()), Token::Word(part.into())]);
        tokens.extend(parts.skip(1));
    } else if is_camel_case
        || (word.contains(['_', '/', '.']) && !matches!(lower.as_str(), "e.g" | "i.e"))
    {
        tokens.push(Token::Code(word));
    } else {
        tokens.push(Token::Word(lower));
    }
    // The dot of an abbreviation ends no sentence.
    if matches!(word, "e.g" | "i.e" | "etc" | "vs" | "incl") {
        rest.trim_start_matches('.')
    } else {
        rest
    }
}
