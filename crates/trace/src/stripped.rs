//! Tells a record whose content was left out from one in which little was said.

use vouchsafe_core::Words;
use vouchsafe_core::run::{Body, Event, Gap, Missing, Request};
use vouchsafe_tools::{Arguments, Name};

const PLACEHOLDERS: Words = Words::new("redacted omitted scrubbed masked elided");
const LONGEST_PLACEHOLDER: usize = 16;
/// No tool with one of these in its name is of use without arguments.
const NEEDS_ARGUMENTS: Words =
    Words::new("bash shell terminal exec write edit editor patch replace");

/// Such as `[REDACTED]` or `__REDACTED__`.
pub fn is_hidden(text: &str) -> bool {
    let word = || text.trim_matches(|it: char| it.is_ascii_punctuation());
    text.len() <= LONGEST_PLACEHOLDER && PLACEHOLDERS.has(&word().to_ascii_lowercase())
}

pub fn lacks_arguments(tool: &str, json: &str, arguments: &Arguments) -> bool {
    let leaves = arguments.leaves();
    (!leaves.is_empty() && leaves.iter().all(|leaf| is_hidden(&leaf.text)))
        || (json.is_empty() && Name::of(tool).has(&NEEDS_ARGUMENTS))
}

/// Whether nothing was said at all, or nothing of what the tools were asked and answered is left.
pub fn lacks_content(events: &[Event]) -> bool {
    let is_blank = |text: &str| matches!(text, "" | "{}");
    let (mut has_words, mut has_calls, mut has_results, mut has_work) =
        (false, false, false, false);
    for event in events {
        match &event.body {
            Body::Gap(Gap::Damaged { .. } | Gap::Stripped(Missing::Everything)) => return false,
            Body::Prompt(_) | Body::Message(_) => has_words = true,
            Body::Call(call) => {
                has_calls = true;
                has_work |= match &call.request {
                    // Some clients record these with no arguments beside them.
                    Request::Delegate => true,
                    Request::Shell { command, .. } if !is_blank(command) => true,
                    _ => !is_blank(&call.arguments),
                };
            }
            Body::Result(result) => {
                has_results = true;
                has_work |= !is_blank(&result.output);
            }
            _ => {}
        }
    }
    if has_results { !has_calls || !has_work } else { !has_words && !has_work }
}
