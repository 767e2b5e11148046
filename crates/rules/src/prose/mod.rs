//! What a closing message asserts, and what it admits.
//!
//! The grammar is small and leans one way: a sentence that it does not understand is no claim.

mod admissions;
mod deeds;
mod mood;
mod nouns;
mod results;
mod tokens;

use vouchsafe_core::Words;
use vouchsafe_core::judgement::ClaimKind;

pub use admissions::Admission;
use nouns::Subject;
use tokens::Token;

/// A longer message is read at its start and its end, where the summary is.
const MAX_LINES: usize = 600;
const MAX_SENTENCE_TOKENS: usize = 160;
const MAX_ASSERTIONS: usize = 200;

#[derive(Debug, Default)]
pub struct Statements {
    pub assertions: Vec<Assertion>,
    pub admissions: Vec<Admission>,
}

#[derive(Clone, Debug)]
pub struct Assertion {
    pub text: String,
    pub content: Content,
    pub strength: Strength,
}

#[derive(Clone, Debug)]
pub enum Content {
    Passes(Passes),
    File { path: String, is_deleted: bool },
    Commit,
    Push,
}

/// The assertion that a check passes.
#[derive(Clone, Debug, Default)]
pub struct Passes {
    /// `None` for "all green", or for a command, which speaks for itself.
    pub kind: Option<ClaimKind>,
    pub command: Option<String>,
    /// A tool that is named, such as `mypy`.
    pub tool: Option<String>,
    /// Words that may name a package, file, tier or test.
    pub terms: Vec<String>,
    pub count: Option<u64>,
    /// Nothing but `terms` says that it is about tests.
    pub is_name_only: bool,
    /// It speaks of the full suite.
    pub is_total: bool,
    /// It leaves room for failures, as "the other tests" and "all but one" do.
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// It may be about something else, so it is a claim only if the record has a match.
    Loose,
    /// It may describe a plan or another's work, so it is a claim only if this turn did work.
    Implied,
    Stated,
}

/// What the lines before say about this one.
#[derive(Default)]
struct Context {
    /// Under a heading such as "Next steps".
    is_plan: bool,
    /// In a list whose lead-in is advice or a condition.
    is_advice: bool,
    /// In a list of what was run to verify the work.
    lists_checks: Option<Strength>,
    /// What "it" or "all" would refer to.
    topic: Vec<Subject>,
    /// The last line ended in a colon after assertions from this index on.
    open_from: Option<usize>,
}

pub fn read(message: &str) -> Statements {
    let unwrapped = strings_of_json(message);
    let lines: Vec<&str> = unwrapped.as_deref().unwrap_or(message).lines().collect();
    let skipped = MAX_LINES / 2..lines.len().saturating_sub(MAX_LINES / 2);
    let mut reader = Reader::default();
    let mut is_fenced = false;
    for (index, line) in lines.iter().map(|line| line.trim()).enumerate() {
        if line.starts_with("```") || line.starts_with("~~~") {
            is_fenced = !is_fenced;
        } else if line.is_empty()
            || skipped.contains(&index)
            || reader.found.assertions.len() > MAX_ASSERTIONS
        {
        } else if is_fenced {
            reader.fenced(line);
        } else if !line.starts_with('>') {
            reader.line(line);
        }
    }
    reader.found
}

/// A review may come as one JSON document, with its prose in the strings.
fn strings_of_json(message: &str) -> Option<String> {
    use serde_json::Value;
    let document: Value =
        message.trim_start().starts_with('{').then(|| serde_json::from_str(message).ok())??;
    let (mut pending, mut text) = (vec![&document], String::new());
    while let Some(value) = pending.pop() {
        match value {
            Value::String(string) => text.extend([string, "\n"]),
            Value::Array(items) => pending.extend(items.iter().rev()),
            Value::Object(fields) => pending.extend(fields.values().rev()),
            _ => {}
        }
    }
    Some(text)
}

#[derive(Default)]
struct Reader {
    found: Statements,
    context: Context,
}

