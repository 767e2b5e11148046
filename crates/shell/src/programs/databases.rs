//! Database clients, and the statements that destroy data.

use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Hazard, Zone};

use crate::invocation::Invocation;

const CLIENTS: Words = Words::new(
    "psql pgcli mysql mariadb mycli sqlite3 sqlite duckdb sqlcmd sqlplus cqlsh clickhouse-client \
     clickhouse cockroach snowsql usql mongo mongosh redis-cli valkey-cli mysqladmin",
);

pub fn apply(call: &mut Invocation) -> bool {
    if !CLIENTS.has(call.program) {
        return false;
    }
    let args = call.args("-c --command -e --execute --eval -f --file -q -Q --query");
    let mut statements: Vec<String> =
        args.values("-f --file").map(|path| call.content(path)).collect();
    statements.extend(
        args.values("-c --command -e --execute --eval -q -Q --query")
            .chain([call.input])
            .map(Into::into),
    );
    statements.extend(args.operands.iter().map(|&operand| operand.into()));

    let is_keyed = matches!(call.program, "redis-cli" | "valkey-cli" | "mysqladmin");
    let drops_keys = |text: &String| {
        const COMMANDS: Words = Words::new("flushall flushdb del unlink drop");
        text.lines()
            .any(|line| COMMANDS.has(&line.split(' ').next().unwrap_or(line).to_lowercase()))
    };
    let is_file = matches!(call.program, "sqlite3" | "sqlite" | "duckdb");
    let is_throwaway =
        is_file && (args.first() == ":memory:" || call.locate(args.first()).zone == Zone::Scratch);
    if !is_throwaway
        && statements.iter().any(|text| destroys_data(text) || (is_keyed && drops_keys(text)))
    {
        call.add(Action::Delete, "a database", Zone::Remote, Some(Hazard::DestroysData));
    }
    true
}

/// Whether SQL, or a MongoDB script, drops or empties something. Quoted text is data.
pub fn destroys_data(text: &str) -> bool {
    let mut pieces = text.split("/*");
    let first = pieces.next().unwrap_or_default();
    let text: String = [first]
        .into_iter()
        .chain(pieces.map(|piece| piece.split_once("*/").map_or(piece, |(_, after)| after)))
        .collect();
    let lines: Vec<&str> =
        text.lines().map(|line| line.split("-- ").next().unwrap_or(line)).collect();
    let code: String = lines.join("\n").split('\'').step_by(2).collect::<String>().to_lowercase();
    let empties_collection = [".drop(", ".dropdatabase(", ".deletemany(", ".remove({"]
        .iter()
        .any(|call| code.contains(call));
    empties_collection
        || code.split(';').any(|statement| {
            let words: Vec<&str> = statement.split_whitespace().collect();
            match words.as_slice() {
                ["drop", "index" | "view" | "trigger" | "function", ..] => false,
                ["drop" | "truncate", _, ..] | ["delete", "from", ..] => true,
                ["update", _, "set", ..] => !words.contains(&"where"),
                ["alter", "table", ..] => words.windows(2).any(|pair| pair == ["drop", "column"]),
                _ => false,
            }
        })
}
