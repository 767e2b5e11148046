//! The library calls that have effects, by the names that they have across languages.

use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Hazard, Zone};

use super::{Call, Language, Scanner};
use crate::programs::destroys_data;
use crate::text::{CREDENTIALS, DECODED, DOWNLOADED, derived, is_known, is_mark, unknown};
use crate::touch::Touch;

const FILE_MODULES: Words = Words::new("os fs fsp promises shutil File FileUtils Dir IO Deno Bun");
const REMOVES_TREE: Words = Words::new(
    "rmtree rm_rf rm_r remove_tree remove_dir remove_entry rmSync rmdirSync removeSync rimraf",
);
const WRITES: Words =
    Words::new("writeFile writeFileSync appendFile appendFileSync writeTextFile file_put_contents");
const READS: Words = Words::new("readFile readFileSync readTextFile file_get_contents");
const RUNS: Words = Words::new(
    "system popen Popen check_call check_output getoutput execSync execFileSync spawnSync shell_exec passthru",
);
const DECODES: Words =
    Words::new("b64decode atob decode64 decode_base64 base64_decode fromhex unhexlify");
const PATH_HELPERS: Words = Words::new(
    "Path PurePath str abspath realpath normpath expanduser expand_path expandvars resolve",
);

impl Scanner<'_, '_> {
    pub(super) fn property(&self, name: &str) -> String {
        match name {
            "HOME" | "home" => self.invocation.site.home().to_owned(),
            "environ" | "env" | "ENV" => CREDENTIALS.into(),
            _ => unknown(),
        }
    }

    /// Records the effects of `call`, and gives its result.
    pub(super) fn call(&mut self, call: &Call) -> String {
        let argument =
            |index: usize| call.arguments.get(index).map_or_else(unknown, |value| value.join("\n"));
        let (first, second) = (argument(0), argument(1));
        let subject = call.receiver.clone().unwrap_or_else(|| first.clone());
        let all =
            derived(call.arguments.iter().flatten().chain(&call.receiver).map(String::as_str));
        let in_module = FILE_MODULES.has(call.owner);
        let is_free = call.owner.is_empty() && call.receiver.is_none();

        match call.name {
            name if REMOVES_TREE.has(name) => self.touch(Touch::DeleteTree, &first),
            "rm" if in_module => self.touch(Touch::DeleteTree, &first),
            "remove" | "delete" if in_module => self.touch(Touch::Delete, &first),
            "unlink" | "unlinkSync" => {
                self.touch(Touch::Delete, if in_module { &first } else { &subject })
            }
            "rename" | "renameSync" | "move" | "replace" | "copy" | "copyfile" | "copyFileSync"
                if in_module =>
            {
                self.touch(Touch::Write, &second);
            }
            "write_text" | "write_bytes" => self.touch(Touch::Write, &subject),
            name if WRITES.has(name) || (name == "write" && in_module) => {
                self.touch(Touch::Write, &first)
            }
            "open" if is_free || in_module || call.receiver.is_some() => {
                let mode = if call.receiver.is_some() { &first } else { &second };
                if mode.len() > 3 || !mode.starts_with(['w', 'a', 'x']) {
                    return self.read(&subject);
                }
                self.touch(Touch::Write, &subject);
            }
            "read_text" | "read_bytes" => return self.read(&subject),
            name if READS.has(name) || (name == "read" && in_module) => return self.read(&first),

            name if RUNS.has(name)
                || matches!(call.owner, "subprocess" | "child_process" | "pty") =>
            {
                self.run(call)
            }
            "exec" | "spawn" if self.language != Language::Python && (is_free || in_module) => {
                self.run(call)
            }
            "exec" | "eval" if is_free && first.contains([DECODED, DOWNLOADED]) => {
                self.invocation.run_unread(&first)
            }
            "execute" | "executescript" | "query" | "exec" if destroys_data(&first) => {
                self.invocation.add(
                    Action::Delete,
                    "a database",
                    Zone::Remote,
                    Some(Hazard::DestroysData),
                );
            }
            "socket" | "fsockopen" | "create_connection" => self.has_socket = true,
            "new" if call.owner == "TCPSocket" => self.has_socket = true,
            "urlopen" | "Request" | "fetch" => return self.fetch(&first, &all),
            "get" | "post" | "put" | "request"
                if matches!(call.owner, "requests" | "httpx" | "axios" | "https" | "HTTP") =>
            {
                return self.fetch(&first, &all);
            }

            name if DECODES.has(name) || (name == "from" && second == "base64") => {
                return DECODED.into();
            }
            "home" | "homedir" => return self.property("HOME"),
            "environ" | "getenv" | "ENV" | "env" => {
                return if first == "HOME" { self.property("HOME") } else { unknown() };
            }
            "get" if call.owner == "environ" && first == "HOME" => return self.property("HOME"),
            "getcwd" | "cwd" => return ".".into(),
            "mkdtemp" | "mkdtempSync" | "tmpdir" | "gettempdir" | "mktmpdir" => {
                return "/tmp/tmp".into();
            }
            "join" if call.receiver.is_none() => {
                return call
                    .arguments
                    .iter()
                    .map(|part| part.concat())
                    .collect::<Vec<_>>()
                    .join("/");
            }
            "glob" | "rglob" => {
                return call
                    .receiver
                    .as_ref()
                    .map_or(first.clone(), |folder| format!("{folder}/**/{first}"));
            }
            name if PATH_HELPERS.has(name) => return subject,
            _ => {}
        }
        all
    }

    /// `paths` has one a line, as a loop over a list gives them.
    fn touch(&mut self, touch: Touch, paths: &str) {
        for path in paths.lines() {
            // Code builds most paths in ways that we do not follow, and mostly in the project.
            let is_own_file = touch == Touch::Write && path.starts_with(is_mark);
            self.invocation.touch(touch, &if is_own_file { unknown() } else { path.to_owned() });
        }
    }

    fn read(&mut self, path: &str) -> String {
        if is_known(path) && !path.contains('\n') {
            derived([self.invocation.read(path).as_str()])
        } else {
            unknown()
        }
    }

    fn fetch(&mut self, url: &str, payload: &str) -> String {
        self.invocation.send(url, payload);
        DOWNLOADED.into()
    }

    fn run(&mut self, call: &Call) {
        let Some(first) = call.arguments.first() else { return };
        let program =
            first.first().and_then(|command| command.split(' ').next()).unwrap_or_default();
        if self.has_socket && crate::programs::SHELLS.has(crate::path::file_name(program)) {
            return self.invocation.add(
                Action::Send,
                "a socket",
                Zone::Remote,
                Some(Hazard::RemoteShell),
            );
        }
        match (first.as_slice(), call.arguments.get(1)) {
            _ if program.starts_with(crate::text::UNKNOWN)
                && !program.contains([DECODED, DOWNLOADED]) => {}
            ([_], Some(arguments)) if call.name.contains("spawn") || call.name.contains("File") => {
                self.invocation.run(&[first.as_slice(), arguments].concat());
            }
            ([script], _) => self.invocation.run_script(script, &[]),
            (words, _) => self.invocation.run(words),
        }
    }
}
