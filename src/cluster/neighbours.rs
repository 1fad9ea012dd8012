//! The objects beside a workload that bear on it: its autoscaler, and the other controllers.

use std::sync::Arc;

use super::client::{Cluster, Error, Query, Resource};
use crate::{
    decision::Judge,
    election::LockUsers,
    facts::{Autoscaler, NoFacts},
    workload::{Kind, Object, Workload},
};

#[derive(Default)]
pub struct Neighbours {
    pub lock_users: LockUsers,
    pub config_readers: Vec<Workload>,
}

impl Cluster {
    pub async fn autoscalers(&self, query: Query<'_>) -> Result<Vec<Autoscaler>, Error> {
        let mut autoscalers = Vec::new();
        self.list(Resource::AUTOSCALERS, query, |autoscaler| autoscalers.push(autoscaler)).await?;
        Ok(autoscalers)
    }

    /// Leaves out locks that only a ConfigMap names: following those would multiply the calls.
    pub(super) async fn neighbours(&self, namespace: &str, judge: &Judge) -> Result<Arc<Neighbours>, Error> {
        let mut neighbours = Neighbours::default();
        for kind in Kind::ALL {
            let take = |object: Object| {
                let workload = Workload::new(kind, object);
                let controllers = judge.controllers(&workload, &NoFacts);
                neighbours.lock_users.add(&workload, &controllers);
                if controllers.iter().any(|controller| controller.start_up_config.is_some()) {
                    neighbours.config_readers.push(workload);
                }
            };
            self.list(Resource::of(kind), Query::bounded(namespace), take).await?;
        }
        Ok(Arc::new(neighbours))
    }
}
