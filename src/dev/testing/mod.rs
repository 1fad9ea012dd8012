//! Puts workloads through both webhooks' decisions, with facts that a test lays down.

#[allow(dead_code, reason = "shared with the end-to-end tests")]
#[path = "../../../tests/support/shape.rs"]
mod shape;

mod arbitrary;
mod live;

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, RandomState},
    sync::{Arc, LazyLock},
};

pub use arbitrary::any_shape;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;
use serde_json::json;
pub use shape::{Shape, gpu_operator, scheduler, scheduler_on_the_clusters_lock, stranger, untunable};

use crate::engine::{
    decision::{Change, Effect, Judge, Validation},
    election::Controller,
    facts::{
        Access, Answer, ConfigMap, Duty, FactSource, Facts, LockResource, LockUser, Question, Revision,
        RevisionState, ServerAccount,
    },
    finding::{Finding, Severity},
    leases::LiveState,
    policy::Policy,
    rules::Trigger,
    workload::{Kind, Object, Scaling, Workload, WorkloadId},
};

pub const SERVER: &str = "system:serviceaccount:hustings:hustings";

pub static JUDGE: LazyLock<Judge> = LazyLock::new(|| judge(""));

pub fn judge(policy: &str) -> Judge {
    Judge::new(Policy::parse(policy).unwrap()).unwrap()
}

/// New cases in every run. A failure prints its seed, and `PROPTEST_RNG_SEED` runs it again.
pub fn seeded(cases: u32) -> Config {
    let config = Config { failure_persistence: None, ..Config::default() };
    let seed = match config.rng_seed {
        RngSeed::Fixed(seed) => seed,
        RngSeed::Random => RandomState::new().hash_one(()),
    };
    println!("PROPTEST_RNG_SEED={seed}");
    Config {
        cases: if std::env::var_os("PROPTEST_CASES").is_some() { config.cases } else { cases },
        rng_seed: RngSeed::Fixed(seed),
        ..config
    }
}

impl Shape {
    pub fn workload(&self) -> Workload {
        let kind = Kind::from_name(self.0["kind"].as_str().unwrap()).unwrap();
        let mut workload = Workload::new(kind, Object::deserialize(&self.0).unwrap());
        workload.metadata.namespace = "ns".into();
        // So that revisions are always asked for.
        workload.metadata.generation = workload.metadata.generation.max(1);
        workload
    }
}

#[derive(Clone, Debug, Default)]
pub struct World {
    pub config_maps: BTreeMap<String, Arc<ConfigMap>>,
    /// Where it is not granted.
    pub access: Vec<(LockResource, Access)>,
    pub revisions: Vec<Revision>,
    pub autoscaler: Option<Scaling>,
    /// It contends for every lock.
    pub rival: Option<WorkloadId>,
    pub config_readers: Vec<Workload>,
    pub running: Option<Arc<LiveState>>,
    pub unable: Vec<Duty>,
    /// The topics of the look-ups that fail.
    pub failing: Vec<&'static str>,
}

pub fn config_map(name: &str, data: &[(&str, &str)]) -> Arc<ConfigMap> {
    let data: BTreeMap<_, _> = data.iter().copied().collect();
    let object = json!({"metadata": {"name": name, "namespace": "ns"}, "data": data});
    serde_json::from_value(object).unwrap()
}

impl World {
    pub fn with_config_map(mut self, name: &str, data: &[(&str, &str)]) -> Self {
        self.config_maps.insert(name.into(), config_map(name, data));
        self
    }

    pub fn with_revision(mut self, shape: &Shape, state: RevisionState) -> Self {
        self.revisions.push(Revision { workload: shape.workload(), state });
        self
    }

    /// Of a StatefulSet.
    pub fn with_pods(self, ordinals: impl IntoIterator<Item = u32>) -> Self {
        let pod = |ordinal| {
            serde_json::from_value(json!({"metadata": {"name": format!("subject-{ordinal}")}})).unwrap()
        };
        let running = LiveState { pods: ordinals.into_iter().map(pod).collect(), ..LiveState::default() };
        Self { running: Some(Arc::new(running)), ..self }
    }

    pub fn with_autoscaler(self, min: u32, max: u32) -> Self {
        Self { autoscaler: Some(Scaling { min, max, is_rollout: false }), ..self }
    }

    pub fn with_access(mut self, resource: LockResource, access: Access) -> Self {
        self.access.push((resource, access));
        self
    }

    pub fn failing(mut self, topic: &'static str) -> Self {
        self.failing.push(topic);
        self
    }

    pub fn facts(&self) -> Facts<'_> {
        Facts::new(self)
    }
}

