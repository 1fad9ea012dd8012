//! Updates that mix old pods with new ones, and the ways out that are never blocked.

use serde_json::json;

use super::*;
use crate::{dev::testing::*, engine::facts::RevisionState};

const UNSAFE: &str = "error unsafe-transition";
const LAST_OVERLAP: &str = "warning unsafe-transition";

fn off() -> Shape {
    stranger().args("--leader-elect=false")
}

fn on() -> Shape {
    stranger().args("--leader-elect=true")
}

fn partitioned(shape: Shape) -> Shape {
    shape.stateful().set("/spec/updateStrategy/rollingUpdate/partition", json!(2))
}

#[test]
fn turning_election_on() {
    let rows = [
        (off().replicas(0), on().replicas(3), ""),
        (off().replicas(0), on().replicas(3).paused(), UNSAFE),
        (off().stateful().replicas(0), on().stateful().replicas(3), ""),
        (off().stateful().replicas(0), partitioned(on().replicas(3)), UNSAFE),
        (off(), on().recreate(), ""),
        (off(), on().recreate().replicas(3), LAST_OVERLAP),
        (off().recreate(), on().recreate().replicas(3).paused(), UNSAFE),
        (off(), on().replicas(3), UNSAFE),
        (off().stateful(), on().stateful().replicas(2), UNSAFE),
        (off().stateful(), on().stateful(), ""),
        (off().recreate(), on(), UNSAFE),
        (off(), on(), LAST_OVERLAP),
        (off().replicas(3), on().replicas(3), LAST_OVERLAP),
    ];
    for (stored, sent, brief) in rows {
        expect(update(&stored, &sent), brief);
    }
}

#[test]
fn a_switch_that_would_be_denied_is_not_added() {
    let stored = gpu_operator().stateful();
    expect(update(&stored, &stored.clone().replicas(3)), "error unelected-replicas, error unsafe-transition")
        .says("go in steps")
        .has_args("");
}

#[test]
fn scaling_up_waits_for_unelected_revisions_to_go() {
    for (state, brief) in [(RevisionState::Live, UNSAFE), (RevisionState::Retired, "")] {
        let (world, stored) = (World::default().with_revision(&off(), state), on());
        let attempt = Attempt::new(&world).over(&stored);
        expect(attempt.scale(3), brief);
        expect(attempt.apply(&on().replicas(3)), brief);
    }
    expect(
        Attempt::new(&World::default()).over(&gpu_operator().recreate()).scale(2),
        "error unelected-replicas",
    );
}

#[test]
fn an_unknown_program_that_loses_its_switch() {
    for stored in [on(), off()] {
        expect(update(&stored, &stranger()), LAST_OVERLAP);
        expect(update(&stored, &stranger().recreate()), "");
    }
}

#[test]
fn a_lock_changes_only_without_overlap() {
    let with = |flag: &str| {
        scheduler()
            .args(&format!("--leader-elect-lease-duration=140s --leader-elect-renew-deadline=90s {flag}"))
    };
    let rows = [
        ("--leader-elect-resource-name=old", "--leader-elect-resource-name=new", "error lock-changed"),
        ("--leader-elect-resource-namespace=other", "", "error lock-changed"),
        ("", "--leader-elect-resource-name=kube-scheduler", ""),
        (
            "--leader-elect-resource-name=a --leader-elect-resource-lock=configmaps",
            "--leader-elect-resource-name=a",
            "error lock-changed",
        ),
        ("--leader-elect-resource-lock=configmapsleases", "", ""),
    ];
    for (old, new, brief) in rows {
        expect(update(&with(old), &with(new)), brief);
        expect(update(&with(old), &with(new).recreate()), "");
        expect(update(&with(old).replicas(0), &with(new)), "");
    }
}

#[test]
fn an_update_that_leaves_the_template_alone_is_not_patched_or_denied() {
    let stored = gpu_operator().replicas(3);
    let labelled = stored.clone().set("/metadata/labels/team", json!("compute"));
    expect(update(&stored, &labelled), "warning unelected-replicas, warning unelected-rollout").has_args("");
    expect(update(&stored, &stored.clone().replicas(1)), "warning unelected-rollout").has_args("");
    expect(update(&off().replicas(2), &off().replicas(3)), OFF_SEVERAL);
    expect(update(&off().recreate(), &off()), OFF_ROLLING);
}

