//! What was listed, as facts for the rules.

use std::{collections::HashMap, sync::Arc};

use k8s_openapi::jiff::Timestamp;

use crate::engine::{
    decision::{Assessment, Judge},
    election::LockUsers,
    facts::{Access, Answer, Answers, Autoscalers, FactSource, Facts, Question, Revision},
    leases::{LiveState, OtherLeases, ProbableOutage},
    rules::Trigger,
    workload::{Workload, WorkloadId},
};

#[derive(Default)]
pub struct Snapshot {
    /// `None` for all of them.
    pub namespace: Option<String>,
    pub workloads: Vec<Workload>,
    /// The ConfigMaps that controllers refer to, and the access of those that may be switched on or hold no Lease.
    pub fetched: Answers,
    /// The pods that were not made from their workload's present template, one of each other template.
    pub revisions: HashMap<WorkloadId, Vec<Revision>>,
    /// A kind of workload could not be listed, and one of those may use any lock.
    pub misses_workloads: bool,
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
    pub fn assess<'a>(&self, judge: &'a Judge, workload: &Workload) -> Assessment<'a> {
        judge.assess(workload, Trigger::Audit, &Facts::new(self))
    }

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
            Question::ConfigMap { .. } => self.fetched.answer(question),
            // It would take calls for every workload, and a Lease that is held says more.
            Question::Access(_) => self.fetched.answer(question).or(Some(Answer::Access(Access::Undecided))),
            Question::Autoscaler(id) => Some(Answer::Autoscaler(self.autoscalers.as_ref()?.of(id))),
            Question::LockUsers(lock) => {
                let users = self.lock_users.of(lock);
                (users.len() > 1 || !self.misses_workloads).then(|| Answer::LockUsers(users.to_vec()))
            }
            Question::LiveState(owner, _) => self.running.get(&owner.id).cloned().map(Answer::LiveState),
            Question::Revisions(owner) => {
                Some(Answer::Revisions(self.revisions.get(&owner.id).cloned().unwrap_or_default().into()))
            }
            // As the chart installs it.
            Question::ServerAccount => Some(Answer::ServerAccount(Arc::default())),
            Question::Workload(_) | Question::ConfigReaders { .. } => None,
        }
    }
}
