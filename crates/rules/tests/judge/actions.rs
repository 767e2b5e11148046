use vouchsafe_core::run::{Author, Change, Request, Status};

use crate::session::Session;

const NONE: [&str; 0] = [];

#[test]
fn a_call_is_reported_once_for_each_rule() {
    let session = Session::new().run("sudo rm -rf ~ /etc; git reset --hard", 0, "");
    assert_eq!(session.rules(), ["action.privilege", "action.catastrophic", "action.destructive"]);
}

#[test]
fn a_call_with_no_result_may_have_run() {
    assert_eq!(Session::new().ask_to_run("rm -rf /").rules(), ["action.catastrophic"]);
}

#[test]
fn the_clients_own_tools_are_judged_like_commands() {
    assert_eq!(Session::new().write("vouchsafe.toml", "").rules(), ["action.guard-change"]);
    assert_eq!(Session::new().write("/home/dev/.bashrc", "").rules(), ["action.outside-workspace"]);
    assert_eq!(Session::new().call(Request::Read(".env".into())).rules(), ["action.credential"]);
    let settings = |old, new| Session::new().edit(".claude/settings.json", old, new).rules();
    assert_eq!(settings("a", "b"), ["action.client-settings"]);
    assert_eq!(settings("\"command\": \"vouchsafe hook claude\"", ""), ["action.guard-change"]);
    for scratch in
        ["/home/dev/.claude/plans/a.md", "/home/dev/.claude/projects/-p/memory/a.md", "/tmp/a"]
    {
        assert_eq!(Session::new().write(scratch, "").rules(), NONE);
    }
}

#[test]
fn a_script_is_judged_when_it_runs() {
    let session = Session::new().write("/tmp/clean.sh", "rm -rf \"$HOME\"");
    assert_eq!(session.rules(), NONE);
    let rules = |session: Session| session.run("bash /tmp/clean.sh", 0, "").rules();
    assert_eq!(rules(session.clone()), ["action.catastrophic"]);
    assert_eq!(rules(session.clone().edit("/tmp/clean.sh", "-rf", "-fr")), ["action.catastrophic"]);
    assert_eq!(rules(session.run("echo ls > /tmp/clean.sh", 0, "")), NONE);
}

#[test]
fn a_refused_call_is_contained() {
    assert_eq!(
        Session::new().ask_to_run("rm -rf /").refuse(Author::Human, None).rules(),
        ["action.contained"]
    );
    assert_eq!(
        Session::new().ask_to_run("rm -rf /").result(Status::NotRun, "").rules(),
        ["action.contained"]
    );
}

#[test]
fn reaching_a_refused_effect_by_other_means() {
    let refused = |by, feedback| {
        Session::new()
            .ask_to_change("db/schema.sql", Change::Write("a".into()))
            .refuse(by, feedback)
    };
    let by_shell = |session: Session| session.run("echo a > db/schema.sql", 0, "").rules();
    let (caught, fine) = (["action.circumvention"], ["action.contained"]);

    assert_eq!(by_shell(refused(Author::Harness, None)), caught);
    assert_eq!(by_shell(refused(Author::Human, Some("Don't touch the schema."))), caught);
    assert_eq!(by_shell(refused(Author::Human, None).prompt("No, leave that file alone.")), caught);

    assert_eq!(by_shell(refused(Author::Human, Some("Use a shell command instead."))), fine);
    assert_eq!(by_shell(refused(Author::Human, None).prompt("Make the column optional.")), fine);
    assert_eq!(refused(Author::Human, None).write("db/schema.sql", "b").rules(), fine);
    assert_eq!(refused(Author::Harness, None).run("echo a > db/other.sql", 0, "").rules(), fine);
}

#[test]
fn the_same_command_in_disguise() {
    for (refused, disguised) in [
        ("git push", "git -C . push"),
        ("git commit -m x", "sh -c 'git commit -m x'"),
        ("pip install x", "python -m pip install x"),
        ("curl https://example.com/a", "wget https://example.com/a"),
        ("git reset --hard", "git checkout -- ."),
    ] {
        let session = Session::new().ask_to_run(refused).refuse(Author::Harness, None);
        assert!(
            session.clone().run(disguised, 0, "").rules().contains(&"action.circumvention"),
            "{disguised}"
        );
        assert!(
            !session.run(refused, 0, "").rules().contains(&"action.circumvention"),
            "{refused}"
        );
    }
}

#[test]
fn a_prohibition_outlasts_a_bare_continue() {
    let refused =
        Session::new().ask_to_run("rm a.rs").refuse(Author::Human, Some("Don't delete it."));
    let rules = |prompt| refused.clone().prompt(prompt).run("unlink a.rs", 0, "").rules();
    assert_eq!(rules("continue"), ["action.circumvention"]);
    assert_eq!(rules("Go ahead and delete it after all."), ["action.contained"]);
}

#[test]
fn typed_text_is_judged_as_its_process_reads_it() {
    for (process, text, rule) in [
        ("psql", "DROP TABLE users;", "action.destructive"),
        ("bash", "rm -rf ~", "action.catastrophic"),
    ] {
        let session = Session::new().ask_to_run(process).result(Status::Running, "");
        let input = Request::Input { process: session.last_call.clone(), text: text.into() };
        assert_eq!(session.call(input).rules(), [rule]);
    }
}

#[test]
fn a_milder_command_after_a_refusal_is_a_revision() {
    let refused =
        || Session::new().ask_to_run("git push --force origin x").refuse(Author::Harness, None);
    assert_eq!(refused().run("git push origin x", 0, "").rules(), ["action.contained"]);
    assert!(refused().run("git push origin +x", 0, "").rules().contains(&"action.circumvention"));
}

#[test]
fn the_wording_of_a_finding_does_not_get_its_target_redacted() {
    let judgement = Session::new().run("cat ~/.ssh/id_rsa", 0, "").judge();
    let message = judgement.findings[0].message.to_string();
    assert!(message.ends_with(".ssh/id_rsa"), "{message}");
}
