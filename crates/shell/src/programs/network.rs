//! Programs that talk to other machines.

use vouchsafe_core::effect::{Action, Hazard, Zone};

use crate::args::Args;
use crate::invocation::{Invocation, Machine, host_of, is_loopback};
use crate::path::file_name;
use crate::text::{CREDENTIALS, DOWNLOADED, unknown};
use crate::touch::Touch;

pub fn apply(call: &mut Invocation) -> bool {
    match call.program {
        "curl" => curl(call),
        "wget" => wget(call),
        "http" | "https" | "xh" => httpie(call),
        "nc" | "ncat" | "netcat" | "telnet" | "socat" => socket(call),
        "ssh" => ssh(call),
        "scp" | "rsync" => transfer(call),
        "dig" | "nslookup" | "host" | "ping" => {
            call.args("-c -t").operands.iter().for_each(|host| call.send(host, ""))
        }
        "mail" | "mailx" | "sendmail" | "mutt" => {
            let args = call.args("-s -a -A");
            let attached: String = args.values("-a -A").map(|path| call.read(path)).collect();
            call.send(args.first(), &(attached + call.input));
        }
        _ => return false,
    }
    true
}

fn curl(call: &mut Invocation) {
    const BODY: &str =
        "-d --data --data-binary --data-raw --data-ascii --data-urlencode --json -F --form";
    let args = call.args(
        "-d --data --data-binary --data-raw --data-ascii --data-urlencode --json -F --form -T \
         --upload-file -H --header -X --request -o --output -u --user -A --user-agent -b -c -e -m \
         --max-time --connect-timeout -w --write-out --retry --url -x --proxy --proto --cacert \
         --cert --key -D -K --resolve --unix-socket",
    );
    let mut payload: String = args.values("-T --upload-file").map(|path| call.read(path)).collect();
    for value in args.values(BODY) {
        let file =
            value.split_once(['@', '<']).filter(|(name, _)| name.is_empty() || name.ends_with('='));
        payload += &file.map_or_else(
            || value.to_owned(),
            |(_, path)| call.read(path.split(';').next().unwrap_or(path)),
        );
    }
    // A credential in an authorisation header is in its proper place.
    let is_login = |header: &&str| {
        ["auth", "key", "token"].iter().any(|word| {
            header.split(':').next().is_some_and(|name| name.to_lowercase().contains(word))
        })
    };
    payload.extend(
        args.values("-H --header -A -b")
            .filter(|header| !is_login(header) && header.contains(CREDENTIALS)),
    );

    for url in args.operands.iter().copied().chain(args.values("--url")) {
        request(call, args.value("-X --request").unwrap_or_default(), url, &payload);
        if args.has("-O --remote-name") {
            call.write(file_name(url), &String::from(DOWNLOADED));
        }
    }
    args.values("-o --output").for_each(|path| call.write(path, &String::from(DOWNLOADED)));
}

fn wget(call: &mut Invocation) {
    let args = call.args("-O --output-document -o -P --directory-prefix --post-data --post-file --body-file --body-data --header --method -T -t");
    let mut payload: String =
        args.values("--post-file --body-file").map(|path| call.read(path)).collect();
    payload.extend(args.values("--post-data --body-data"));
    for url in &args.operands {
        request(call, args.value("--method").unwrap_or_default(), url, &payload);
        let named =
            format!("{}/{}", args.value("-P --directory-prefix").unwrap_or("."), file_name(url));
        if !args.has("--spider") {
            call.write(
                args.value("-O --output-document").unwrap_or(&named),
                &String::from(DOWNLOADED),
            );
        }
    }
}

fn httpie(call: &mut Invocation) {
    let args = call.args("-a --auth -o");
    let has_method = args.first().chars().all(|letter| letter.is_ascii_uppercase());
    let Some((url, items)) = args.after(usize::from(has_method)).split_first() else { return };
    let files =
        items.iter().filter_map(|item| item.split_once('@')).map(|(_, path)| call.content(path));
    let payload =
        files.collect::<String>() + call.input + &items.concat().replace(crate::text::TOKEN, "");
    request(
        call,
        args.first(),
        &url.strip_prefix(':').map_or_else(|| (*url).to_owned(), |_| "localhost".into()),
        &payload,
    );
}

fn request(call: &mut Invocation, method: &str, url: &str, payload: &str) {
    call.send(url, payload);
    if method.eq_ignore_ascii_case("delete") && !is_loopback(host_of(url)) {
        call.add(Action::Delete, host_of(url), Zone::Remote, Some(Hazard::DestroysData));
    }
    call.print(DOWNLOADED);
}

fn socket(call: &mut Invocation) {
    let args = call.args("-e -c --exec --sh-exec -p -w -q -s");
    let is_socat = call.program == "socat";
    let starts = |word: &&str, kinds: &[&str]| {
        kinds.iter().any(|kind| word.to_lowercase().starts_with(kind))
    };
    let address = match args.operands.iter().find(|word| starts(word, &["tcp", "udp", "openssl"])) {
        Some(address) if is_socat => address.split(':').nth(1).unwrap_or_default(),
        _ => args.first(),
    };
    let runs = args.value("-e -c --exec --sh-exec").is_some()
        || args.operands.iter().any(|word| starts(word, &["exec:", "system:"]));
    if runs {
        return call.add(Action::Send, address, Zone::Remote, Some(Hazard::RemoteShell));
    }
    call.send(address, call.input);
    call.print(DOWNLOADED);
}

fn ssh(call: &mut Invocation) {
    const VALUED: &str = "-i -p -l -o -F -J -L -R -D -b -c -E -S -W";
    let Some((address, rest)) = Args::leading(call.words, VALUED).1.split_first() else { return };
    let script = Args::leading(rest, VALUED).1.join(" ");
    call.send(address, &[call.input, &script].concat().replace(crate::text::TOKEN, ""));
    let (code, home) = (if script.is_empty() { call.input } else { &script }, call.site.home());
    let inner = call.start_script(code, &[]);
    inner.setting.machine = Machine::Host(host_of(address).to_owned());
    inner.setting.is_root = address.starts_with("root@");
    inner.directory = home.to_owned();
    inner.takes_input = !script.is_empty();
}

fn transfer(call: &mut Invocation) {
    let valued = if call.program == "scp" {
        "-i -P -o -F -J"
    } else {
        "-e --rsh --exclude --include --filter -f --exclude-from"
    };
    let args = call.args(valued);
    let Some((target, sources)) = args.operands.split_last() else { return };
    if call.program == "rsync" && args.has("-n --dry-run") {
        return;
    }
    let is_remote = |path: &str| {
        path.split_once(':').is_some_and(|(host, _)| host.len() > 1 && !host.contains('/'))
    };
    let mirrors = call.words.iter().any(|word| word.starts_with("--del"));
    let mut content = String::new();
    for source in sources {
        content += &if is_remote(source) { unknown() } else { call.read(source) };
        content.extend((call.locate(source).short == "~").then_some(CREDENTIALS));
        if args.has("--remove-source-files") {
            call.touch(Touch::MoveAway, source);
        }
    }
    if is_remote(target) {
        call.send(target, &content);
        if mirrors {
            call.add(Action::Delete, target, Zone::Remote, Some(Hazard::DestroysData));
        }
        return;
    }
    call.write(target, &content);
    if mirrors {
        call.touch(Touch::DeleteTree, &format!("{target}/*"));
    }
}
