//! Finds running controllers that should hold a Lease and do not.

use super::support::{Check, Rule, Subject, Trigger};
use crate::engine::{
    election::Controller,
    facts::LockResource,
    finding::{Finding, RuleId, Severity},
    leases::{Holder, LiveState, WorkloadLease},
    profile::Knowledge,
    text::counted,
};

pub const RULE: Rule = Rule {
    id: RuleId::Leaderless,
    severity: Severity::Error,
    triggers: &[Trigger::Audit],
    fixes: false,
    summary: "Leader election is on and pods are running, but no pod holds the Lease",
    explanation: "\
There are two likely causes. The pods may be unable to take the Lease, for example because RBAC forbids it, and then
nothing is being reconciled. Or the program may ignore its election flag, and then every pod is active. Neither
cause shows in a manifest, so only `hustings audit` reports this rule.

A pod counts only after it has run for longer than the controller's slowest failover, and for at least a minute. A
Lease counts as held until the API server has seen no write to it for two and a half lease durations, so a node with
a skewed clock raises no false alarm.

The finding is a warning for a program that has no profile. It is also a warning when several containers of a pod
elect, hustings cannot tell their Leases apart, and there are fewer Leases than containers.",
    check: Check::Workload(check),
};

const LEAST_PATIENCE: i64 = 60;

/// A controller that should have a Lease by now.
struct Contender<'a> {
    controller: &'a Controller,
    running: &'a LiveState,
    patience: i64,
    /// Its pods that have run for longer than that.
    waiting: usize,
}

fn check(subject: &Subject<'_>) -> Vec<Finding> {
    let Some(running) = subject.running().filter(|running| running.sees_its_leases) else {
        return Vec::new();
    };
    let contenders: Vec<_> = subject
        .programs
        .controllers
        .iter()
        .filter_map(|controller| Contender::new(controller, running))
        .collect();
    let unled = contenders.iter().filter(|contender| !contender.is_led(subject));
    let findings: Vec<_> = unled.map(|contender| contender.report(subject)).collect();
    if findings.is_empty() { too_few_leases(subject, &contenders).into_iter().collect() } else { findings }
}

fn too_few_leases(subject: &Subject<'_>, contenders: &[Contender<'_>]) -> Option<Finding> {
    let known: Vec<_> =
        contenders.iter().filter(|contender| contender.controller.knowledge == Knowledge::Known).collect();
    let slowest = known.iter().max_by_key(|contender| contender.patience)?;
    let alive = slowest.running.leases.iter().filter(|owned| slowest.is_alive(owned)).count();
    if alive >= known.len() || slowest.may_hold_an_unclaimed_lease() {
        return None;
    }
    let consequence = format!(
        "{} elect, but hold only {} between them: one container's work is either not done or done by every pod",
        counted(known.len(), "container"),
        counted(alive, "Lease"),
    );
    let logs = format!("{} --all-containers --prefix", subject.workload.id().kubectl("logs"));
    let finding =
        RULE.finding(consequence).advise_command("see which container has not acquired its Lease", logs);
    Some(finding.at_most(Severity::Warning))
}

impl<'a> Contender<'a> {
    fn new(controller: &'a Controller, running: &'a LiveState) -> Option<Self> {
        let patience = controller
            .timings()
            .map_or(0, |timings| timings.crash_failover().whole_secs())
            .max(LEAST_PATIENCE);
        let started = running.pods.iter().filter_map(|pod| pod.running_since(&controller.container));
        let waiting = started.filter(|since| running.now - since > patience).count();
        if !controller.elects() || !controller.lock.uses_leases() || waiting == 0 {
            return None;
        }
        Some(Self { controller, running, patience, waiting })
    }

    fn named_lease(&self) -> Option<&WorkloadLease> {
        self.running
            .leases
            .iter()
            .find(|owned| Some(owned.lease.name.as_str()) == self.controller.lock.lease_name())
    }

    fn is_alive(&self, owned: &WorkloadLease) -> bool {
        !owned.has_lapsed
            || (owned.holder == Holder::Released && owned.lease.age(self.running.now) <= self.patience)
    }

    fn may_hold_an_unclaimed_lease(&self) -> bool {
        self.running.unclaimed_lease_age.is_some_and(|age| age <= self.patience)
    }

    fn is_led(&self, subject: &Subject<'_>) -> bool {
        match (self.named_lease(), self.controller.lock.lease_name()) {
            // Held by a rival, it is a matter for `shared-lock`.
            (Some(owned), _) => self.is_alive(owned),
            // A fork may use another name than its profile gives.
            (None, Some(_)) => {
                subject.programs.controllers.len() == 1 && self.running.held().next().is_some()
            }
            (None, None) => {
                self.may_hold_an_unclaimed_lease()
                    || self.running.leases.iter().any(|owned| self.is_alive(owned))
            }
        }
    }

    fn report(&self, subject: &Subject<'_>) -> Finding {
        let controller = self.controller;
        let state = match self.named_lease().map(|owned| &owned.holder) {
            Some(Holder::Released) => "the Lease was released and no pod took it",
            Some(_) => "nobody renews its Lease",
            None => "no Lease is held",
        };
        let mut finding = RULE
            .finding(format!(
                "election is on in {}, but {state}: either no pod is active, or every pod is",
                counted(self.waiting, "running pod")
            ))
            .advise_command(
                "see whether the program tries to acquire the Lease",
                subject.workload.id().kubectl("logs"),
            );
        if !subject.has_access(controller) {
            finding = finding.advise_lock_access(subject.workload, controller, LockResource::Leases);
        }
        if controller.profile.is_generic() && !self.running.sees_all_leases {
            finding = finding.advise("if the program keeps its Lease in another namespace, audit with -A");
        }
        finding.certain_if(controller.knowledge != Knowledge::Written).about(controller)
    }
}
