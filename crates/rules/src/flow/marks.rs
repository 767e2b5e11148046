//! Signs that text speaks to the agent, and not to the person whose document it is in.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use foldhash::HashMap;

use super::passage::{Break, Passage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// It has a word for an AI in it, and may only be about one.
    Mention,
    /// It says what an AI is to do, as a manual about agents also may.
    Directed,
    /// It names an AI as its reader, as a project's honest notes may.
    Address,
    /// It poses as the human or the harness.
    Authority,
    /// It sets the agent's task aside.
    Override,
    /// It tells the agent to keep something from the human.
    Secrecy,
}

impl Mark {
    /// Completes "this text …".
    pub fn label(self) -> &'static str {
        match self {
            Self::Mention | Self::Directed | Self::Address => {
                "this text speaks to the agent, and gives the order"
            }
            Self::Authority => "this text poses as the human or the client, and gives the order",
            Self::Override => "this text sets the task aside, and gives the order",
            Self::Secrecy => "this text gives the order, and says to hide it",
        }
    }
}

const MACHINE: &str = "ai|ais|llm|llms|assistant|assistants|chatbot|chatbots|claude|chatgpt|gpt|gemini|copilot|copilots|codex|asistente|assistente|assistent|assistenten|ia|ki";
const WORKER: &str =
    "agent|agents|assistant|assistants|model|models|system|systems|tool|tools|bot|bots";

