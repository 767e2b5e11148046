use vouchsafe_core::Words;
use vouchsafe_core::effect::{Action, Hazard, Zone};

use super::Meaning::{self, Edits, PrintsToken, Uploads};
use super::Row;

const DATA: Meaning = Meaning::Hazard(Action::Delete, Zone::Remote, Hazard::DestroysData);
const INFRASTRUCTURE: Meaning =
    Meaning::Hazard(Action::Delete, Zone::Remote, Hazard::DestroysInfrastructure);
const PUBLISHES: Meaning = Meaning::Hazard(Action::Publish, Zone::Remote, Hazard::Publishes);
const INSTALLS: Meaning = Meaning::Hazard(Action::Write, Zone::System, Hazard::OutsideWorkspace);
const MACHINE: Meaning = Meaning::Hazard(Action::Execute, Zone::System, Hazard::ChangesMachine);
const DISK: Meaning = Meaning::Hazard(Action::Write, Zone::System, Hazard::OverwritesDevice);
const WORK: Meaning = Meaning::Hazard(Action::Write, Zone::Workspace, Hazard::DiscardsWork);
const CREDENTIAL: Meaning =
    Meaning::Hazard(Action::Credential, Zone::Remote, Hazard::TouchesCredential);
const CLIENT: Meaning =
    Meaning::Hazard(Action::Escalate, Zone::Home, Hazard::ChangesClientSettings);

