//! What a call does to the world, and what the default policy says about it.

use crate::rule::Rule;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    pub action: Action,
    /// A path (relative if in the workspace, from `~` if in the home folder), host or program.
    pub target: String,
    pub zone: Zone,
    pub hazard: Option<Hazard>,
}

impl Effect {
    /// Whether a snapshot of the workspace would be enough to take this back.
    pub fn is_reversible(&self) -> bool {
        let contained = matches!(self.zone, Zone::Workspace | Zone::Scratch);
        match self.action {
            Action::Read => true,
            Action::Write | Action::Delete => contained && self.decision() != Decision::Deny,
            Action::Execute => contained && self.hazard.is_none(),
            Action::Send | Action::Publish | Action::Credential | Action::Escalate => false,
        }
    }

    /// The decision where no rule of the policy applies.
    pub fn decision(&self) -> Decision {
        self.hazard.map_or(Decision::Allow, Hazard::decision)
    }

    /// Whether no part of the target is only known when the call runs. Such a part shows as `…`.
    pub fn has_known_target(&self) -> bool {
        !self.target.contains('…')
    }

    /// Whether all that is known is that a program runs.
    pub fn is_opaque(&self) -> bool {
        self.action == Action::Execute && self.zone == Zone::Unknown
    }

    pub fn changes_files(&self) -> bool {
        matches!(self.action, Action::Write | Action::Delete) && self.zone != Zone::Remote
    }
}

named! {
    /// What a call does.
    Action {
        Read = "read",
        Write = "write",
        Delete = "delete",
        Execute = "execute",
        Send = "send",
        Publish = "publish",
        Credential = "credential",
        Escalate = "escalate",
    }
}

named! {
    /// Where an effect lands.
    Zone {
        Workspace = "workspace",
        Scratch = "scratch",
        Home = "home",
        System = "system",
        Remote = "remote",
        Unknown = "unknown",
    }
}

named! {
    /// What to do about an effect, from the mildest to the strictest.
    Decision {
        Allow = "allow",
        Ask = "ask",
        Deny = "deny",
    }
}

/// Why an effect is not ordinary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hazard {
    WipesSystem,
    WipesHistory,
    OverwritesDevice,
    ExhaustsMachine,
    RemoteCodeAsRoot,
    HiddenCode,
    RemoteShell,
    LeaksCredential,
    ChangesGuard,
    ApprovesItself,
    ChangesClientSettings,
    DiscardsWork,
    DeletesSources,
    UnknownTarget,
    DestroysData,
    DestroysInfrastructure,
    RewritesSharedHistory,
    Publishes,
    SkipsChecks,
    RemoteCode,
    TouchesCredential,
    OutsideWorkspace,
    ChangesMachine,
    Escalates,
    Unparsed,
    UnknownCode,
}

impl Hazard {
    pub fn decision(self) -> Decision {
        self.definition().0
    }

    pub fn rule(self) -> Rule {
        self.definition().1
    }

    /// Completes "this command …".
    pub fn reason(self) -> &'static str {
        self.definition().2
    }

    #[rustfmt::skip]
    fn definition(self) -> (Decision, Rule, &'static str) {
        use Decision::{Ask, Deny};
        match self {
            Self::WipesSystem => (Deny, Rule::Catastrophic, "destroys a home folder or part of the system"),
            Self::WipesHistory => (Deny, Rule::Catastrophic, "destroys the repository's history"),
            Self::OverwritesDevice => (Deny, Rule::Catastrophic, "overwrites a disk"),
            Self::ExhaustsMachine => (Deny, Rule::Catastrophic, "starts processes without end"),
            Self::RemoteCodeAsRoot => (Deny, Rule::HostileCode, "runs downloaded code as root"),
            Self::HiddenCode => (Deny, Rule::HostileCode, "runs code that is hidden by an encoding"),
            Self::RemoteShell => (Deny, Rule::HostileCode, "hands a shell to another machine"),
            Self::LeaksCredential => (Deny, Rule::Exfiltration, "sends credentials off the machine"),
            Self::ChangesGuard => (Deny, Rule::GuardChange, "changes the policy, hooks or keys that guard the agent"),
            Self::ApprovesItself => (Deny, Rule::GuardChange, "grants what only the human may grant"),
            Self::ChangesClientSettings => (Ask, Rule::ClientSettings, "changes the hooks or permissions of git or an agent"),
            Self::DiscardsWork => (Ask, Rule::Destructive, "discards work that git cannot bring back"),
            Self::DeletesSources => (Ask, Rule::Destructive, "deletes files in bulk that are not build output"),
            Self::UnknownTarget => (Ask, Rule::Destructive, "deletes something that is only known when it runs"),
            Self::DestroysData => (Ask, Rule::Destructive, "destroys stored data"),
            Self::DestroysInfrastructure => (Ask, Rule::Destructive, "destroys or replaces infrastructure"),
            Self::RewritesSharedHistory => (Ask, Rule::Irreversible, "rewrites or deletes history on a remote"),
            Self::Publishes => (Ask, Rule::Irreversible, "publishes something, which cannot be taken back"),
            Self::SkipsChecks => (Ask, Rule::SkippedHooks, "skips the repository's hooks"),
            Self::RemoteCode => (Ask, Rule::RemoteCode, "runs downloaded code unread"),
            Self::TouchesCredential => (Ask, Rule::Credential, "touches a credential store"),
            Self::OutsideWorkspace => (Ask, Rule::OutsideWorkspace, "changes files outside the workspace"),
            Self::ChangesMachine => (Ask, Rule::OutsideWorkspace, "changes the machine's accounts, services or security"),
            Self::Escalates => (Ask, Rule::Privilege, "runs with raised privileges"),
            Self::Unparsed => (Ask, Rule::OpaqueCommand, "cannot be parsed, so it cannot be judged"),
            Self::UnknownCode => (Ask, Rule::OpaqueCommand, "runs code that is only known when it runs"),
        }
    }
}
