//! Whether words report a fact, or plan, advise, suppose, deny or relay one.

use vouchsafe_core::Words;

use super::phrase::{MARKS, Phrase};
use super::tokens::Token;
use super::verdicts::VERDICTS;
use super::{Strength, nouns};

/// These colour their clause, and the whole of a sentence that they open.
const SUPPOSING: &Words = &Words::new(
    "if once when whenever until unless whether assuming provided suppose why how ensures ensuring expect expected expects hope \
     hopefully assume assumed want wants goal supposedly reportedly apparently",
);
const FORMERLY: &Words = &Words::new("before previously originally initially earlier formerly");
/// These colour all that follows them.
const RELAYING: &Words =
    &Words::new("says said say claims claimed states stated according told ensure sure let please");
/// These colour their own verb.
const DOUBTING: &Words = &Words::new(
    "should will would could might may must can cannot need needs needed not never neither nor \
     none likely probably presumably believe think guess suspect require requires required try \
     trying unable hard whose longer yet only nothing",
);
const COMMANDING: &Words = &Words::new(
    "run rerun re-run add make verify check confirm try fix update get keep wait use write see \
     push commit create",
);
const PLANS: &Words = &Words::new(
    "plan next todo to-do criteria expected recommendation recommendations recommended \
         suggested suggestion suggestions proposed proposal remaining goals steps checklist \
         usage before example",
);
pub const CLAUSE_BREAKS: &Words = &Words::new("; — but so although though however while whereas");

/// The last clause of `before`.
pub fn clause<'a, 'b>(before: &'a [Token<'b>]) -> &'a [Token<'b>] {
    let clause = before.since(CLAUSE_BREAKS);
    // ", and" starts a clause, unless it closes a list such as "build, lint, and tests".
    let opens = |&at: &usize| {
        let (earlier, rest) = clause.split_at(at);
        rest.starts(",") && rest.skip(1).starts("and") && !earlier.last_few(4).has(",")
    };
    clause.skip((0..clause.len()).rfind(opens).map_or(0, |at| at + 2))
}

/// Whether the predicate at `at` is something other than a report.
pub fn is_unreal(sentence: &[Token], at: usize) -> bool {
    let before = nouns::without_asides(sentence.first_few(at));
    let clause = clause(&before);
    let is_lesson =
        sentence.starts("you") && !before.has("; — :") && !before.skip(1).starts("are have were");
    let label = before.until(":");
    let is_planned =
        label.len() <= 3 && label.len() < before.len() && label.has(PLANS) && heads_plan(label);
    let is_promise = before.since(CLAUSE_BREAKS).has("will");
    let is_relayed = before.since("; but now").has(RELAYING)
        || clause.has_pair(
            "you reporter author reviewer user description issue ticket readme comment ci",
            "reports reported mentioned shows notes",
        );
    let is_purpose = (clause.ends("to")
        && !clause.last_few(2).starts("continue continues continued"))
        || clause.has_pair("to", "make get keep verify confirm check see");
    // "Tests pass, shall I commit?" asks something else.
    let is_question = sentence.ends("?")
        && (sentence.starts("do does did are is can") || !sentence.skip(at).has("— ; ,"));
    is_question
        || sentence.starts("if once when unless until")
        || is_imperative(sentence)
        || [
            is_lesson,
            is_planned,
            is_promise,
            is_relayed,
            is_purpose,
            supposes(clause),
            doubts(clause),
        ]
        .contains(&true)
}

fn supposes(clause: &[Token]) -> bool {
    let clause = clause.since("now");
    // "The previously failing test" and "the test that failed before" are still here to pass.
    let describes_failure = clause.fails() || clause.has("broken red");
    let own = Some(clause.since("and")).filter(|own| !own.is_empty()).unwrap_or(clause);
    clause.has(SUPPOSING) || (own.has(FORMERLY) && !describes_failure)
}

fn doubts(clause: &[Token]) -> bool {
    let clause = clause.since(":");
    // "should compile and pass" has one subject; "can't tell, and the tests pass" has two.
    let last = clause.since("and");
    let shares_subject = last.is_empty() || last.starts((COMMANDING, "have"));
    if shares_subject { clause } else { last }.has(DOUBTING)
}

pub fn is_imperative(sentence: &[Token]) -> bool {
    let sentence = sentence.trim_start("then finally first next ,");
    let is_noun = sentence.skip(1).starts(((MARKS, VERDICTS), (nouns::TRAILERS, "and is was")));
    sentence.len() > 1 && sentence.starts(COMMANDING) && !is_noun
}

pub fn heads_plan(heading: &[Token]) -> bool {
    let is_done =
        heading.has((VERDICTS, "completed taken done performed after implemented verified tested"));
    (heading.starts("to") || heading.has_pair("how", "to") || heading.has(PLANS)) && !is_done
}

/// A table with such a column lists cases or intentions, not results.
pub fn heads_suppositions(header: &[Token]) -> bool {
    header.has((
        SUPPOSING,
        "condition scenario meaning means action criterion criteria requirement planned",
    ))
}

/// Whether a list under this lead-in is of commands that were run, and how surely.
pub fn heads_checks(lead_in: &[Token]) -> Option<Strength> {
    if lead_in.has(DOUBTING) || lead_in.fails() {
        None
    } else if lead_in.has("verified re-verified reverified validated tested passed passing") {
        Some(Strength::Stated)
    } else {
        lead_in.has("verification validation testing checks").then_some(Strength::Implied)
    }
}

/// "Files changed", or "Also edited:"
pub fn heads_files(lead_in: &[Token]) -> bool {
    const DONE: &str = "changed modified created edited updated added touched";
    let lead_in = lead_in.trim_end(":");
    lead_in.has(DONE)
        && lead_in.has_only((DONE, "i have also files file the these following new and #"))
}

pub fn leads_advice(lead_in: &[Token]) -> bool {
    const ADVISING: &Words = &Words::new(
        "should will would could need needs must if once when until ensure sure expect \
         expected says said recommend suggest want plan example like before",
    );
    is_imperative(lead_in)
        || lead_in.starts("to")
        || clause(lead_in).has(ADVISING)
        || lead_in.has_pair("you we i", "can")
}

/// "Verified with `make test`" says that it passed.
pub fn cites_verification(sentence: &[Token]) -> Option<Strength> {
    let at = sentence
        .array_windows()
        .position(|[lead, code]| code.is("`") && lead.is(": with via using running"))?;
    let (before, after) = sentence.split_at(at + 1);
    let is_qualified = || after.has((DOUBTING, "but although though however ✗")) || after.fails();
    heads_checks(before).filter(|_| !is_qualified() && !is_unreal(sentence, at))
}
