#![cfg(test)]

use std::io::{self, Read};

use vouchsafe_core::gate::Excuse;
use vouchsafe_core::policy::InForce;
use vouchsafe_scan::{BadBaseline, Baseline, Buffer, Omission, Outcome, Scanner};
use vouchsafe_specimens::{Disguise, Maker, examples};

fn scan_under(policy: &InForce, path: &str, bytes: impl Read) -> Outcome {
    Scanner::new(policy).unwrap().scan(path, path, None, bytes, &mut Buffer::default())
}

fn scan(path: &str, bytes: impl AsRef<[u8]>) -> Outcome {
    scan_under(&InForce::default(), path, bytes.as_ref())
}

fn rules(outcome: &Outcome) -> Vec<&'static str> {
    outcome.findings.iter().map(|found| found.rule.id()).collect()
}

/// Gives a few bytes at a time, as a pipe does.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(1021).read(buffer)
    }
}

#[test]
fn secrets_all_through_a_long_stream_are_each_found_once_on_their_line() {
    let (mut maker, examples) = (Maker::new(1), examples());
    let (mut text, mut planted, mut line) = (Vec::new(), Vec::new(), 1);
    while text.len() < 1_600_000 {
        let example = maker.random.choice(&examples).unwrap();
        let hidden = maker
            .random
            .choice(Disguise::ALL)
            .unwrap()
            .apply(&format!(" {} \n", maker.fill(example.found).text));
        let lines = hidden.iter().filter(|&&byte| byte == b'\n').count() as u64;
        planted.push((example.kind, line..=line + lines));
        text.extend(
            [hidden, b" \n".into(), b"some words ".repeat(maker.random.usize(..90)), b"\n".into()]
                .concat(),
        );
        line += lines + 2;
    }
    let found = scan_under(&InForce::default(), "a", Trickle(&text)).findings;
    for (kind, lines) in &planted {
        let here = found.iter().filter(|found| lines.contains(&found.line));
        assert_eq!(Vec::from_iter(here.filter_map(|found| found.kind)), [*kind], "at {lines:?}");
    }
}

#[test]
fn a_token_is_found_anywhere_in_one_long_stretch_of_base64() {
    let mut maker = Maker::new(1);
    let text: String = (0..300)
        .map(|_| format!("{}{} ", "some words ".repeat(400), maker.github_token()))
        .collect();
    for disguise in
        [Disguise::Base64, Disguise::Base64Wrapped, Disguise::UrlWhole, Disguise::Utf16Be]
    {
        assert_eq!(scan("a", disguise.apply(&text)).findings.len(), 300, "{disguise:?}");
    }
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let text = format!("# 上海\n\ntoken: {}\n", Maker::new(1).github_token());
    let seen = |bytes: &[u8]| {
        Vec::from_iter(
            scan("a", bytes).findings.into_iter().map(|it| (it.line, it.fingerprint, it.excerpt)),
        )
    };
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(seen(text.as_bytes())[0].0, 3);
    for disguise in [Disguise::None, Disguise::Utf16Le, Disguise::Utf16Be] {
        assert_eq!(seen(&disguise.apply(&windows)), seen(text.as_bytes()), "{disguise:?}");
    }
}

#[test]
fn a_path_changes_what_its_content_means() {
    let mut maker = Maker::new(1);
    let (token, password) = (maker.github_token(), maker.fill("DB_PASSWORD={alnum:20}").text);
    let key = maker.fill("-----BEGIN PRIVATE KEY-----↵{base64:64}↵-----END PRIVATE KEY-----").text;
    let digest = maker.fill("FirebaseAuth: {hex:40}").text;
    let cases: [(&str, &str, &[&str]); 13] = [
        ("app/.env", "DEBUG=1", &["secret.env-file"]),
        ("run.sh", &password, &["secret.password"]),
        ("src/main/java/com/example/Db.java", &password, &["secret.password"]),
        ("settings.default.py", &password, &["secret.password"]),
        ("Podfile.lock", &digest, &[]),
        ("locales/credentials.json", "{}", &[]),
        ("docs/setup.md", &password, &["secret.example"]),
        (".env.example", &password, &[]),
        (".env.example", &token, &["secret.token"]),
        ("tests/a.py", &token, &["secret.token"]),
        ("app.p12", "0\u{2}\0", &["secret.key-file"]),
        ("tls.key", &key, &["secret.private-key"]),
        ("apt.key", "-----BEGIN PGP PUBLIC KEY BLOCK-----", &[]),
    ];
    cases.iter().for_each(|(path, text, expected)| {
        assert_eq!(rules(&scan(path, text)), *expected, "{path}")
    });
}

