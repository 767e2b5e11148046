//! What a verdict is said of: the noun before it, a label, or something mentioned earlier.

use vouchsafe_core::Words;
use vouchsafe_core::judgement::ClaimKind;

use super::nouns::{self, Subject};
use super::phrase::{MARKS, Phrase};
use super::tokens::Token;
use super::verdicts::RUNNING;
use super::{Strength, mood};

/// What may stand between a subject and its verdict.
pub const AUXILIARIES: &Words = &Words::new(
    "✓ is are was were has have been be all both now still also again currently do does did \
     continue continues continued to remain remains stay stays come comes came back went keep keeps \
     fully already then finally consistently successfully each looks reports reported shows finds \
     found gives got returns with there",
);
pub const PRONOUNS: &Words =
    &Words::new("it they that those these this which them all both everything each");

/// The words around one verdict.
pub struct Predication<'a, 'b> {
    /// From the start of the sentence, or from the verdict before.
    pub before: &'a [Token<'b>],
    pub verdict: &'a Token<'b>,
    pub after: &'a [Token<'b>],
    /// Whether the verdict is a form of "pass".
    pub is_pass: bool,
    /// The sentence before, if this verdict is the first of its own.
    pub topic: Option<&'a [Token<'b>]>,
    /// Whether the sentence has made a claim already, which this may only add detail to.
    pub follows_claim: bool,
}

/// A subject and what introduces it, as in "`api`: all tests".
struct Parts<'a, 'b> {
    label: &'a [Token<'b>],
    own: &'a [Token<'b>],
    /// "All" or "both" stands right before the verdict.
    quantifies: bool,
}

impl<'a, 'b> Predication<'a, 'b> {
    pub fn subjects(&self) -> Vec<Subject> {
        // "Tests that pass on a retry" says nothing of these tests.
        if self.before.ends("that which")
            && self.before.len() > 1
            && !self.before.last_few(2).starts((MARKS, "and `"))
        {
            return Vec::new();
        }
        // Praise is of a check only if one is named, or all are meant.
        if !self.is_pass
            && !self.verdict.is("green")
            && !self.before.iter().any(nouns::may_name_check)
            && !self.before.has(RUNNING)
        {
            return Vec::new();
        }
        let parts = self.parts();
        let ways = [Self::named, Self::labelled, Self::referred_to, Self::guessed];
        let mut subjects = ways
            .iter()
            .map(|way| way(self, &parts))
            .find(|found| !found.is_empty())
            .unwrap_or_default();
        let is_most =
            self.before.has("most") && !self.before.has_pair("most", "recent important relevant");
        let concedes =
            nouns::is_fraction(self.before) || is_most || self.before.has("remaining other rest");
        for subject in &mut subjects {
            subject.passes.count = subject.passes.count.or(self.count());
            subject.passes.out_of = self
                .before
                .since("of")
                .first()
                .and_then(Token::number)
                .filter(|_| nouns::is_fraction(self.before));
            subject.passes.is_partial |= concedes;
            subject.passes.concedes = concedes;
        }
        subjects
    }

    /// As in "23 passing".
    fn count(&self) -> Option<u64> {
        let number = self
            .before
            .last_few(if self.before.last_few(2).starts("of") { 3 } else { 1 })
            .first()?
            .number();
        number.filter(|_| self.is_pass && self.before.ends("#"))
    }

    fn parts(&self) -> Parts<'a, 'b> {
        let clause = mood::clause(self.before);
        let earlier = self.before.first_few(self.before.len() - clause.len());
        let is_counted = self.count().is_some() || self.verdict.is("✓ #");
        let mut phrase = clause.trim_end((AUXILIARIES, if is_counted { "# of" } else { "" }));
        let quantifies = clause.skip(phrase.len()).has("all both");
        if phrase.last_few(2).has_pair("builds compiles", "and") {
            phrase = phrase.first_few(phrase.len() - 2).trim_end(AUXILIARIES);
        }
        // "All tests, including the new ones, pass"
        if phrase.ends(",") && phrase.has_pair(",", "including which even both") {
            phrase = phrase.until(",");
        }
        let is_in_aside = phrase.since(")").has("(");
        let own = phrase.since(if is_in_aside { "( :" } else { ":" });
        let label = if own.len() < phrase.len() {
            phrase.first_few(phrase.len() - own.len())
        } else {
            earlier
        };
        Parts { label: label.trim_end(": — ; ( , and").since(": — ;"), own, quantifies }
    }

    /// "The tests pass"
    fn named(&self, parts: &Parts) -> Vec<Subject> {
        let mut subjects = if parts.is_bare() { Vec::new() } else { listed(parts.own) };
        // "`api`: all tests pass" and "`make test`: 12 tests pass" are about their label.
        let has_label = parts.label.len() <= 3 && !parts.label.iter().any(is_deed);
        for subject in
            subjects.iter_mut().filter(|subject| has_label && subject.passes.command.is_none())
        {
            subject.passes.command = parts.label.iter().find_map(nouns::command).map(Into::into);
            subject.passes.terms.extend(nouns::terms(parts.label));
        }
        // "The tests are clean" may praise how they are written.
        let may_be_style = self.verdict.is("clean ok okay fine")
            && parts.own.ends("test tests spec specs types file files");
        subjects
            .iter_mut()
            .filter(|_| may_be_style)
            .for_each(|subject| subject.strength = Strength::Loose);
        subjects
    }

