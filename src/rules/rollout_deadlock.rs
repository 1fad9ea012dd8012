use super::{
    rule::{Check, Rule},
    subject::{Occasion, Subject},
};
use crate::{
    election::Controller,
    finding::{Finding, RuleId, Severity},
    workload::Kind,
};

pub const RULE: Rule = Rule {
    id: RuleId::RolloutDeadlock,
    severity: Severity::Error,
    occasions: &[Occasion::Apply, Occasion::Audit],
    fixes: false,
    summary: "A rolling update that waits for a pod that is ready only as leader",
    explanation: "\
Some programs pass their readiness probe only once they lead. A rolling update keeps the old leader until a new pod is
ready, and no new pod is ready while the old one leads, so the rollout never ends.

Use Recreate, or let `maxUnavailable` cover every replica.",
    check: Check::Controller(check),
};

fn check(subject: &Subject<'_>, controller: &Controller) -> Option<Finding> {
    let (workload, profile) = (subject.workload, &controller.profile);
    if !controller.elects() || !profile.readiness_needs_leadership {
        return None;
    }
    let probe = workload.template.pod().container(controller.slot)?.readiness_probe.as_ref()?;
    let standby_passes = probe.path().is_some_and(|path| profile.standby_probe_paths.contains(&path))
        || probe.port().is_some_and(|port| profile.standby_probe_ports.contains(&port));
    let may_stop_all = workload.strategy.max_unavailable(workload.replicas)? >= workload.replicas.into();
    if may_stop_all || standby_passes {
        return None;
    }
    let finding =
        RULE.finding("only the leader is ever ready, so a rolling update would wait forever for the new pod");
    Some(match workload.kind {
        Kind::Deployment => {
            finding.at("/spec/strategy").advise_recreate(workload).advise("set maxUnavailable to 100%")
        }
        Kind::StatefulSet => {
            finding.at("/spec/replicas").advise("run one replica, or use `updateStrategy: {type: OnDelete}`")
        }
    })
}
