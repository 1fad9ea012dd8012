//! What holds of every patch. Each attempt also proves that its patch applies.

use proptest::{prelude::*, test_runner::TestRunner};
use serde_json::Value;

use crate::{
    dev::testing::*,
    engine::{
        decision::Effect,
        duration::Duration,
        election::{Controller, Timings},
        finding::{Finding, RuleId},
        profile::LostLease,
        workload::{PATCHED, REASON, SettingKind},
    },
};

/// Runs `check` on creates and updates, and makes sure that enough of them were patched to mean something.
fn for_all(check: impl Fn(&Shape, Option<&Shape>, &Outcome)) {
    let (mut runner, patched) = (TestRunner::new(seeded(1000)), std::cell::Cell::new(0));
    let outcome =
        runner.run(&(any_shape(), 0..3_u32, any::<bool>()), |(sent, stored_replicas, is_update)| {
            let earlier = sent
                .clone()
                .replicas(stored_replicas)
                .set("/spec/template/metadata/labels/build", "1".into());
            let stored = is_update.then(|| create(&earlier).object);
            let outcome = Attempt { stored: stored.as_ref(), ..Attempt::new(&World::default()) }.apply(&sent);
            patched.set(patched.get() + u32::from(!outcome.patched.is_empty()));
            check(&sent, stored.as_ref(), &outcome);
            Ok(())
        });
    outcome.unwrap();
    // About 12% are. The floor is far below that, so that no seed falls under it by chance.
    assert!(patched.get() > runner.config().cases / 20, "only {} were patched", patched.get());
}

fn controller(shape: &Shape) -> Controller {
    controllers(shape).remove(0)
}

#[test]
fn a_second_pass_is_empty() {
    for_all(|_, stored, outcome| {
        let again = Attempt { stored, ..Attempt::new(&World::default()) }.apply(&outcome.object);
        assert_eq!(again.object, outcome.object);
    });
}

#[test]
fn the_same_manifest_again_leaves_the_template_alone() {
    for_all(|sent, _, outcome| {
        assert_eq!(update(&outcome.object, sent).object.template(), outcome.object.template())
    });
}

#[test]
fn a_milder_mode_foretells_what_enforce_mode_does() {
    let (milder, world) = ([judge("mode: warn"), judge("mode: validate")], World::default());
    for_all(|sent, stored, enforced| {
        // Earlier edits are put back in every mode, so they are no difference between the modes.
        let is_new = |finding: &&Finding| finding.rule != RuleId::LostPatch;
        let expected = match (&enforced.denial, enforced.patched.iter().find(is_new)) {
            (Some(_), _) => Some(Effect::Deny),
            (None, Some(_)) => Some(Effect::Patch),
            (None, None) => None,
        };
        for judge in &milder {
            assert_eq!(Attempt { judge, world: &world, stored, requester: &[] }.apply(sent).would, expected);
        }
    });
}

#[test]
fn the_reason_names_every_edit_and_is_there_only_while_one_stands() {
    for_all(|_, _, outcome| {
        let workload = outcome.object.workload();
        let (reason, entries) = (workload.metadata.annotations.get(REASON), workload.patched.entries());
        assert_eq!(reason.is_some(), !entries.is_empty());
        assert!(entries.iter().all(|entry| reason.unwrap().contains(&entry.as_typed())));
    });
}

#[test]
fn patched_timings_are_valid_and_reach_the_target() {
    for_all(|sent, _, outcome| {
        if outcome.patched.iter().any(|finding| finding.rule == RuleId::ShortOutageTolerance) {
            let (before, after) = (controller(sent), controller(&outcome.object).timings().unwrap());
            assert!(after.outage_tolerance() > Duration::from_secs(60) && after.window().is_none());
            assert!(after.crash_failover() <= Duration::from_secs(300));
            assert!(Some(after.lease) >= before.lease.value && Some(after.renew) > before.renew.value);
        }
    });
}

#[test]
fn no_patch_widens_the_window_and_none_of_timings_leaves_one() {
    for_all(|sent, _, outcome| {
        let window = |shape| controllers(shape).first().and_then(Controller::timings).map(Timings::window);
        let Some(after) = window(&outcome.object) else { return };
        assert!(window(sent).is_none_or(|before| after <= before));
        let edits = outcome.object.workload().patched;
        assert!(after.is_none() || edits.entries().iter().all(|entry| entry.setting == SettingKind::Switch));
    });
}

#[test]
fn validation_admits_what_was_patched() {
    for_all(|_, stored, outcome| {
        // Our earlier switch goes back in whatever else is wrong.
        let kept_switch = stored
            .is_some_and(|stored| stored.workload().patched.get("manager", SettingKind::Switch).is_some());
        assert!(
            outcome.patched.len() <= usize::from(kept_switch) || outcome.denial.is_none(),
            "{}",
            outcome.said()
        );
    });
}

#[test]
fn election_is_dropped_only_where_it_is_safe_and_comes_back_as_it_was() {
    let (judge, world) = (judge("{oneReplicaElection: drop, failoverLimit: 1m}"), World::default());
    let (attempt, dropped) = (Attempt::new(&world).under(&judge), std::cell::Cell::new(0));
    let outcome = TestRunner::new(seeded(2000)).run(&any_shape(), |sent| {
        let stored = attempt.apply(&sent).object;
        if !stored.workload().patched.entries().iter().any(|entry| entry.turns_election_off) {
            return Ok(());
        }
        dropped.set(dropped.get() + 1);
        assert!(controller(&sent).elects() && controller(&sent).survival.lost_lease != LostLease::Contends);
        assert!(controller(&stored).has_dropped_election() && controller(&stored).faults.is_empty());
        assert!(sent.0["spec"]["replicas"] == 1 && !sent.workload().can_overlap());

        let attempt = attempt.over(&stored);
        assert!(attempt.scale(2).denial.is_some());
        for again in [&sent, &stored] {
            assert_eq!(attempt.apply(again).object, stored);
            assert_eq!(attempt.apply(&again.clone().replicas(2)).object.template(), sent.template());
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(dropped.get() > 2, "only {} were dropped", dropped.get());
}

#[test]
fn nothing_changes_but_election_settings_and_our_annotations() {
    for_all(|sent, _, outcome| {
        if outcome.patched.is_empty() {
            return assert_eq!(outcome.object, *sent);
        }
        let profile = controller(sent).profile;
        let names: Vec<_> = SettingKind::ALL
            .iter()
            .flat_map(|setting_kind| profile.spellings_of(*setting_kind))
            .map(|s| s.source.name())
            .collect();
        assert_eq!(without_election(&outcome.object, &names), without_election(sent, &names));
    });
}

fn without_election(shape: &Shape, names: &[&str]) -> Shape {
    let container = &shape.template()["spec"]["containers"][0];
    let mut stripped = shape.clone().annotate(PATCHED, "").annotate(REASON, "");
    for list in ["command", "args", "env"] {
        let mut is_a_value = false;
        let is_other = |item: &&Value| {
            let text = item.as_str().or(item["name"].as_str()).unwrap();
            let follows_flag = std::mem::replace(&mut is_a_value, list != "env" && names.contains(&text));
            !follows_flag && !names.contains(&text.split('=').next().unwrap())
        };
        stripped = stripped.container(
            list,
            container[list].as_array().into_iter().flatten().filter(is_other).cloned().collect(),
        );
    }
    stripped
}
