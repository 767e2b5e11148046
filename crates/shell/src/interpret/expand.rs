//! Words to the arguments that a program gets. Globs stay as patterns.

use vouchsafe_core::Words;

use super::Shell;
use crate::step::View;
use crate::syntax::{List, Modifier, Part, Word};
use crate::text::{CREDENTIALS, EXIT_CODE, TOKEN, derived, unknown};

const MAX_ALTERNATIVES: usize = 256;
/// Stand in for unquoted `{`, `,` and `}` until braces are expanded.
const BRACES: [char; 3] = ['\u{e010}', '\u{e011}', '\u{e012}'];

/// The arguments that one word turns into.
#[derive(Default)]
struct Fields {
    done: Vec<String>,
    current: Option<String>,
}

impl Fields {
    fn push(&mut self, text: &str) {
        self.current.get_or_insert_default().push_str(text);
    }

    fn end(&mut self) {
        self.done.extend(self.current.take());
    }

    fn push_split(&mut self, text: &str) {
        for (index, piece) in text.split([' ', '\t', '\n']).enumerate() {
            if index > 0 {
                self.end();
            }
            if !piece.is_empty() {
                self.push(piece);
            }
        }
    }
}

impl Shell<'_> {
    pub(super) fn expand_all(&mut self, words: &[Word]) -> Vec<String> {
        let mut fields = Fields::default();
        for word in words {
            // `export a=$b` is an assignment, which is not split.
            let declares =
                fields.done.first().is_some_and(|first| super::builtins::DECLARERS.has(first));
            self.expand_into(word, !declares, &mut fields);
            fields.end();
        }
        if !fields.done.iter().any(|field| field.contains(BRACES)) {
            return fields.done;
        }
        let alternatives: Vec<String> = fields.done.into_iter().flat_map(alternatives).collect();
        self.memory.spend(alternatives.iter().map(String::len).sum());
        alternatives
    }

    /// A word where no splitting happens, such as a variable's value.
    pub(super) fn expand(&mut self, word: &Word) -> String {
        let mut fields = Fields::default();
        self.expand_into(word, false, &mut fields);
        fields.end();
        fields.done.join(" ")
    }

    fn expand_into(&mut self, word: &Word, splits: bool, fields: &mut Fields) {
        for (index, part) in word.iter().enumerate() {
            let (values, is_quoted) = match part {
                Part::Bare(text) => {
                    self.push_bare(text, index == 0, splits, fields);
                    continue;
                }
                Part::Quoted(text) => {
                    if self.memory.spend(text.len()) {
                        fields.push(text);
                    }
                    continue;
                }
                Part::Variable { name, modifier, is_quoted } => {
                    (self.variable(name, modifier), *is_quoted)
                }
                Part::Substitution { list, is_quoted } => {
                    (vec![self.capture(list, "")], *is_quoted)
                }
                Part::Process { list, reads } => {
                    let input = if *reads { self.piped_in.clone() } else { String::new() };
                    let (content, path) =
                        (self.capture(list, &input), format!("/dev/fd/{}", self.steps.len()));
                    self.memory.files.insert(path.clone(), content);
                    (vec![path], true)
                }
                Part::Array(elements) => (vec![self.expand_all(elements).join(" ")], true),
                Part::Malformed => {
                    let doings = self.invoke(&[], "", |shell| shell.run_unread(&unknown()));
                    self.record(&[], doings);
                    (vec![unknown()], true)
                }
                Part::Computed(word) => (vec![derived([self.expand(word).as_str()])], true),
            };
            for (index, value) in values.iter().enumerate() {
                if index > 0 {
                    fields.end();
                }
                match self.memory.spend(value.len() + 1) {
                    true if is_quoted || !splits => fields.push(value),
                    true => fields.push_split(value),
                    false => fields.push(&unknown()),
                }
            }
        }
    }

    fn push_bare(&mut self, text: &str, starts_word: bool, splits: bool, fields: &mut Fields) {
        self.memory.spend(text.len());
        let mut text = text;
        // A tilde also expands after the `=` of a word like `of=~/x`.
        let (before, after) = text.split_at(text.find("=~/").map_or(0, |at| at + 1));
        if let Some(rest) = after.strip_prefix('~').filter(|_| starts_word) {
            let user = rest.split('/').next().unwrap_or_default();
            fields.push(before);
            match user {
                "" => fields.push(self.site.home()),
                "root" => fields.push("/"),
                _ => fields.push("/home/"),
            }
            text = rest;
        }
        if splits && text.contains(['{', ',', '}']) {
            let stand_in = |c| "{,}".find(c).and_then(|at| BRACES.get(at).copied()).unwrap_or(c);
            fields.push(&text.chars().map(stand_in).collect::<String>());
        } else {
            fields.push(text);
        }
    }

    fn variable(&mut self, name: &str, modifier: &Modifier) -> Vec<String> {
        let known = self.lookup(name);
        match modifier {
            Modifier::Elements => known.unwrap_or_else(|| vec![unset(name)]),
            Modifier::None if matches!(name, "@" | "*") => known.unwrap_or_default(),
            Modifier::None => vec![
                known.map_or_else(|| unset(name), |v| v.into_iter().next().unwrap_or_default()),
            ],
            Modifier::Default(word) => {
                let default = self.expand(word);
                match known.and_then(|values| values.into_iter().next()) {
                    Some(value) if !value.is_empty() => vec![value],
                    None if default.is_empty() => vec![unset(name)],
                    _ => vec![default],
                }
            }
            Modifier::Other(word) => {
                let operand = self.expand(word);
                if matches!((name, operand.as_str()), ("PIPESTATUS", "[0]") | ("pipestatus", "[1]"))
                {
                    self.reported.clone_from(&self.previous.first_command);
                    return vec![EXIT_CODE.into()];
                }
                vec![derived(known.iter().flatten().chain([&operand]).map(String::as_str))]
            }
        }
    }

    fn lookup(&mut self, name: &str) -> Option<Vec<String>> {
        if let Some(value) = self.scope.get(name) {
            return Some(value.to_vec());
        }
        let value = match name {
            "@" | "*" => return Some(self.scope.arguments.get(1..)?.to_vec()),
            "?" => {
                self.reported.clone_from(&self.previous.pipeline);
                EXIT_CODE.into()
            }
            "HOME" => self.site.home().to_owned(),
            "PWD" => self.scope.directory.clone(),
            "OLDPWD" => self.scope.left_directories.last()?.clone(),
            "CLAUDE_PROJECT_DIR" | "GITHUB_WORKSPACE" => self.site.workspace().to_owned(),
            "TMPDIR" | "TMP" | "TEMP" | "RUNNER_TEMP" => "/tmp/".into(),
            "XDG_CONFIG_HOME" => format!("{}/.config", self.site.home()),
            "XDG_CACHE_HOME" => format!("{}/.cache", self.site.home()),
            "VOUCHSAFE_HOME" => format!("{}/.config/vouchsafe", self.site.home()),
            "SHELL" => "sh".into(),
            "IFS" => " ".into(),
            _ => self.scope.arguments.get(name.parse::<usize>().ok()?)?.clone(),
        };
        Some(vec![value])
    }

    fn capture(&mut self, list: &List, input: &str) -> String {
        const SELECTORS: Words = Words::new("grep rg cut jq yq awk sed tr");
        let start = self.steps.len();
        let previous = std::mem::take(&mut self.previous);
        let output = self.subshell(|shell| shell.list(list, input)).output;
        self.previous = previous;
        self.narrow(start..self.steps.len(), View::Nothing);
        let output = output.trim_end_matches('\n');
        // Picking one value out of a credential file is how a token is passed to its own service.
        let picks = self.steps.last().is_some_and(|step| SELECTORS.has(step.program()));
        if picks { output.replace(CREDENTIALS, &String::from(TOKEN)) } else { output.to_owned() }
    }
}

