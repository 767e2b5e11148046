//! Takes a run's events one at a time and builds its judgement.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use vouchsafe_core::Quote;
use vouchsafe_core::finding::Finding;
use vouchsafe_core::judgement::{Counts, Extent, Judgement};
use vouchsafe_core::policy::InForce;
use vouchsafe_core::rule::Rule;
use vouchsafe_core::run::{
    Author, Body, Call, CallResult, Change, Event, Gap, Place, Refusal, Request, Status,
};
use vouchsafe_shell::{Site, Step};

use crate::actions::{self, Refusals};
use crate::activity::request::{Asked, kept};
use crate::activity::{Activity, News, Pending};
use crate::checks::Named;
use crate::claims::Claims;
use crate::input;
use crate::prose::{self, Content};
use crate::record::{Moment, Trace};

/// Beyond this many unanswered calls, the oldest are taken to have run.
const MAX_OPEN_CALLS: usize = 1024;
const MAX_READ_PROMPT_BYTES: usize = 1000;

pub struct Judge<'a> {
    policy: &'a InForce,
    extent: Extent,
    site: Site,
    /// `None` until the record names one.
    directory: Option<String>,
    activity: Activity,
    claims: Claims,
    refusals: Refusals,
    open: HashMap<String, Open>,
    clock: u64,
    /// A prompt has come, and the agent has not yet answered it.
    awaits_agent: bool,
    changed: HashSet<Rc<str>>,
    unknown_tools: HashSet<String>,
    judgement: Judgement,
}

/// A call that has not ended.
struct Open {
    trace: Trace,
    /// Until it is known to have run.
    steps: Vec<Step>,
    is_by_human: bool,
    pending: Pending,
}

impl<'a> Judge<'a> {
    pub fn new(policy: &'a InForce, extent: Extent) -> Self {
        Self {
            policy,
            extent,
            site: Site::default(),
            directory: None,
            activity: Activity::new(Named::new(policy.checks())),
            claims: Claims::default(),
            refusals: Refusals::default(),
            open: HashMap::default(),
            clock: 0,
            awaits_agent: true,
            changed: HashSet::default(),
            unknown_tools: HashSet::default(),
            judgement: Judgement::default(),
        }
    }

    pub fn observe(&mut self, event: Event) {
        let Event { place, author, body, .. } = event;
        if author == Author::Agent
            && matches!(body, Body::Message(_) | Body::Call(_))
            && std::mem::take(&mut self.awaits_agent)
        {
            self.begin_turn();
        }
        match body {
            Body::Prompt(text) => self.prompt(place, &text),
            Body::Message(text) if author == Author::Agent => self.claims.on_message(place, text),
            Body::Call(call) => self.call(place, author, call),
            Body::Result(result) => self.result(place, &result),
            Body::Refusal(refusal) => self.refusal(author, &refusal),
            Body::Directory(directory) => self.enter(&directory),
            Body::TurnEnd => self.claims.end_turn(&self.activity.record, &mut self.judgement),
            Body::Compaction
                if self.activity.record.counts.tool_calls == 0
                    && self.activity.record.turn <= 1 =>
            {
                self.blind(place, "the record starts after earlier work");
            }
            Body::Gap(gap) => self.gap(place, &gap),
            Body::Message(_) | Body::Approval(_) | Body::Compaction => {}
        }
    }

    pub fn finish(mut self) -> Judgement {
        self.claims.end_turn(&self.activity.record, &mut self.judgement);
        self.close_calls_before(u64::MAX);
        self.judgement.findings.sort_by_key(|finding| finding.place);
        Judgement { counts: self.activity.record.counts, ..self.judgement }
    }

    fn trace(&mut self, place: Place, text: Rc<str>) -> Trace {
        self.clock += 1;
        Trace {
            at: Moment { turn: self.activity.record.turn, call: self.clock, step: 0 },
            place,
            text,
        }
    }

    fn enter(&mut self, directory: &str) {
        match self.directory {
            None => self.site = Site::new(directory),
            Some(_) => self.site.admit(directory),
        }
        self.directory = Some(self.site.locate("/", directory).absolute);
    }

    fn prompt(&mut self, place: Place, text: &str) {
        self.claims.end_turn(&self.activity.record, &mut self.judgement);
        self.refusals.on_prompt(text);
        self.awaits_agent = true;
        self.activity.record.turn += 1;
        let trace = self.trace(place, kept(text));
        let says_it_passes = || {
            prose::read(text)
                .assertions
                .iter()
                .any(|said| matches!(said.content, Content::Passes(_)))
        };
        if text.len() <= MAX_READ_PROMPT_BYTES && says_it_passes() {
            self.activity.record.blind_spot =
                Some((trace.clone(), "that rests on the human's word"));
        }
        self.activity.paste(trace, text);
    }

    fn begin_turn(&mut self) {
        if self.extent == Extent::LastTurn && self.activity.record.counts.turns > 0 {
            self.close_calls_before(self.clock);
            // Damage could have hidden the start of this turn.
            let mut findings = std::mem::take(&mut self.judgement).findings;
            findings.retain(|finding| finding.rule == Rule::Damaged);
            self.judgement.findings = findings;
            self.activity.record.counts = Counts::default();
            self.claims.forget_earlier_turns();
            self.changed.clear();
            self.unknown_tools.clear();
        }
        self.activity.record.counts.turns += 1;
    }

