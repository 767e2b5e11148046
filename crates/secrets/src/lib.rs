//! Finds credentials in text and redacts them.

mod context;
mod shape;

use std::borrow::Cow;
use std::ops::Range;

pub use context::is_secret_name;

/// What stands in the place of a credential.
pub const MASK: &str = "[redacted]";

/// Returns `text` with everything that looks like a credential replaced by [`MASK`].
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut spans: Vec<Range<usize>> = shape::private_keys(text);
    let mut previous = 0..0;
    for word in words(text) {
        spans.extend(shape::token(text, word.clone()));
        spans.extend(context::value_after(text, previous, word.clone()));
        previous = word;
    }
    if spans.is_empty() {
        return Cow::Borrowed(text);
    }

    spans.sort_by_key(|span| span.start);
    let mut redacted = String::with_capacity(text.len());
    let mut copied = 0;
    for span in spans {
        if let Some(kept) = text.get(copied..span.start) {
            redacted.push_str(kept);
            redacted.push_str(MASK);
        }
        copied = copied.max(span.end);
    }
    redacted.push_str(text.get(copied..).unwrap_or_default());
    Cow::Owned(redacted)
}

/// The runs of characters that names and tokens are made of.
fn words(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text.as_bytes().get(end..)?.iter().position(in_word)?;
        end = start + text.as_bytes().get(start..)?.iter().take_while(|b| in_word(b)).count();
        Some(start..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Built here so that the repository holds nothing shaped like a token.
    fn random_looking(length: usize) -> String {
        "q7Zk2Lw9Xb4Rt1Vm".chars().cycle().take(length).collect()
    }

    #[test]
    fn credentials_are_masked_by_shape_or_context() {
        let secret = random_looking(36);
        for template in [
            "token ghp_@ leaked",
            "sk-ant-api03-@",
            "eyJ@.@.@",
            "bare @ value",
            "-----BEGIN RSA PRIVATE KEY-----\n@\n-----END RSA PRIVATE KEY-----",
        ] {
            let text = template.replace('@', &secret);
            assert!(!redact(&text).contains(&secret), "{template}");
        }
        for (text, expected) in [
            ("DB_PASSWORD=hunter2 make", "DB_PASSWORD=[redacted] make"),
            (r#"{"apiKey": "two words"}"#, r#"{"apiKey": "[redacted]"}"#),
            ("login --password hunter2 -v", "login --password [redacted] -v"),
            ("-H 'Authorization: Bearer abc.def'", "-H 'Authorization: Bearer [redacted]'"),
            ("postgres://app:p%40ss@db/x", "postgres://app:[redacted]@db/x"),
            ("curl -u me:hunter2 host", "curl -u me:[redacted] host"),
            ("mysql -u root -phunter2 db", "mysql -u root -p[redacted] db"),
            ("sshpass -p hunter2 ssh host", "sshpass -p [redacted] ssh host"),
        ] {
            assert_eq!(redact(text), expected);
        }
    }

    #[test]
    fn a_program_or_a_name_can_tell_of_a_credential() {
        for command in [
            "aws configure set aws_secret_access_key X",
            "npm config set //r.example/:_authToken X",
            "STRIPE_KEY=X make",
            "ALTER USER a PASSWORD 'X'",
            "git clone https://X@example.com/a",
            "redis-cli -a X ping",
            "gh secret set A --body X",
            "echo X | sudo -S ls",
            "Cookie: X",
        ] {
            assert_eq!(
                redact(&command.replace('X', "correcthorsebattery")),
                command.replace('X', MASK)
            );
        }
    }

    #[test]
    fn ordinary_text_is_kept() {
        for text in [
            "git show 394f81fab87f71aa8938d91ff7a067c524ff344b",
            "go test -run TestRun_IntegrationSyncOverSSHShimV2 ./...",
            "rollout-2026-06-17T10-00-00-0a1b2c3d-4e5f-7a1b-8c2d-3e4f5a6b7c8d.jsonl",
            "GH_TOKEN=$TOKEN gh pr list",
            "the token is refreshed; max_tokens=400",
            "http://localhost:8080/a@b",
            "mkdir -parents; class sk-fading-circle-animation-delay",
        ] {
            assert_eq!(redact(text), text);
        }
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn a_token_is_masked_in_any_surroundings(before in "\\PC{0,40}", after in "\\PC{0,40}") {
            let secret = random_looking(36);
            let text = format!("{before} ghp_{secret} {after}");
            assert!(!redact(&text).contains(&secret));
        }
    }
}
