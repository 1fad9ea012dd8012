use super::{
    rule::{Check, Rule},
    subject::{Occasion, Subject},
};
use crate::{
    election::{Controller, Origin},
    facts::Access,
    finding::{Finding, RuleId, Severity},
    text::quoted,
};

pub const RULE: Rule = Rule {
    id: RuleId::MissingLeaseAccess,
    severity: Severity::Warning,
    occasions: &[Occasion::Apply],
    fixes: false,
    summary: "Election is on, and RBAC forbids the Lease",
    explanation: "\
A controller needs `get`, `create` and `update` on its Lease. Without them its pods run, pass their probes and never
lead. Charts often grant these only when their own election value is set.

A service account that does not exist yet proves nothing, since its RBAC may be about to land. hustings then warns only
if it has just turned election on.",
    check: Check::Controller(check),
};

fn check(subject: &Subject<'_>, controller: &Controller) -> Option<Finding> {
    if !controller.elects() {
        return None;
    }
    let account = || quoted(subject.workload.template.pod().service_account());
    let consequence = match subject.lease_access(controller) {
        Access::Forbidden => {
            format!("service account {} may not use its Lease, so it would never lead", account())
        }
        Access::NoAccount if matches!(controller.switch.origin, Origin::Ours { .. }) => {
            format!(
                "service account {} does not exist yet, and without access to its Lease it will never lead",
                account()
            )
        }
        _ => return None,
    };
    Some(RULE.finding(consequence).advise_lease_access(subject.workload, controller))
}
