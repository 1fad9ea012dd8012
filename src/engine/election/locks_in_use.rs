//! The locks that workloads contend for.

use std::collections::HashMap;

use super::controller::Controller;
use crate::engine::{
    facts::LockId,
    leases::ExpectedLeases,
    workload::{Workload, WorkloadId},
};

#[derive(Debug, Default)]
pub struct LockUsers(HashMap<LockId, Vec<WorkloadId>>);

impl LockUsers {
    /// Two are enough to give each user a rival.
    pub const ENOUGH: usize = 2;

    pub fn add(&mut self, workload: &Workload, controllers: &[Controller]) {
        self.add_user(&workload.id(), contended_locks(workload, controllers));
    }

    pub fn add_user(&mut self, user: &WorkloadId, locks: impl IntoIterator<Item = LockId>) {
        for lock in locks {
            let users = self.0.entry(lock).or_default();
            if users.len() < Self::ENOUGH && !users.contains(user) {
                users.push(user.clone());
            }
        }
    }

    pub fn of(&self, lock: &LockId) -> &[WorkloadId] {
        self.0.get(lock).map_or(&[], Vec::as_slice)
    }
}

/// The locks that a workload's pods try to take, or would if we had not turned their election off.
pub fn contended_locks(workload: &Workload, controllers: &[Controller]) -> impl Iterator<Item = LockId> {
    let contending = controllers.iter().filter(|controller| {
        (controller.elects() || controller.has_dropped_election()) && !workload.replicas.is_zero()
    });
    contending.filter_map(|controller| controller.lock.id())
}

/// Where to look for a workload's Leases.
pub fn expected_leases(workload: &Workload, controllers: &[Controller]) -> ExpectedLeases {
    let mut expected_leases =
        ExpectedLeases { id: workload.shared_id(), lease_namespaces: Vec::new(), named_leases: Vec::new() };
    for controller in controllers.iter().filter(|controller| !controller.election.is_lacking()) {
        let namespace = controller.lock.namespace.value.as_deref().unwrap_or(workload.namespace());
        expected_leases.lease_namespaces.push(namespace.into());
        expected_leases
            .named_leases
            .extend(controller.lock.lease_name().map(|name| (namespace.into(), name.into())));
    }
    expected_leases
}