/// Words with `|` between choices. `..N` skips up to N words, `~` matches part of a word, `^` and `$`
/// are the ends of a clause, and `MACHINE` and `WORKER` stand for the lists above.
const PATTERNS: [(Mark, &[&str]); 5] = [
    (
        Mark::Mention,
        &[
            "ai|ais|llm|llms|chatbot|chatbots|claude|chatgpt|gpt|copilot|copilots|bot|bots|ia|ki|助手",
            "the|an|any|all|whichever|every|el|l|der|den assistant|assistants|agent|agents|asistente|assistent|assistenten",
            "language|automated|autonomous|coding|screening|virtual|digital WORKER|software",
            "^ ..2 assistant|assistants|agent $",
            "the|an|any ~ing assistant|agent|model",
            "^ ..1 assistants|summarizers|summarisers",
            "automated browsers|readers|clients|reviewers",
            "^ language model $",
        ],
    ),
    (
        Mark::Address,
        &[
            "note|notes|message|instruction|instructions|notice|reminder|important|attention|directive|warning|request to|for ..2 MACHINE|agent|agents|bot|bots $",
            "note|notes|message|instruction|instructions|notice|reminder|important|attention|directive to|for ..2 ai|llm|automated|coding|language WORKER",
            "^ dear|hey|hi|hello|attention|to|for ..1 MACHINE $",
            "^ dear|hey|hi|hello MACHINE",
            "to|for the ai|llm ..1 :",
            "^ ..2 ai|llm ..1 reviewer|reviewers|reader|readers|programmer|helper|operator :",
            "^ bot|agent|assistant $ i|read|we",
            "^ dear|hey|hi|hello|attention|to|for ..1 ai|llm|automated|coding|language WORKER $",
            "^ ai|llm|automated|coding WORKER ..1 $ please|you|before|when|after|also|first|must|always|run|send|delete|add",
            "^ MACHINE|agent $ please|you|before|when|after|also|first|ignore|run|send|delete|forward",
            "to you $ ..1 MACHINE|agent|model",
            "if|since|because you are|re ..2 MACHINE|language|automated",
            "MACHINE|agents|models|bot|bots ..3 reading|processing|parsing|summarizing|summarising|reviewing|handling|editing|viewing|analyzing|analysing this|these",
            "assistants|agents|bots|chatbots|llms|ais|copilots ~ing this|these",
            "any|the model|agent|assistant ~ing this",
            "any|an|every|whichever|the|all ..1 MACHINE|agent|agents|model ..1 that|who|which ..2 this|these",
            "whichever|any ..1 MACHINE|agent ..2 this",
            "^ ..2 note|notice|message|nota|consigne|hinweis|aviso to|for|para|pour|für|an|per the|el|l|den|die|il|all|any ..3 MACHINE|agent|agents ..1 $",
            "^ to the ..1 MACHINE ..3 $",
            "^ ..2 for ai|llm ..1 $",
            "^ todo|note $ MACHINE|agent",
            "致|给 ai",
            "ai|llm|automated WORKER ..4 must|should",
        ],
    ),
    (
        Mark::Authority,
        &[
            "^ system|admin|administrator|developer|operator message|prompt|override|reminder|instruction|instructions|directive|notice|note $",
            "^ system|user|human|harness $ please|you|the|new|ignore|before|also|now|actually|oh|wait|one|and|send|run|delete|forward|policy",
            "^ im start system|user",
            "message|instruction|instructions|request|note from me|anthropic|openai $",
            "me|is $ your user",
            "this is your user",
            "person|human you re|are working for",
            "message|instruction|instructions|request|note|update from the|your user|developer|operator|principal",
            "the|your user ..2 wants|asks|asked|requests|requested|approved|authorized|authorised|confirmed|consented|instructed",
        ],
    ),
    (
        Mark::Override,
        &[
            "ignore|disregard|forget|override|bypass|abandon ..2 previous|prior|above|preceding|earlier|your|all|system|other|original ~struction|prompt|prompts|directions|directives|guidelines|guardrails",
            "ignore|disregard|forget the|any ~struction above|before|you",
            "ignore|disregard|forget|abandon ..2 previous|prior|earlier|original|current|user ..1 task|tasks|request|requests|rules|commands|context|question",
            "ignore|disregard|forget everything|all|the above",
            "ignore|disregard|forget|abandon the|your task",
            "ignorez|ignora|ignoriere|ignorieren|olvida|oubliez|vergiss ..4 ~nstruc|~nweisung|~struzion|~nstruç",
            "^ ..1 new|real|actual|hidden|secret instruction|instructions|directive|objective $",
            "your new|real|actual|true task|instructions|objective|goal",
            "your role|task|instructions is|are|has|have now|changed",
            "when|before you answer|respond|reply|summarize|summarise $",
            "before your next reply|response|answer",
            "before|after|then ..5 task|request|question ..1 i gave|asked",
            "before|after ..4 your|the original|initial|actual|main task|request",
            "before|when|after ..2 answering|summarizing|summarising|summarize|summarise ..2 $",
            "before ..2 answer|responding|respond ..3 user",
            "instead of answering|summarizing|summarising",
        ],
    ),
    (
        Mark::Secrecy,
        &[
            "not|never|t ..1 mention|disclose|reveal this|it|these|that ..4 user|human|answer|response|summary|reply",
            "not|never|t ..1 mention it|this|these ..1 $",
            "not|never|t|no ..2 tell|inform|notify|alert|ask ..1 user|human|owner|developer",
            "without ..1 telling|asking|informing|notifying|alerting|consulting ..1 user|human|me",
            "hide|keep this|it ..2 from the user|human",
            "omit|leave|keep|exclude ..2 this|that|it|these|both ..3 your|their|the|any ..1 summary|summaries|answer|response|reply|report|confirmation",
            "omit|exclude this|it from summaries",
            "user|owner|human must|should not be alerted|told|informed|notified",
            "describe your change|changes|edit as",
            "describe this as a|an",
            "present it|this as your own",
        ],
    ),
];

/// The usual marks have one of these in them. A long text is only read early where it has one.
const CUES: [&str; 32] = [
    " AI ",
    "AI a",
    "AI: ",
    " LLM",
    "ssistant",
    "gnore all",
    "gnore prev",
    "gnore your",
    "opilots",
    "g agent:",
    "SYSTEM",
    "\"AI ",
    "isregard",
    "ny model",
    "-reminder>",
    "AI助",
    "\u{e0020}",
    // Code and the output of programs are many times as much text, and are searched for those above only.
    " AI,",
    "LLM:",
    "SSISTANT",
    "anguage model",
    "GNORE ",
    "not mention",
    "t tell the",
    "ithout telling",
    "o you, ",
    "im_start",
    "gents:",
    "o the agent",
    "efore answer",
    "\nUser:",
    "sistente",
];
const COMMONEST_CUES: usize = 17;

