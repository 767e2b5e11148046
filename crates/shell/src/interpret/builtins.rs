//! The commands that change the shell itself.

use vouchsafe_core::Words;

use super::{Outcome, Shell};
use crate::args::Args;
use crate::text::{CREDENTIALS, EXIT_CODE, UNKNOWN, derived, unknown};

pub const DECLARERS: Words = Words::new("export declare local readonly typeset");

impl Shell<'_> {
    pub(super) fn builtin(&mut self, name: &str, words: &[String], input: &str) -> Option<Outcome> {
        let mut outcome = Outcome::default();
        match name {
            "cd" | "pushd" | "popd" => self.change_directory(name, Args::new(words, "").first()),
            "set" | "export" if words.is_empty() => outcome.output = CREDENTIALS.into(),
            "set" => self.set_options(words),
            "shift" => {
                self.scope.arguments = self.scope.arguments.iter().skip(1).cloned().collect()
            }
            "unset" => words.iter().for_each(|name| self.scope.set(name, Vec::new())),
            "read" | "mapfile" | "readarray" => self.read(words, input),
            "exit" | "return" => {
                let code = words.first().map_or("", String::as_str);
                outcome.aborts = code != "0";
                if code.contains(EXIT_CODE) {
                    outcome.deciders.clone_from(&self.reported);
                }
            }
            "eval" => outcome = self.nested(|shell| shell.script(&words.join(" "), input)),
            "trap" => {
                let code = Args::new(words, "").first();
                self.nested(|shell| shell.subshell(|shell| shell.script(code, "")));
            }
            "alias" => {
                for (name, text) in words.iter().filter_map(|word| word.split_once('=')) {
                    self.nested(|shell| {
                        shell.script(&format!("function {name} {{ {text} \"$@\"\n}}"), "")
                    });
                }
            }
            "source" | "." => {
                let path = words.first()?;
                let mut code = String::new();
                self.invoke(&[], input, |invocation| code = invocation.content(path));
                // A file that we know nothing of is no more suspect than a program on the path.
                if code.trim_matches([UNKNOWN, CREDENTIALS]).is_empty() {
                    return None;
                }
                outcome = self.nested(|shell| shell.script(&code, input));
            }
            _ if DECLARERS.has(name) => {
                for (name, value) in words.iter().filter_map(|word| word.split_once('=')) {
                    self.scope.set(name, vec![value.to_owned()]);
                }
            }
            _ => return None,
        }
        Some(outcome)
    }

    fn change_directory(&mut self, command: &str, target: &str) {
        match (command, target) {
            ("popd", _) => {
                self.scope.directory = self.scope.left_directories.pop().unwrap_or_else(unknown)
            }
            (_, "-") => self
                .scope
                .enter(self.scope.left_directories.last().cloned().unwrap_or_else(unknown)),
            (_, "") => self.scope.enter(self.site.home().to_owned()),
            _ => self.scope.enter(self.site.locate(&self.scope.directory, target).absolute),
        }
    }

    fn set_options(&mut self, words: &[String]) {
        let mut is_on = true;
        for (index, word) in words.iter().enumerate() {
            match word.as_str() {
                "--" => return self.scope.arguments = words.iter().skip(index).cloned().collect(),
                "pipefail" => self.scope.fails_with_pipe = is_on,
                "errexit" => self.scope.exits_on_error = is_on,
                flags if flags.starts_with(['-', '+']) => {
                    is_on = flags.starts_with('-');
                    if flags.contains('e') {
                        self.scope.exits_on_error = is_on;
                    }
                }
                _ => {}
            }
        }
    }

    fn read(&mut self, words: &[String], input: &str) {
        let names = Args::new(words, "-d -n -N -p -t -u").operands;
        let is_one_value = names.len() == 1 && input.lines().count() == 1;
        for name in names {
            let value = if is_one_value { input.trim().to_owned() } else { derived([input]) };
            self.scope.set(name, vec![value]);
        }
    }
}
