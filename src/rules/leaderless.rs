use super::{
    rule::{Check, Rule},
    subject::{Occasion, Subject},
};
use crate::{
    election::Controller,
    finding::{Finding, RuleId, Severity},
    live::{Holder, Tied},
    text::counted,
};

pub const RULE: Rule = Rule {
    id: RuleId::Leaderless,
    severity: Severity::Error,
    occasions: &[Occasion::Audit],
    fixes: false,
    summary: "Election is on and pods run, yet none holds its Lease",
    explanation: "\
Either nothing is being reconciled, as when RBAC forbids the Lease, or the binary ignores its election flag and every
pod acts. Admission sees neither.

Pods get their worst failover time, and at least a minute, before this is reported. A Lease counts as held until the API
server has seen no write to it for two and a half lease durations, so a skewed clock raises no alarm. For a program with
no profile this is a warning.",
    check: Check::Controller(check),
};

const LEAST_PATIENCE: i64 = 60;

fn check(subject: &Subject<'_>, controller: &Controller) -> Option<Finding> {
    let running = subject.running().filter(|running| running.sees_its_leases)?;
    if !controller.elects() || !controller.lock.uses_leases() {
        return None;
    }
    let patience =
        controller.timings().map_or(0, |timings| timings.crash_failover().whole_secs()).max(LEAST_PATIENCE);
    let started = running.pods.iter().filter_map(|pod| pod.running_since(&controller.container));
    let waiting = started.filter(|since| running.now - since > patience).count();

    let named =
        running.leases.iter().find(|tied| Some(tied.lease.name.as_str()) == controller.lock.lease_name());
    let is_alive = |tied: &Tied| {
        !tied.has_lapsed || (tied.holder == Holder::Released && tied.lease.age(running.now) <= patience)
    };
    let is_led = match (named, controller.lock.lease_name()) {
        // Held by a rival, it is a matter for `shared-lock`.
        (Some(tied), _) => is_alive(tied),
        // A fork may use another name than its profile gives.
        (None, Some(_)) => subject.controllers.len() == 1 && running.held().next().is_some(),
        (None, None) => running.has_unclaimed_lease || running.leases.iter().any(is_alive),
    };
    if waiting == 0 || is_led {
        return None;
    }
    let state = match named.map(|tied| &tied.holder) {
        Some(Holder::Released) => "its Lease was released and nobody took it",
        Some(_) => "nobody renews its Lease",
        None => "no Lease is held",
    };
    let finding = RULE
        .finding(format!(
            "election is on in {}, but {state}: either none of them works, or all do",
            counted(waiting, "running pod")
        ))
        .advise_command("see whether it tries to acquire the Lease", subject.workload.id().kubectl("logs"))
        .advise_lease_access(subject.workload, controller);
    Some(finding.at_most(if controller.profile.is_fallback() { Severity::Warning } else { Severity::Error }))
}
