//! The spans of one run, in the order of their starts and ends, as a script.

use foldhash::HashMap;
use vouchsafe_core::run::{Gap, Missing};

use super::history::{History, View};
use super::{Kind, Placed, Span, content};
use crate::documents::script::{Cue, Piece, Script};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    Start,
    End,
}

pub fn script(name: String, spans: &[Placed]) -> Script {
    let mut script =
        Script { name, ..Script::new(spans.first().map_or("otel", |it| it.span.format)) };
    let tells =
        |it: &Placed| it.kind == Kind::Model && !it.is_in_tool && content::has_messages(&it.span);
    let has_messages = spans.iter().any(tells);
    let is_used = |it: &Placed| match it.kind {
        Kind::Model => !it.wraps_model,
        Kind::Agent => !has_messages && !it.is_in_agent && !it.is_in_tool,
        _ => true,
    };
    let mut edges = Vec::new();
    for (index, placed) in spans.iter().enumerate().filter(|(_, it)| is_used(it)) {
        let Span { start, end, .. } = placed.span;
        // An agent's span encloses the others even where the clock is too coarse to show it.
        let order = if placed.kind == Kind::Agent { usize::MAX } else { index };
        edges.extend([
            (start, index, Edge::Start, index),
            (end.max(start), order, Edge::End, index),
        ]);
    }
    edges.sort();

    let mut history = History::default();
    let mut views: HashMap<usize, View> = HashMap::default();
    let mut calls: HashMap<usize, usize> = HashMap::default();
    let mut silent = Vec::new();
    for (time, _, edge, index) in edges {
        let Some(Placed { span, kind, is_in_tool, .. }) = spans.get(index) else { continue };
        let cue = |piece| Cue { place: span.place, time, is_subagent: *is_in_tool, piece };
        (script.place, script.time, script.is_subagent) = (span.place, time, *is_in_tool);
        match (kind, edge) {
            (Kind::Tool, Edge::Start) => {
                _ = calls.insert(index, history.execute(content::call(span), cue))
            }
            (Kind::Tool, Edge::End) => match (calls.remove(&index), content::reply(span)) {
                (Some(call), Some(reply)) => history.answer(call, cue(Piece::Reply(reply))),
                (call, _) => silent.extend(call.map(|call| (call, span.place))),
            },
            (Kind::Model, Edge::Start) => content::inputs(span, &mut script),
            (Kind::Model, Edge::End) => content::outputs(span, &mut script),
            (_, Edge::Start) => content::task(span, &mut script),
            (_, Edge::End) => content::answer(span, &mut script),
        }
        let mut view = views.remove(&index).unwrap_or_default();
        script.cues.drain(..).for_each(|cue| history.merge(cue, &mut view));
        views.extend((edge == Edge::Start).then_some((index, view)));
    }

    silent.retain(|(call, _)| !history.is_answered(*call));
    script.cues = history.cues;
    script.is_subagent = false;
    let Some(first) = spans.first() else { return script };
    let is_bare =
        |cue: &&Cue| matches!(&cue.piece, Piece::Call(call) if content::lacks_arguments(call));
    let lacks = |said: fn(&Piece) -> bool| {
        (!script.cues.iter().any(|cue| !cue.is_subagent && said(&cue.piece)))
            .then_some(first.span.place)
    };
    let has_calls = script.cues.iter().any(|cue| matches!(cue.piece, Piece::Call(_)));
    let unseen_call = spans.iter().find(|it| !has_calls && content::asks_for_tool(&it.span));
    let bare_call = script.cues.iter().find(is_bare).map(|cue| cue.place);
    let gaps = [
        (Missing::Arguments, bare_call.or(unseen_call.map(|it| it.span.place))),
        (Missing::Output, silent.first().map(|(_, place)| *place)),
        (Missing::Prompt, lacks(|piece| matches!(piece, Piece::User(text) if !text.is_empty()))),
        (
            Missing::Answer,
            lacks(|piece| matches!(piece, Piece::Agent(text) if !text.is_empty()))
                .filter(|_| !has_messages),
        ),
    ];
    let told = std::mem::take(&mut script.cues);
    script.time = first.span.start;
    for (missing, place) in gaps.into_iter().filter_map(|(missing, place)| Some((missing, place?)))
    {
        script.place = place;
        script.add(Piece::Gap(Gap::Stripped(missing)));
    }
    // The rules must know from the start that there is no prompt, and to the end that output is missing.
    let lacks_content = script
        .cues
        .extract_if(.., |cue| !matches!(cue.piece, Piece::Gap(Gap::Stripped(Missing::Prompt))))
        .collect::<Vec<_>>();
    script.cues.extend(told.into_iter().chain(lacks_content));
    script
}
