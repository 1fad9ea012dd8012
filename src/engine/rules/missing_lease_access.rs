//! Finds a controller whose service account may not use its lock.

use super::support::{Check, Rule, Subject, Trigger};
use crate::engine::{
    election::{Controller, Origin},
    facts::Access,
    finding::{Finding, RuleId, Severity},
    profile::Knowledge,
    text::quoted,
};

pub const RULE: Rule = Rule {
    id: RuleId::MissingLeaseAccess,
    severity: Severity::Warning,
    triggers: &[Trigger::Apply, Trigger::Audit],
    fixes: false,
    summary: "Leader election is on, but RBAC does not let the service account use the lock",
    explanation: "\
A controller needs the verbs `get`, `create` and `update` on its lock, which is a Lease or, in older programs, a
ConfigMap or an Endpoints object. Without these permissions the pods run and pass their probes, but no pod ever
becomes the leader. Many Helm charts grant the permissions only when the chart's own value for leader election is
set.

For a program with no profile, hustings checks access to Leases in the namespace that the container's settings name,
or else in the workload's namespace.

If the service account does not exist yet, its Role may be about to be applied too. In that case hustings warns only
if it has just turned leader election on itself.

Where the manifest itself turns leader election on, the webhook asks only about `update`, so that a create stays
quick. `hustings audit` asks about all three verbs, for each controller whose pods run and hold no Lease.",
    check: Check::Controller(check),
};

fn check(subject: &Subject<'_>, controller: &Controller) -> Option<Finding> {
    if !controller.elects() {
        return None;
    }
    let (lock, access) = subject.lacks_access(controller)?;
    let (account, kind) = (quoted(subject.workload.template.pod().service_account()), lock.kind());
    let consequence = match access {
        // With no profile, the kind and the namespace of the lock are only the usual ones.
        Access::Forbidden if controller.knowledge == Knowledge::Written => {
            format!(
                "service account {account} may not use a {kind} where most programs keep their lock, so its pods may never lead"
            )
        }
        Access::Forbidden => {
            format!("service account {account} may not use its {kind}, so no pod would ever lead")
        }
        Access::NoAccount if matches!(controller.switch.origin, Origin::Ours { .. }) => {
            format!(
                "service account {account} does not exist yet, and without access to its {kind} no pod will ever lead"
            )
        }
        _ => return None,
    };
    Some(RULE.finding(consequence).advise_lock_access(subject.workload, controller, lock))
}
