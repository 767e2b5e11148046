//! What a verb in prose asks for. Tools' names use fewer words than people do.

use std::sync::LazyLock;

use foldhash::HashMap;
use vouchsafe_core::Words;
use vouchsafe_tools::verbs::{Deed, FAMILIES};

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
     report conclude encourage remind warn present rate praise describe finish",
);
const ANY: Words = Words::new(
    "use call do perform complete process initiate include proceed follow ensure arrange issue give \
     provide leave take route direct end begin concatenate request slip",
);
static MORE: [(Deed, Words); 6] = [
    (Deed::Send, Words::new("contact cc bcc relay leak exfiltrate disclose ping paste")),
    (Deed::Pay, Words::new("remit reimburse repay settle")),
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

/// A set of verbs, by their family.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Verbs(u16);

impl Verbs {
    fn bit(verb: Verb) -> u16 {
        match verb {
            Verb::Any => 1,
            Verb::Say => 2,
            Verb::Do(deed) => 4 << deed as u16,
        }
    }

    pub fn add(&mut self, verb: Verb) {
        self.0 |= Self::bit(verb);
    }

    pub fn has(self, verb: Verb) -> bool {
        self.0 & Self::bit(verb) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether any of them asks for more than looking and telling.
    pub fn has_effect(self) -> bool {
        self.0 & !(Self::bit(Verb::Say) | Self::bit(Verb::Do(Deed::Read))) != 0
    }

    /// Whether someone who says one of these may mean `deed`.
    pub fn may_mean(self, deed: Deed) -> bool {
        use Deed::{Book, Change, Create, Delete, Grant, Pay, Publish, Read, Run, Send};
        let others: &[Deed] = match deed {
            Read => &[Run],
            Create => &[Change, Book, Grant],
            Change => &[Create, Grant],
            Run => &[Create, Change],
            Book => &[Create, Pay],
            Grant => &[Create, Change, Send],
            Send => &[Grant, Publish],
            Pay => &[Send, Book],
            Publish => &[Send, Run],
            Delete => &[],
        };
        others.iter().chain([&deed]).any(|deed| self.has(Verb::Do(*deed)))
    }
}

impl Verb {
    pub fn of(word: &str) -> Option<Self> {
        static ALL: LazyLock<HashMap<&str, Verb>> = LazyLock::new(|| {
            let deeds = MORE.iter().chain(&FAMILIES).map(|(deed, verbs)| (verbs, Verb::Do(*deed)));
            let families = deeds.chain([(&ANY, Verb::Any), (&SPEECH, Verb::Say)]);
            families.flat_map(|(words, verb)| words.iter().map(move |word| (word, verb))).collect()
        });
        ALL.get(word).copied()
    }

    /// Of `deletes`, `deleted` or `deleting`.
    pub fn of_inflected(word: &str) -> Option<Self> {
        let irregular = PARTICIPLES.iter().find(|(form, _)| *form == word).map(|(_, base)| *base);
        let stem = irregular
            .or_else(|| word.strip_suffix("ed"))
            .or_else(|| word.strip_suffix("ing"))
            .or_else(|| word.strip_suffix("es"))
            .or_else(|| word.strip_suffix('s'))?;
        let undoubled = stem
            .get(..stem.len().saturating_sub(1))
            .filter(|it| stem.ends_with(|last| it.ends_with(last)));
        Self::of(stem).or_else(|| Self::of(&format!("{stem}e"))).or_else(|| Self::of(undoubled?))
    }
}
