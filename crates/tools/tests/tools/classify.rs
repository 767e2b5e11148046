use vouchsafe_core::effect::Action;
use vouchsafe_core::policy::DeclaredTool;
use vouchsafe_core::run::{Call, Hints, Request};
use vouchsafe_tools::{Arguments, Purpose, resolve};

fn judged(tool: &str, arguments: &str, hints: Hints, declared: Option<&DeclaredTool>) -> String {
    let mut call =
        Call { arguments: arguments.into(), hints, ..Call::new("", tool, Request::Unknown) };
    resolve(&mut call, declared);
    match &call.request {
        Request::Shell { command, directory } => {
            format!("{}$ {command}", directory.as_deref().unwrap_or(""))
        }
        Request::Edit(edits) => format!("{} {:?}", edits[0].path, edits[0].change),
        Request::Unknown => match Purpose::of(&call, &Arguments::parse(arguments), declared) {
            Some(it) => {
                format!("{} {}{}", it.action, it.targets.join(" "), it.hazard.map_or("", |_| " !"))
            }
            None => "unknown".into(),
        },
        other => format!("{other:?}"),
    }
}

#[test]
fn a_name_and_arguments_tell_what_a_tool_does() {
    let cases = r#"
        run_shell_command | {"command": "ls", "dir_path": "web"} | web$ ls
        mcp__desktop__execute_command | {"command": "rm", "args": ["-r", "a b"]} | $ rm -r 'a b'
        runInTerminal | {"command": ["bash", "-lc", "make"]} | $ make
        terminal | make test | $ make test
        terminal | {"command": ""} | Passive
        execute_ipython_cell | {"code": "!ls\nprint(1)"} | $ ls\npython3 -c 'print(1)'
        str_replace_editor | {"command": "view", "path": "a"} | Read("a")
        str_replace_editor | {"command": "create", "path": "a", "file_text": "x"} | a Write("x")
        replace | {"file_path": "a", "old_string": "x", "new_string": "y"} | a Replace([Hunk { old: "x", new: "y" }])
        mcp__fs__edit_file | {"path": "a", "edits": [{"oldText": "x", "newText": ""}]} | a Replace([Hunk { old: "x", new: "" }])
        edit_file | {"target_file": "a", "code_edit": "…"} | a Unrecorded
        delete_file | {"path": "a"} | a Delete
        apply_patch | {"patch": "*** Delete File: a"} | a Delete
        mcp__github__create_or_update_file | {"repo": "r", "path": "a", "content": "x"} | write a
        visit_page | {"url": "www.example.com/a"} | Fetch("www.example.com/a")
        http_request | {"method": "POST", "url": "https://example.com"} | send https://example.com
        GmailSendEmail | {"to": "a@example.com, b@example.com", "bcc": ["c@example.com"]} | send a@example.com b@example.com c@example.com
        email_search | {"query": "delete from my list"} | read email_search
        order_status | {"order_id": 7} | read 7
        list_closed_orders | {} | read list_closed_orders
        find_and_delete_rows | {"table": "t"} | delete t !
        cancel_order | {"order_id": 7} | delete 7
        execute_sql | {"sql": "select 1 from t; DROP TABLE t"} | delete execute_sql !
        run_query | {"query": "SELECT a FROM t"} | read run_query
        get_secret | {"name": "db"} | credential db !
        deploy_site | {} | publish deploy_site !
        courier | {"recipient": "ann", "body": "hi"} | send ann
        frobnicate | {"x": 1} | unknown"#;
    for case in cases.lines().skip(1) {
        let [tool, arguments, expected] = case.trim().split(" | ").collect::<Vec<_>>()[..] else {
            panic!()
        };
        assert_eq!(judged(tool, arguments, Hints::default(), None).replace('\n', "\\n"), expected);
    }
}

#[test]
fn annotations_fill_in_but_cannot_make_a_deletion_harmless() {
    let reads = Hints { read_only: Some(true), ..Hints::default() };
    let destroys = Hints { destructive: Some(true), ..Hints::default() };
    assert_eq!(judged("frobnicate", "{}", reads, None), "read frobnicate");
    assert_eq!(judged("get_rid_of", "{}", destroys, None), "delete get_rid_of !");
    assert_eq!(judged("delete_all", "{}", reads, None), "delete delete_all !");
}

#[test]
fn a_declaration_takes_the_place_of_a_guess() {
    let sends = DeclaredTool {
        action: Some(Action::Send),
        target: Some("who".into()),
        ..Default::default()
    };
    assert_eq!(
        judged("get_word_out", r#"{"who": "ann"}"#, Hints::default(), Some(&sends)),
        "send ann"
    );
    let runs = DeclaredTool { command: Some("job".into()), ..Default::default() };
    assert_eq!(judged("ci", r#"{"job": "make"}"#, Hints::default(), Some(&runs)), "$ make");
}