impl FactSource for World {
    fn answer(&self, question: &Question) -> Option<Answer> {
        if self.failing.contains(&question.topic()) {
            return None;
        }
        Some(match question {
            Question::Workload(_) => Answer::Workload(None),
            Question::ConfigMap { name, .. } => Answer::ConfigMap(self.config_maps.get(name).cloned()),
            Question::Access(query) => {
                let access = self.access.iter().find(|(resource, _)| *resource == query.resource);
                Answer::Access(access.map_or(Access::Granted, |(_, access)| *access))
            }
            Question::Revisions(_) => Answer::Revisions(self.revisions.as_slice().into()),
            Question::LiveState(..) => Answer::LiveState(self.running.clone().unwrap_or_default()),
            Question::Autoscaler(_) => Answer::Autoscaler(self.autoscaler),
            Question::LockUsers(_) => Answer::LockUsers(
                self.rival.iter().map(|id| LockUser { id: id.clone(), contends: true }).collect(),
            ),
            Question::ServerAccount => {
                let unable = self.unable.iter().map(|duty| (*duty, "it is a test".into())).collect();
                Answer::ServerAccount(Arc::new(ServerAccount { user: Some(SERVER.into()), unable }))
            }
            Question::ConfigReaders { .. } => Answer::ConfigReaders(self.config_readers.as_slice().into()),
        })
    }
}

/// A request on its way through admission.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub judge: &'a Judge,
    pub world: &'a World,
    pub stored: Option<&'a Shape>,
    pub requester: &'a [&'a str],
}

#[derive(Debug)]
pub struct Outcome {
    /// As it was validated.
    pub object: Shape,
    pub patched: Vec<Finding>,
    /// The warnings of `/mutate`.
    pub reports: Vec<String>,
    /// An error that is let through stands here as the warning that the user gets.
    pub findings: Vec<Finding>,
    pub denial: Option<String>,
    /// The warnings of `/validate`.
    pub warnings: Vec<String>,
    pub would: Option<Effect>,
    /// No look-up failed, so there would be no `not-judged` warning.
    pub is_judged: bool,
}

pub fn controllers(shape: &Shape) -> Vec<Controller> {
    JUDGE.controllers(&shape.workload(), &World::default().facts())
}

pub fn create(sent: &Shape) -> Outcome {
    Attempt::new(&World::default()).apply(sent)
}

pub fn update(stored: &Shape, sent: &Shape) -> Outcome {
    Attempt::new(&World::default()).over(stored).apply(sent)
}

impl<'a> Attempt<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { judge: &JUDGE, world, stored: None, requester: &[] }
    }

    pub fn over(self, stored: &'a Shape) -> Self {
        Self { stored: Some(stored), ..self }
    }

    pub fn by(self, requester: &'a [&'a str]) -> Self {
        Self { requester, ..self }
    }

    pub fn under(self, judge: &'a Judge) -> Self {
        Self { judge, ..self }
    }

    pub fn apply(self, sent: &Shape) -> Outcome {
        let (workload, stored) = (sent.workload(), self.stored.map(Shape::workload));
        let change =
            Change { stored: stored.as_ref(), requester: self.requester, ..Change::create(&workload) };
        let facts = self.world.facts();
        let draft = self.judge.mutate(change, &facts).draft;
        let mut object = sent.clone();
        json_patch::patch(&mut object.0, &draft.patch).expect("the patch applies");
        let outcome = self.validate(object, Trigger::Apply);
        let is_judged = outcome.is_judged && facts.unanswered().is_empty();
        Outcome { reports: draft.reports().collect(), patched: draft.fixed, is_judged, ..outcome }
    }

    pub fn scale(self, replicas: u32) -> Outcome {
        self.validate(self.stored.unwrap().clone().replicas(replicas), Trigger::Scale)
    }

    fn validate(self, object: Shape, trigger: Trigger) -> Outcome {
        let (workload, stored) = (object.workload(), self.stored.map(Shape::workload));
        let facts = self.world.facts();
        let verdict = self.judge.validate(
            Change { trigger, workload: &workload, stored: stored.as_ref(), requester: self.requester },
            &facts,
        );
        Outcome {
            object,
            patched: Vec::new(),
            reports: Vec::new(),
            denial: verdict.denial(&workload.id()),
            warnings: verdict.warnings().collect(),
            would: verdict.would(),
            findings: as_told(&verdict),
            is_judged: facts.unanswered().is_empty(),
        }
    }
}

pub fn as_told(validation: &Validation<'_>) -> Vec<Finding> {
    let (found, denied) = (&validation.assessment.findings, validation.denied());
    let told = |finding: &Finding| {
        denied
            .iter()
            .find(|error| error.is_same_as(finding))
            .cloned()
            .unwrap_or_else(|| finding.clone().at_most(Severity::Warning))
    };
    found.iter().map(told).chain(denied.iter().filter(|error| !error.is_among(found)).cloned()).collect()
}

impl Outcome {
    /// Such as `patch unelected-rollout, warning unsafe-transition`; empty for silence.
    pub fn brief(&self) -> String {
        let patched = self.patched.iter().map(|finding| format!("patch {}", finding.rule));
        let found = self.findings.iter().map(|finding| format!("{} {}", finding.severity, finding.rule));
        patched.chain(found).collect::<Vec<_>>().join(", ")
    }

    /// Everything that the user is told.
    pub fn said(&self) -> String {
        let warnings = self.findings.iter().map(|finding| finding.labelled(&finding.message()));
        self.denial.iter().cloned().chain(warnings).collect::<Vec<_>>().join("\n")
    }
}
