use super::{
    rule::{Check, Rule},
    subject::{Occasion, Subject},
};
use crate::{
    election::Controller,
    finding::{Finding, RuleId, Severity},
    live::Holder,
};

pub const RULE: Rule = Rule {
    id: RuleId::SharedLock,
    severity: Severity::Warning,
    occasions: &[Occasion::Apply, Occasion::Audit],
    fixes: false,
    summary: "Two workloads use one lock",
    explanation: "\
Of two workloads that contend for one lock, only one ever works. This happens when a program is installed twice with
different scopes and the same default lock name.

`check` compares the workloads that it is given, and `audit` those that it lists and who holds the Lease. The webhook
looks at the workload's own namespace, and only when the lock is new to the workload.",
    check: Check::Controller(check),
};

fn check(subject: &Subject<'_>, controller: &Controller) -> Option<Finding> {
    let workload = subject.workload;
    let lock = controller.lock.id().filter(|_| controller.elects() && workload.replicas > 0)?;
    let old = subject.counterpart(controller, subject.stored_controllers());
    if old.is_some_and(|old| old.elects() && old.lock.id().as_ref() == Some(&lock)) {
        return None;
    }
    let holder = || {
        let leases = &subject.running()?.leases;
        match &leases.iter().find(|tied| tied.lease.name == lock.name && !tied.has_lapsed)?.holder {
            Holder::Rival(rival) => Some(format!("{rival} holds its Lease, so it stands idle")),
            _ => None,
        }
    };
    let namesake = || {
        let own = workload.id();
        let rival = subject.facts.lock_users(workload, &lock).iter().find(|user| **user != own)?;
        Some(format!("{rival} uses the same lock, so only one of the two will ever work"))
    };
    let finding =
        RULE.finding((subject.occasion == Occasion::Audit).then(holder).flatten().or_else(namesake)?);
    Some(finding.at_setting(controller, controller.lock.name.origin).advise(
        match &controller.lock.name.spelt {
            Some(spelt) => format!("give it a lock of its own with {}", spelt.name),
            None => "run the two in different namespaces, or remove one".into(),
        },
    ))
}
