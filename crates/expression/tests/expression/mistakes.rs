use vouchsafe_expression::Program;

use crate::VOCABULARY;

#[test]
fn each_is_named() {
    let refusal = |source: &str| {
        let mistake = Program::compile(source, &VOCABULARY).expect_err(source);
        let help = mistake.help.map(|help| format!("\n  help: {help}")).unwrap_or_default();
        format!("{source}\n  {}{help}", mistake.message)
    };
    let shown = [
        "now.n",
        "nwo.n == 1",
        "colour == 'red'",
        "now.color == 'red'",
        "now.colour in ['red', 'gren']",
        "'blue' in earlier.events.map(e, e.colour)",
        "now.n == '1'",
        "now.s.lenght() > 1",
        "now.s.startsWith()",
        "['a'].contains('a')",
        "[now].n == 1",
        "now.n.exists(x, true)",
        "[1].exists(x, x)",
        "[1].exists(true)",
        "has(now.n)",
        "now.s.matches('(')",
        "now.s.matches(now.s)",
        "now.s.matches('\\\\w{9999}')",
        "now.n == 1 and true",
        "now.n = 1",
        "earlier.size() > 0",
        "earlier.evnts.size() > 0",
        "earlier.events[0].n == 1",
        "earlier.events.exists(e, e.n > now.n)",
        "earlier.events.exists(e, e.n == now.n || e.s == 'a')",
        "earlier.events.map(e, e.s).sum() > 1",
        "[1].latest() > 0",
        "b'a' == b'a'",
    ];
    insta::assert_snapshot!(shown.map(refusal).join("\n"));
}