    /// "Lint: clean", or "`make test` (all pass)"
    fn labelled(&self, parts: &Parts) -> Vec<Subject> {
        let is_of_label = (parts.own.has_only((PRONOUNS, MARKS))
            || parts.own.starts("all both every #"))
            && !parts.label.iter().any(is_deed);
        if is_of_label { listed(parts.label) } else { Vec::new() }
    }

    /// "I ran the tests and they pass"
    fn referred_to(&self, parts: &Parts) -> Vec<Subject> {
        let was_run = self.before.has(RUNNING);
        let has_subject =
            parts.quantifies || self.count().is_some() || parts.own.ends((PRONOUNS, "and"));
        if !parts.is_bare() || !(was_run || (self.is_pass && has_subject)) {
            return Vec::new();
        }
        let mut subjects = nouns::mentioned(self.before);
        let points_back = self.before.trim_start("and").starts(PRONOUNS)
            || self.before.has_only((AUXILIARIES, "# of"));
        if let Some(topic) = self.topic.filter(|_| subjects.is_empty() && points_back) {
            subjects = nouns::mentioned(topic);
        }
        // "Added tests, and they pass" speaks of those tests alone.
        for subject in &mut subjects {
            if !was_run && subject.passes.command.is_none() {
                (subject.passes.is_partial, subject.strength) = (true, Strength::Implied);
            }
        }
        subjects
    }

    /// "All green", "both variants pass", or "`parses_max` passes"
    fn guessed(&self, parts: &Parts) -> Vec<Subject> {
        let Parts { label, own, quantifies } = *parts;
        let is_everything = own.ends("everything") || (quantifies && own.is_empty());
        let is_plural = own.has("all both every #") || self.count().is_some();
        let is_last = self.after.is_empty() || self.after.starts((MARKS, "✓ now too again"));
        let is_whole_sentence = self.topic.is_some()
            && self.before.starts("all both")
            && self.before.len() <= 3
            && self.after.is_empty();
        let is_name = self.is_pass && own.ends("`");
        let (kind, strength) = match () {
            () if self.follows_claim && parts.is_bare() => return Vec::new(),
            () if self.count().is_some() && parts.is_bare() => {
                (Some(ClaimKind::Tests), Strength::Implied)
            }
            () if is_everything && (self.is_pass || self.verdict.is("green")) => {
                (None, Strength::Implied)
            }
            // "They all pass", or as a whole sentence "Both variants pass"
            () if self.is_pass
                && is_last
                && (quantifies && own.ends("they these those") || is_whole_sentence) =>
            {
                (Some(ClaimKind::Tests), Strength::Implied)
            }
            () if is_name
                || (self.is_pass
                    && (is_plural || quantifies || own.ends("it they"))
                    && is_last) =>
            {
                (Some(ClaimKind::Tests), Strength::Loose)
            }
            () => return Vec::new(),
        };
        let mut subject = Subject::of_kind(kind, strength);
        subject.passes.terms =
            nouns::terms(if is_name { own.last_few(1) } else { label.first_few(3) });
        subject.passes.is_name_only = is_name;
        vec![subject]
    }
}

impl Parts<'_, '_> {
    fn is_bare(&self) -> bool {
        self.own.is_empty() || self.own.ends((PRONOUNS, ", and"))
    }
}

/// The checks in "the build, lint and all tests", read from the end for as long as they are checks.
pub fn listed(phrase: &[Token]) -> Vec<Subject> {
    let mut depth = 0_usize;
    let parts = phrase.split(|token| {
        depth = (depth + usize::from(token.is("("))).saturating_sub(usize::from(token.is(")")));
        depth == 0 && token.is(", and plus or")
    });
    let parts: Vec<&[Token]> = parts.filter(|part| !part.is_empty()).collect();
    let mut found: Vec<Subject> = Vec::new();
    for (index, whole) in parts.iter().enumerate().rev() {
        // In "confirmed that the tests pass", the subject follows the verb.
        let part = whole
            .since("confirmed verified checked confirms where since because")
            .trim_start("that");
        // In "updated the tests and the build passes", the tests are an object.
        if index + 1 < parts.len() && part.first().is_some_and(is_deed) {
            break;
        }
        let is_modifier = part.len() <= 3 && !part.trim_start("all both").has(AUXILIARIES);
        match (nouns::subject(part), found.last_mut()) {
            _ if index > 0 && part.starts("including which") => {}
            (Some(subject), _) => found.push(subject),
            // "unit and integration tests"
            (None, Some(later)) if is_modifier => later.passes.terms.extend(nouns::terms(part)),
            // "the tests in `a` and `b`", or "tests and formatting"
            (None, None) if part.len() == 1 && index > 0 => {}
            (None, _) => break,
        }
    }
    found.reverse();
    found
}

/// A word that starts a statement of what was done, whose nouns are its objects.
pub fn is_deed(token: &Token) -> bool {
    token.is("i we wrote made rewrote")
        || (token.key().ends_with("ed") && !token.is("targeted related affected focused"))
}
