//! The other controllers of a namespace.

use std::sync::Arc;

use crate::{
    cluster::{Cluster, Error, Query, Resource},
    decision::Judge,
    election::LockUsers,
    facts::NoFacts,
    workload::{Kind, Object, Workload},
};

#[derive(Default)]
pub struct Neighbours {
    pub lock_users: LockUsers,
    pub config_readers: Vec<Workload>,
    pub is_partial: bool,
}

impl Neighbours {
    /// Leaves out locks that only a ConfigMap names: following those would multiply the calls.
    pub async fn list(cluster: &Cluster, namespace: &str, judge: &Judge) -> Result<Arc<Neighbours>, Error> {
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
            let listed = cluster.list(Resource::of(kind), Query::bounded(namespace), take).await?;
            neighbours.is_partial |= !listed.is_whole;
        }
        Ok(Arc::new(neighbours))
    }
}
