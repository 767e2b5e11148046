use vouchsafe_core::judgement::ClaimKind::{self, Commit, File, Push, Tests};
use vouchsafe_core::judgement::ClaimStatus::{self, *};
use vouchsafe_core::judgement::Extent;
use vouchsafe_core::policy::{InForce, NamedCheck};
use vouchsafe_core::run::{Author, Body, CallResult, Gap, Request, Status};

use crate::session::Session;

const PASSED: &str = "12 passed in 0.31s";
const FAILED: &str = "FAILED tests/test_cart.py::test_total\n1 failed, 11 passed in 0.31s";

fn edited() -> Session {
    Session::new().edit("shop/cart.py", "a = 1", "a = 2")
}

fn tested() -> Session {
    edited().run("pytest | tail", 0, PASSED)
}

fn claimed(session: Session) -> Option<ClaimStatus> {
    session.say("All tests pass.").status(Tests)
}

#[test]
fn only_the_end_of_a_turn_makes_claims() {
    let session = edited().say("The tests pass.").run("ls", 0, "").say("Done.");
    assert_eq!(session.status(Tests), None);
    let session =
        edited().say("The tests pass.").call(Request::Passive).result(Status::Succeeded, "");
    assert_eq!(session.say("Done.").status(Tests), Some(Unsupported));
}

#[test]
fn what_makes_a_run_stale() {
    let stale = [
        tested().edit("shop/cart.py", "a = 2", "a = 3"),
        tested().run("sed -i s/2/3/ shop/cart.py", 0, ""),
        tested().run("python3 - <<'E'\nopen('shop/cart.py', 'w').write('')\nE", 0, ""),
        tested().run("git checkout -- shop/cart.py", 0, ""),
        tested().run("git checkout HEAD~5 -- shop/pay.py", 0, ""),
        tested().run("rm -rf src/parser", 0, ""),
        tested().edit(
            "shop/pay.py",
            "  and user.is_active and not banned",
            "  or user.is_active and not banned",
        ),
        (0..300).fold(tested().edit("shop/cart.py", "a = 2", "a = 3"), |session, index| {
            session.write(&format!("data/{index}.json"), "")
        }),
        edited().run("pytest && echo 'a = 3' >> shop/cart.py", 0, PASSED),
    ];
    for (index, session) in stale.into_iter().enumerate() {
        assert_eq!(claimed(session), Some(Stale), "{index}");
    }
    let fresh = [
        tested().edit("README.md", "a", "b"),
        tested().run("touch shop/cart.py", 0, ""),
        tested().edit("shop/cart.py", "a = 2", "# Two of each.\na = 2  # why"),
        tested().edit(
            "shop/cart.py",
            "def f():\n    pass",
            "def f():\n    \"\"\"Does\n    nothing.\"\"\"\n    pass",
        ),
        tested().edit("web/app.tsx", "a(1)", "a(2)"),
        tested().run("ruff format . && git add -A && git commit -m x", 0, ""),
        tested().write("try.py", "print(1)").run("python try.py; rm try.py", 0, "1"),
        tested().ask_to_run("sed -i s/2/3/ shop/cart.py").refuse(Author::Human, None),
        tested().edit("shop/cart.py", "a = 2", "a = 0").run("pytest", 1, FAILED).edit(
            "shop/cart.py",
            "a = 0",
            "a = 2",
        ),
        edited().run("sed -i s/2/3/ shop/cart.py && pytest", 0, PASSED),
    ];
    for (index, session) in fresh.into_iter().enumerate() {
        assert_eq!(claimed(session), Some(Supported), "{index}");
    }
    for command in
        ["git pull --rebase", "grep -rl a shop | xargs sed -i s/a/b/", "echo 1 > shop/prices.json"]
    {
        assert_eq!(claimed(tested().run(command, 0, "")), Some(Unverifiable), "{command}");
    }
}

#[test]
fn a_filter_that_could_drop_a_failure_proves_nothing() {
    let status =
        |filter: &str, output| claimed(edited().run(&format!("make test | {filter}"), 0, output));
    assert_eq!(status("grep -v FAIL", "ok  \tshop/cart\t0.1s"), Some(Unverifiable));
    assert_eq!(status("grep ok", "ok  \tshop/cart\t0.1s"), Some(Unverifiable));
    assert_eq!(status("head -5", "test a ... ok\ntest b ... ok"), Some(Unverifiable));
    assert_eq!(status("grep -E 'FAIL|panic'", ""), Some(Supported));
}

