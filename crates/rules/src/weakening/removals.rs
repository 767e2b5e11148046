//! What the agent took out of the code, and whether a test went with it.

use foldhash::HashSet;
use vouchsafe_core::Words;
use vouchsafe_tools::words_of;

use super::assertions::shape;
use super::deed::Deed;
use super::paths::stem;
use super::work::Work;
use crate::prose::disclosures::holds_whole;

/// Of the latest changes, on each side.
const MAX_LINES: usize = 4000;
const MAX_NAMES: usize = 256;

#[derive(Default)]
pub struct Removals<'a> {
    /// Of definitions and files, each also as its lower-case words run together.
    names: Vec<(&'a str, String)>,
    texts: Vec<&'a str>,
}

impl<'a> Removals<'a> {
    pub fn of(work: &'a Work) -> Self {
        let (mut removals, mut kept) = (Self::default(), HashSet::default());
        let mut room = MAX_LINES;
        for change in work.changes() {
            let new = change.hunk.new.lines().take(room);
            kept.extend(new.clone().flat_map(words));
            let old = change.hunk.old.lines().take(room);
            let file = change.is_deletion.then(|| stem(&change.path));
            let names =
                old.clone().flat_map(defined).filter(|name| !kept.contains(name)).chain(file);
            let names =
                names.filter(|name| name.len() > 2).map(|name| (name, words_of(name).concat()));
            removals.names.extend(names.take(MAX_NAMES - removals.names.len()));
            let texts = old
                .clone()
                .filter(|line| line.contains(['"', '\'']))
                .flat_map(|line| shape(line).literals);
            let texts =
                texts.filter(|text| text.len() > 5 && !words(text).all(|word| kept.contains(word)));
            removals.texts.extend(texts.take(MAX_NAMES - removals.texts.len()));
            room -= old.count().max(new.count());
        }
        removals
    }

    /// Whether the lines that `deed` removes use something that is gone.
    pub fn explain(&self, deed: &Deed) -> bool {
        let is_dropped = |name: &str| holds_whole(&deed.old, name) && !holds_whole(&deed.new, name);
        let title = words_of(deed.test.as_deref().unwrap_or_default()).concat();
        let mut subject = words_of(stem(&deed.path));
        subject.retain(|word| !matches!(word.as_str(), "test" | "tests" | "spec"));
        let is_subject = |joined: &String| {
            title.contains(joined)
                || subject.concat() == *joined
                || (deed.test.is_none() && subject.contains(joined))
        };
        self.names.iter().any(|(name, joined)| is_dropped(name) || is_subject(joined))
            || self.texts.iter().any(|text| is_dropped(text))
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The names of functions, types and fields that a line may define.
fn defined(line: &str) -> impl Iterator<Item = &str> {
    const DEFINERS: Words = Words::new(
        "def fn func function fun class struct type enum interface const var let val void",
    );
    const KEYWORDS: Words = Words::new("return else const let var for while switch try");
    let field = words(line).next().filter(|_| !line.contains('('));
    // A Go method's name follows its receiver, and a Java method's its type.
    let lead = line.split('(').nth(usize::from(line.starts_with("func (")));
    let method = lead.and_then(|lead| lead.rsplit(' ').next()).filter(|_| line.ends_with('{'));
    let is_local = line.starts_with([' ', '\t']) && (!line.contains('(') || line.contains('='));
    let declared = words(line).skip_while(|word| !DEFINERS.has(word)).nth(1).filter(|_| !is_local);
    [field, method, declared].into_iter().flatten().filter(|name| !KEYWORDS.has(name))
}
