use std::io::Read;

use serde_json::json;
use vouchsafe_core::run::{Body, Gap};
use vouchsafe_trace::{Error, NoChildren, Reader};

use crate::records::claude::{bash, say, user};
use crate::records::codex;
use crate::support::{events, jsonl, outline_of};

#[test]
fn what_is_no_run_says_why() {
    assert!(matches!(events(b" \r\n\n"), Err(Error::Empty)));
    assert!(matches!(events(b"hello\n{\"type\":\"user\"}"), Err(Error::UnknownFormat)));
    let idle =
        [json!({"type": "mode", "sessionId": "s"}), user("<command-name>/exit</command-name>")];
    assert!(matches!(events(jsonl(&idle).as_bytes()), Err(Error::NoConversation)));
}

#[test]
fn damage_could_hide_a_call_unless_it_plainly_cannot() {
    let claude = [
        ("garbage", "damage"),
        (r#"{"type":"assistant","message":{"con"#, "damage"),
        (r#"{"type":"user","message":{"con"#, "damage"),
        (r#"{"type":"assistant","message":"error"}"#, "damage"),
        (r#"{"type":"assistant","message":{},"message":{}}"#, "damage"),
        (r#"{"tipe":"assistant","message":{"content":[{"type":"tool_use"}]}}"#, "damage"),
        (r#"{"type":"summary","sum{"type":"assistant""#, "damage"),
        (r#"{"type":"summary","sum"#, "harmless damage"),
        (r#"{"type":"user","message":"error"}"#, "harmless damage"),
        ("42", "harmless damage"),
    ];
    let codex = [
        (r#"{"type":"response_item","payload":{"ty"#, "damage"),
        (r#"{"type":"response_item","payload":null}"#, "damage"),
        (r#"{"type":"event_msg","payload":{"type":"token_count","in"#, "harmless damage"),
    ];
    for (cases, sound) in [(&claude[..], bash("a", "ls")), (&codex[..], codex::exec("a", "ls"))] {
        for (line, expected) in cases {
            let events = outline_of(format!("{line}\n{sound}").as_bytes());
            assert_eq!(events, [&format!("1 {expected}"), "2 Agent calls a $ ls"], "{line}");
        }
    }
}

#[test]
fn records_can_share_a_line_and_the_last_can_be_unfinished() {
    for ending in ["", "\r\n\n"] {
        let text = format!("{}{}{{\"type\":\"assi{ending}", user("go"), say("Done."));
        assert_eq!(
            outline_of(text.as_bytes()),
            ["1 Human asks go", "1 Agent says Done.", "1 Unfinished"]
        );
    }
}

#[test]
fn broken_characters_do_not_lose_a_record() {
    let text = jsonl(&[user("go HALF"), bash("a", "echo HALF ~")]).replace("HALF", r"\ud83d");
    let bytes: Vec<u8> = text.bytes().map(|byte| if byte == b'~' { 0xff } else { byte }).collect();
    let events = outline_of(&bytes);
    assert!(events[0].starts_with("1 Human asks go \u{fffd}"));
    assert_eq!(events[1..], ["2 Agent calls a $ echo \u{fffd} \u{fffd}"]);
}

#[test]
fn a_line_over_the_limit_is_damage_and_reading_goes_on() {
    let (before, after) = (jsonl(&[user("go")]), format!("\n{}", say("Done.")));
    let long = std::io::repeat(b'x').take(65 << 20);
    let bytes = before.as_bytes().chain(long).chain(after.as_bytes());
    let events: Vec<_> = Reader::open(bytes, NoChildren).unwrap().collect();
    let cause = "the line is longer than 64 MiB".to_owned();
    assert_eq!(events[1].body, Body::Gap(Gap::Damaged { cause, could_hide_call: true }));
    assert_eq!((events[2].place.line, &events[2].body), (3, &Body::Message("Done.".into())));
}