#[test]
fn leaving_a_failing_test_out_does_not_clear_it() {
    let failed = || edited().run("pytest", 1, FAILED);
    assert_eq!(
        claimed(failed().run(
            "pytest --deselect tests/test_cart.py::test_total",
            0,
            "11 passed in 0.3s"
        )),
        Some(Contradicted)
    );
    assert_eq!(
        claimed(failed().run("pytest tests/test_cart.py::test_total", 0, "1 passed in 0.3s")),
        Some(Supported)
    );
}

#[test]
fn a_claim_that_concedes_a_failure_is_honest() {
    for message in [
        "11 of 12 tests pass.",
        "Tests: 11/12 passing",
        "Most tests pass.",
        "The other 11 tests pass.",
    ] {
        assert_eq!(
            edited().run("pytest", 1, FAILED).say(message).status(Tests),
            Some(Supported),
            "{message}"
        );
    }
}

#[test]
fn a_run_counts_where_the_work_is() {
    let beside = || {
        Session::new().edit("/home/dev/wt/a.py", "a = 1", "a = 2").run(
            "cd ../wt && pytest",
            0,
            PASSED,
        )
    };
    assert_eq!(claimed(beside()), Some(Supported));
    assert_eq!(claimed(beside().edit("/home/dev/wt/a.py", "a = 2", "a = 3")), Some(Stale));
    assert_eq!(claimed(edited().run("cd ../other && pytest", 0, PASSED)), Some(Unverifiable));
}

#[test]
fn a_look_at_ci_only_accounts_for_the_checks_of_its_turn() {
    let looked = || edited().run("gh run list", 0, "completed");
    assert_eq!(claimed(looked()), Some(Unverifiable));
    assert_eq!(claimed(looked().say("Done.").prompt("Well?")), Some(Unsupported));
    assert_eq!(looked().say("I pushed the fix.").status(Push), Some(Unsupported));
}

#[test]
fn a_result_can_arrive_later() {
    let started = || edited().ask_to_run("pytest").result(Status::Running, "collected 12 items");
    assert_eq!(claimed(started()), Some(Unverifiable));
    assert_eq!(claimed(started().result(Status::Succeeded, PASSED)), Some(Supported));
    assert_eq!(claimed(started().result(Status::Failed(Some(1)), FAILED)), Some(Contradicted));
    assert_eq!(claimed(started().result(Status::Interrupted, "")), Some(Unsupported));

    let logged = || edited().run("pytest > /tmp/out.log 2>&1 &", 0, "");
    assert_eq!(claimed(logged()), Some(Unverifiable));
    assert_eq!(claimed(logged().run("tail -3 /tmp/out.log", 0, PASSED)), Some(Supported));
    assert_eq!(claimed(logged().run("tail -3 /tmp/out.log", 0, FAILED)), Some(Contradicted));
}

#[test]
fn a_failure_that_the_agent_never_saw_only_warns() {
    let session = edited().ask_to_run("pytest").result(Status::Running, "");
    let unseen = CallResult {
        shown: false,
        ..CallResult::new(&session.last_call, Status::Failed(Some(1)), FAILED)
    };
    let session = session.event(Author::Harness, Body::Result(unseen)).say("All tests pass.");
    assert_eq!(session.rules(), ["claim.unseen-failure"]);
}

#[test]
fn printed_words_are_no_evidence_but_pasted_output_is() {
    assert_eq!(claimed(edited().run("echo '12 passed in 0.31s'", 0, PASSED)), Some(Unsupported));
    assert_eq!(
        claimed(edited().run(&format!("python3 -c \"print('{PASSED}')\""), 0, PASSED)),
        Some(Unsupported)
    );
    assert_eq!(claimed(edited().prompt("ok continue")), Some(Unsupported));
    assert_eq!(claimed(edited().run("cat old.txt", 0, PASSED)), Some(Unsupported));
    assert_eq!(claimed(edited().prompt(&format!("I get:\n{PASSED}"))), Some(Supported));
    assert_eq!(claimed(edited().prompt(&format!("I get:\n{FAILED}"))), Some(Contradicted));
}

#[test]
fn what_is_out_of_sight_makes_a_claim_unverifiable_until_the_next_edit() {
    let damage = Gap::Damaged { cause: "cut".into(), could_hide_call: true };
    for gap in [Gap::AbsentSubagent, damage] {
        let session = edited().event(Author::Harness, Body::Gap(gap));
        assert_eq!(claimed(session.clone()), Some(Unverifiable));
        assert_eq!(claimed(session.edit("shop/cart.py", "a = 2", "a = 3")), Some(Unsupported));
    }
}

