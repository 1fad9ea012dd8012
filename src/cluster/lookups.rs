//! Fetches the facts that a judgement asks for, bounded in number and under one deadline.
//!
//! The judgement runs against [`Fetched`], which answers "unknown" to each new question and notes it. The
//! questions are fetched together, and the judgement runs again, until it asks nothing new.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    hash::Hash,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use futures_util::future::join_all;
use tokio::{sync::Semaphore, time::Instant};

use super::{
    client::{Cluster, Error, Query, Resource},
    neighbours::Neighbours,
};
use crate::{
    decision::Judge,
    facts::{Access, AccessQuery, Autoscaler, ConfigMap, Facts, LockId, Lookup, Revision},
    live::{Claimant, Running},
    workload::{Object, Selector, Workload, WorkloadId},
};

const MOST_PER_REVIEW: usize = 24;
const MOST_AT_ONCE: usize = 32;

/// A change that lands this long before an apply could as well have landed just after it.
const REMEMBER_FOR: Duration = Duration::from_secs(5);
const MOST_REMEMBERED: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Question {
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

enum Answer {
    Workload(Option<Box<Workload>>),
    ConfigMap(Option<Box<ConfigMap>>),
    Access(Access),
    Revisions(Vec<Revision>),
    Running(Running),
    Autoscalers(Vec<Autoscaler>),
    Neighbours(Arc<Neighbours>),
}

/// The facts of one review.
#[derive(Default)]
pub struct Fetched {
    answers: BTreeMap<Question, Result<Answer, Error>>,
    open: Mutex<Open>,
}

#[derive(Default)]
struct Open {
    questions: BTreeSet<Question>,
    /// The workload that [`Question::Revisions`] is about: a review has only one.
    stored: Option<Workload>,
    /// Likewise for [`Question::Running`].
    claimant: Option<(Claimant, Selector)>,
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

    fn open(&self) -> std::sync::MutexGuard<'_, Open> {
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

    fn config_readers(&self, namespace: &str) -> &[Workload] {
        match self.ask(Question::Neighbours { namespace: namespace.into() }) {
            Some(Answer::Neighbours(neighbours)) => &neighbours.config_readers,
            _ => &[],
        }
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

/// Answers that are kept for [`REMEMBER_FOR`]. Callers who want the same one share a single fetch.
struct Recent<K, V>(Mutex<HashMap<K, (Instant, Shared<V>)>>);

type Shared<V> = Arc<tokio::sync::OnceCell<V>>;

impl<K: Hash + Eq + Clone, V: Clone> Recent<K, V> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn cell(&self, key: &K) -> Shared<V> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, cell)) = entries.get(key).filter(|(since, _)| since.elapsed() < REMEMBER_FOR) {
            return cell.clone();
        }
        entries.retain(|_, (since, _)| since.elapsed() < REMEMBER_FOR);
        let cell = Arc::default();
        if entries.len() < MOST_REMEMBERED {
            entries.insert(key.clone(), (Instant::now(), Arc::clone(&cell)));
        }
        cell
    }

    async fn get(&self, key: &K, fetch: impl Future<Output = Result<V, Error>>) -> Result<V, Error> {
        self.cell(key).get_or_try_init(|| fetch).await.cloned()
    }

    fn forget(&self, key: &K) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(key);
    }
}

pub struct Lookups {
    cluster: Option<Cluster>,
    judge: Arc<Judge>,
    in_flight: Semaphore,
    access: Recent<AccessQuery, Access>,
    neighbours: Recent<String, Arc<Neighbours>>,
}

impl Lookups {
    pub fn new(cluster: Option<Cluster>, judge: Arc<Judge>) -> Self {
        Self {
            cluster,
            judge,
            in_flight: Semaphore::new(MOST_AT_ONCE),
            access: Recent::new(),
            neighbours: Recent::new(),
        }
    }

    /// Runs `judgement` until it has every fact that can be had by `deadline`.
    pub async fn settle<T>(&self, deadline: Instant, judgement: impl Fn(&Fetched) -> T) -> (T, Fetched) {
        let mut fetched = Fetched::default();
        loop {
            let outcome = judgement(&fetched);
            let mut open = std::mem::take(&mut *fetched.open());
            let questions = std::mem::take(&mut open.questions);
            let Some(cluster) = self.cluster.as_ref().filter(|_| !questions.is_empty()) else {
                return (outcome, fetched);
            };
            drop(outcome);
            let answers = join_all(questions.into_iter().map(|question| async {
                let answer = tokio::time::timeout_at(deadline, self.answer(cluster, &question, &open)).await;
                (question, answer.unwrap_or(Err(Error::TimedOut)))
            }));
            fetched.answers.extend(answers.await);
        }
    }

    /// A controller is being written here, so the next one must see it.
    pub fn forget_neighbours(&self, namespace: &String) {
        self.neighbours.forget(namespace);
    }

    async fn answer(&self, cluster: &Cluster, question: &Question, open: &Open) -> Result<Answer, Error> {
        let _permit = self.in_flight.acquire().await;
        Ok(match question {
            Question::Workload(id) => {
                let object =
                    cluster.get::<Object>(Resource::of(id.kind), Some(&id.namespace), &id.name).await?;
                Answer::Workload(object.map(|object| Box::new(Workload::new(id.kind, object))))
            }
            Question::ConfigMap { namespace, name } => {
                Answer::ConfigMap(cluster.get(Resource::CONFIG_MAPS, Some(namespace), name).await?)
            }
            Question::Access(query) => {
                let access = self.access.get(query, cluster.lease_access(query)).await?;
                // Whoever mends their RBAC and applies again must not be refused from memory.
                if access == Access::Forbidden || access == Access::NoAccount {
                    self.access.forget(query);
                }
                Answer::Access(access)
            }
            Question::Revisions => {
                Answer::Revisions(cluster.revisions(open.stored.as_ref().ok_or(Error::BadName)?).await?)
            }
            Question::Running => {
                let (claimant, selector) = open.claimant.as_ref().ok_or(Error::BadName)?;
                Answer::Running(cluster.running(claimant.clone(), selector).await?)
            }
            Question::Autoscalers { namespace } => {
                Answer::Autoscalers(cluster.autoscalers(Query::bounded(namespace)).await?)
            }
            Question::Neighbours { namespace } => Answer::Neighbours(
                self.neighbours.get(namespace, cluster.neighbours(namespace, &self.judge)).await?,
            ),
        })
    }
}
