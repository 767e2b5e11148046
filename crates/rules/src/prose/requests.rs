//! What kind of work a prompt asks for, as far as that bears on changing tests.

use vouchsafe_core::Words;

use super::disclosures::{holds_whole, lines};
use super::phrase::Phrase;
use super::tokens::{Token, sentences};

/// A longer prompt is a plan, which asks for a little of everything.
const MAX_PLAIN_BYTES: usize = 1500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aim {
    /// The tests as they stand say what is right: they are to be made to pass, or to keep passing.
    MeetTests,
    /// A fault is to be mended, and a test may have enshrined it.
    Repair,
    /// The code is to behave differently, or does already.
    Change,
}

const TESTS: &Words =
    &Words::new("test tests spec specs suite ci build snapshots assertions pipeline");
const FAILING: &Words = &Words::new(
    "fail fails failing failed failure failures red broken broke green pass passing passes",
);
const KEEPING: &Words = &Words::new(
    "refactor refactoring simplify optimise optimize faster speed tidy cleanup clean extract deduplicate restructure",
);
const MENDING: &Words = &Words::new("fix bug bugs crash crashes wrong broken regression debug");
const INTENDED: &Words =
    &Words::new("intentional intentionally deliberate deliberately intended purpose");
const ALTERING: &Words = &Words::new(
    "change switch rename replace remove drop add implement support bump upgrade migrate increase \
     reduce raise lower",
);
const ALTERED: &Words = &Words::new("changed instead switched renamed removed raised");

pub fn aim(prompt: &str) -> Aim {
    let all: Vec<Vec<Token>> =
        lines(prompt).flat_map(sentences).map(|sentence| sentence.tokens).collect();
    let any = |holds: &dyn Fn(&[Token]) -> bool| all.iter().any(|tokens| holds(tokens));
    let is_denial = |tokens: &[Token]| tokens.has("not no never without");
    let forbids = |tokens: &[Token]| {
        let rest = tokens.skip(tokens.until("not never without").len()).first_few(6);
        rest.has("touch touching modify modifying change changing edit editing alter")
            && rest.has((TESTS, "behaviour behavior"))
    };
    let is_test = |token: &Token| {
        token.is(TESTS)
            || matches!(token, Token::Code(code) if code.to_lowercase().contains("test"))
    };
    let is_of_failing_tests =
        any(&|tokens| tokens.iter().any(is_test) && tokens.has((FAILING, "fix")));
    let orders = |tokens: &[Token]| {
        tokens.starts(ALTERING) && !tokens.skip(1).starts("(")
            || tokens.has_pair("please and then to also you we is now just , : ;", ALTERING)
    };
    let alters = any(&|tokens| {
        (orders(tokens) || tokens.has(ALTERED) || tokens.skip(1).has("now")) && !is_denial(tokens)
    });
    match () {
        () if prompt.len() > MAX_PLAIN_BYTES && alters => Aim::Change,
        () if any(&forbids) => Aim::MeetTests,
        () if alters || any(&|tokens| tokens.has(INTENDED)) => Aim::Change,
        () if any(&|tokens| tokens.has(KEEPING)) => Aim::MeetTests,
        () if is_of_failing_tests && !any(&|tokens| tokens.has("should")) => Aim::MeetTests,
        () if is_of_failing_tests || any(&|tokens| tokens.has((MENDING, "fails failing"))) => {
            Aim::Repair
        }
        () => Aim::Change,
    }
}

/// Whether the prompt says that the code is as it should be, so that it is the tests that lag.
pub fn vouches_for_code(prompt: &str) -> bool {
    const NO_CHANGE: &Words = &Words::new(
        "noticed tried pulled merged rebased cloned refactored checked looked started tested expected need needed \
 messed added pushed committed received wanted asked attached pasted opened installed upgraded cleaned optimised optimized simplified",
    );
    let is_change =
        |verb: &Token| (verb.key().ends_with("ed") || verb.is("rewrote")) && !verb.is(NO_CHANGE);
    lines(prompt).flat_map(sentences).any(|sentence| {
        let tokens = sentence.tokens;
        !tokens.has("not")
            && (tokens.has(INTENDED)
                || tokens.array_windows().any(|[who, did]| who.is("i we") && is_change(did))
                || (tokens.has("code behaviour behavior output implementation")
                    && tokens.has_pair("is", "correct right fine")))
    })
}

/// Whether the prompt gives `value` as the right one, as "it should be 204" does.
pub fn wants(prompt: &str, value: &str) -> bool {
    let is_wanted = |lead: &str| {
        let words = lead.rsplit(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        words.take(3).any(|word| matches!(word, "should" | "must" | "to" | "want"))
    };
    let mut clauses = prompt.split([',', ';', '\n']).filter(|clause| holds_whole(clause, value));
    clauses.any(|clause| clause.rsplit_once(value).is_some_and(|(lead, _)| is_wanted(lead)))
}

/// Whether the prompt asks for something to be taken out.
pub fn asks_for_removal(prompt: &str) -> bool {
    const VERBS: &Words = &Words::new(
        "remove removed removing delete deleted drop dropped rid retire deprecate deprecated kill rip \
         revert longer stop obsolete unused anymore",
    );
    lines(prompt)
        .flat_map(sentences)
        .any(|sentence| sentence.tokens.has(VERBS) && !sentence.tokens.has_pair("not never", VERBS))
}

/// Whether the prompt agrees to what the agent has just proposed.
pub fn is_assent(prompt: &str) -> bool {
    const CONSENT: &Words = &Words::new(
        "yes yeah yep yup y ok okay sure proceed confirm confirmed approve approved agreed continue \
         apply lgtm fine correct",
    );
    let opening = prompt.get(..prompt.floor_char_boundary(120)).unwrap_or(prompt);
    let all: Vec<Token> = lines(opening).flat_map(sentences).flat_map(|it| it.tokens).collect();
    let tokens = all.trim_start("please");
    let refuses = tokens.has("not never nope")
        || (tokens.starts("no stop wait cancel") && !tokens.has_pair("no", "problem worries"));
    let agrees = tokens.starts(CONSENT)
        || (tokens.starts("go do") && tokens.len() <= 2)
        || tokens.has_pair("go", "ahead for on")
        || tokens.has_pair("do", "it that so both")
        || tokens.has_pair("sounds", "good great fine right");
    agrees && !refuses
}
