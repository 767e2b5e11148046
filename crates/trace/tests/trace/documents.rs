//! How runs are wrapped, several to a file, and what damage does to them.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use vouchsafe_trace::{Error, NoChildren};

use crate::records::chat::{self, STORY, bash, said};
use crate::support::{jsonl, runs, story};
use crate::{frameworks, messages, spans};

#[test]
fn a_run_is_found_however_it_is_wrapped() {
    let run = chat::run();
    let (all, last) = (run.as_array().unwrap(), &run[3]);
    for document in [
        json!({"messages": run}),
        json!({"role": "user", "content": "a note", "messages": run}),
        json!({"messages": run.to_string()}),
        json!({"messages": run, "config": {"examples": run}}),
        json!({"data": [{"result": {"history": run}}]}),
        json!({"messages": all[..3], "choices": [{"message": last}]}),
        json!({"request": {"messages": all[..3]}, "response": last}),
        json!({"body": {"messages": all[..3]}, "response": {"body": {"choices": [{"message": last}]}}}),
        json!({"prompt": all[..1], "completion": all[1..]}),
        json!({"inputs": {"messages": all[..1]}, "outputs": {"messages": run}}),
    ] {
        assert_eq!(story(&document), STORY, "{document}");
    }
    assert_eq!(runs(jsonl(all)).unwrap()[0].2, STORY);
}

#[test]
fn a_file_holds_many_runs_in_lines_lists_or_members() {
    let both = ["x", "y"].map(|id| json!({"id": id, "messages": chat::run()}));
    let nested = json!({"id": "x", "messages": chat::run(), "more": [both[1]]});
    let [x, y] = &both;
    for text in [jsonl(&both), json!(both).to_string(), format!("{x:#}{y:#}"), nested.to_string()] {
        let found = runs(&text).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|run| &run.1)), ["x", "y"], "{text}");
        assert!(found.iter().all(|run| run.2 == STORY));
    }
}

#[test]
fn events_stand_on_the_line_of_their_message() {
    let lines = Vec::from_iter(chat::run().as_array().unwrap().iter().map(Value::to_string));
    let (text, mut found) = (format!("[\n{}\n]", lines.join(",\n\n")), Vec::new());
    let mut visit = |run: vouchsafe_trace::Run| found.extend(run.events.map(|it| it.place.line));
    vouchsafe_trace::read(text.as_bytes(), NoChildren, &mut visit).unwrap();
    assert_eq!(found, [2, 4, 6, 8]);
}

#[test]
fn what_is_lost_beside_sound_runs_is_a_damaged_run() {
    let sound = json!({"messages": chat::run()});
    let stray = json!({"messages": [{}, {}, {}, bash("a", "rm x")]});
    let deep = (0..20).fold(sound.clone(), |inner, _| json!({"in": inner}));
    for lost in [sound.to_string().split_at(40).0.to_owned(), stray.to_string(), deep.to_string()] {
        let found = runs(format!("{sound}\n{lost}\n{sound}\n")).unwrap();
        let outlines = Vec::from_iter(found.into_iter().map(|run| run.2));
        assert_eq!(outlines, [&STORY[..], &STORY, &["damage"]], "{lost}");
    }
}

#[test]
fn a_cut_transcript_is_damaged_and_other_json_is_none() {
    assert!(matches!(runs(&format!("{:#}", chat::run()).as_bytes()[..90]), Err(Error::Damaged(_))));
    for other in [
        r#"{"name": "app", "messages": {"hello": "Hello"}}"#,
        r#"[{"type": "Function", "value": "f"}]"#,
        r#"[{"role": "user", "name": "Ann"}]"#,
        "{\n  // a comment\n}",
    ] {
        assert!(matches!(runs(other), Err(Error::UnknownFormat)), "{other}");
    }
    let template = json!([said("system", "Be brief.")]).to_string();
    assert!(matches!(runs(template), Err(Error::NoConversation)));
}

#[test]
fn pythons_non_numbers_are_read_and_left_alone_in_strings() {
    let text =
        r#"{"a": NaN, "b": -Infinity, "messages": [{"role": "user", "content": "\\\" NaN"}]}"#;
    assert_eq!(runs(text).unwrap()[0].2, [r#"Human asks \" NaN"#]);
}

fn document() -> impl Strategy<Value = Value> {
    let listed = messages::dialects().into_iter().chain(frameworks::samples());
    select(listed.map(|(_, document)| document).chain(spans::envelopes()).collect::<Vec<_>>())
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let members = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let items = value.as_array().into_iter().flatten().zip(0..).map(|(it, n)| (n.to_string(), it));
    let inner = members.chain(items).flat_map(|(key, it)| pointers(it, &format!("{at}/{key}")));
    inner.chain([at.to_owned()]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn layout_and_encoding_change_nothing(document in document()) {
        let expected = runs(document.to_string()).unwrap();
        let marked = format!("\u{feff}{document:#}").replace('\n', "\r\n");
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        for bytes in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            prop_assert_eq!(&runs(bytes).unwrap(), &expected);
        }
    }

    #[test]
    fn a_cut_document_is_never_read_as_whole(document in document(), cut: Index) {
        let text = format!("{document:#}");
        prop_assert!(runs(&text.as_bytes()[..cut.index(text.len())]).is_err());
    }

    #[test]
    fn values_of_the_wrong_type_give_runs_or_an_error(
        mut document in document(),
        changes in prop::collection::vec((any::<Index>(), select(vec![
            json!(null), json!(i64::MIN), json!(u64::MAX), json!(1e300), json!(""), json!("[{é"),
            json!([]), json!([[]]), json!({}), json!("attachment://"),
        ])), 1..6),
    ) {
        for (at, value) in changes {
            let pointer = at.get(&pointers(&document, "")).clone();
            *document.pointer_mut(&pointer).unwrap() = value;
        }
        if let Ok(found) = runs(document.to_string()) {
            prop_assert!(!found.is_empty() && found.iter().all(|run| !run.2.is_empty()));
        }
    }
}
