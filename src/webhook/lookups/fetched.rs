//! The facts of one review: the answers so far, and the questions that are still open.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::neighbours::Neighbours;
use crate::{
    cluster::Error,
    facts::{Access, AccessQuery, Autoscaler, ConfigMap, Facts, LockId, Lookup, Revision},
    live::{Claimant, Running},
    workload::{Selector, Workload, WorkloadId},
};

const MOST_PER_REVIEW: usize = 24;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Question {
    Workload(WorkloadId),
    ConfigMap { namespace: String, name: String },
    Access(AccessQuery),
    Revisions,
    Running,
    Autoscalers { namespace: String },
    Neighbours { namespace: String },
}

impl Question {
    fn topic(&self) -> &'static str {
        match self {
            Self::Workload(_) => "workload",
            Self::ConfigMap { .. } => "configmap",
            Self::Access(_) => "lease-access",
            Self::Revisions => "revisions",
            Self::Running => "pods-and-leases",
            Self::Autoscalers { .. } => "autoscalers",
            Self::Neighbours { .. } => "neighbours",
        }
    }
}

pub(super) enum Answer {
    Workload(Option<Box<Workload>>),
    ConfigMap(Option<Box<ConfigMap>>),
    Access(Access),
    Revisions(Vec<Revision>),
    Running(Running),
    Autoscalers(Vec<Autoscaler>),
    Neighbours(Arc<Neighbours>),
}

#[derive(Default)]
pub struct Fetched {
    pub(super) answers: BTreeMap<Question, Result<Answer, Error>>,
    open: Mutex<Open>,
}

#[derive(Default)]
pub(super) struct Open {
    pub questions: BTreeSet<Question>,
    /// The workload that [`Question::Revisions`] is about: a review has only one.
    pub stored: Option<Workload>,
    /// Likewise for [`Question::Running`].
    pub claimant: Option<(Claimant, Selector)>,
}

impl Fetched {
    pub fn workload(&self, id: &WorkloadId) -> Option<&Workload> {
        match self.ask(Question::Workload(id.clone())) {
            Some(Answer::Workload(workload)) => workload.as_deref(),
            _ => None,
        }
    }

    /// The topic and the cause of each look-up that failed. The cause names no object.
    pub fn failures(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.answers.iter().filter_map(|(question, answer)| {
            let cause = match answer.as_ref().err()? {
                error if error.is(http::StatusCode::FORBIDDEN) => "forbidden",
                Error::TimedOut => "timeout",
                Error::Unreachable(_) => "unreachable",
                _ => "error",
            };
            Some((question.topic(), cause))
        })
    }

    pub(super) fn open(&self) -> MutexGuard<'_, Open> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn ask(&self, question: Question) -> Option<&Answer> {
        let answer = self.answers.get(&question);
        let mut open = self.open();
        if answer.is_none() && self.answers.len() + open.questions.len() < MOST_PER_REVIEW {
            open.questions.insert(question);
        }
        answer?.as_ref().ok()
    }
}

impl Facts for Fetched {
    fn config_map(&self, namespace: &str, name: &str) -> Lookup<&ConfigMap> {
        match self.ask(Question::ConfigMap { namespace: namespace.into(), name: name.into() }) {
            Some(Answer::ConfigMap(map)) => map.as_deref().into(),
            _ => Lookup::Unknown,
        }
    }

    fn lease_access(&self, query: &AccessQuery) -> Access {
        match self.ask(Question::Access(query.clone())) {
            Some(Answer::Access(access)) => *access,
            _ => Access::Unknown,
        }
    }

    fn revisions(&self, stored: &Workload) -> Option<&[Revision]> {
        if let Some(Answer::Revisions(revisions)) = self.ask(Question::Revisions) {
            return Some(revisions);
        }
        self.open().stored.get_or_insert_with(|| stored.clone());
        None
    }

    fn running(&self, workload: &Workload, claimant: &dyn Fn() -> Claimant) -> Option<&Running> {
        if let Some(Answer::Running(running)) = self.ask(Question::Running) {
            return Some(running);
        }
        self.open().claimant.get_or_insert_with(|| (claimant(), workload.selector.clone()));
        None
    }

    fn config_readers(&self, namespace: &str) -> Option<&[Workload]> {
        let Answer::Neighbours(neighbours) =
            self.ask(Question::Neighbours { namespace: namespace.into() })?
        else {
            return None;
        };
        Some(neighbours.config_readers.as_slice())
            .filter(|readers| !readers.is_empty() || !neighbours.is_partial)
    }

    fn autoscaler_maximum(&self, workload: &Workload) -> Option<u32> {
        let Answer::Autoscalers(all) =
            self.ask(Question::Autoscalers { namespace: workload.namespace().into() })?
        else {
            return None;
        };
        let id = Some(workload.id());
        all.iter().filter(|autoscaler| autoscaler.target() == id).map(Autoscaler::maximum).max()
    }

    fn lock_users(&self, asker: &Workload, lock: &LockId) -> &[WorkloadId] {
        match self.ask(Question::Neighbours { namespace: asker.namespace().into() }) {
            Some(Answer::Neighbours(neighbours)) => neighbours.lock_users.of(lock),
            _ => &[],
        }
    }
}