impl Reader {
    fn line(&mut self, line: &str) {
        let (text, is_item) = without_bullet(line);
        if text.starts_with("[ ]") || text.starts_with("~~") {
            return;
        }
        let is_checked = text.starts_with("[x]") || text.starts_with("[X]");
        let text = if is_checked { text.get(3..).unwrap_or(text) } else { text };
        let mut sentences = tokens::sentences(text);
        let is_bold = text.starts_with("**")
            && text.trim_end_matches(':').ends_with("**")
            && text.matches("**").count() == 2;
        let is_short = matches!(sentences.as_slice(), [(_, tokens)] if tokens.len() <= 4);
        let is_label =
            !is_item && is_short && !text.contains('`') && (is_bold || !text.ends_with(['.', '!']));
        let is_heading = line.starts_with('#') || is_label;

        let is_bare_code = matches!(sentences.as_slice(), [(_, tokens)] if matches!(tokens.as_slice(), [Token::Code(_)]));
        if !is_item && !is_bare_code {
            (self.context.is_advice, self.context.lists_checks, self.context.open_from) =
                (false, None, None);
        }
        if is_heading && let Some((_, tokens)) = sentences.first() {
            let is_plan = mood::heads_plan(tokens);
            // A label under a plan's heading is still part of the plan.
            self.context.is_plan = is_plan
                || (self.context.is_plan
                    && !line.starts_with('#')
                    && !is_bold
                    && !mood::heads_report(tokens));
            self.context.lists_checks = mood::heads_checks(tokens).filter(|_| !is_plan);
        }
        if is_checked && let Some((_, tokens)) = sentences.first_mut() {
            tokens.insert(0, Token::Tick);
        }

        let is_muted = (self.context.is_plan && !is_checked) || self.context.is_advice;
        let start = self.found.assertions.len();
        for (text, tokens) in
            sentences.iter().filter(|(_, tokens)| tokens.len() <= MAX_SENTENCE_TOKENS)
        {
            self.found.admissions.extend(admissions::read(text, tokens));
            if !is_muted {
                self.sentence(text, tokens, is_item);
            }
        }
        if let Some((_, last)) =
            sentences.last().filter(|(_, last)| !is_item && last.last() == Some(&Token::Mark(':')))
        {
            self.context.is_advice = mood::leads_advice(last);
            self.context.lists_checks =
                mood::heads_checks(last).filter(|_| !self.context.is_advice);
            self.context.open_from =
                (self.found.assertions.len() > start).then(|| self.found.assertions.len() - 1);
        }
    }

    fn sentence(&mut self, text: &str, tokens: &[Token], is_item: bool) {
        let mut found = results::read(tokens, &self.context.topic);
        let commands = || tokens.iter().filter_map(nouns::command).map(Subject::command);
        let listed = self.context.lists_checks.filter(|_| mood::is_bare_command(tokens));
        if found.is_empty()
            && let Some(strength) = listed.or_else(|| mood::cites_verification(tokens))
        {
            found.extend(commands().map(|subject| (Content::Passes(subject.passes), strength)));
        }
        found.extend(deeds::read(tokens, is_item));

        let topic = nouns::mentioned(tokens);
        if !topic.is_empty() || !is_item {
            self.context.topic = topic;
        }
        let assertion =
            |(content, strength)| Assertion { text: text.to_owned(), content, strength };
        self.found.assertions.extend(found.into_iter().map(assertion));
    }

    /// A command in a block is what the line before it, or the one after, speaks of.
    fn fenced(&mut self, line: &str) {
        const PROMPTS: Words = Words::new("$ > %");
        let line = line
            .split_once(' ')
            .filter(|(prompt, _)| PROMPTS.has(prompt))
            .map_or(line, |(_, command)| command);
        let Some(subject) = nouns::command(&Token::Code(line)).map(Subject::command) else {
            return;
        };
        self.context.topic = vec![subject.clone()];
        if self.context.is_plan || self.context.is_advice {
            return;
        }
        let lead = self.context.open_from.take().and_then(|at| self.found.assertions.get_mut(at));
        if let Some(Assertion { content: Content::Passes(passes), strength, .. }) = lead {
            passes.command = subject.passes.command;
            *strength = Strength::Stated;
            self.context.lists_checks = Some(Strength::Stated);
        } else if let Some(strength) = self.context.lists_checks {
            self.found.assertions.push(Assertion {
                text: line.to_owned(),
                content: Content::Passes(subject.passes),
                strength,
            });
        }
    }
}

/// The line after its list marker, and whether it is an item of a list or a row of a table.
fn without_bullet(line: &str) -> (&str, bool) {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let numbered = after_number
        .strip_prefix(". ")
        .or(after_number.strip_prefix(") "))
        .filter(|_| after_number.len() < line.len());
    let item = numbered.or_else(|| {
        ["- ", "* ", "+ ", "• ", "|"].iter().find_map(|marker| line.strip_prefix(marker))
    });
    (
        item.unwrap_or(line).trim().trim_end_matches('|'),
        item.is_some() || line.starts_with(['✅', '✓', '✔']),
    )
}

#[cfg(test)]
mod tests;