#[test]
fn a_rollback_is_admitted_unless_it_adds_replicas() {
    let (world, stored) =
        (World::default().with_revision(&gpu_operator(), RevisionState::Retired), gpu_operator().args(SOUND));
    let attempt = Attempt::new(&world).over(&stored);
    expect(attempt.apply(&gpu_operator()), "warning unelected-rollout").has_args("");
    assert_eq!(attempt.apply(&gpu_operator().replicas(2)).object.args_line(), "--leader-elect=true");
}

#[test]
fn a_rollback_to_the_same_manifest_gets_no_patch_that_would_have_it_denied() {
    let (world, only_switches) = (World::default(), judge("rules: {short-outage-tolerance: off}"));
    let earlier = Attempt::new(&world).under(&only_switches).apply(&gpu_operator()).object;
    let (world, stored) = (world.with_revision(&earlier, RevisionState::Retired), gpu_operator().recreate());
    let outcome = Attempt::new(&world).over(&stored).apply(&earlier);
    assert_eq!((&outcome.denial, outcome.object.template()), (&None, earlier.template()));
    outcome.says("unsafe-transition");
}

#[test]
fn a_rollback_is_not_denied_over_the_switch_that_goes_back_into_it() {
    let operator = || gpu_operator().image("nvidia/gpu-operator:v26.7.0");
    let earlier = operator().annotate("hustings.dev/outage-tolerance", "10m");
    let on_another_lock = operator().args("--leader-elect --leader-elect-namespace=other");
    let settled = json!({"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1});
    let stored = create(&operator()).object.set("/status", settled);
    let world = World::default()
        .with_revision(&on_another_lock, RevisionState::Terminating)
        .with_revision(&stored, RevisionState::Live);
    assert!(Attempt::new(&world).over(&stored).apply(&earlier).denial.is_some());

    let world = world.with_revision(&earlier, RevisionState::Retired);
    let outcome = Attempt::new(&world).over(&stored).apply(&earlier);
    assert_eq!((&outcome.denial, &*outcome.object.args_line()), (&None, "--leader-elect=true"));
    outcome.says("lock-changed");
}

#[test]
fn zero_replicas_and_deletion_are_never_denied() {
    expect(create(&off().replicas(0)), "warning unelected-rollout");
    let deleting = on().set("/metadata/deletionTimestamp", json!("2026-01-01T00:00:00Z"));
    expect(update(&deleting, &gpu_operator()), "warning unelected-rollout").has_args("");
}

#[test]
fn a_lock_is_not_said_to_change_on_an_assumption() {
    expect(update(&on(), &stranger().args("--leader-elect --leader-elect-resource-lock=configmaps")), "");
    let at = |version| {
        Shape::running("eks/aws-load-balancer-controller@sha256:00").annotate("hustings.dev/version", version)
    };
    expect(update(&at("2.4.0"), &at("2.8.1")), "");
}

#[test]
fn a_scale_up_that_must_wait_is_told_how_this_rollout_ends() {
    let world = World::default().with_revision(&off(), RevisionState::Live);
    let on_delete = on().stateful().set("/spec/updateStrategy/type", json!("OnDelete"));
    for (stored, advice) in [
        (on(), "kubectl rollout status"),
        (on().paused(), "kubectl rollout resume"),
        (on_delete, "delete the pods"),
        (partitioned(on()), "set the partition to 0"),
    ] {
        expect(Attempt::new(&world).over(&stored).scale(3), UNSAFE).says(advice);
    }
}

#[test]
fn an_ordered_stateful_set_makes_its_missing_pod_before_the_spare_one_goes() {
    let update = |replicas, ordinal, args| {
        let stored =
            stranger().args("--leader-elect --leader-elect-resource-name=a").stateful().replicas(replicas);
        let stored = stored.set("/status", json!({"replicas": 1, "updatedReplicas": 1}));
        Attempt::new(&World::default().with_pods([ordinal]))
            .over(&stored)
            .apply(&stranger().args(args).stateful())
    };
    for replicas in [1, 2] {
        expect(update(replicas, 1, "--leader-elect=false"), LAST_OVERLAP);
        expect(update(replicas, 0, "--leader-elect=false"), "");
    }
    update(1, 1, "--leader-elect --leader-elect-resource-name=b").says("lock-changed");
    expect(update(1, 0, "--leader-elect --leader-elect-resource-name=b"), "");
}
