//! The objects beside a workload that bear on it: its autoscaler, and other users of its lock.

use std::sync::Arc;

use super::client::{Cluster, Error, Query, Resource};
use crate::{
    decision::Judge,
    facts::{Autoscaler, LockUsers, NoFacts},
    workload::{Kind, Object, Workload},
};

impl Cluster {
    pub async fn autoscalers(&self, query: Query<'_>) -> Result<Vec<Autoscaler>, Error> {
        let mut autoscalers = Vec::new();
        self.list(Resource::AUTOSCALERS, query, |autoscaler| autoscalers.push(autoscaler)).await?;
        Ok(autoscalers)
    }

    /// Leaves out locks that only a ConfigMap names: following those would multiply the calls.
    pub(super) async fn lock_users(&self, namespace: &str, judge: &Judge) -> Result<Arc<LockUsers>, Error> {
        let mut users = LockUsers::default();
        for kind in Kind::ALL {
            let take = |object: Object| {
                let workload = Workload::new(kind, object);
                users.add(workload.id(), judge.locks(&workload, &NoFacts));
            };
            self.list(Resource::of(kind), Query::bounded(namespace), take).await?;
        }
        Ok(Arc::new(users))
    }
}