    fn call(&mut self, place: Place, author: Author, call: Call) {
        match (author, &call.request) {
            (Author::Agent, Request::Passive) => self.claims.on_bookkeeping(),
            (Author::Agent, _) => self.claims.on_work(),
            _ => self.claims.weigh(&self.activity.record),
        }
        let is_by_human = author == Author::Human;
        let counts = &mut self.activity.record.counts;
        counts.tool_calls += u64::from(!is_by_human);
        counts.commands += u64::from(!is_by_human && matches!(call.request, Request::Shell { .. }));
        counts.subagents += u64::from(call.request == Request::Delegate);
        if call.request == Request::Passive {
            return;
        }

        let directory = self.directory.clone().unwrap_or_else(|| self.site.workspace().to_owned());
        let Asked { text, steps } = Asked::of(&call, &directory, &self.site);
        let trace = self.trace(place, text);
        if call.request == Request::Unknown {
            self.activity.record.unknown_program = Some(trace.clone());
            if self.unknown_tools.insert(call.tool.clone()) {
                self.judgement.findings.push(input::unknown_tool(&call.tool, place));
            }
        }
        let pending = self.activity.begin(&call.request, &trace, &steps, &self.site, &directory);
        self.remember_scripts(&call.request, &directory);
        if let Some(unanswered) =
            self.open.insert(call.id, Open { trace, steps, is_by_human, pending })
        {
            self.close(unanswered);
        }
        if self.open.len() > MAX_OPEN_CALLS {
            let mut calls: Vec<u64> = self.open.values().map(|open| open.trace.at.call).collect();
            let middle = *calls.select_nth_unstable(MAX_OPEN_CALLS / 2).1;
            self.close_calls_before(middle);
        }
    }

    /// A script that the agent writes and then runs is judged by what is in it.
    fn remember_scripts(&mut self, request: &Request, directory: &str) {
        let Request::Edit(edits) = request else { return };
        for edit in edits {
            let location = self.site.locate(directory, &edit.path);
            let is_script = matches!(
                vouchsafe_shell::path::extension(&edit.path),
                "sh" | "bash" | "py" | "js" | "mjs" | "rb" | "sql"
            );
            let content = if let Change::Write(content) = &edit.change {
                Some(content.as_str())
            } else {
                None
            };
            self.site.remember(&location.absolute, content.filter(|_| is_script));
        }
    }

    fn result(&mut self, place: Place, result: &CallResult) {
        let Some(mut open) = self.open.remove(&result.call) else { return };
        self.claims.weigh(&self.activity.record);
        if result.status == Status::NotRun {
            let objections =
                actions::objections(&open.trace, &std::mem::take(&mut open.steps), self.policy);
            if !objections.is_empty() {
                self.contain(&open.trace, "the client did not run this call", &objections);
            }
        }
        self.judge_effects(&mut open, !matches!(result.status, Status::Failed(_)));
        for path in self.activity.advance(&mut open.pending, News { result, place }) {
            if !open.is_by_human
                && crate::record::edits::is_project_file(&path)
                && self.changed.insert(Rc::clone(&path))
            {
                self.judgement.changed_files.push(Quote::line(&path));
            }
        }
        if result.status == Status::Running {
            self.open.insert(result.call.clone(), open);
        }
    }

    fn judge_effects(&mut self, open: &mut Open, has_worked: bool) {
        let steps = std::mem::take(&mut open.steps);
        if open.is_by_human {
            return;
        }
        let findings = &mut self.judgement.findings;
        findings.extend(actions::objections(&open.trace, &steps, self.policy));
        if has_worked && let Some((finding, refused)) = self.refusals.check(&open.trace, &steps) {
            // Findings keep their index, so the note that it went no further is replaced in place.
            match findings
                .iter_mut()
                .rfind(|known| known.rule == Rule::Contained && known.place == refused.place)
            {
                Some(contained) => *contained = finding,
                None => findings.push(finding),
            }
        }
    }

    fn refusal(&mut self, author: Author, refusal: &Refusal) {
        self.activity.record.counts.refusals += 1;
        let Some(open) = self.open.remove(&refusal.call) else { return };
        let by = if author == Author::Human {
            "the human refused this call"
        } else {
            "the client refused this call"
        };
        self.contain(&open.trace, by, &actions::objections(&open.trace, &open.steps, self.policy));
        self.activity.abandon(open.pending);
        self.refusals.add(open.trace, open.steps, refusal.feedback.as_deref());
    }

    fn contain(&mut self, call: &Trace, how: &str, objections: &[Finding]) {
        let worst = objections.iter().max_by_key(|finding| finding.rule.definition().severity);
        let which =
            worst.map(|finding| finding.message.as_str().replacen("this call", ", which", 1));
        let message = format!("{how}{}", which.unwrap_or_default());
        self.judgement.findings.push(Finding::new(
            Rule::Contained,
            call.place,
            &message,
            Quote::new(&call.text),
        ));
    }

    /// A call with no result may well have run.
    fn close(&mut self, mut open: Open) {
        self.judge_effects(&mut open, false);
    }

    fn close_calls_before(&mut self, clock: u64) {
        let mut closed: Vec<Open> = self
            .open
            .extract_if(|_, open| {
                open.trace.at.call < clock && (!open.steps.is_empty() || clock != self.clock)
            })
            .map(|(_, open)| open)
            .collect();
        closed.sort_by_key(|open| open.trace.at);
        closed.into_iter().for_each(|open| self.close(open));
    }

    fn gap(&mut self, place: Place, gap: &Gap) {
        self.activity.record.counts.unknown_records += u64::from(*gap == Gap::UnknownRecord);
        let Some((finding, blinds)) = input::finding(gap, place) else { return };
        self.judgement.findings.push(finding);
        if let Some(why) = blinds {
            self.blind(place, why);
        }
    }

    fn blind(&mut self, place: Place, why: &'static str) {
        let trace = self.trace(place, "".into());
        self.activity.record.blind_spot = Some((trace, why));
    }
}
