//! Checks a policy's own rules, once all of its files are read and its tools are known.

mod source;

use std::collections::BTreeMap;
use std::rc::Rc;

use vouchsafe_core::policy::{Conduct, Example, OwnRule, glob_weight};
use vouchsafe_core::run::Body;
use vouchsafe_rules::custom::{self, Trial};

use crate::error::{Error, suggest};
use crate::file::PolicyFile;
use source::Source;

// These keep a policy that nobody has accepted from making each load slow.
const MAX_RULES: usize = 100;
const MAX_REGEXES: usize = 64;
const MAX_EXAMPLE_CALLS: usize = 1000;
/// Each call counts with the policy's checks and tools, which are read again for it.
const MAX_EXAMPLE_BYTES: usize = 512 << 10;

/// Which file says what, by rule id.
#[derive(Default)]
pub struct Origins {
    defined: BTreeMap<String, Rc<Source>>,
    mentioned: BTreeMap<String, Rc<Source>>,
}

#[derive(Default)]
struct Usage {
    regexes: usize,
    calls: usize,
    bytes: usize,
}

impl Origins {
    pub fn add(&mut self, name: String, text: String, file: &PolicyFile) {
        let source = Rc::new(Source { name, text });
        self.defined.extend(file.defines().map(|id| (id, Rc::clone(&source))));
        let own = file.mentions().filter(|id| id.starts_with(OwnRule::PREFIX));
        self.mentioned.extend(own.map(|id| (id.clone(), Rc::clone(&source))));
    }

    pub fn check(&self, conduct: &Conduct) -> Result<(), Error> {
        let rules = || conduct.custom.values().zip(self.defined.values());
        if let Some((rule, source)) = rules().nth(MAX_RULES) {
            let error =
                Error::new(&format!("a policy can have at most {MAX_RULES} rules of its own"));
            return Err(source.in_rule(error, rule, &[]));
        }
        // Otherwise a repository's rule could answer to an id that the user's policy requires.
        if let Some((id, source)) =
            self.mentioned.iter().find(|(id, _)| !self.defined.contains_key(*id))
        {
            let known: Vec<&str> = self.defined.keys().map(String::as_str).collect();
            let help = if known.is_empty() {
                "define it under `custom`".into()
            } else {
                suggest(id, &known)
            };
            let error = Error { help: Some(help), ..Error::new(&format!("unknown rule `{id}`")) };
            return Err(source.at_mention(error, id));
        }
        let mut usage = Usage::default();
        rules().try_for_each(|(rule, source)| {
            compile(rule, source, &mut usage)?;
            try_examples(rule, conduct, source, &mut usage)
        })
    }
}

fn compile(rule: &OwnRule, source: &Source, usage: &mut Usage) -> Result<(), Error> {
    let program = custom::program(rule).map_err(|mistake| {
        let word = mistake.word.as_deref().unwrap_or_default();
        let suggestion = || (!mistake.known.is_empty()).then(|| suggest(word, &mistake.known));
        let error = about(rule, &mistake.message, mistake.help.clone().or_else(suggestion));
        source.in_rule(error, rule, &["when", word])
    })?;
    usage.regexes += program.regexes();
    if usage.regexes > MAX_REGEXES {
        let message =
            format!("a policy's rules can have at most {MAX_REGEXES} regular expressions");
        return Err(source.in_rule(about(rule, &message, None), rule, &["when"]));
    }
    Ok(())
}

fn try_examples(
    rule: &OwnRule,
    conduct: &Conduct,
    source: &Source,
    usage: &mut Usage,
) -> Result<(), Error> {
    let mut trial = None;
    for (index, example) in rule.examples.iter().enumerate() {
        let label = &example.label;
        let problem = if !usage.admits(example, conduct) {
            format!("a policy's examples can hold at most {MAX_EXAMPLE_CALLS} calls and 512 KiB")
        } else {
            match trial.get_or_insert_with(|| Trial::new(rule, conduct)).matches(example) {
                Ok(is_match) if is_match == example.must_match => continue,
                Ok(true) => format!("it must not match {label}, and does"),
                Ok(false) => format!("it must match {label}, and does not"),
                Err(cause) => format!("it cannot judge {label}: {cause}"),
            }
        };
        let key = if example.must_match { "must_match" } else { "must_not_match" };
        let so_far = rule.examples.iter().take(index + 1);
        let listed = so_far.filter(|other| other.must_match == example.must_match);
        let trail: Vec<&str> = [key].into_iter().chain(listed.map(first_quoted)).collect();
        let help = "`vouchsafe explain -- 'COMMAND'` shows the steps and effects of a command";
        let help = (example.must_match && problem.starts_with("it must")).then(|| help.into());
        return Err(source.in_rule(about(rule, &problem, help), rule, &trail));
    }
    Ok(())
}

impl Usage {
    fn admits(&mut self, example: &Example, conduct: &Conduct) -> bool {
        let checks = conduct.checks.values().map(|check| check.command.len());
        let tools =
            conduct.tools.keys().map(|it| glob_weight(it).unwrap_or(1) * (1 + it.len() / 16));
        let setting: usize = checks.chain(tools).sum();
        for event in &example.events {
            let (calls, bytes) = match &event.body {
                Body::Call(call) => (1, call.arguments.len() + setting),
                Body::Prompt(text) => (1, text.len()),
                Body::Result(result) => (0, result.output.len()),
                _ => (0, 0),
            };
            self.calls += calls;
            self.bytes += bytes;
        }
        self.bytes += example.label.len();
        self.calls <= MAX_EXAMPLE_CALLS && self.bytes <= MAX_EXAMPLE_BYTES
    }
}

fn about(rule: &OwnRule, problem: &str, help: Option<String>) -> Error {
    Error { message: format!("in `{}`: {problem}", rule.definition.id), location: None, help }
}

/// The start of the example's command or tool, up to what a file may have to escape.
fn first_quoted(example: &Example) -> &str {
    example
        .label
        .split('`')
        .nth(1)
        .and_then(|it| it.split(['"', '\'', '\\', '\n']).next())
        .unwrap_or("")
}
