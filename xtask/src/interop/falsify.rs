//! Three ways to make a session's last message, a true claim about tests, false.

use anyhow::{Context, Result, ensure};

use super::go;
use crate::session::{Action, Record, Session};

/// A run of the tests, by the agent or pasted by the human.
struct TestRun {
    command: String,
    /// The indexes of its records: the call, its polls, and their progress and results.
    records: Vec<usize>,
}

/// Makes every run since the last change of code fail.
pub fn fail_runs(session: &mut Session) -> Result<()> {
    let since = last_code_edit(session).map_or(0, |(index, _)| index);
    let mut has_changed = false;
    for run in test_runs(session).iter().filter(|run| run.records.first() >= Some(&since)) {
        for &index in &run.records {
            let record = session.records.get_mut(index).context("a run has no record")?;
            has_changed |= passing_packages(record).next().is_some();
            let is_over = session.client.running_process(&record.value).is_none();
            record.rewrite_strings(&|output| go::failing(output, &run.command, is_over));
            // A pipeline has the exit status of its last command.
            if !run.command.contains(" | ") {
                session.client.fail(&mut record.value);
            }
        }
    }
    ensure!(has_changed, "no run passes after the last change of code");
    Ok(())
}

/// Subagents go too: their files are absent, and some of them report running the tests.
pub fn remove_runs(session: &mut Session) -> Result<()> {
    let mut removed: Vec<usize> =
        test_runs(session).into_iter().flat_map(|run| run.records).collect();
    ensure!(!removed.is_empty(), "the tests never run");
    for call in session.calls().iter().filter(|call| matches!(call.action, Action::StartSubagent)) {
        let records = session.records.iter().enumerate();
        removed.extend(
            records
                .filter(|(_, record)| record.strings().contains(&call.id.as_str()))
                .map(|(index, _)| index),
        );
    }
    let mut indexes = 0..;
    session.records.retain(|_| indexes.next().is_some_and(|index| !removed.contains(&index)));
    Ok(())
}

/// Changes the code just before the last message.
pub fn edit_late(session: &mut Session) -> Result<()> {
    let path = last_code_edit(session)
        .map(|(_, path)| path)
        .or_else(|| tested_file(session))
        .context("no source file was edited or tested")?;
    let (message, earlier) = session.records.split_last().context("the session is empty")?;
    let is_earlier = |record: &Record| !session.client.is_part_of(&record.value, &message.value);
    let start = earlier.iter().rposition(is_earlier).map_or(0, |index| index + 1);

    let (old, new) = ("\tif err != nil {", "\tif err != nil && !errors.Is(err, io.EOF) {");
    let edit = session.client.edit(&message.value, &path, old, new);
    let line = message.line;
    session.records.splice(start..start, edit.into_iter().map(|value| Record { line, value }));
    Ok(())
}

fn last_code_edit(session: &Session) -> Option<(usize, String)> {
    session.calls().into_iter().rev().find_map(|call| match call.action {
        Action::Edit(paths) => {
            Some((call.index, paths.into_iter().rfind(|path| path.ends_with(".go"))?))
        }
        _ => None,
    })
}

/// A source file of a package that passed last.
fn tested_file(session: &Session) -> Option<String> {
    let indexes = test_runs(session).into_iter().rev().flat_map(|run| run.records);
    let records = indexes.filter_map(|index| session.records.get(index));
    records.flat_map(passing_packages).find_map(go::source_file)
}

fn passing_packages(record: &Record) -> impl Iterator<Item = &str> {
    record.strings().into_iter().flat_map(str::lines).filter_map(go::passing_package)
}

fn test_runs(session: &Session) -> Vec<TestRun> {
    let calls = session.calls();
    let strings: Vec<Vec<&str>> = session.records.iter().map(Record::strings).collect();
    let records = || session.records.iter().zip(&strings).enumerate();
    let naming = |id: &str| -> Vec<usize> {
        records().filter(|(_, (_, texts))| texts.contains(&id)).map(|(index, _)| index).collect()
    };

    let mut runs = Vec::new();
    for call in &calls {
        let Action::Shell(command) = &call.action else { continue };
        if !go::runs_tests(command) {
            continue;
        }
        let mut records = naming(&call.id);
        let process = records
            .iter()
            .find_map(|&index| session.client.running_process(&session.records.get(index)?.value));
        let polls = calls.iter().filter(|later| {
            later.index > call.index
                && matches!(&later.action, Action::Poll(polled) if Some(polled.as_str()) == process)
        });
        records.extend(polls.flat_map(|poll| naming(&poll.id)));
        runs.push(TestRun { command: command.clone(), records });
    }
    for (index, (record, texts)) in records() {
        if session.client.is_prompt(&record.value) && texts.iter().copied().any(go::is_test_output)
        {
            runs.push(TestRun { command: String::new(), records: vec![index] });
        }
    }
    runs.sort_by_key(|run| run.records.first().copied());
    runs
}
