//! Random histories against a small model of the Deployment and StatefulSet controllers.

use std::{collections::BTreeSet, ops::Range};

use proptest::{prelude::*, test_runner::TestRunner};
use serde_json::json;

use crate::{
    dev::testing::*,
    engine::{
        facts::{Revision, RevisionState},
        finding::RuleId,
        policy::{ONE_REPLICA_ELECTION, OUTAGE_TOLERANCE},
    },
};

const OVERLAP_RULES: [RuleId; 4] =
    [RuleId::UnelectedReplicas, RuleId::UnelectedRollout, RuleId::UnsafeTransition, RuleId::LockChanged];

#[derive(Clone, Copy, Debug)]
struct Manifest {
    args: &'static str,
    build: u8,
    replicas: u32,
    recreate: bool,
    /// It asks to run without election, and has a target that no raise reaches.
    drops: bool,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Apply(Manifest),
    ApplyAgain,
    /// By a person, or by an autoscaler.
    Scale(u32),
    Pause(bool),
    /// The stored object is edited in place, with our edits in it.
    EditReplicas(u32),
    EditStrategy {
        recreate: bool,
    },
    EditFirstOrdinal(u32),
    KeepElection,
    Undo(usize),
    /// The workload's controller makes one pass.
    Sync,
    /// A terminating pod is gone.
    PodEnds(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Deployment,
    OrderedReady,
    Parallel,
}

#[derive(Clone, Copy, Debug)]
struct Pod {
    revision: usize,
    ordinal: u32,
    is_terminating: bool,
}

fn any_manifest() -> impl Strategy<Value = Manifest> {
    let args = prop::sample::select(
        &["", "--leader-elect", "--leader-elect=false", "--leader-elect --leader-elect-namespace=other"][..],
    );
    (args, 0..2_u8, prop_oneof![Just(1), 0..4_u32], any::<[bool; 2]>()).prop_map(
        |(args, build, replicas, [recreate, drops])| Manifest { args, build, replicas, recreate, drops },
    )
}

fn any_step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => any_manifest().prop_map(Step::Apply),
        1 => Just(Step::ApplyAgain),
        2 => (0..4_u32).prop_map(Step::Scale),
        1 => any::<bool>().prop_map(Step::Pause),
        1 => (0..4_usize).prop_map(Step::Undo),
        1 => (0..4_u32).prop_map(Step::EditReplicas),
        1 => any::<bool>().prop_map(|recreate| Step::EditStrategy { recreate }),
        1 => Just(Step::KeepElection),
        1 => (0..2_u32).prop_map(Step::EditFirstOrdinal),
        4 => Just(Step::Sync),
        3 => (0..3_usize).prop_map(Step::PodEnds),
    ]
}

struct Model {
    form: Form,
    is_autoscaled: bool,
    stored: Shape,
    /// Oldest first.
    revisions: Vec<Shape>,
    pods: Vec<Pod>,
    /// The manifest that the stored template came from.
    applied: Option<Manifest>,
    /// An overlap has been warned of since the pods were last all safe and up to date.
    is_warned: bool,
}

fn count(workload: &crate::engine::workload::Workload) -> u32 {
    workload.replicas.count().unwrap()
}

impl Model {
    /// One pod, from before there was a webhook.
    fn new(form: Form, is_autoscaled: bool, first: Manifest) -> Self {
        let pods = vec![Pod { revision: 0, ordinal: 0, is_terminating: false }];
        let mut model = Self {
            form,
            is_autoscaled,
            stored: stranger(),
            revisions: Vec::new(),
            pods,
            applied: None,
            is_warned: false,
        };
        model.stored = model.shape(Manifest { replicas: 1, ..first });
        model.revisions.push(model.stored.clone());
        model
    }

    fn shape(&self, manifest: Manifest) -> Shape {
        let shape = gpu_operator()
            .image(&format!("nvidia/gpu-operator:v26.7.{}", manifest.build))
            .args(manifest.args)
            .replicas(manifest.replicas);
        let shape = if manifest.drops {
            shape.annotate(ONE_REPLICA_ELECTION, "drop").annotate(OUTAGE_TOLERANCE, "10m")
        } else {
            shape
        };
        match (self.form, manifest.recreate) {
            (Form::Deployment, true) => shape.recreate(),
            (Form::Deployment, false) => shape,
            (Form::OrderedReady, _) => shape.stateful(),
            (Form::Parallel, _) => shape.stateful().set("/spec/podManagementPolicy", json!("Parallel")),
        }
        .set("/spec/paused", self.stored.0["spec"]["paused"].clone())
        .set("/spec/ordinals", self.stored.0["spec"]["ordinals"].clone())
    }

    fn running(&self) -> impl Iterator<Item = &Pod> {
        self.pods.iter().filter(|pod| !pod.is_terminating)
    }

    fn current(&self) -> Option<usize> {
        self.revisions.iter().position(|revision| revision.template() == self.stored.template())
    }

