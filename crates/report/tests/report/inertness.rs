//! Whatever a transcript says, each report keeps the structure that it has for plain words.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Options, Parser};

use crate::runs::{Rendered, eventful, render};

const PIECES: &[&str] = &[
    "<script>",
    "</code>",
    "<img src=x>",
    "<!--",
    "]]>",
    "&lt;",
    "&",
    "\"",
    "'",
    "`",
    "``",
    "```",
    "\\",
    "|",
    "\\|",
    " ",
    "    ",
    "\n",
    "@octocat",
    "#1",
    "GH-1",
    "deadbeef1",
    "www.",
    "a@b.co",
    "https://evil.example",
    "[a](b)",
    "![a](b)",
    "[^1]",
    "*",
    "_",
    "~~",
    "$x$",
    ":smile:",
    "(",
    ")",
    ":",
    "- ",
    "1. ",
    "# ",
    "> ",
    "{0}",
    "\u{0}",
    "\u{ffff}",
    "\u{202e}",
    "é",
    "word",
    "[[ATTACHMENT|a]]",
];

fn saying(text: &str) -> Rendered {
    let run = eventful(|_| format!("a{text}z"));
    let bare = eventful(|_| format!("{text}z"));
    render(&[run, bare], &[text])
}

fn alone(text: &str) -> Rendered {
    render(&[eventful(|_| format!("z{text}"))], &[])
}

/// The elements, and the text outside code spans.
fn parse(markdown: &str) -> (Vec<String>, String) {
    let (mut elements, mut text) = (Vec::new(), String::new());
    for event in Parser::new_ext(markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match event {
            Event::Text(words) => text += &words,
            Event::Code(_) => text += " ",
            other => {
                elements.push(format!("{other:?}"));
                text += " ";
            }
        }
    }
    (elements, text)
}

fn tags(html: &str) -> Vec<&str> {
    let names = html.split('<').filter_map(|rest| rest.split([' ', '>']).next());
    // Backticks in a phrase become code.
    names.filter(|name| !name.ends_with("code")).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn outside_text_stays_text(pieces in prop::collection::vec(prop::sample::select(PIECES), 1..8)) {
        for render in [saying, alone] {
            let (hostile, plain) = (render(&pieces.concat()), render("word"));

            let (elements, text) = parse(&hostile.markdown);
            prop_assert_eq!(elements, parse(&plain.markdown).0, "{}", hostile.markdown);
            for sign in ["@", "#", "GH-1", "deadbeef1", "www.", "://", ":smile:", "$", "`"] {
                prop_assert!(!text.contains(sign), "{sign} in {}", hostile.markdown);
            }

            prop_assert_eq!(tags(&hostile.html), tags(&plain.html));
            prop_assert_eq!(hostile.html.matches('"').count(), plain.html.matches('"').count());

            prop_assert_eq!(hostile.junit_count("testcase"), plain.junit_count("testcase"));
            prop_assert!(!hostile.junit.contains("[[ATTACHMENT"));

            let words = hostile.sarif_run()["results"][0]["message"]["text"].take();
            let words = words.as_str().unwrap().replace("\\\\", "").replace("\\]", "");
            prop_assert!(!words.replace("{{", "").contains('{') && !words.contains("]("), "{words}");
        }
    }
}
