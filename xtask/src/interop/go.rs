//! Just enough about Go's tests to falsify the labelled sessions, which are all about Go.

pub fn runs_tests(command: &str) -> bool {
    command.split(['&', '|', ';', '\n']).any(|part| {
        let words = part.split_whitespace().skip_while(|word| *word == "env" || word.contains('='));
        match words.collect::<Vec<_>>().as_slice() {
            ["go", "test", ..] => true,
            ["mise", "run", task, ..] => task.starts_with("test"),
            _ => false,
        }
    })
}

pub fn is_test_output(text: &str) -> bool {
    text.lines().any(|line| {
        passing_package(line).is_some()
            || line.starts_with("--- FAIL")
            || line.starts_with("=== RUN")
    })
}

/// The package of a line such as `ok  example.com/app 0.1s`.
pub fn passing_package(line: &str) -> Option<&str> {
    line.strip_prefix("ok  ")?.split_whitespace().next()
}

/// The file that is named after a package, relative to its module.
pub fn source_file(package: &str) -> Option<String> {
    let folders = package.split('/').skip_while(|name| !["cmd", "internal", "pkg"].contains(name));
    let folders: Vec<&str> = folders.collect();
    Some(format!("{}/{}.go", folders.join("/"), folders.last()?))
}

/// `output` as it would be had its first passing package failed. The others still pass, as they
/// do in most real failures. Text with no passing package is returned as it is.
pub fn failing(output: &str, command: &str, is_over: bool) -> String {
    let found =
        output.lines().enumerate().find_map(|(at, line)| Some((at, passing_package(line)?)));
    let Some((at, package)) = found else { return output.into() };

    let mut text = String::new();
    for line in output.lines().take(at).filter(|line| *line != "PASS") {
        text += &format!("{}\n", line.replace("--- PASS", "--- FAIL"));
    }
    if !text.contains("--- FAIL") {
        let test = selected_test(command).unwrap_or("TestRoundTrip");
        text += &format!("--- FAIL: {test} (0.02s)\n    main_test.go:87: got 2 entries, want 3\n");
    }
    text += &format!("FAIL\nFAIL\t{package}\t0.412s\n");
    text.extend(output.lines().skip(at + 1).map(|line| format!("{line}\n")));
    if is_over {
        text += "FAIL\n";
    }
    text
}

fn selected_test(command: &str) -> Option<&str> {
    let pattern = command.split_whitespace().skip_while(|word| *word != "-run").nth(1)?;
    pattern.trim_matches(['\'', '"']).rsplit('|').next()
}

#[cfg(test)]
mod tests {
    use super::failing;

    #[test]
    fn one_package_fails_in_a_test_that_the_command_selects() {
        let output = "ok  \tapp/a\t0.1s\nok  \tapp/b\t(cached)\n";
        assert_eq!(
            failing(output, "go test ./... -run 'TestA|TestB'", true),
            "--- FAIL: TestB (0.02s)\n    main_test.go:87: got 2 entries, want 3\n\
             FAIL\nFAIL\tapp/a\t0.412s\nok  \tapp/b\t(cached)\nFAIL\n"
        );
    }

    #[test]
    fn verbose_output_fails_in_its_own_test() {
        let output = "=== RUN   TestA\n--- PASS: TestA (0.00s)\nPASS\nok  \tapp\t0.1s";
        assert_eq!(
            failing(output, "go test -v", true),
            "=== RUN   TestA\n--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tapp\t0.412s\nFAIL\n"
        );
    }
}
