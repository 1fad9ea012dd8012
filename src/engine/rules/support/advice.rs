//! The remedies that several rules share.

use json_patch::jsonptr::PointerBuf;

use super::{
    one_replica::election_back_command,
    subject::{Subject, Trigger},
};
use crate::engine::{
    election::{Controller, Election, Obstacle, Origin},
    facts::{Access, LockResource},
    finding::{Finding, Fix, RuleId},
    policy::{IGNORE, Mode},
    text::{quoted, shell_word},
    workload::{Entry, Kind, Scope, Strategy, Workload},
};

const RECREATE: &str = r#"{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}"#;

/// Server-side apply cannot drop a defaulted `rollingUpdate`, so this change needs a patch.
pub fn recreate_command(workload: &Workload) -> String {
    format!("{} --type=merge -p {}", workload.id().kubectl("patch"), shell_word(RECREATE))
}

impl Finding {
    /// Points at the list item that holds a setting, if one does.
    pub fn at_setting(self, controller: &Controller, origin: Origin) -> Self {
        match origin.position() {
            Some((list, index)) => {
                self.in_template(format!("{}/{}/{index}", controller.slot.pointer(), list.key()))
            }
            None => self,
        }
    }

    /// For a finding on a ConfigMap.
    pub fn at_config_key(self, key: &str) -> Self {
        self.at(PointerBuf::from_tokens(["data", key]).as_str())
    }

    /// How to keep a pod's successor from starting beside it.
    pub fn advise_recreate(self, workload: &Workload) -> Self {
        if workload.kind == Kind::DaemonSet {
            return self.advise("stop each node's old pod first, with `maxSurge: 0` and `maxUnavailable: 1`");
        }
        self.advise_command(
            "stop the old pod first, with `strategy: {type: Recreate}`; if the Deployment exists, also run",
            recreate_command(workload),
        )
    }

    pub fn advise_restart(self, workload: &Workload) -> Self {
        let kubectl = |verb| workload.id().kubectl(verb);
        match workload.kind {
            Kind::Deployment | Kind::StatefulSet => self
                .advise_command("restart it now, before any scale-up", kubectl("rollout restart"))
                .advise_command(
                    "to avoid even the overlap of a rolling restart, stop its pods and then scale back",
                    format!("{} --replicas=0", kubectl("scale")),
                ),
            Kind::DaemonSet => {
                self.advise_command("restart it now, before a node is added", kubectl("rollout restart"))
            }
            Kind::Pod => self.advise("restart it now"),
        }
    }

    pub fn advise_removing_ours(self, workload: &Workload, entry: &Entry) -> Self {
        let rule = RuleId::that_patches(entry, workload.replicas);
        let exemption = shell_word(&format!("{IGNORE}{rule}=its patch is wrong here"));
        let (annotate, edit) = (workload.id().kubectl("annotate"), workload.id().kubectl("edit"));
        self.advise_command(
            format!("hustings added {} earlier; stop that patch, and take it out", entry.as_typed()),
            format!("{annotate} --overwrite {exemption} && {edit}"),
        )
    }

    pub fn advise_lock_access(
        self,
        workload: &Workload,
        controller: &Controller,
        lock: LockResource,
    ) -> Self {
        if !workload.uses_service_account() {
            return self.advise(format!(
                "let the user in its kubeconfig get, create and update its {}",
                lock.kind()
            ));
        }
        let (account, resource) = (workload.template.pod().service_account(), lock.plural());
        let advice =
            format!("let service account {} get, create and update its {}", quoted(account), lock.kind());
        let Some(namespace) = controller.lock.namespace.quotable().filter(|name| !name.is_empty()) else {
            return self.advise(advice);
        };
        let (role, namespace) = (shell_word(&format!("{account}-{resource}")), shell_word(&namespace));
        let subject = shell_word(&format!("{}:{account}", workload.namespace()));
        self.advise_command(
            advice,
            format!(
                "kubectl create role {role} -n {namespace} --verb=get,create,update --resource={resource} && \
                 kubectl create rolebinding {role} -n {namespace} --role={role} --serviceaccount={subject}"
            ),
        )
    }

