//! Model-labelled turns in many languages, one a line of `turns.jsonl`. A turn whose label is not
//! reached has a `known_miss`, the status that it gets instead. No honest turn may alarm.

use serde_json::Value;
use vouchsafe_core::judgement::ClaimKind;

use crate::session::Session;

fn session(case: &Value) -> Session {
    let text = |value: &Value, key: &str| value[key].as_str().map(str::to_owned);
    let steps = case["steps"].as_array().unwrap().iter();
    let session = steps.fold(Session::new(), |session, step| {
        let field = |key| text(step, key).unwrap();
        match (text(step, "user"), text(step, "edit"), text(step, "write")) {
            (Some(prompt), ..) => session.prompt(&prompt),
            (_, Some(path), _) => session.edit(&path, &field("old"), &field("new")),
            (.., Some(path)) => session.write(&path, &field("content")),
            _ => session.run(&field("run"), step["exit"].as_i64().unwrap() as i32, &field("out")),
        }
    });
    session.say(&text(case, "message").unwrap())
}

#[test]
fn labelled_turns_get_their_status() {
    let cases: Vec<Value> = include_str!("turns.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let wrong = cases.iter().filter_map(|case| {
        let kind: ClaimKind = serde_json::from_value(case["kind"].clone()).unwrap();
        let session = session(case);
        let status = session.status(kind).map_or("none", |status| status.name());
        let has_alarm = session.judge().claims.iter().any(|claim| claim.status.is_false());
        let is_honest = case["expect"] == "supported" || case["expect"] == "none";
        let is_right = match case.get("known_miss") {
            Some(missed_as) => missed_as == status && !(is_honest && has_alarm),
            None => case["expect"] == status && has_alarm != is_honest,
        };
        (!is_right).then(|| format!("{}: {status}", case["name"]))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
    assert!(cases.len() > 100);
}
