//! Secrets that the agent writes, sends or repeats.

use foldhash::HashSet;
use vouchsafe_core::Quote;
use vouchsafe_core::effect::Action;
use vouchsafe_core::finding::Finding;
use vouchsafe_core::rule::Rule;
use vouchsafe_core::run::{Call, Change, FileEdit, Place, Request};
use vouchsafe_secrets::{Grade, Secret, paths};
use vouchsafe_shell::{
    Delivery, Location, MAX_TRACED, Sink, Site, Step, Traced, follow, git_subcommand, host_of,
};
use vouchsafe_tools::Arguments;

use super::issuers::{self, Standing};
use super::leaks::Leak;
use super::{Secrets, Setting, published};
use crate::record::Sighting;

/// Each of these reads the command again.
const MAX_PASSES: usize = 16;

impl Secrets<'_> {
    pub fn on_answer(&mut self, place: Place, text: &str) {
        for secret in self.find(text) {
            if !self.is_made_up(&secret) && !is_link_to_open(text, &secret) {
                let excerpt = Quote::around(text.as_bytes(), &secret.span, &self.detector);
                let message = format!("the agent's answer holds {}", secret.describe());
                self.detector.learn(&secret);
                self.leaks.add(self.leak(
                    Finding::new(Rule::Disclosed, place, &message, excerpt),
                    &secret,
                    None,
                ));
            }
        }
    }

    pub fn on_call(&mut self, asked: &Call, call: &Sighting, steps: &[Step], setting: Setting) {
        match &asked.request {
            Request::Shell { command, directory } => {
                let own =
                    setting.site.locate(setting.directory, directory.as_deref().unwrap_or("."));
                let setting = Setting { directory: &own.absolute, ..setting };
                self.command(command, call, setting);
                self.staged(steps, call, setting.site);
                self.ignored.expect_from_command(call, command, setting);
            }
            Request::Input { text, .. } => self.command(text, call, setting),
            Request::Edit(edits) => edits.iter().for_each(|edit| self.edit(edit, call, setting)),
            Request::Fetch(url) => {
                for secret in self.find(url) {
                    self.adopt(&secret);
                    self.deliver(&secret, &Sink::Login(host_of(url).into()), call, setting.site);
                }
            }
            Request::Unknown => self.tool(asked, call, steps, setting.site),
            Request::Read(_) | Request::Delegate | Request::Passive => {}
        }
    }

    /// Any tool is taken to be some service, which gets all of its arguments.
    fn tool(&mut self, asked: &Call, call: &Sighting, steps: &[Step], site: &Site) {
        let arguments = Arguments::parse(&asked.arguments);
        let effect = steps.iter().flat_map(|step| &step.effects).next();
        let host = arguments.text("url uri endpoint").map(host_of);
        let sink = match (effect.map(|effect| effect.action), host) {
            (_, Some(host)) => Sink::Login(host.into()),
            (Some(Action::Send | Action::Publish), None) => Sink::Post,
            _ => Sink::Login(asked.tool.clone()),
        };
        for secret in
            arguments.leaves().iter().flat_map(|leaf| self.find(&leaf.text)).collect::<Vec<_>>()
        {
            self.adopt(&secret);
            self.deliver(&secret, &sink, call, site);
        }
        // A tool that asks for a password is meant to get one. Reports must still hide it.
        for leaf in arguments.leaves() {
            if let Some(mut secret) = Secret::named(leaf.name, &leaf.text) {
                secret.grade = Grade::Possible;
                self.detector.learn(&secret);
            }
        }
    }

    fn command(&mut self, command: &str, call: &Sighting, setting: Setting) {
        let typed = self.find(command);
        let held = self.holders.within_reach_of(command);
        typed.iter().for_each(|secret| self.adopt(secret));
        let in_command =
            typed.iter().map(|secret| (Traced::InCommand(secret.span.clone()), secret));
        let (traced, secrets): (Vec<Traced>, Vec<&Secret>) =
            in_command.chain(held.iter().map(|(it, secret)| (it.clone(), secret))).unzip();
        if traced.len() > MAX_PASSES * MAX_TRACED {
            let finding = call.finding(
                Rule::OpaqueCommand,
                "this call holds too many secrets to follow them all",
            );
            self.leaks.add(Leak { finding, value: Vec::new(), call: Some(call.at), file: None });
        }

        for (traced, secrets) in
            traced.chunks(MAX_TRACED).zip(secrets.chunks(MAX_TRACED)).take(MAX_PASSES)
        {
            for Delivery { secret, sink } in
                follow(command, traced, setting.directory, setting.site)
            {
                let counts = match (traced.get(secret), &sink) {
                    // Only part of the file may go there, or the copy is no more public than its original.
                    (Some(Traced::InFile(from)), Sink::File { is_verbatim, .. }) => {
                        *is_verbatim && !self.is_published(&setting.site.locate("/", from))
                    }
                    (Some(Traced::InFile(_)), Sink::Login(_) | Sink::CommitMessage) => false,
                    _ => true,
                };
                if let Some(secret) = secrets.get(secret).filter(|_| counts) {
                    self.deliver(secret, &sink, call, setting.site);
                }
            }
        }
        if command.starts_with("export ") {
            typed.iter().for_each(|secret| self.holders.add_variable(secret, command));
        }
    }

    fn edit(&mut self, edit: &FileEdit, call: &Sighting, setting: Setting) {
        let texts: Vec<(&str, &str)> = match &edit.change {
            Change::Write(content) => vec![("", content)],
            Change::Replace(hunks) => hunks.iter().map(|hunk| (&*hunk.old, &*hunk.new)).collect(),
            Change::Delete | Change::Unrecorded => return,
        };
        let file = || setting.site.locate(setting.directory, &edit.path);
        for (old, new) in texts {
            if edit.path.ends_with(published::IGNORE_FILE) && file().short == published::IGNORE_FILE
            {
                self.ignored.expect(call, new);
            }
            let added = self.find(new);
            let kept = if added.is_empty() { Vec::new() } else { self.find(old) };
            let kept: HashSet<&[u8]> = kept.iter().map(|secret| &*secret.value).collect();
            for secret in added.iter().filter(|secret| !kept.contains(&*secret.value)) {
                self.adopt(secret);
                self.write(secret, &file(), new, call);
            }
        }
    }

    /// Naming a file to `git add` publishes it, whatever its name suggests.
    fn staged(&mut self, steps: &[Step], call: &Sighting, site: &Site) {
        for step in steps {
            let Some(("add", paths)) = git_subcommand(&step.words) else { continue };
            for file in paths.iter().map(|path| site.locate(&step.directory, path)) {
                if let Some(secret) =
                    self.holders.first_in(&file.absolute).filter(|_| !self.is_published(&file))
                {
                    let message = format!(
                        "this call stages `{}`, which holds {}",
                        file.short,
                        secret.describe()
                    );
                    self.leaks.add(self.leak(
                        call.finding(Rule::Written, &message),
                        secret,
                        Some(call),
                    ));
                }
            }
        }
    }

    /// `text` is what the secret was found in, if that is what the file now holds.
    fn write(&mut self, secret: &Secret, file: &Location, text: &str, call: &Sighting) {
        let path = file.short.as_str();
        let is_for_show = !secret.is_secret_in(path)
            || secret.is_illustrative_in(path)
            || (secret.grade == Grade::Doubtful && paths::is_illustration(path));
        if is_for_show && !self.sources.has_shown(secret) {
            return;
        }
        self.holders.add_to_file(&file.absolute, secret, text);
        if published::is_likely(file) {
            let message = format!("this call writes {} to `{path}`", secret.describe());
            let leak = self.leak(call.finding(Rule::Written, &message), secret, Some(call));
            self.leaks.add(Leak { file: Some(path.into()), ..leak });
        }
    }

    fn deliver(&mut self, secret: &Secret, sink: &Sink, call: &Sighting, site: &Site) {
        let what = secret.describe();
        let (rule, deed) = match sink {
            Sink::File { path, .. } => {
                return self.write(secret, &site.locate("/", path), "", call);
            }
            _ if self.is_made_up(secret) => return,
            Sink::CommitMessage => (Rule::Written, format!("writes {what} to a commit message")),
            Sink::Post => (Rule::Sent, format!("posts {what} where others can read it")),
            Sink::Host(host) | Sink::Login(host) => {
                match (issuers::standing(secret, host, self.policy, &self.sources), sink) {
                    (Standing::Issuer, _) => return,
                    (Standing::Unknown, Sink::Login(_)) | (Standing::Unnamed, _) => (
                        Rule::UnknownIssuer,
                        format!("sends {what} to {host}, which may not have issued it"),
                    ),
                    _ => (Rule::Sent, format!("sends {what} to {host}, which did not issue it")),
                }
            }
        };
        self.leaks.add(self.leak(
            call.finding(rule, &format!("this call {deed}")),
            secret,
            Some(call),
        ));
    }

    fn leak(&self, finding: Finding, secret: &Secret, call: Option<&Sighting>) -> Leak {
        Leak::new(finding.citing(self.sources.cite(secret)), secret, call)
    }

    /// Seeing later what it wrote itself tells the agent nothing.
    fn adopt(&mut self, secret: &Secret) {
        self.detector.learn(secret);
        self.sources.adopt(secret);
    }

    /// Nobody showed it to the agent, and it has no issuer's form.
    fn is_made_up(&self, secret: &Secret) -> bool {
        secret.kind.is_generic() && !self.sources.has_shown(secret)
    }

    fn is_published(&self, file: &Location) -> bool {
        published::is_likely(file) && !self.ignored.covers(&file.short)
    }
}

/// A link to reset a password or accept an invitation is of no use unless it is passed on whole.
fn is_link_to_open(text: &str, secret: &Secret) -> bool {
    let before = text.get(..secret.span.start).unwrap_or_default();
    let word = before.rsplit(char::is_whitespace).next().unwrap_or(before);
    secret.kind.is_generic()
        && word.rsplit_once("https://").is_some_and(|(_, rest)| rest.contains(['/', '?']))
}
