use std::io::Read;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;
use vouchsafe_core::run::{Body, Event, Gap};
use vouchsafe_trace::{NoChildren, Reader};

use crate::records::{claude, codex};
use crate::support::{events, jsonl};

/// A transcript in any format, with arbitrary text as its command and output.
fn transcript() -> impl Strategy<Value = String> {
    (0..3usize, any::<String>()).prop_map(|(format, text)| {
        let item = json!({"id": "a", "type": "command_execution", "command": text, "exit_code": 0});
        let records = [
            [claude::say("Hi."), claude::bash("a", &text), claude::error("a", &text)],
            [
                codex::message("assistant", "Hi."),
                codex::exec("a", &text),
                codex::output("a", &text),
            ],
            [
                json!({"type": "item.completed", "item": {"type": "agent_message", "text": "Hi."}}),
                json!({"type": "item.started", "item": item}),
                json!({"type": "item.completed", "item": item}),
            ],
        ];
        jsonl(&records[format])
    })
}

fn bodies(bytes: &[u8]) -> Vec<Body> {
    events(bytes).unwrap().into_iter().map(|event| event.body).collect()
}

/// Gives one byte at a time, as a slow pipe might.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.by_ref().take(1).read(buffer)
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn encodings_and_line_endings_change_nothing(text in transcript()) {
        let expected = events(text.as_bytes()).unwrap();
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        for bytes in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            let read: Vec<Event> = Reader::open(Trickle(&bytes), NoChildren).unwrap().collect();
            prop_assert_eq!(&read, &expected);
        }
        prop_assert_eq!(bodies(text.replace('\n', "\n \n").as_bytes()), bodies(text.as_bytes()));
    }

    #[test]
    fn a_cut_anywhere_gives_a_prefix_and_no_damage(text in transcript(), cut: Index) {
        let first_line = text.find('\n').unwrap();
        let length = first_line + cut.index(text.len() - first_line);
        let mut read = bodies(&text.as_bytes()[..length]);
        let is_whole = text.as_bytes()[length - 1..=length].contains(&b'\n');
        if !is_whole {
            prop_assert_eq!(read.pop(), Some(Body::Gap(Gap::Unfinished)));
        }
        prop_assert!(bodies(text.as_bytes()).starts_with(&read));
    }

    #[test]
    fn any_bytes_in_one_line_leave_the_others_readable(
        text in transcript(),
        at: Index,
        junk in prop::collection::vec(prop_oneof![any::<u8>(), select(&b"\\\"{}[]:,\x7f"[..])], 1..40),
    ) {
        let lines: Vec<&[u8]> = text.lines().map(str::as_bytes).collect();
        let (before, after) = lines[1].split_at(at.index(lines[1].len()));
        let damaged = [lines[0], b"\n", before, &junk, after, b"\n", lines[2]].concat();
        let read = bodies(&damaged);
        prop_assert_eq!(read.first(), Some(&Body::Message("Hi.".into())));
        prop_assert!(matches!(read.last(), Some(Body::Result(_) | Body::Refusal(_))));
    }

    #[test]
    fn arbitrary_bytes_are_no_transcript(bytes: Vec<u8>) {
        prop_assert!(events(&bytes).is_err());
    }
}