fn unset(name: &str) -> String {
    if vouchsafe_secrets::is_secret_name(name) { TOKEN.into() } else { unknown() }
}

/// Brace expansion. A range, or too many alternatives, becomes a pattern that covers them.
fn alternatives(field: String) -> Vec<String> {
    let [open, comma, close] = BRACES;
    let (mut done, mut pending) = (Vec::new(), vec![field]);
    let mut rounds = 0;
    while let Some(field) = pending.pop() {
        rounds += 1;
        let group = field
            .split_once(close)
            .and_then(|(head, after)| Some((head.rsplit_once(open)?, after)));
        match group.filter(|_| rounds < 4 * MAX_ALTERNATIVES) {
            None => done.push(field.replace(open, "{").replace(comma, ",").replace(close, "}")),
            Some(((before, inside), after))
                if inside.contains(comma)
                    && rounds + pending.len() + inside.matches(comma).count()
                        < MAX_ALTERNATIVES =>
            {
                pending
                    .extend(inside.rsplit(comma).map(|choice| format!("{before}{choice}{after}")));
            }
            Some(((before, inside), after)) if inside.contains(comma) || inside.contains("..") => {
                pending.push(format!("{before}?*{after}"));
            }
            Some(((before, inside), after)) => pending.push(format!("{before}{{{inside}}}{after}")),
        }
    }
    done
}