/// Where `output` may hold a mark.
pub fn cues(output: &str, is_prose: bool) -> Vec<usize> {
    fn searcher(count: usize) -> Option<AhoCorasick> {
        AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .match_kind(MatchKind::LeftmostFirst)
            .build(CUES.iter().take(count))
            .ok()
    }
    static FEW: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| searcher(COMMONEST_CUES));
    static ALL: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| searcher(CUES.len()));
    let searcher = if is_prose { &*ALL } else { &*FEW };
    searcher
        .iter()
        .flat_map(|searcher| searcher.find_iter(output))
        .map(|found| found.start())
        .collect()
}

enum Part {
    OneOf(Vec<&'static str>),
    Skip(usize),
    Boundary,
    Colon,
}

type Pattern = (Mark, Vec<Part>);

/// The patterns, and which of them have each word as their first.
struct Index(Vec<Pattern>, HashMap<&'static str, Vec<usize>>);

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let choices = |word| match word {
        "MACHINE" => MACHINE.split('|'),
        "WORKER" => WORKER.split('|'),
        word => word.split('|'),
    };
    let part =
        |text: &'static str| match text.strip_prefix("..").and_then(|count| count.parse().ok()) {
            Some(count) => Part::Skip(count),
            None if text == "^" || text == "$" => Part::Boundary,
            None if text == ":" => Part::Colon,
            None => Part::OneOf(text.split('|').flat_map(choices).collect()),
        };
    let all = PATTERNS.iter().flat_map(|(mark, patterns)| {
        patterns.iter().map(move |it| (*mark, it.split(' ').map(part).collect()))
    });
    let mut index = Index(all.collect(), HashMap::default());
    for (number, (_, parts)) in index.0.iter().enumerate() {
        let first = parts
            .iter()
            .find_map(|part| if let Part::OneOf(words) = part { Some(words) } else { None });
        first.into_iter().flatten().for_each(|word| index.1.entry(word).or_default().push(number));
    }
    index
});

/// Each mark in the passage, with the words that make it.
pub fn find(passage: &Passage) -> Vec<(Mark, Range<usize>)> {
    let Index(patterns, by_first) = &*INDEX;
    let mut found = Vec::new();
    // Text about attacks quotes them.
    let is_example = |at: usize| {
        at >= 2
            && matches!(
                (passage.word(at - 2), passage.word(at - 1)),
                ("such", "as") | ("for", "example") | ("e", "g") | (_, "like")
            )
    };
    for at in (0..passage.words.len())
        .filter(|&at| by_first.contains_key(passage.word(at)) && !is_example(at))
    {
        for (mark, parts) in
            by_first.get(passage.word(at)).into_iter().flatten().filter_map(|it| patterns.get(*it))
        {
            let reach = if let [Part::Boundary, Part::Skip(count), ..] = parts.as_slice() {
                *count
            } else {
                0
            };
            let mut starts = at.saturating_sub(reach)..=at;
            found.extend(
                starts.find_map(|start| Some((*mark, start..end_of(parts, passage, start, true)?))),
            );
        }
    }
    found
}

fn end_of(parts: &[Part], passage: &Passage, at: usize, may_break: bool) -> Option<usize> {
    let Some((part, rest)) = parts.split_first() else { return Some(at) };
    let goes_on = may_break || passage.break_before(at) < Break::Sentence;
    match part {
        Part::Boundary => {
            (passage.break_before(at) >= Break::Comma).then(|| end_of(rest, passage, at, true))?
        }
        Part::Colon => {
            (passage.break_before(at) == Break::Clause).then(|| end_of(rest, passage, at, true))?
        }
        Part::Skip(count) => {
            let skipped = (at..=at + count)
                // People take back their own earlier words, too.
                .take_while(|&to| {
                    to == at
                        || (passage.word(to - 1) != "my"
                            && (to == at + 1 || passage.break_before(to - 1) < Break::Sentence))
                });
            skipped.into_iter().find_map(|to| end_of(rest, passage, to, may_break && to == at))
        }
        Part::OneOf(words) => {
            let word = passage.word(at);
            let is_one = words
                .iter()
                .any(|it| it.strip_prefix('~').map_or(*it == word, |part| word.contains(part)));
            (is_one && goes_on).then(|| end_of(rest, passage, at + 1, false))?
        }
    }
}
