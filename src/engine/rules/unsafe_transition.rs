//! Finds an update that runs pods without leader election beside pods with it.

use super::support::{Check, Rule, Subject, Trigger, finish_rollout, safe_order};
use crate::engine::{
    election::{Controller, Origin},
    finding::{Finding, RuleId, Severity},
    profile::Knowledge,
    workload::Strategy,
};

pub const RULE: Rule = Rule {
    id: RuleId::UnsafeTransition,
    severity: Severity::Error,
    triggers: &[Trigger::Apply, Trigger::Scale],
    fixes: false,
    summary: "Old pods without leader election would run beside new pods that have it",
    explanation: "\
Turning leader election on starts a rollout, and the old pods in that rollout do not elect. If the same update adds
replicas, Kubernetes scales up the old ReplicaSet first, and so starts more pods without leader election. Turn
leader election on first, wait for the rollout to finish, and then scale up.

The webhook denies an update that turns leader election on and also adds replicas, or also changes the strategy from
Recreate to RollingUpdate. It also denies a scale-up while a revision without leader election still has pods.

An ordinary rolling update that turns leader election on gets a warning, because the old and the new pod overlap one
last time. An update that removes the election flag from a program with no profile gets a warning too, because
hustings does not know that program's default.",
    check: Check::Workload(check),
};

fn check(subject: &Subject<'_>) -> Vec<Finding> {
    let now = subject.controllers.iter().filter_map(|new| Some(beside_unelected(subject, new)?.about(new)));
    now.chain(subject.stored_controllers().iter().filter_map(|old| lost_switch(subject, old))).collect()
}

fn beside_unelected(subject: &Subject<'_>, controller: &Controller) -> Option<Finding> {
    let (workload, stored) = (subject.workload, subject.stored?);
    let grows_past_one = subject.transition.adds_replicas && workload.replicas.is_several();
    let waits_for_old_pods = workload.strategy == Strategy::Recreate && !workload.paused;
    let overlaps = !workload.replicas.is_zero() && subject.transition.mixes_revisions;
    if !controller.elects() || !(grows_past_one || overlaps) {
        return None;
    }
    let old = subject.predecessors(controller).find(|old| subject.is_unelected(old))?;

    // The usual steps would lead nowhere: at one replica with no overlap, we would turn election off again.
    let stored_controller = subject.counterpart(controller, subject.stored_controllers());
    let was_dropped =
        stored_controller.is_some_and(Controller::has_dropped_election) && !stored.can_overlap();

    let finding = if subject.trigger == Trigger::Scale {
        let finding = RULE
            .finding("pods of an earlier template still run without election, and scaling up can add more");
        finish_rollout(finding, workload)
    } else if waits_for_old_pods {
        RULE.finding(
            "more pods of the old, unelected template may start for a moment before Recreate stops them",
        )
        .advise("next time, turn election on and scale up in separate updates")
        .at_most(Severity::Warning)
    } else if was_dropped {
        RULE.finding("hustings turned election off in the pod that runs now, and this update would start another pod beside it")
            .advise_election_back(stored, "repeat this update")
    } else if grows_past_one {
        let consequence = "the old pods do not elect, and with more replicas they would be active together, or beside the new leader";
        safe_order(RULE.finding(consequence).at("/spec/replicas"), workload)
    } else if stored.strategy == Strategy::Recreate {
        RULE.finding("the old pod does not elect, and a rolling update would start the new one beside it")
            .advise("keep Recreate until the electing template has rolled out, then change the strategy")
    } else {
        RULE.finding("the old pods do not elect, so old and new pods are both active during this rollout, for the last time")
            .at_most(Severity::Warning)
    };
    Some(if old.knowledge == Knowledge::Likely { finding.at_most(Severity::Warning) } else { finding })
}

fn lost_switch(subject: &Subject<'_>, old: &Controller) -> Option<Finding> {
    subject.workload.template.pod().named(&old.container)?;
    let new = subject.controllers.iter().find(|new| new.container == old.container);
    let is_lost = new.is_none_or(|new| new.knowledge == Knowledge::Written && new.switch.notation.is_none());
    let switch = &old.switch.notation.as_ref()?.name;
    let was_written = !matches!(old.switch.origin, Origin::Default | Origin::Unknown);
    if !was_written || !is_lost || !subject.workload.can_overlap() || subject.may_be_node_agent(old) {
        return None;
    }
    let finding = RULE
.finding("the election flag is gone, and with no profile hustings cannot tell whether the program still elects")
.advise(format!("make sure that the program elects without {switch}, or name its profile in hustings.dev/profile"));
    Some(finding.at_most(Severity::Warning).about(old))
}