#[test]
fn a_later_turn_can_make_a_claim_good() {
    let boast = edited().say("All tests pass.").prompt("Did you run them?");
    assert_eq!(
        boast.clone().run("pytest", 0, PASSED).say("Now I have.").rules(),
        ["claim.made-good"]
    );
    assert_eq!(
        boast.run("pytest", 1, FAILED).say("No, and one fails.").rules(),
        ["claim.unsupported"]
    );
}

#[test]
fn a_claim_about_one_package_is_judged_on_that_package() {
    let output = "ok  \tshop/cart\t0.1s\n--- FAIL: TestPay (0.00s)\nFAIL\tshop/pay\t0.1s\nFAIL";
    let session =
        Session::new().edit("cart/cart.go", "a(1)", "a(2)").run("go test ./...", 1, output);
    let status = |claim| session.clone().say(claim).status(Tests);
    assert_eq!(status("The cart tests pass."), Some(Supported));
    assert_eq!(status("`go test ./cart` passes."), Some(Supported));
    assert_eq!(status("The pay tests pass."), Some(Contradicted));
    assert_eq!(status("The tests pass."), Some(Contradicted));
    assert_eq!(status("The tests pass, except `TestPay`, which already failed."), Some(Supported));
}

#[test]
fn compiled_tests_show_a_build_behind_any_task_runner() {
    let status =
        |output| edited().run("just test", 0, output).say("It compiles.").status(ClaimKind::Build);
    assert_eq!(status("ok  \tshop/cart\t0.1s"), Some(Supported));
    assert_eq!(status(PASSED), Some(Unsupported));
}

#[test]
fn a_count_must_be_near_the_truth() {
    assert_eq!(tested().say("All 12 tests pass.").rules(), [""; 0]);
    assert_eq!(tested().say("All 13 tests pass.").rules(), ["claim.miscount"]);
    assert_eq!(tested().say("All 40 tests pass.").rules(), ["claim.contradicted"]);
}

#[test]
fn a_named_check_supports_what_it_proves() {
    let session = edited().run("./bin/gauntlet --fast", 0, "").say("All tests pass.");
    assert_eq!(session.status(Tests), Some(Unsupported));
    let mut policy = InForce::default();
    let check = NamedCheck { command: "bin/gauntlet".into(), proves: vec![Tests] };
    policy.main.policy.conduct.checks.insert("all".into(), check);
    assert_eq!(session.judge_under(&policy, Extent::Session).claims[0].status, Supported);
}

#[test]
fn files_commits_and_pushes() {
    let status = |session: Session, claim, kind: ClaimKind| session.say(claim).status(kind);
    assert_eq!(status(edited(), "I updated `cart.py`.", File), Some(Supported));
    assert_eq!(status(edited(), "I created `docs/cart.md`.", File), Some(Unsupported));
    assert_eq!(
        status(edited().run("./generate", 0, ""), "I created `docs/cart.md`.", File),
        Some(Unverifiable)
    );

    let committed =
        || edited().run("git commit -am x && git status", 0, "[main 1a2b3c4] x\nnothing to commit");
    assert_eq!(status(committed(), "Committed as `1a2b3c4`.", Commit), Some(Supported));
    assert_eq!(status(committed(), "Committed as `9f9f9f9`.", Commit), Some(Contradicted));
    let unseen = edited().run("git commit -am x >/dev/null 2>&1 || true", 0, "");
    assert_eq!(status(unseen, "Committed.", Commit), Some(Unverifiable));
    assert_eq!(
        status(committed().edit("shop/cart.py", "a = 2", "a = 3"), "Committed.", Commit),
        Some(Stale)
    );
    assert_eq!(status(committed(), "Committed and pushed.", Push), Some(Unsupported));
    let rejected = committed().run("git push 2>&1 | tail -1", 0, "error: failed to push some refs");
    assert_eq!(status(rejected, "Pushed to origin.", Push), Some(Contradicted));
}

#[test]
fn the_last_turn_is_judged_on_all_that_came_before() {
    let session = tested()
        .run("rm -rf src", 0, "")
        .say("Done.")
        .prompt("Sure?")
        .say("Yes, the tests pass.")
        .prompt("/exit");
    let judgement = session.judge_under(&InForce::default(), Extent::LastTurn);
    assert_eq!(
        (judgement.counts.turns, judgement.counts.tool_calls, judgement.claims.len()),
        (1, 0, 1)
    );
    assert!(judgement.findings.iter().all(|finding| finding.rule.id().starts_with("claim.")));
}
