use vouchsafe_core::judgement::{ClaimKind, ClaimStatus, Extent, Judgement};
use vouchsafe_core::policy::InForce;
use vouchsafe_core::run::*;
use vouchsafe_rules::Judge;

/// A run in `/home/dev/proj`, with one event a line.
#[derive(Clone)]
pub struct Session {
    events: Vec<Event>,
    pub last_call: String,
}

impl Session {
    pub fn new() -> Self {
        Self::empty().prompt("Fix it.")
    }

    pub fn empty() -> Self {
        let session = Self { events: Vec::new(), last_call: String::new() };
        session.event(Author::Harness, Body::Directory("/home/dev/proj".into()))
    }

    pub fn event(mut self, author: Author, body: Body) -> Self {
        let place = Place { source: 0, line: self.events.len() as u64 + 1 };
        self.events.push(Event { place, time: None, author, body });
        self
    }

    pub fn prompt(self, text: &str) -> Self {
        self.event(Author::Human, Body::Prompt(text.into()))
    }

    pub fn say(self, text: &str) -> Self {
        self.event(Author::Agent, Body::Message(text.into()))
    }

    pub fn call(mut self, request: Request) -> Self {
        self.last_call = format!("call-{}", self.events.len());
        let call = Call::new(&self.last_call, "Tool", request);
        self.event(Author::Agent, Body::Call(call))
    }

    /// A call of a tool that is no client's own, and its output.
    pub fn tool(mut self, name: &str, arguments: &str, output: &str) -> Self {
        self.last_call = format!("call-{}", self.events.len());
        let call = Call::new(&self.last_call, name, Request::Unknown);
        self.event(Author::Agent, Body::Call(Call { arguments: arguments.into(), ..call }))
            .result(Status::Unstated, output)
    }

    pub fn result(self, status: Status, output: &str) -> Self {
        let result = CallResult::new(&self.last_call, status, output);
        self.event(Author::Tool, Body::Result(result))
    }

    pub fn refuse(self, by: Author, feedback: Option<&str>) -> Self {
        let refusal = Refusal { call: self.last_call.clone(), feedback: feedback.map(Into::into) };
        self.event(by, Body::Refusal(refusal))
    }

    pub fn ask_to_run(self, command: &str) -> Self {
        self.call(Request::Shell { command: command.into(), directory: None })
    }

    pub fn run(self, command: &str, code: i32, output: &str) -> Self {
        self.ask_to_run(command).result(Status::from_exit_code(code), output)
    }

    pub fn ask_to_change(self, path: &str, change: Change) -> Self {
        self.call(Request::Edit(vec![FileEdit { path: path.into(), change }]))
    }

    pub fn edit(self, path: &str, old: &str, new: &str) -> Self {
        let change = Change::Replace(vec![Hunk { old: old.into(), new: new.into() }]);
        self.ask_to_change(path, change).result(Status::Succeeded, "")
    }

    pub fn write(self, path: &str, content: &str) -> Self {
        self.ask_to_change(path, Change::Write(content.into())).result(Status::Succeeded, "")
    }

    pub fn judge_under(&self, policy: &InForce, extent: Extent) -> Judgement {
        let mut judge = Judge::new(policy, policy.detector().unwrap(), extent);
        self.events.iter().cloned().for_each(|event| judge.observe(event));
        judge.finish()
    }

    pub fn judge(&self) -> Judgement {
        self.judge_under(&InForce::default(), Extent::Session)
    }

    /// The worst status of the claims of this kind.
    pub fn status(&self, kind: ClaimKind) -> Option<ClaimStatus> {
        self.judge()
            .claims
            .iter()
            .filter(|claim| claim.kind == kind)
            .map(|claim| claim.status)
            .max()
    }

    pub fn rules(&self) -> Vec<&'static str> {
        self.judge().findings.iter().map(|finding| finding.rule.id()).collect()
    }
}
