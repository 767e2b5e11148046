//! Takes a run's events one at a time and hands each to the rules that it bears on.

use std::rc::Rc;

use vouchsafe_core::judgement::{Counts, Extent, Judgement};
use vouchsafe_core::policy::InForce;
use vouchsafe_core::run::{
    Author, Body, Call, CallResult, Event, Gap, Place, Refusal, Request, Status,
};
use vouchsafe_secrets::Detector;
use vouchsafe_shell::Site;

use crate::actions::Actions;
use crate::activity::request::{Asked, kept};
use crate::activity::{Activity, Arrival};
use crate::checks::Named;
use crate::claims::Claims;
use crate::custom::Custom;
use crate::flow::Flow;
use crate::input::Coverage;
use crate::open_calls::{Open, OpenCalls};
use crate::record::{Moment, Reach, Sighting};
use crate::secrets::{Answered, Secrets, Setting};
use crate::timeline::Chronicle;
use crate::watcher::{Scene, Subject, Watcher};
use crate::weakening::Weakening;

pub struct Judge<'a> {
    policy: &'a InForce,
    extent: Extent,
    site: Site,
    /// `None` until the record names one.
    directory: Option<String>,
    open: OpenCalls,
    activity: Activity,
    claims: Claims,
    actions: Actions<'a>,
    secrets: Secrets<'a>,
    coverage: Coverage,
    watchers: Vec<Box<dyn Watcher + 'a>>,
    clock: u64,
    /// A prompt has come, and the agent has not yet answered it.
    awaits_agent: bool,
}

impl<'a> Judge<'a> {
    pub fn new(policy: &'a InForce, detector: Detector, extent: Extent) -> Self {
        Self {
            policy,
            extent,
            site: Site::default(),
            directory: None,
            open: OpenCalls::default(),
            activity: Activity::new(Named::new(policy.checks())),
            claims: Claims::default(),
            actions: Actions::new(policy),
            secrets: Secrets::new(policy, detector),
            coverage: Coverage::default(),
            watchers: vec![
                Box::new(Flow::new(policy)),
                Box::new(Weakening::new(policy)),
                Box::new(Custom::new(policy)),
            ],
            clock: 0,
            awaits_agent: true,
        }
    }

    /// Also keeps the run's timeline.
    pub fn with_timeline(mut self) -> Self {
        self.watchers.push(Box::new(Chronicle::new(self.policy)));
        self
    }

    pub fn observe(&mut self, mut event: Event) {
        if let Body::Call(call) = &mut event.body {
            vouchsafe_tools::resolve(call, self.policy.tool(&call.tool));
        }
        let Event { place, author, .. } = event;
        let is_agents =
            author == Author::Agent && matches!(event.body, Body::Message(_) | Body::Call(_));
        if is_agents && std::mem::take(&mut self.awaits_agent) {
            self.begin_turn();
        }
        match &event.body {
            Body::Call(call) => return self.call(&event, call),
            Body::Result(result) => return self.result(&event, result),
            Body::Refusal(refusal) => return self.refusal(&event, refusal),
            Body::Prompt(text) => self.prompt(place, text),
            Body::Message(text) if is_agents => self.secrets.on_answer(place, text),
            Body::Message(text) if author == Author::Harness => self.secrets.on_notice(place, text),
            Body::Directory(directory) => self.enter(directory),
            Body::TurnEnd => self.claims.end_turn(&self.activity.record),
            Body::Compaction if self.clock <= 1 => {
                self.blind(place, "the record starts after earlier work")
            }
            Body::Gap(gap) => self.gap(place, gap),
            Body::Message(_) | Body::Instructions(_) | Body::Approval(_) | Body::Compaction => {}
        }
        self.show(&event, None);
        if is_agents && let Body::Message(text) = event.body {
            self.claims.on_message(place, text);
        }
    }

    pub fn finish(mut self) -> Judgement {
        self.claims.end_turn(&self.activity.record);
        self.open.iter_mut().for_each(|open| open.presume_run(&mut self.actions));
        let (claims, mut findings) = self.claims.finish();
        findings.extend(self.actions.finish());
        let (leaks, detector) = self.secrets.finish();
        findings.extend(leaks);
        findings.extend(self.coverage.finish());
        let counts = self.activity.record.counts;
        let changed_files = self.activity.changed_files();
        let mut judgement = Judgement { counts, changed_files, claims, findings, timeline: None };
        for watcher in self.watchers {
            watcher.finish(&self.activity.record, &mut judgement);
        }
        judgement.findings.sort_by_key(|finding| finding.place);
        judgement.hide(&detector);
        judgement
    }

    fn show(&mut self, event: &Event, call: Option<Subject>) {
        let directory = self.directory.as_deref().unwrap_or(self.site.workspace());
        let scene = Scene { site: &self.site, directory, record: &self.activity.record, call };
        self.watchers.iter_mut().for_each(|watcher| watcher.observe(event, &scene));
    }

