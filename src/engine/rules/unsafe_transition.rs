//! Finds an update that runs pods without leader election beside pods with it.

use super::support::{Check, Rule, Subject, Trigger, finish_rollout, safe_order};
use crate::engine::{
    election::{Controller, Origin},
    facts::RevisionState,
    finding::{Finding, RuleId, Severity},
    profile::Knowledge,
    workload::{Kind, Strategy},
};

pub const RULE: Rule = Rule {
    id: RuleId::UnsafeTransition,
    severity: Severity::Error,
    triggers: &[Trigger::Apply, Trigger::Scale, Trigger::Audit],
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
hustings does not know that program's default.

A pod that is terminating may still act, so it counts. An update that would start a pod beside it gets a warning if
either of the two does not elect: a rollback, a pause, or a scale-up from zero. So does a change of a StatefulSet's
`ordinals.start`, and a StatefulSet's change to one unelected replica while a pod of another ordinal can outlast the
start of the new one.

`hustings audit` reports pods that still run without election although their template elects.",
    check: Check::Workload(check),
};

fn check(subject: &Subject<'_>) -> Vec<Finding> {
    let now = subject.programs.controllers.iter().filter_map(|new| {
        let finding = match subject.trigger {
            Trigger::Audit => still_unelected(subject, new),
            _ if new.is_unelected() => beside_old_pod(subject, new),
            _ => beside_unelected(subject, new),
        };
        Some(finding?.about(new))
    });
    now.chain(subject.stored_controllers().iter().filter_map(|old| lost_switch(subject, old))).collect()
}

fn still_unelected(subject: &Subject<'_>, controller: &Controller) -> Option<Finding> {
    let old =
        controller.elects().then(|| subject.overlapping(controller).find(|old| old.is_unelected()))??;
    let finding = if subject.running()?.pods.len() > 1 {
        RULE.finding("its template elects, but pods that run without election act beside its other pods")
    } else {
        RULE.finding("its template elects, but the pod that runs does not").at_most(Severity::Warning)
    };
    Some(finding.advise_replacing_old_pods(subject.workload).certain_if(old.knowledge != Knowledge::Likely))
}

/// For one unelected pod at a time. The rules about replicas and rolling updates cover the rest.
fn beside_old_pod(subject: &Subject<'_>, controller: &Controller) -> Option<Finding> {
    let (workload, transition) = (subject.workload, subject.transition);
    let is_rolling = workload.strategy.is_rolling();
    if workload.replicas.count() != Some(1)
        || (is_rolling && subject.trigger == Trigger::Apply)
        || !transition.may_start_pods
    {
        return None;
    }
    let overlaps = if workload.kind == Kind::Deployment {
        // Recreate waits only for the pods of other templates.
        let mut terminating = subject.old_pods().iter().filter(|old| old.state == RevisionState::Terminating);
        terminating.any(|old| old.has_this_template || transition.stops_waiting || is_rolling)
    } else {
        transition.leaves_other_ordinals || subject.starts_beside_spare_pod(controller)
    };
    let finding = RULE
        .finding("without election, the pod that this starts can act beside an old one that has yet to stop");
    overlaps.then(|| {
        finding
            .advise("next time, scale to zero and wait until the old pods are gone")
            .at_most(Severity::Warning)
    })
}

fn beside_unelected(subject: &Subject<'_>, controller: &Controller) -> Option<Finding> {
    let (workload, stored, transition) = (subject.workload, subject.stored?, subject.transition);
    if !controller.elects() || workload.replicas.is_zero() {
        return None;
    }
    let unelected = || subject.predecessors(controller).filter(|(old, _)| old.is_unelected());
    // While Recreate waits for the old pod, the new template has no ReplicaSet, so a pause brings the old one back.
    let revives_old_pods = || {
        transition.stops_waiting
            && stored.strategy == Strategy::Recreate
            && unelected().any(|(_, state)| state != RevisionState::Live)
    };
    let grows_past_one = workload.replicas.is_several() && (transition.adds_replicas || revives_old_pods());
    let waits_for_old_pods = workload.strategy == Strategy::Recreate && !workload.paused;
    let old = if grows_past_one {
        unelected().next()?.0
    } else {
        subject.overlapping(controller).find(|old| old.is_unelected())?
    };

    // The usual steps would lead nowhere: at one replica with no overlap, we would turn election off again.
    let stored_controller = subject.counterpart(controller, subject.stored_controllers());
    let was_dropped =
        stored_controller.is_some_and(Controller::has_dropped_election) && !stored.can_overlap();

    let finding = if subject.trigger == Trigger::Scale && grows_past_one {
        let finding = RULE
            .finding("pods of an earlier template still run without election, and scaling up can add more");
        finish_rollout(finding, workload)
    } else if waits_for_old_pods && !transition.has_old_pods {
        return None;
    } else if waits_for_old_pods {
        RULE.finding(
            "more pods of the old, unelected template may start for a moment before Recreate stops them",
        )
        .advise("next time, turn election on and scale up in separate updates")
        .at_most(Severity::Warning)
    } else if !transition.has_old_pods || (!grows_past_one && !transition.mixes_revisions) {
        RULE.finding(
            "a pod without election is still terminating, and can act beside the one that this starts",
        )
        .advise("next time, wait until the old pods are gone")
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
    Some(finding.certain_if(old.knowledge != Knowledge::Likely))
}

fn lost_switch(subject: &Subject<'_>, old: &Controller) -> Option<Finding> {
    subject.workload.template.pod().named(&old.container)?;
    let new = subject.programs.controllers.iter().find(|new| new.container == old.container);
    let is_lost = new.is_none_or(|new| new.knowledge == Knowledge::Written && new.switch.notation.is_none());
    let switch = &old.switch.notation.as_ref()?.name;
    let was_written = !matches!(old.switch.origin, Origin::Default | Origin::Unknown);
    if !was_written || !is_lost || old.may_be_node_agent || !subject.can_overlap() {
        return None;
    }
    let finding = RULE
.finding("the election flag is gone, and with no profile hustings cannot tell whether the program still elects")
.advise(format!("make sure that the program elects without {switch}, or name its profile in hustings.dev/profile"));
    Some(finding.likely().about(old))
}
