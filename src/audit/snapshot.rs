//! What was listed, as facts for the rules.

use std::collections::HashMap;

use crate::{
    election::LockUsers,
    facts::{ConfigMap, Facts, LockId, Lookup},
    live::{Claimant, Lease, Running},
    workload::{Workload, WorkloadId},
};

#[derive(Default)]
pub struct Snapshot {
    pub workloads: Vec<Workload>,
    /// By namespace and name; `None` for one that does not exist.
    pub config_maps: HashMap<(String, String), Option<ConfigMap>>,
    pub autoscaler_maxima: HashMap<WorkloadId, u32>,
    pub lock_users: LockUsers,
    pub running: HashMap<WorkloadId, Running>,
    pub abandoned_leases: Vec<Lease>,
    /// What RBAC kept from us.
    pub hidden: Vec<String>,
}

impl Facts for Snapshot {
    fn config_map(&self, namespace: &str, name: &str) -> Lookup<&ConfigMap> {
        self.config_maps
            .get(&(namespace.into(), name.into()))
            .map_or(Lookup::Unknown, |map| map.as_ref().into())
    }

    fn autoscaler_maximum(&self, workload: &Workload) -> Option<u32> {
        self.autoscaler_maxima.get(&workload.id()).copied()
    }

    fn lock_users(&self, _: &Workload, lock: &LockId) -> &[WorkloadId] {
        self.lock_users.of(lock)
    }

    fn running(&self, workload: &Workload, _: &dyn Fn() -> Claimant) -> Option<&Running> {
        self.running.get(&workload.id())
    }
}