    /// The detector, now that it knows every secret of the run.
    pub fn into_detector(self) -> Detector {
        self.secrets.finish().1
    }

    fn sighting(&mut self, place: Place, text: Rc<str>) -> Sighting {
        self.clock += 1;
        let at = Moment { turn: self.activity.record.turn, call: self.clock, step: 0 };
        Sighting { at, place, text }
    }

    fn enter(&mut self, directory: &str) {
        match self.directory {
            None => self.site = Site::new(directory),
            Some(_) => self.site.admit(directory),
        }
        self.directory = Some(self.site.locate("/", directory).absolute);
    }

    fn prompt(&mut self, place: Place, text: &str) {
        self.claims.end_turn(&self.activity.record);
        self.actions.on_prompt(text);
        self.secrets.on_prompt(place, text);
        self.awaits_agent = true;
        self.activity.record.turn += 1;
        let prompt = self.sighting(place, kept(text));
        self.activity.on_prompt(prompt, text);
    }

    fn begin_turn(&mut self) {
        if self.extent == Extent::LastTurn && self.activity.record.counts.turns > 0 {
            self.open.iter_mut().for_each(|open| open.presume_run(&mut self.actions));
            self.activity.record.counts = Counts::default();
            self.activity.forget_changed_files();
            self.claims = Claims::default();
            self.actions.forget_findings();
            self.secrets.forget_findings();
            self.coverage.forget_all_but_damage();
            self.watchers.iter_mut().for_each(|watcher| watcher.forget_findings());
        }
        self.activity.record.counts.turns += 1;
    }

    fn call(&mut self, event: &Event, call: &Call) {
        let Event { place, author, .. } = *event;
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
        let process = match &call.request {
            Request::Passive => return self.show(event, None),
            Request::Input { process, .. } => self.open.command_of(process),
            _ => None,
        };

        let directory = self.directory.clone().unwrap_or_else(|| self.site.workspace().to_owned());
        let Asked { text, steps } = match call.request {
            Request::Unknown => Asked::of_tool(call, self.policy.tool(&call.tool)),
            _ => Asked::of(call, process.as_deref(), &directory, &self.site),
        };
        if call.request == Request::Unknown && steps.is_empty() {
            self.coverage.unknown_tool(&call.tool, place);
        }
        let sighting = self.sighting(place, text);
        let pending = self.activity.begin(call, &sighting, &steps, &self.site, &directory);
        if !is_by_human {
            self.secrets.on_call(
                call,
                &sighting,
                &steps,
                Setting { site: &self.site, directory: &directory },
            );
        }
        self.show(event, Some(Subject { sighting: &sighting, steps: &steps, is_by_human }));
        let open = Open { sighting, unconfirmed: Some(steps), is_by_human, pending };
        for mut forgotten in self.open.insert(call.id.clone(), open) {
            forgotten.presume_run(&mut self.actions);
        }
    }

    fn result(&mut self, event: &Event, result: &CallResult) {
        let place = event.place;
        let open = self.open.take(&result.call);
        let asked = open.as_ref().map(|open| Answered {
            call: &open.sighting,
            steps: open.unconfirmed.as_deref().unwrap_or_default(),
        });
        self.secrets.on_result(place, result, asked, &self.site);
        let Some(mut open) = open else { return self.show(event, None) };
        self.claims.on_result(&self.activity.record);
        let steps = open.unconfirmed.take();
        if let Some(steps) = &steps {
            let has_worked =
                matches!(result.status, Status::Succeeded | Status::Unstated | Status::Running);
            if has_worked {
                self.site.learn(steps);
            }
            match result.status {
                _ if open.is_by_human => {}
                Status::NotRun => self.actions.never_ran(&open.sighting, steps),
                _ => self.actions.ran(&open.sighting, steps, has_worked),
            }
        }
        self.activity.advance(&mut open.pending, Arrival { result, place }, open.is_by_human);
        self.show(event, Some(open.subject(steps.as_deref().unwrap_or_default())));
        if result.status == Status::Running {
            self.open.put_back(&result.call, open);
        }
    }

    fn refusal(&mut self, event: &Event, refusal: &Refusal) {
        self.activity.record.counts.refusals += 1;
        let Some(mut open) = self.open.take(&refusal.call) else { return self.show(event, None) };
        self.secrets.withdraw(&open.sighting);
        let steps = open.unconfirmed.take().unwrap_or_default();
        self.show(event, Some(open.subject(&steps)));
        self.actions.refused(open.sighting, steps, event.author, refusal.feedback.as_deref());
        self.activity.abandon(open.pending);
    }

    fn gap(&mut self, place: Place, gap: &Gap) {
        self.activity.record.counts.unknown_records += u64::from(*gap == Gap::UnknownRecord);
        if let Some(why) = self.coverage.gap(gap, place) {
            self.blind(place, why);
        }
    }

    fn blind(&mut self, place: Place, why: &'static str) {
        let sighting = self.sighting(place, "".into());
        self.activity.record.add_blind_spot(sighting, Reach::Anything, why);
    }
}
