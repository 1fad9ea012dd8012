//! Random histories against a small model of the Deployment and StatefulSet controllers.

use std::collections::BTreeSet;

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
    Scale(u32),
    Pause(bool),
    /// The stored object is edited in place, with our edits in it.
    EditReplicas(u32),
    EditStrategy {
        recreate: bool,
    },
    KeepElection,
    Undo(usize),
    /// The controller moves a rollout on by one pod.
    Progress,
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
        5 => Just(Step::Progress),
    ]
}

struct Model {
    is_stateful: bool,
    stored: Shape,
    /// Oldest first.
    revisions: Vec<Shape>,
    /// The revision of each pod; in a StatefulSet, by ordinal.
    pods: Vec<usize>,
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
    fn new(is_stateful: bool, first: Manifest) -> Self {
        let mut model = Self {
            is_stateful,
            stored: stranger(),
            revisions: Vec::new(),
            pods: vec![0],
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
        match (self.is_stateful, manifest.recreate) {
            (true, _) => shape.stateful(),
            (false, true) => shape.recreate(),
            (false, false) => shape,
        }
        .set("/spec/paused", self.stored.0["spec"]["paused"].clone())
    }

    fn current(&self) -> Option<usize> {
        self.revisions.iter().position(|revision| revision.template() == self.stored.template())
    }

    fn request(&self, send: impl FnOnce(Attempt<'_>) -> Outcome) -> Outcome {
        let revision = |(index, shape): (usize, &Shape)| Revision {
            workload: shape.workload(),
            state: match self.pods.contains(&index) {
                true => RevisionState::Live,
                false if self.pods.is_empty() && index + 1 == self.revisions.len() => {
                    RevisionState::NextWhilePaused
                }
                false => RevisionState::Retired,
            },
        };
        let world = World {
            revisions: self.revisions.iter().enumerate().map(revision).collect(),
            ..World::default()
        };
        let updated = self.pods.iter().filter(|pod| Some(**pod) == self.current()).count();
        let status =
            json!({"observedGeneration": 1, "replicas": self.pods.len(), "updatedReplicas": updated});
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
            (Step::Progress, _) => return self.progress(),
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
            (Step::Scale(to), _) if to > count(&stored.workload()).max(1) => {
                (self.request(|attempt| attempt.scale(to)), self.applied)
            }
            (Step::Scale(to), _) => return self.store(stored.replicas(to)),
            (Step::Pause(is_paused), _) => (
                self.request(|attempt| {
                    attempt.apply(&stored.clone().set("/spec/paused", json!(is_paused && !self.is_stateful)))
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

    /// A change of replicas is handled before the strategy is, on whichever revisions have pods.
    fn store(&mut self, object: Shape) {
        let before = count(&std::mem::replace(&mut self.stored, object).workload()) as usize;
        let workload = self.stored.workload();
        let (wanted, active) = (count(&workload) as usize, BTreeSet::from_iter(self.pods.clone()));
        let grows = match active.first() {
            _ if self.is_stateful => Some(self.revise()),
            None if workload.paused => self.current().or(Some(self.revisions.len() - 1)),
            None => Some(self.revise()),
            oldest => oldest.copied().filter(|_| wanted != before),
        };
        if let Some(revision) = grows {
            self.pods.resize(wanted, revision);
        }
        if !workload.paused {
            self.revise();
        }
    }

    fn revise(&mut self) -> usize {
        self.current().unwrap_or_else(|| {
            self.revisions.push(self.stored.clone());
            self.revisions.len() - 1
        })
    }

    fn progress(&mut self) {
        let workload = self.stored.workload();
        let Some(current) = self.current().filter(|_| !workload.paused) else { return };
        let Some(outdated) = self.pods.iter().rposition(|pod| *pod != current) else { return };
        if self.is_stateful {
            self.pods[outdated] = current;
        } else if !workload.strategy.is_rolling() {
            self.pods = vec![current; count(&workload) as usize];
        } else if self.pods.len() > count(&workload) as usize {
            self.pods.remove(outdated);
        } else {
            self.pods.push(current);
        }
    }

    fn has_two_actors(&self) -> bool {
        let lock = |pod: &usize| {
            let controller = controllers(&self.revisions[*pod]).remove(0);
            controller.lock.id().filter(|_| controller.elects())
        };
        let locks: BTreeSet<_> = self.pods.iter().map(lock).collect();
        self.pods.len() > 1 && (locks.contains(&None) || locks.len() > 1)
    }
}

#[test]
fn no_admitted_history_has_two_actors_without_a_warning() {
    let (overlaps, drops) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let histories = (any::<bool>(), any_manifest(), prop::collection::vec(any_step(), 1..20));
    let outcome = TestRunner::new(seeded(600)).run(&histories, |(is_stateful, first, steps)| {
        let mut model = Model::new(is_stateful, first);
        for step in steps {
            model.take(step);
            if model.has_dropped_election() {
                drops.set(drops.get() + 1);
                prop_assert!(!model.stored.workload().can_overlap(), "after {step:?}");
            }
            if model.has_two_actors() {
                overlaps.set(overlaps.get() + 1);
                prop_assert!(model.is_warned, "after {step:?}");
            } else if model.pods.iter().all(|pod| Some(*pod) == model.current()) {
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