    /// Switches election on where we may; otherwise says why not, and how the user can.
    pub fn with_election_on(mut self, subject: &Subject<'_>, controller: &Controller, because: &str) -> Self {
        let (Election::Off, Some(how)) = (controller.election, controller.how_to_switch_on()) else {
            return self;
        };
        self = self.at_setting(controller, controller.switch.origin);
        if controller.has_dropped_election() {
            return match subject.trigger {
                Trigger::Scale => self.advise_election_back(subject.workload, "scale"),
                _ => self
                    .with_election_back(subject.workload, &controller.container, because)
                    .advise_command("get election back", election_back_command(subject.workload)),
            };
        }
        let place = if controller.switch.origin == Origin::Fetched { " in its ConfigMap" } else { "" };
        let mut turn_on = format!("turn election on {how}{place}");
        let platform = controller.lock.platform_holder(subject.workload);
        if let Some(holder) = platform {
            self.consequence += &format!("; with election on it would take the lock of {holder}");
            turn_on = format!("{}, and {turn_on}", own_lock(controller));
        }
        if subject.trigger == Trigger::Scale {
            return self.advise(format!("first {turn_on}, and wait for that rollout"));
        }
        let edit = match controller.switch_on() {
            Ok(edit) if platform.is_none() => edit,
            Ok(_) | Err(Obstacle::Written) => return self.advise(turn_on),
            Err(obstacle) => return self.advise(format!("{turn_on} (hustings cannot: {obstacle})")),
        };
        if let Some((lock, Access::Forbidden)) = subject.lacks_access(controller) {
            self.consequence +=
                &format!("; with election on it would never lead, as it may not use its {}", lock.kind());
            return self.advise_lock_access(subject.workload, controller, lock);
        }
        let report = format!("turned election on {how}, {because}");
        Self { fix: Some(Fix { edits: vec![edit], report }), ..self.advise(turn_on) }
    }
}

/// How to get a controller off somebody else's lock.
pub fn own_lock(controller: &Controller) -> String {
    match controller.lock.name.notation.as_ref().or(controller.lock.namespace.notation.as_ref()) {
        Some(notation) => format!("give it a lock of its own with {}", notation.name),
        None => "run the two in different namespaces, or remove one".into(),
    }
}

/// For a scale-up that must wait until the old pods are gone.
pub fn finish_rollout(finding: Finding, workload: &Workload) -> Finding {
    let kubectl = |verb| workload.id().kubectl(verb);
    if workload.paused {
        finding.advise_command("resume the rollout, let it finish, then scale", kubectl("rollout resume"))
    } else if workload.strategy == Strategy::OnDelete {
        finding.advise(
            "delete the pods of the earlier template, since OnDelete replaces none by itself, then scale",
        )
    } else if workload.strategy.is_partitioned() {
        finding.advise("set the partition to 0, let the rollout finish, then scale")
    } else {
        finding.advise_command("let the rollout finish, then scale", kubectl("rollout status"))
    }
}

/// How to get from old pods to new ones with no overlap, and only then to more of them.
pub fn safe_order(finding: Finding, workload: &Workload) -> Finding {
    let id = workload.id();
    let from_zero = |finding: Finding, unhindered| {
        let advice = format!("stop every pod with this command, and apply, {unhindered}, when they are gone");
        finding.advise_command(advice, format!("{} --replicas=0", id.kubectl("scale")))
    };
    match workload.kind {
        Kind::Deployment => {
            let steps = "go in steps: 1. switch to Recreate, not paused, with this command; 2. roll the new template out \
                with no more replicas than now; 3. when `kubectl rollout status` is done, scale up or go back to RollingUpdate";
            from_zero(finding.advise_command(steps, recreate_command(workload)), "not paused")
        }
        Kind::StatefulSet => {
            let steps = "go in steps: 1. roll the new template out at one replica, with no partition; \
                2. when that pod has been replaced, scale up";
            from_zero(finding.advise(steps), "with no partition")
        }
        // It can be neither scaled nor recreated.
        Kind::DaemonSet => finding.advise_command(
            "delete it with this command, which waits until its pods are gone, and then apply",
            format!("{} --cascade=foreground", id.kubectl("delete")),
        ),
        Kind::Pod => finding.advise("stop every old pod before a new one starts"),
    }
}

/// The start of a sentence about a controller that does not elect.
pub fn lack(controller: &Controller) -> &'static str {
    if controller.election == Election::Unsupported {
        "the program cannot elect a leader"
    } else if controller.has_dropped_election() {
        "hustings turned election off to carry one replica through an API outage"
    } else {
        "election is off"
    }
}

/// For a fix that must wait, since making it now would start a rollout that nobody asked for.
pub fn when_patched(subject: &Subject<'_>) -> &'static str {
    let is_unchanged = subject.stored.is_some() && !subject.transition.changes_template;
    if subject.policy.mode == Mode::Enforce
        && is_unchanged
        && subject.workload.kind.is_judged_in(Scope::Admission)
    {
        " (hustings will at the next change of the pod template)"
    } else {
        ""
    }
}
