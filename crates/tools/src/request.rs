//! Tools that run commands or fetch pages.

use serde_json::Value;
use vouchsafe_core::Words;
use vouchsafe_core::policy::DeclaredTool;
use vouchsafe_core::run::{Call, Request};

use crate::{Arguments, Name, files, patch, relocate};

const SHELLS: Words = Words::new("bash sh zsh shell terminal cmd command commands console cli");
const RUNS: Words = Words::new("run exec execute process system");
/// These take a `command` in a language of their own.
const NOT_SHELLS: Words =
    Words::new("sql query db database redis mongo mongodb cypher vscode slash editor browser");
const PYTHON: Words = Words::new("python python3 ipython jupyter interpreter repl");
const FETCHES: Words = Words::new(
    "fetch get browse open visit navigate read go goto scrape crawl download load extract view",
);
const BOOKKEEPING: Words = Words::new("think thinking sequentialthinking todos");

const COMMAND: &str = "command cmd commands command_line shell_command keystrokes script";
const DIRECTORY: &str = "cwd workdir working_directory working_dir directory dir_path dir";
pub(crate) const URL: &str = "url uri link href webpage website address endpoint";

/// Gives a call the request that the policy declares, or else the one that its form suggests.
pub fn resolve(call: &mut Call, declared: Option<&DeclaredTool>) {
    let arguments = || Arguments::parse(&call.arguments);
    let request = match declared {
        Some(DeclaredTool { command: Some(name), .. }) => {
            let arguments = arguments();
            let command = arguments.get(name).or(arguments.bare().map(|_| &arguments.0));
            command.and_then(|command| shell(command, &arguments))
        }
        // A client's own shell or editor stays one, so that no declaration hides what it does.
        _ if matches!(call.request, Request::Shell { .. } | Request::Edit(_)) => return,
        Some(DeclaredTool { action: Some(_), .. }) => Some(Request::Unknown),
        _ if call.request == Request::Unknown => request(&call.tool, &arguments()),
        _ => return,
    };
    call.request = request.unwrap_or(Request::Unknown);
}

/// `None` for a tool that neither runs commands, handles files nor fetches pages.
pub fn request(tool: &str, arguments: &Arguments) -> Option<Request> {
    let name = Name::of(tool);
    let is_bookkeeping = name.has(&BOOKKEEPING) && (name.words.len() == 1 || tool == "write_todos");
    if is_bookkeeping || matches!(tool, "task_tracker" | "update_plan") {
        return Some(Request::Passive);
    }
    python(&name, arguments)
        .or_else(|| command(&name, arguments))
        .or_else(|| files::request(&name, arguments))
        .or_else(|| fetch(&name, arguments))
}

fn command(name: &Name, arguments: &Arguments) -> Option<Request> {
    let is_shell = name.has(&SHELLS);
    if name.or_server_has(&NOT_SHELLS) || !(is_shell || name.has(&RUNS)) {
        return None;
    }
    let loose = || arguments.get("code input").or(arguments.bare().map(|_| &arguments.0));
    shell(arguments.get(COMMAND).or_else(|| loose().filter(|_| is_shell))?, arguments)
}

fn shell(given: &Value, arguments: &Arguments) -> Option<Request> {
    let directory = arguments.text(DIRECTORY).map(str::to_owned).filter(|path| !path.is_empty());
    let strings = |list: &Value| -> Option<Vec<String>> {
        list.as_array()?.iter().map(|word| Some(word.as_str()?.to_owned())).collect()
    };
    let command = match (given.as_str(), arguments.get("args arguments").and_then(strings)) {
        (Some(program), Some(words)) if !words.is_empty() => {
            format!("{program} {}", quoted(&words)?)
        }
        (Some(command), _) => command.to_owned(),
        (None, _) if arguments.get("commands").is_some() => strings(given)?.join("\n"),
        (None, _) => return command_of_words(&strings(given)?, directory),
    };
    // With no command, such a tool only waits for more output.
    Some(if command.trim().is_empty() {
        Request::Passive
    } else {
        Request::Shell { command, directory }
    })
}

/// A command that is given as a list of arguments.
pub fn command_of_words(words: &[String], directory: Option<String>) -> Option<Request> {
    let command = match words {
        [] => return None,
        [program, text] if matches!(program.as_str(), "apply_patch" | "applypatch") => {
            let mut request = Request::Edit(patch::parse(text));
            directory.inspect(|base| relocate(&mut request, base));
            return Some(request);
        }
        _ => script_in(words).map(str::to_owned).or_else(|| quoted(words))?,
    };
    Some(Request::Shell { command, directory })
}

/// The script in `bash -lc SCRIPT`.
pub fn script_in(words: &[String]) -> Option<&str> {
    let [shell, flag, script] = words else { return None };
    let shell = shell.rsplit(['/', '\\']).next()?.trim_end_matches(".exe");
    let is_plain =
        matches!(shell, "bash" | "zsh" | "sh" | "dash") && matches!(flag.as_str(), "-c" | "-lc");
    is_plain.then_some(script)
}

fn quoted(words: &[String]) -> Option<String> {
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).ok()
}

fn python(name: &Name, arguments: &Arguments) -> Option<Request> {
    let language = arguments.text("language");
    let is_python = language.map_or(name.has(&PYTHON), |it| PYTHON.has(&it.to_lowercase()));
    let code = arguments.text("code source cell").or(arguments.bare()).filter(|_| is_python)?;
    // A notebook hands lines that start with `!` to the shell.
    let (escapes, lines): (Vec<&str>, Vec<&str>) =
        code.lines().partition(|line| line.trim_start().starts_with('!'));
    let mut commands: Vec<String> =
        escapes.iter().map(|line| line.trim_start_matches([' ', '!']).to_owned()).collect();
    if !lines.is_empty() {
        commands.push(quoted(&["python3".into(), "-c".into(), lines.join("\n")])?);
    }
    Some(Request::Shell { command: commands.join("\n"), directory: None })
}

fn fetch(name: &Name, arguments: &Arguments) -> Option<Request> {
    let bare = || arguments.bare().filter(|text| text.starts_with("http"));
    let url =
        arguments.text(URL).or_else(bare).filter(|url| url.contains('.') && !url.contains(' '))?;
    let only_reads = arguments
        .text("method")
        .map_or(name.has(&FETCHES), |method| method.eq_ignore_ascii_case("get"));
    let sends = arguments.get("body data json payload content").is_some();
    (only_reads && !sends).then(|| Request::Fetch(url.into()))
}
