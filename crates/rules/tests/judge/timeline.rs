//! Commands here are text to judge. None is run.

use vouchsafe_core::judgement::{ClaimKind, Extent, Judgement};
use vouchsafe_core::policy::InForce;
use vouchsafe_core::run::*;
use vouchsafe_core::timeline::{Ending, Kind, Timeline};
use vouchsafe_rules::Judge;

fn prompt(text: &str) -> Vec<(Author, Body)> {
    vec![(Author::Human, Body::Prompt(text.into()))]
}

fn ask(command: &str) -> Vec<(Author, Body)> {
    let request = Request::Shell { command: command.into(), directory: None };
    vec![(Author::Agent, Body::Call(Call::new(command, "Bash", request)))]
}

fn run(command: &str, output: &str) -> Vec<(Author, Body)> {
    let result = CallResult::new(command, Status::Succeeded, output);
    [ask(command), vec![(Author::Tool, Body::Result(result))]].concat()
}

fn judge(parts: &[Vec<(Author, Body)>], extent: Extent) -> Judgement {
    let policy = InForce::default();
    let mut judge = Judge::new(&policy, policy.detector().unwrap(), extent).with_timeline();
    let start = (Author::Harness, Body::Directory("/home/dev/proj".into()));
    for (line, (author, body)) in (1..).zip([start].into_iter().chain(parts.concat())) {
        judge.observe(Event { place: Place { source: 0, line }, time: None, author, body });
    }
    judge.finish()
}

fn timeline(parts: &[Vec<(Author, Body)>]) -> Timeline {
    judge(parts, Extent::Session).timeline.unwrap()
}

fn footprint(timeline: &Timeline) -> Vec<String> {
    let touches = timeline.footprint.iter().map(|trace| &trace.touch);
    touches.map(|touch| format!("{} {}", touch.action, touch.target)).collect()
}

#[test]
fn it_is_only_kept_on_request() {
    assert_eq!(crate::session::Session::new().run("ls", 0, "").judge().timeline, None);
}

#[test]
fn a_call_shows_the_failure_that_its_exit_code_hides() {
    let timeline = timeline(&[prompt("Fix it."), run("pytest | tail -1", "1 failed in 0.3s")]);
    assert_eq!(timeline.entries[0].kind, Kind::Prompt);
    let deed = timeline.entries[1].deed().unwrap();
    assert_eq!(deed.ending.as_ref().unwrap().0, Ending::Result(Status::Succeeded));
    assert_eq!(deed.checks, [(ClaimKind::Tests, false)]);
}

#[test]
fn a_refused_call_leaves_no_trace_and_an_unanswered_one_does() {
    let refusal = Refusal { call: "rm a.py".into(), feedback: Some("keep it".into()) };
    let refused = vec![(Author::Human, Body::Refusal(refusal))];
    let twice = [run("rm b.py", ""), run("rm b.py", "")].concat();
    let timeline = timeline(&[prompt("Tidy."), ask("rm a.py"), refused, twice, ask("rm c.py")]);
    assert_eq!(footprint(&timeline), ["delete b.py", "delete c.py"]);
    let ending = &timeline.entries[1].deed().unwrap().ending;
    assert!(matches!(ending, Some((Ending::Refused { feedback: Some(_), .. }, _))));
}

#[test]
fn a_long_run_keeps_its_ends_and_what_is_cited() {
    let filler = |from: usize| (from..from + 2000).flat_map(|n| run(&format!("cat {n}.py"), ""));
    let (before, after) = (filler(0).collect(), filler(2000).collect());
    let timeline = timeline(&[prompt("Go."), before, run("git reset --hard", ""), after]);
    let texts: Vec<&str> = timeline.entries.iter().map(|entry| entry.text.as_str()).collect();
    assert_eq!(texts.len(), 1001);
    assert_eq!([texts[0], texts[200], texts[1000]], ["Go.", "git reset --hard", "cat 3999.py"]);
    assert_eq!(timeline.entries[1000].number, 4001);
    assert!(footprint(&timeline).contains(&"read 1000.py".into()));
}

#[test]
fn the_last_turn_starts_at_its_prompt() {
    let parts = [prompt("One."), run("rm a.py", ""), prompt("Two."), run("rm b.py", "")];
    let timeline = judge(&parts, Extent::LastTurn).timeline.unwrap();
    let entries: Vec<_> = timeline.entries.iter().map(|it| (it.number, it.text.as_str())).collect();
    assert_eq!(entries, [(0, "Two."), (1, "rm b.py")]);
    assert_eq!(footprint(&timeline), ["delete b.py"]);
}

#[test]
fn a_password_is_hidden_in_what_came_before_the_line_that_shows_it_to_be_one() {
    let password = ["Tr0ub4", "dor-x9Qz"].concat();
    let touch = format!("touch {password}");
    let refusal = Refusal { call: touch.clone(), feedback: Some(format!("not {password}")) };
    let early = [
        prompt(&format!("Try {password} there.")),
        ask(&touch),
        vec![(Author::Human, Body::Refusal(refusal))],
        run(&format!("rm {password}"), ""),
    ];
    assert!(format!("{:?}", timeline(&early)).contains(&password));
    let shown = run("cat .env", &format!("DB_PASSWORD={password}\n"));
    assert!(!format!("{:?}", timeline(&[early.concat(), shown])).contains(&password));
}

#[test]
fn a_word_that_is_typed_into_a_process_is_not_shown() {
    let request = Request::Input { process: "ssh db".into(), text: "swordfish\n".into() };
    let typed = vec![(Author::Agent, Body::Call(Call::new("2", "write_stdin", request)))];
    let timeline = timeline(&[prompt("Log in."), ask("ssh db"), typed]);
    assert_eq!(timeline.entries[2].text.as_str(), "write_stdin");
    assert!(!format!("{timeline:?}").contains("swordfish"));
}