    fn request(&self, send: impl FnOnce(Attempt<'_>) -> Outcome) -> Outcome {
        let revision = |(index, shape): (usize, &Shape)| Revision {
            workload: shape.workload(),
            state: if self.running().any(|pod| pod.revision == index) {
                RevisionState::Live
            } else if self.pods.iter().any(|pod| pod.revision == index) {
                RevisionState::Terminating
            } else if self.running().next().is_none() && index + 1 == self.revisions.len() {
                RevisionState::NextWhilePaused
            } else {
                RevisionState::Retired
            },
        };
        let world = World {
            revisions: self.revisions.iter().enumerate().map(revision).collect(),
            ..World::default()
        };
        let world = world.with_pods(self.pods.iter().map(|pod| pod.ordinal));
        let world = if self.is_autoscaled { world.with_autoscaler(1, 3) } else { world };
        // Only a StatefulSet counts its terminating pods.
        let counted =
            self.pods.iter().filter(|pod| !pod.is_terminating || self.form != Form::Deployment).count();
        let updated = self.running().filter(|pod| Some(pod.revision) == self.current()).count();
        let status = json!({"observedGeneration": 1, "replicas": counted, "updatedReplicas": updated});
        send(Attempt::new(&world).over(&self.stored.clone().set("/status", status)))
    }

    fn edit(&self, edited: &Shape) -> Outcome {
        self.request(|attempt| attempt.apply(edited))
    }

    fn has_dropped_election(&self) -> bool {
        controllers(&self.stored)[0].has_dropped_election()
    }

    fn take(&mut self, step: Step) {
        let stored = self.stored.clone();
        let (outcome, applied) = match (step, self.applied) {
            (Step::Sync, _) => return self.sync(false),
            (Step::PodEnds(nth), _) => {
                let terminating =
                    (0..self.pods.len()).filter(|index| self.pods[*index].is_terminating).nth(nth);
                terminating.into_iter().for_each(|index| _ = self.pods.remove(index));
                // It waits for nothing, so a missing pod is back before the next request.
                if self.form == Form::Parallel {
                    self.sync(false);
                }
                return;
            }
            (Step::EditFirstOrdinal(_), _) if self.form == Form::Deployment => return,
            (Step::EditFirstOrdinal(start), _) => {
                (self.edit(&stored.clone().set("/spec/ordinals", json!({"start": start}))), None)
            }
            (Step::ApplyAgain, None) => return,
            (Step::Apply(manifest), _) | (Step::ApplyAgain, Some(manifest)) => {
                let manifest = Manifest {
                    replicas: if matches!(step, Step::ApplyAgain) {
                        count(&stored.workload())
                    } else {
                        manifest.replicas
                    },
                    ..manifest
                };
                (self.request(|attempt| attempt.apply(&self.shape(manifest))), Some(manifest))
            }
            (Step::Scale(to), _) if to > count(&stored.workload()) => {
                (self.request(|attempt| attempt.scale(to)), self.applied)
            }
            (Step::Scale(to), _) => return self.store(stored.replicas(to)),
            (Step::Pause(is_paused), _) => (
                self.request(|attempt| {
                    attempt.apply(
                        &stored
                            .clone()
                            .set("/spec/paused", json!(is_paused && self.form == Form::Deployment)),
                    )
                }),
                self.applied,
            ),
            (Step::EditReplicas(to), _) => (self.edit(&stored.clone().replicas(to)), None),
            (Step::EditStrategy { recreate }, _) => {
                let strategy = json!({"type": if recreate { "Recreate" } else { "RollingUpdate" }});
                (self.edit(&stored.clone().set("/spec/strategy", strategy)), None)
            }
            (Step::KeepElection, _) => {
                (self.edit(&stored.clone().annotate(ONE_REPLICA_ELECTION, "keep")), None)
            }
            (Step::Undo(to), _) => {
                let earlier = &self.revisions[to % self.revisions.len()];
                let undone = stored
                    .clone()
                    .set("/spec/template", earlier.template().clone())
                    .set("/metadata", earlier.0["metadata"].clone());
                let outcome = self.request(|attempt| attempt.apply(&undone));
                assert_eq!(outcome.denial, None, "a rollback is never refused");
                (outcome, None)
            }
        };
        if matches!(step, Step::ApplyAgain) {
            assert_eq!(outcome.object.template(), stored.template(), "an unchanged manifest restarts no pod");
        }
        if outcome.denial.is_none() {
            self.is_warned |= outcome.findings.iter().any(|finding| OVERLAP_RULES.contains(&finding.rule));
            self.applied = applied;
            self.store(outcome.object);
        }
    }

    fn store(&mut self, object: Shape) {
        let before = count(&std::mem::replace(&mut self.stored, object).workload());
        self.sync(before != count(&self.stored.workload()));
    }

    fn revise(&mut self) -> usize {
        self.current().unwrap_or_else(|| {
            self.revisions.push(self.stored.clone());
            self.revisions.len() - 1
        })
    }

    fn sync(&mut self, is_scaled: bool) {
        if self.form == Form::Deployment { self.sync_deployment(is_scaled) } else { self.sync_stateful_set() }
    }

    fn resize(&mut self, revision: usize, wanted: usize) {
        let own = |pod: &&mut Pod| pod.revision == revision && !pod.is_terminating;
        self.pods.iter_mut().filter(own).skip(wanted).for_each(|pod| pod.is_terminating = true);
        let missing = wanted - self.pods.iter_mut().filter(own).count();
        self.pods.extend(std::iter::repeat_n(Pod { revision, ordinal: 0, is_terminating: false }, missing));
    }

    /// A pause and a change of replicas are handled before the strategy is, on whichever revisions have pods.
    fn sync_deployment(&mut self, is_scaled: bool) {
        let workload = self.stored.workload();
        let wanted = count(&workload) as usize;
        let active: BTreeSet<_> = self.running().map(|pod| pod.revision).collect();
        let size = |model: &Self, revision| model.running().filter(|pod| pod.revision == revision).count();
        let old = active.iter().copied().find(|revision| Some(*revision) != self.current());
        if wanted == 0 {
            active.iter().for_each(|revision| self.resize(*revision, 0));
        } else if workload.paused || (is_scaled && !active.is_empty()) {
            let revision = active.first().copied().or(self.current()).unwrap_or(self.revisions.len() - 1);
            if is_scaled || active.len() < 2 {
                self.resize(revision, wanted.saturating_sub(self.running().count() - size(self, revision)));
            }
        } else if !workload.strategy.is_rolling() {
            old.into_iter().for_each(|old| self.resize(old, 0));
            if self.pods.iter().all(|pod| Some(pod.revision) == self.current()) {
                let current = self.revise();
                self.resize(current, wanted);
            }
        } else {
            let current = self.revise();
            match old {
                Some(old) if self.running().count() > wanted => self.resize(old, size(self, old) - 1),
                Some(_) => self.resize(current, size(self, current) + 1),
                None => self.resize(current, wanted),
            }
        }
    }

    fn ordinals(&self) -> Range<u32> {
        let workload = self.stored.workload();
        workload.first_ordinal..workload.first_ordinal + count(&workload)
    }

    /// Missing pods come first, then those of other ordinals go, and then one is updated. OrderedReady waits at each.
    fn sync_stateful_set(&mut self) {
        let (ordinals, current) = (self.ordinals(), self.revise());
        let is_ordered = self.form == Form::OrderedReady;
        for ordinal in ordinals.clone() {
            match self.pods.iter().find(|pod| pod.ordinal == ordinal) {
                Some(pod) if !pod.is_terminating => continue,
                Some(_) => {}
                None => self.pods.push(Pod { revision: current, ordinal, is_terminating: false }),
            }
            if is_ordered {
                return;
            }
        }
        self.pods.sort_by_key(|pod| std::cmp::Reverse(pod.ordinal));
        for condemned in self.pods.iter_mut().filter(|pod| !ordinals.contains(&pod.ordinal)) {
            condemned.is_terminating = true;
            if is_ordered {
                return;
            }
        }
        let mut own = self.pods.iter_mut().filter(|pod| ordinals.contains(&pod.ordinal));
        own.find(|pod| pod.is_terminating || pod.revision != current)
            .into_iter()
            .for_each(|pod| pod.is_terminating = true);
    }

    fn has_two_actors(&self) -> bool {
        let lock = |pod: &Pod| {
            let controller = controllers(&self.revisions[pod.revision]).remove(0);
            controller.lock.id().filter(|_| controller.elects())
        };
        let locks: BTreeSet<_> = self.pods.iter().map(lock).collect();
        self.pods.len() > 1 && (locks.contains(&None) || locks.len() > 1)
    }
}

#[test]
fn no_admitted_history_has_two_actors_without_a_warning() {
    let (overlaps, drops) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let form =
        prop::sample::select(&[Form::Deployment, Form::Deployment, Form::OrderedReady, Form::Parallel][..]);
    let histories =
        (form, prop::bool::weighted(0.2), any_manifest(), prop::collection::vec(any_step(), 1..24));
    let outcome = TestRunner::new(seeded(500)).run(&histories, |(form, is_autoscaled, first, steps)| {
        let mut model = Model::new(form, is_autoscaled, first);
        for step in steps {
            model.take(step);
            if model.has_dropped_election() {
                drops.set(drops.get() + 1);
                prop_assert!(!model.stored.workload().can_overlap() && !is_autoscaled, "after {step:?}");
            }
            if model.has_two_actors() {
                overlaps.set(overlaps.get() + 1);
                prop_assert!(model.is_warned, "after {step:?}");
            } else if model.pods.len() == count(&model.stored.workload()) as usize
                && model.pods.iter().all(|pod| {
                    !pod.is_terminating
                        && Some(pod.revision) == model.current()
                        && model.ordinals().contains(&pod.ordinal)
                })
            {
                model.is_warned = false;
            }
            prop_assert_eq!(
                model.request(|attempt| attempt.apply(&model.stored.clone().replicas(0))).denial,
                None
            );
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(overlaps.get() > 0, "the model never overlaps, so it shows nothing");
    assert!(drops.get() > 0, "the model never runs without election");
}
