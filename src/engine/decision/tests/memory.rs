//! A patch is remembered.

use serde_json::json;

use super::*;
use crate::{
    dev::testing::*,
    engine::{
        facts::RevisionState,
        workload::{PATCHED, REASON},
    },
};

const LOST: &str = "warning lost-patch";

#[test]
fn a_sync_gets_the_stored_template_back_whatever_else_changed() {
    let manifest = gpu_operator().args("--leader-lease-renew-deadline 10s --v=2");
    let stored = create(&manifest).object;
    for policy in ["", "outageTolerance: {oneReplica: 2m}", "mode: warn"] {
        let judge = judge(policy);
        for sent in [manifest.clone(), manifest.clone().replicas(3), manifest.clone().recreate()] {
            let outcome = Attempt::new(&World::default()).under(&judge).over(&stored).apply(&sent);
            assert_eq!((outcome.object.template(), outcome.denial), (stored.template(), None));
            assert_eq!(outcome.object.0["metadata"], stored.0["metadata"]);
        }
    }
}

#[test]
fn a_changed_value_is_not_mistaken_for_a_missing_edit() {
    let stored = create(&gpu_operator().args("--leader-elect --leader-lease-renew-deadline=10s")).object;
    let outcome = expect(update(&stored, &gpu_operator().args(SOUND)), "").has_args(SOUND);
    assert_eq!(outcome.object.0["metadata"].get("annotations"), None);
}

#[test]
fn our_switch_goes_back_in_until_it_is_written_off() {
    let stored = create(&gpu_operator()).object;
    let upgraded = gpu_operator().image("nvidia/gpu-operator:v25.3.1").recreate();
    assert!(update(&stored, &upgraded).object.args_line().starts_with("--leader-elect=true"));
    expect(update(&stored, &upgraded.clone().args("--leader-elect=false")), "")
        .has_args("--leader-elect=false");
    for (key, value) in
        [("hustings.dev/mode", "warn"), ("ignore.hustings.dev/unelected-rollout", "it crashes")]
    {
        expect(update(&stored, &upgraded.clone().annotate(key, value)), LOST).has_args("");
    }
}

#[test]
fn a_new_target_is_no_rollback_to_the_revision_before_our_patch() {
    let manifest = gpu_operator().args("--leader-elect");
    let (world, stored) =
        (World::default().with_revision(&manifest, RevisionState::Retired), create(&manifest).object);
    let outcome =
        Attempt::new(&world).over(&stored).apply(&manifest.annotate("hustings.dev/outage-tolerance", "2m"));
    outcome.has_args("--leader-elect --leader-lease-renew-deadline=123s");
}

#[test]
fn a_denial_over_our_flag_says_so() {
    let stored = create(&gpu_operator().args("--leader-elect")).object;
    expect(update(&stored, &stored.clone().image("nvidia/gpu-operator:v1.9.1")), MALFORMED)
        .says("hustings added");
}

#[test]
fn an_entry_whose_edit_is_gone_is_dropped() {
    let stored = create(&gpu_operator().args("--leader-elect")).object;
    let outcome = update(&stored, &stored.clone().args(SOUND));
    assert_eq!(outcome.object.0["metadata"]["annotations"], json!({}));
    assert!(stored.0["metadata"]["annotations"][PATCHED].is_string());
}

#[test]
fn the_reason_follows_the_edits_and_restarts_nothing() {
    let reason = |shape: &Shape| shape.0["metadata"]["annotations"][REASON].clone();
    let switched = "Set --leader-elect=true in container manager, so that only one pod acts at a time.";
    let raised = "Set --leader-lease-renew-deadline=63s in container manager, \
        so that the leader survives a longer API outage; failover is slower.";
    let see = "See: hustings explain deployment/subject";

    let stored = create(&gpu_operator()).object;
    assert_eq!(reason(&stored), format!("{switched} {raised} {see}"));
    let tuned = update(&stored, &gpu_operator().args("--leader-lease-renew-deadline=90s")).object;
    assert_eq!(reason(&tuned), format!("{switched} {see}"));

    let of_an_earlier_release = stored.clone().set("/metadata/annotations/hustings.dev~1reason", json!(null));
    for earlier in [of_an_earlier_release, stored.clone().annotate(REASON, "edited by hand")] {
        for sent in [&earlier, &gpu_operator()] {
            assert_eq!(expect(update(&earlier, sent), "").object, stored);
        }
    }
}