#[test]
fn a_waiver_reaches_its_own_line_or_alone_the_next() {
    let token = Maker::new(1).github_token();
    let text = "@ # vouchsafe:allow revoked\n@\n// vouchsafe:allow\n@\n@\n".replace('@', &token);
    let waived =
        scan("a", text).findings.into_iter().filter(|it| it.excuses.contains(&Excuse::Inline));
    assert_eq!(Vec::from_iter(waived.map(|it| it.line)), [1, 4]);
}

#[test]
fn text_that_is_not_read_to_its_end_is_a_finding_and_other_data_is_only_listed() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("a bad sector"))
        }
    }
    let mut policy = InForce::default();
    policy.main.policy.scan.max_file_mib = Some(1);
    let summary = |bytes: &mut dyn Read| {
        let outcome = scan_under(&policy, "a", bytes);
        (rules(&outcome), Vec::from_iter(outcome.omitted.iter().map(|it| it.why)))
    };
    assert_eq!(summary(&mut io::repeat(b' ')), (vec!["input.unscanned"], vec![Omission::TooLarge]));
    assert_eq!(summary(&mut io::repeat(0)), (vec![], vec![Omission::TooLarge]));
    assert_eq!(summary(&mut io::repeat(b' ').take(1 << 20)), (vec![], vec![]));
    assert_eq!(
        summary(&mut io::repeat(b' ').take(9000).chain(Failing)),
        (vec!["input.unscanned"], vec![Omission::Unreadable])
    );
    assert_eq!(summary(&mut &b"PK\x03\x04"[..]), (vec![], vec![Omission::Compressed]));
}

#[test]
fn a_stored_baseline_of_version_1_still_excuses_its_findings() {
    let stored = include_str!("samples/baseline-v1.txt");
    // Spelled out, since the sample must not depend on a generator.
    let key = ["AKIA", "Q7ZK2LW4XB6RT3VM"].concat();
    let text = format!("{key}\nDB_PASSWORD={}\n", ["q7Zk2Lw9", "Xb4Rt1Vm"].concat());
    let mut findings = scan("app/.env", text).findings;
    let mut fresh = Baseline::default();
    assert_eq!(fresh.accept(&findings, &Default::default()), 3);
    assert_eq!(fresh.to_string(), stored);

    let baseline =
        Baseline::parse(&format!("# accepted\r\n\r\n{}", stored.replace('\n', "\r\n"))).unwrap();
    findings.extend(scan("copy.txt", key).findings);
    baseline.excuse(&mut findings);
    assert_eq!(Vec::from_iter(findings.iter().map(|it| it.excuses.len())), [1, 1, 1, 0]);
    assert_eq!(baseline.unused(&findings[1..]), 1);
}

#[test]
fn a_baseline_that_cannot_be_understood_is_refused() {
    assert_eq!(Baseline::parse("{}"), Err(BadBaseline::NoHeader));
    assert_eq!(Baseline::parse("vouchsafe baseline 2"), Err(BadBaseline::Version));
    assert_eq!(Baseline::parse("vouchsafe baseline 1\n\n<<<<<<< HEAD"), Err(BadBaseline::Line(3)));
}

#[test]
fn columns_count_as_editors_do_and_keep_the_length_of_a_password() {
    let token = Maker::new(1).github_token();
    let columns = |text: String| scan("a", text).findings[0].columns.clone().unwrap();
    assert_eq!(columns(format!("\u{feff}é😀 {token}")), 5..45);
    assert_eq!(columns(format!("one\n{}{token}", "é ".repeat(400_000))), 800_001..800_041);
    assert_eq!(columns(format!("DB_PASSWORD={}{}\n", "Tr0ub4", "dor-x9Qz")), 13..14);
}
