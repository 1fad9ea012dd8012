//! What was listed, as facts for the rules.

use std::{collections::HashMap, sync::Arc};

use k8s_openapi::jiff::Timestamp;

use crate::engine::{
    election::LockUsers,
    facts::{Answer, Answers, Autoscalers, FactSource, Question},
    leases::{LiveState, OtherLeases, ProbableOutage},
    workload::{Workload, WorkloadId},
};

#[derive(Default)]
pub struct Snapshot {
    /// `None` for all of them.
    pub namespace: Option<String>,
    pub workloads: Vec<Workload>,
    /// The ConfigMaps that controllers refer to.
    pub config_maps: Answers,
    /// `None` where they were not listed.
    pub autoscalers: Option<Autoscalers>,
    pub lock_users: LockUsers,
    pub running: HashMap<WorkloadId, Arc<LiveState>>,
    pub other_leases: OtherLeases,
    /// By the API server's clock.
    pub time: Timestamp,
    /// From when the audit looked back.
    pub since: Option<Timestamp>,
    pub probable_outages: Vec<ProbableOutage>,
    /// What RBAC kept from us.
    pub hidden: Vec<String>,
}

impl Snapshot {
    /// With no namespace, in all of them.
    pub fn note_hidden(&mut self, what: &str, namespace: Option<&str>) {
        let hidden = format!("{what} in {}", namespace.unwrap_or("all namespaces"));
        if !self.hidden.contains(&hidden) {
            self.hidden.push(hidden);
        }
    }
}

impl FactSource for Snapshot {
    fn answer(&self, question: &Question) -> Option<Answer> {
        match question {
            Question::ConfigMap { .. } => self.config_maps.answer(question),
            Question::Autoscaler(id) => Some(Answer::Autoscaler(self.autoscalers.as_ref()?.of(id))),
            Question::LockUsers(lock) => Some(Answer::LockUsers(self.lock_users.of(lock).to_vec())),
            Question::LiveState(owner, _) => self.running.get(&owner.id).cloned().map(Answer::LiveState),
            // Each would take a call for every workload.
            Question::Access(_)
            | Question::Revisions(_)
            | Question::Workload(_)
            | Question::ConfigReaders { .. } => None,
        }
    }
}