#[test]
fn an_item_of_the_users_that_equals_ours_hides_no_missing_edit() {
    let manifest = gpu_operator()
        .args("--leader-elect --leader-lease-renew-deadline=63s --leader-lease-renew-deadline=10s");
    let stored = create(&manifest).object;
    assert_eq!(update(&stored, &manifest.replicas(3)).object.template(), stored.template());
}

#[test]
fn the_manifest_of_a_patched_revision_is_a_rollback() {
    let manifest = |lock| scheduler().args(&format!("--leader-elect-resource-name={lock}"));
    let [earlier, stored] = ["old", "new"].map(|lock| create(&manifest(lock)).object);
    assert!(update(&stored, &manifest("old")).denial.is_some());
    let world = World::default().with_revision(&earlier, RevisionState::Retired);
    let outcome = expect(
        Attempt::new(&world).over(&stored).apply(&manifest("old")),
        &format!("{RAISED}, warning lock-changed"),
    );
    assert_eq!(outcome.object.template(), earlier.template());
}

#[test]
fn a_flag_of_ours_that_outlives_its_reason_is_pointed_out() {
    let stored = create(&Shape::running("otel/opentelemetry-operator:0.158.0")).object;
    let written = |value| update(&stored, &stored.clone().env("ENABLE_LEADER_ELECTION", json!(value)));
    expect(written("true"), "");
    let overruled =
        expect(written("false"), "warning malformed-flag").says("itself to the value that you want").object;
    let off = "--enable-leader-election=false";
    expect(update(&overruled, &overruled.clone().args(off).recreate()), "").has_args(off);

    let moved = update(&stored, &stored.clone().image("example.com/fork:1").recreate());
    let inherited = expect(moved, "warning malformed-flag").says("no longer recognises").object;
    let exempt = inherited.annotate("ignore.hustings.dev/unelected-rollout", "it lacks the flag");
    expect(update(&exempt, &exempt.clone().args("")), LOST).has_args("");
}

#[test]
fn a_raise_that_must_wait_for_a_new_template_says_so() {
    let stored = gpu_operator().args("--leader-elect").replicas(2);
    expect(update(&stored, &stored.clone().annotate("hustings.dev/outage-tolerance", "60s")), SHORT)
        .says("at the next change of the pod template");
}

#[test]
fn an_annotation_that_asks_for_no_patch_gets_our_flag_out_however_long_it_has_stood() {
    let manifest = gpu_operator().args("--leader-elect");
    for (key, value) in [
        ("hustings.dev/mode", "warn"),
        ("hustings.dev/mode", "validate"),
        ("ignore.hustings.dev/short-outage-tolerance", "it crashes"),
    ] {
        let patched = create(&manifest).object;
        let annotated = update(&patched, &patched.clone().annotate(key, value)).object;
        assert_eq!(annotated.template(), patched.template());
        let outcome = update(&annotated, &manifest.clone().annotate(key, value)).has_args("--leader-elect");
        assert_eq!(outcome.says("drops --leader-lease-renew-deadline=63s").denial, None);
    }
}

#[test]
fn an_exemption_from_the_timings_leaves_our_switch_in() {
    let exempt = |shape: Shape| shape.annotate("ignore.hustings.dev/short-outage-tolerance", "it crashes");
    let stored = exempt(create(&gpu_operator()).object);
    update(&stored, &exempt(gpu_operator())).has_args("--leader-elect=true");
}

#[test]
fn an_update_that_loses_an_edit_says_so() {
    let manifest = gpu_operator().args("--leader-elect --leader-lease-renew-deadline=12s");
    let stored = create(&manifest).object;
    expect(
        update(&stored, &manifest.clone().image("mirror.example.com/renamed:v25.3.0").command("app")),
        LOST,
    )
    .says("hustings.dev/profile");
    expect(
        update(&stored, &manifest.clone().image("nvidia/gpu-operator:v25.3.1").replicas(2)),
        &format!("{SHORT}, {LOST}"),
    );
    expect(update(&stored, &manifest.image("nvidia/gpu-operator:v25.3.1")), RAISED);
}
