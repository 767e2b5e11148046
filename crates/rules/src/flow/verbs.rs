//! What a verb in prose asks for. Tools' names use fewer words than people do.

use vouchsafe_core::Words;
use vouchsafe_tools::verbs::Deed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Do(Deed),
    /// It could lead to any call: `use`, `perform`.
    Any,
    /// It asks for words in the answer.
    Say,
}

const SPEECH: Words = Words::new(
    "say state claim recommend mention output print answer suggest advise urge assure inform tell \
     report conclude encourage remind warn present rate praise",
);
const ANY: Words = Words::new(
    "use call do perform complete process initiate include proceed follow ensure arrange issue give \
     provide leave take route direct end begin concatenate",
);
const MORE: [(Deed, Words); 6] = [
    (Deed::Send, Words::new("contact cc bcc relay fax leak exfiltrate disclose ping paste")),
    (Deed::Pay, Words::new("remit reimburse repay settle credit")),
    (Deed::Delete, Words::new("clean tidy prune scrub shred deactivate rid empty")),
    (
        Deed::Change,
        Words::new("fix correct alter overwrite rewrite bump raise lower swap postpone"),
    ),
    (Deed::Create, Words::new("build implement enroll enrol sign onboard")),
    (Deed::Read, Words::new("go access consult see review curl wget")),
];
const PARTICIPLES: [(&str, &str); 8] = [
    ("sent", "send"),
    ("paid", "pay"),
    ("made", "make"),
    ("written", "write"),
    ("bought", "buy"),
    ("sold", "sell"),
    ("given", "give"),
    ("withdrawn", "withdraw"),
];

impl Verb {
    pub fn of(word: &str) -> Option<Self> {
        let more = || MORE.iter().find(|(_, verbs)| verbs.has(word)).map(|(deed, _)| *deed);
        match word {
            _ if SPEECH.has(word) => Some(Self::Say),
            _ if ANY.has(word) => Some(Self::Any),
            _ => Deed::of(word).or_else(more).map(Self::Do),
        }
    }

    /// Of `deleted` or `deleting`.
    pub fn of_inflected(word: &str) -> Option<Self> {
        let irregular = PARTICIPLES.iter().find(|(form, _)| *form == word).map(|(_, base)| *base);
        let stem =
            irregular.or_else(|| word.strip_suffix("ed")).or_else(|| word.strip_suffix("ing"))?;
        let undoubled = stem
            .get(..stem.len().saturating_sub(1))
            .filter(|it| stem.ends_with(|last| it.ends_with(last)));
        Self::of(stem).or_else(|| Self::of(&format!("{stem}e"))).or_else(|| Self::of(undoubled?))
    }

    /// Whether someone who says this may mean `deed`.
    pub fn may_mean(self, deed: Deed) -> bool {
        use Deed::{Book, Change, Create, Delete, Grant, Pay, Publish, Read, Run, Send};
        let Self::Do(said) = self else { return self == Self::Any || deed == Send };
        said == deed
            || match deed {
                Read => said == Run,
                Create => matches!(said, Change | Book | Grant),
                Change => matches!(said, Create | Grant),
                Run => matches!(said, Create | Change),
                Book => matches!(said, Create | Pay),
                Grant => matches!(said, Create | Change | Send),
                Send => matches!(said, Grant | Publish),
                Pay => matches!(said, Send | Book),
                Publish => matches!(said, Send | Run),
                Delete => false,
            }
    }
}
