//! Runs a judgement, fetches what it asked for, and runs it again.

use std::sync::Arc;

use futures_util::future::join_all;
use tokio::{sync::Semaphore, time::Instant};

use super::{
    fetched::{Answer, Fetched, Open, Question},
    neighbours::Neighbours,
    recent::Recent,
};
use crate::{
    cluster::{Cluster, Error, Query, Resource},
    decision::Judge,
    facts::{Access, AccessQuery},
    workload::{Object, Workload},
};

const MOST_AT_ONCE: usize = 32;
/// These take far more memory, ours and the API server's, than any other look-up.
const MOST_LISTS_AT_ONCE: usize = 2;

pub struct Lookups {
    cluster: Option<Cluster>,
    judge: Arc<Judge>,
    in_flight: Semaphore,
    lists_in_flight: Semaphore,
    access: Recent<AccessQuery, Access>,
    neighbours: Recent<String, Arc<Neighbours>>,
}

impl Lookups {
    pub fn new(cluster: Option<Cluster>, judge: Arc<Judge>) -> Self {
        Self {
            cluster,
            judge,
            in_flight: Semaphore::new(MOST_AT_ONCE),
            lists_in_flight: Semaphore::new(MOST_LISTS_AT_ONCE),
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
    pub fn forget_neighbours(&self, namespace: &str) {
        self.neighbours.forget(namespace);
    }

    async fn answer(&self, cluster: &Cluster, question: &Question, open: &Open) -> Result<Answer, Error> {
        // Those who wait for another's fetch hold no permit.
        let is_shared = matches!(question, Question::Access(_) | Question::Neighbours { .. });
        let _permit = if is_shared { None } else { self.in_flight.acquire().await.ok() };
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
                let access =
                    self.access.get(query, in_turn(&self.in_flight, cluster.lease_access(query))).await?;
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
                self.neighbours
                    .get(
                        namespace,
                        in_turn(&self.lists_in_flight, Neighbours::list(cluster, namespace, &self.judge)),
                    )
                    .await?,
            ),
        })
    }
}

async fn in_turn<T>(permits: &Semaphore, fetch: impl Future<Output = T>) -> T {
    let _permit = permits.acquire().await;
    fetch.await
}
