//! Puts workloads through both webhooks' decisions, with facts that a test lays down.

#[allow(dead_code, reason = "shared with the end-to-end tests")]
#[path = "../../tests/support/shape.rs"]
mod shape;

mod arbitrary;

use std::{collections::BTreeMap, sync::LazyLock};

pub use arbitrary::any_shape;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;
pub use shape::{Shape, gpu_operator, scheduler, stranger};

use crate::{
    decision::{Change, Judge},
    facts::{Access, AccessQuery, ConfigMap, Facts, Lookup, Revision, Standing},
    finding::Finding,
    policy::Policy,
    rules::Occasion,
    workload::{Kind, Object, Workload},
};

pub static JUDGE: LazyLock<Judge> = LazyLock::new(|| judge(""));

pub fn judge(policy: &str) -> Judge {
    Judge::new(Policy::parse(policy).unwrap()).unwrap()
}

/// The same cases in every run, unless `PROPTEST_RNG_SEED` and `PROPTEST_CASES` say otherwise.
pub fn seeded(cases: u32) -> Config {
    let config = Config { failure_persistence: None, ..Config::default() };
    Config {
        cases: if std::env::var_os("PROPTEST_CASES").is_some() { config.cases } else { cases },
        rng_seed: if config.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { config.rng_seed },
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

#[derive(Clone, Default)]
pub struct World {
    pub config_maps: BTreeMap<String, ConfigMap>,
    pub access: Option<Access>,
    pub revisions: Vec<Revision>,
    pub autoscaler_maximum: Option<u32>,
}

impl World {
    pub fn with_config_map(mut self, name: &str, data: &[(&str, &str)]) -> Self {
        let data = data.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect();
        self.config_maps.insert(name.into(), ConfigMap { data, ..ConfigMap::default() });
        self
    }

    pub fn with_revision(mut self, shape: &Shape, standing: Standing) -> Self {
        self.revisions.push(Revision { workload: shape.workload(), standing });
        self
    }
}

impl Facts for World {
    fn config_map(&self, _: &str, name: &str) -> Lookup<&ConfigMap> {
        self.config_maps.get(name).into()
    }

    fn lease_access(&self, _: &AccessQuery) -> Access {
        self.access.unwrap_or(Access::Granted)
    }

    fn revisions(&self, _: &Workload) -> Option<&[Revision]> {
        Some(&self.revisions)
    }

    fn autoscaler_maximum(&self, _: &Workload) -> Option<u32> {
        self.autoscaler_maximum
    }
}

/// A request on its way through admission.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub judge: &'a Judge,
    pub facts: &'a dyn Facts,
    pub stored: Option<&'a Shape>,
}

#[derive(Debug)]
pub struct Outcome {
    /// As it was validated.
    pub object: Shape,
    pub patched: Vec<Finding>,
    pub findings: Vec<Finding>,
    pub denial: Option<String>,
}

pub fn create(sent: &Shape) -> Outcome {
    Attempt::new(&World::default()).apply(sent)
}

pub fn update(stored: &Shape, sent: &Shape) -> Outcome {
    Attempt::new(&World::default()).over(stored).apply(sent)
}

impl<'a> Attempt<'a> {
    pub fn new(facts: &'a dyn Facts) -> Self {
        Self { judge: &JUDGE, facts, stored: None }
    }

    pub fn over(self, stored: &'a Shape) -> Self {
        Self { stored: Some(stored), ..self }
    }

    pub fn under(self, judge: &'a Judge) -> Self {
        Self { judge, ..self }
    }

    pub fn apply(self, sent: &Shape) -> Outcome {
        let (workload, stored) = (sent.workload(), self.stored.map(Shape::workload));
        let change = Change { stored: stored.as_ref(), ..Change::create(&workload) };
        let draft = self.judge.mutate(change, self.facts).draft;
        let mut object = sent.clone();
        json_patch::patch(&mut object.0, &draft.patch).expect("the patch applies");
        Outcome { patched: draft.mended, ..self.validate(object, Occasion::Apply) }
    }

    pub fn scale(self, replicas: u32) -> Outcome {
        self.validate(self.stored.unwrap().clone().replicas(replicas), Occasion::Scale)
    }

    fn validate(self, object: Shape, occasion: Occasion) -> Outcome {
        let (workload, stored) = (object.workload(), self.stored.map(Shape::workload));
        let verdict = self.judge.validate(
            Change { occasion, workload: &workload, stored: stored.as_ref(), writer: &[] },
            self.facts,
        );
        Outcome {
            object,
            patched: Vec::new(),
            denial: verdict.denial(&workload.id()),
            findings: verdict.findings,
        }
    }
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