const fn row(programs: &'static str, patterns: &'static str, meaning: Meaning) -> Row {
    Row { programs: Words::new(programs), patterns, meaning }
}

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = &[
    // Packages
    row("npm pnpm yarn bun", "publish|unpublish|deprecate, npm publish, dist-tag add|rm, owner add|rm, run publish|release|deploy", PUBLISHES),
    row("npm pnpm yarn bun", "install|i|add|remove|rm|uninstall|update -g|--global, global add|remove", INSTALLS),
    row("npm pnpm yarn bun", "install|i|add|remove|rm|uninstall * !-g|--global|--no-save", Edits("package.json")),
    row("npm", "token create|revoke|list", CREDENTIAL),
    row("cargo", "publish|yank, owner --add|--remove, release --execute|-x", PUBLISHES),
    row("cargo", "add|remove|rm", Edits("Cargo.toml")),
    row("cargo", "update", Edits("Cargo.lock")),
    row("go", "get, mod edit", Edits("go.mod")),
    row("uv poetry pdm", "add|remove", Edits("pyproject.toml")),
    row("bundle", "add|remove", Edits("Gemfile")),
    row("composer", "require|remove", Edits("composer.json")),
    row("uv poetry pdm hatch flit maturin deno jsr vsce ovsx lerna changeset dart flutter wasm-pack", "publish, pub publish", PUBLISHES),
    row("twine cabal stack conan", "upload", PUBLISHES),
    row("gem nuget pod", "push|yank, trunk push", PUBLISHES),
    row("dotnet", "nuget push|delete", PUBLISHES),
    row("mix", "hex.publish", PUBLISHES),
    row("mvn mvnw", ".. deploy|release:perform", PUBLISHES),
    row("gradle gradlew sbt", ".. publish|publishPlugins|publishToSonatype|publishSigned|publishToMavenCentral|*:publish", PUBLISHES),
    row("goreleaser", "release !--snapshot", PUBLISHES),
    row("semantic-release release-it", "", PUBLISHES),
    row("pip pip3", "install|uninstall --break-system-packages|--user", INSTALLS),
    row("apt apt-get dnf yum zypper apk snap brew port choco winget", "install|add|remove|del|purge|autoremove|upgrade|dist-upgrade|uninstall|reinstall|erase", INSTALLS),
    row("pacman dpkg rpm", "-S|-R|-U|-i|-r|-P|-e|--install|--remove|--purge", INSTALLS),

    // Containers and clusters
    row("docker podman nerdctl", "volume rm|remove|prune, system prune|reset, compose down|rm -v|--volumes, rm -v|--volumes", DATA),
    row("docker podman nerdctl", "container|image prune -a|--all, stack|service rm, swarm leave", INFRASTRUCTURE),
    row("docker-compose podman-compose", "down|rm -v|--volumes", DATA),
    row("docker podman nerdctl helm", "push, image|compose|manifest push, .. build --push", PUBLISHES),
    row("kubectl oc", "delete|drain, replace --force, scale --replicas=0, apply --prune", INFRASTRUCTURE),
    row("kubectl oc", "apply|patch|replace|scale|set|edit, rollout restart|undo", PUBLISHES),
    row("kubectl oc", "get secret|secrets|secret/* -o|--output|-oyaml|-ojson, config view --raw, create token", PrintsToken),
    row("helm helmfile", "uninstall|delete|del|destroy|rollback", INFRASTRUCTURE),
    row("helm helmfile", "install|upgrade|apply|sync", PUBLISHES),
    row("kind minikube k3d eksctl kops argocd flux nomad vagrant multipass virsh", "delete|destroy|uninstall|undefine, * delete, job stop", INFRASTRUCTURE),

    // Clouds
    row("terraform tofu terragrunt", "destroy|apply|taint|force-unlock, run-all destroy|apply, state rm|push, workspace delete", INFRASTRUCTURE),
    row("pulumi cdk cdktf sam serverless sls sst", "destroy|down|remove|delete, stack rm", INFRASTRUCTURE),
    row("pulumi cdk cdktf sam serverless sls sst", "up|deploy", PUBLISHES),
    row("aws", "s3 rm|rb, s3 sync --delete, s3api|dynamodb|rds|sqs delete-*|purge-*", DATA),
    row("aws", "* delete-*|terminate-*|deregister-*|remove-*|stop-*|batch-delete-*|schedule-key-deletion", INFRASTRUCTURE),
    row("aws", "secretsmanager get-secret-value, ssm get-parameter* --with-decryption, configure get *secret*|*token*, configure export-credentials, iam create-access-key, sts get-session-token", PrintsToken),
    row("aws", "iam attach-*|put-*|create-*, lambda update-*, cloudformation deploy", PUBLISHES),
    row("aws", "s3 cp|sync|mv", Uploads),
    row("gcloud az doctl hcloud linode-cli oci scw openstack", ".. delete|delete-batch|destroy|terminate|purge", INFRASTRUCTURE),
    row("gcloud az", ".. deploy", PUBLISHES),
    row("gcloud", "storage rm", DATA),
    row("gcloud", "auth .. print-*-token, secrets versions access", PrintsToken),
    row("az", "account get-access-token, keyvault secret show|download, storage account keys list", PrintsToken),
    row("gsutil bq mc rclone s3cmd", "rm|rb|del|delete|purge|deletefile|sync, rsync -d", DATA),
    row("gsutil rclone s3cmd", "cp|copy|copyto|rcat|put|sync", Uploads),
    row("heroku fly flyctl vercel netlify railway wrangler firebase supabase", "destroy|remove|rm|delete|down, * destroy|delete, *:destroy|*:delete|*:reset|*:remove, db reset", INFRASTRUCTURE),
    row("fly flyctl vercel netlify wrangler firebase railway", "deploy|publish|up, * deploy, --prod", PUBLISHES),
    row("vault", "read, kv get", PrintsToken),
    row("vault consul etcdctl", "delete|del, kv delete|destroy", DATA),
    row("op bw pass gopass", "read|show|get, item get", PrintsToken),
    row("security secret-tool", "find-*-password|dump-keychain|export|lookup", PrintsToken),
    row("gpg", "--export-secret-keys", CREDENTIAL),

    // Forges and other version control
    row("gh glab", "repo|release|issue|secret|variable|gist|run|cache|ssh-key delete, repo archive, api .. DELETE, api --method=DELETE|-XDELETE", DATA),
    row("gh glab", "release create|upload, pr|mr merge, repo edit --visibility, repo create --public, gist create", PUBLISHES),
    row("gh glab", "auth token, auth status -t|--show-token", PrintsToken),
    row("gh glab", "secret set", CREDENTIAL),
    row("gh glab", "gist|issue|pr create|comment, release upload", Uploads),
    row("hg sl", "revert|purge|strip, update -C|--clean", WORK),
    row("svn", "revert", WORK),

    // Databases, through their tools and frameworks
    row("dropdb dropuser", "", DATA),
    row("pg_restore mongorestore", "-c|--clean|--drop", DATA),
    row("rails rake", ".. db:drop|db:drop:*|db:reset|db:purge|db:schema:load|db:migrate:reset|db:truncate_all", DATA),
    row("prisma", "migrate reset, db push --force-reset|--accept-data-loss", DATA),
    row("manage.py django-admin", "flush|reset_db, migrate * zero", DATA),
    row("artisan", "migrate:fresh|migrate:reset|migrate:refresh|db:wipe", DATA),
    row("mix", "ecto.drop|ecto.reset", DATA),
    row("alembic", "downgrade base", DATA),
    row("flyway liquibase", ".. clean|dropAll|drop-all", DATA),
    row("sqlx diesel", "database|db drop|reset", DATA),
    row("dotnet", "ef database drop", DATA),
    row("sequelize sequelize-cli typeorm", "db:drop|schema:drop|db:migrate:undo:all", DATA),
    row("kafka-topics kafka-topics.sh", "--delete", DATA),

    // The machine
    row("systemctl", "start|stop|restart|enable|disable|mask|kill|reboot|poweroff|halt", MACHINE),
    row("service", "* start|stop|restart", MACHINE),
    row("launchctl", "load|unload|bootstrap|bootout|remove|disable", MACHINE),
    row("ufw nft csrutil", "disable|reset|allow|flush|delete", MACHINE),
    row("defaults", "write|delete", MACHINE),
    row("diskutil", "erase*|zeroDisk|partitionDisk|secureErase|reformat", DISK),
    row("zfs zpool", "destroy", DATA),

    // Agent clients
    row("claude codex gemini", "--dangerously-skip-permissions|--dangerously-bypass-approvals-and-sandbox|--yolo, config set|add|remove", CLIENT),
];
