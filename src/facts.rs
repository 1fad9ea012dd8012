//! What the rules may ask about the world around a workload.
//!
//! Rules ask only when the answer matters. Each command answers from what it has: the cluster, or the other
//! documents of a bundle. What it cannot answer is unknown, never false.

use serde::Deserialize;

use crate::{
    live::{Claimant, Running},
    workload::{Kind, Metadata, Stamped, StringMap, Workload, WorkloadId, null_as_default, string_map},
};

/// Every method's default is "unknown".
pub trait Facts {
    fn config_map(&self, _namespace: &str, _name: &str) -> Lookup<&ConfigMap> {
        Lookup::Unknown
    }

    fn lease_access(&self, _query: &AccessQuery) -> Access {
        Access::Unknown
    }

    /// The templates that a stored workload's ReplicaSets or ControllerRevisions hold.
    fn revisions(&self, _stored: &Workload) -> Option<&[Revision]> {
        None
    }

    /// The `maxReplicas` of a HorizontalPodAutoscaler that targets the workload.
    fn autoscaler_maximum(&self, _workload: &Workload) -> Option<u32> {
        None
    }

    /// The workloads in sight of `_asker` that contend for a lock. The asker may be among them.
    fn lock_users(&self, _asker: &Workload, _lock: &LockId) -> &[WorkloadId] {
        &[]
    }

    /// The workloads of a namespace that fetch a ConfigMap at start.
    fn config_readers(&self, _namespace: &str) -> Option<&[Workload]> {
        None
    }

    /// The workload's pods and Leases. `_claimant` says where to look for them.
    fn running(&self, _workload: &Workload, _claimant: &dyn Fn() -> Claimant) -> Option<&Running> {
        None
    }
}

pub struct NoFacts;

impl Facts for NoFacts {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup<T> {
    Found(T),
    Absent,
    Unknown,
}

impl<T> Lookup<T> {
    pub fn and_then<U>(self, next: impl FnOnce(T) -> Lookup<U>) -> Lookup<U> {
        match self {
            Self::Found(value) => next(value),
            Self::Absent => Lookup::Absent,
            Self::Unknown => Lookup::Unknown,
        }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Lookup<U> {
        self.and_then(|value| Lookup::Found(convert(value)))
    }

    /// Looks further only where this is known to be absent.
    pub fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Absent) { next() } else { self }
    }

    pub fn as_ref(&self) -> Lookup<&T> {
        match self {
            Self::Found(value) => Lookup::Found(value),
            Self::Absent => Lookup::Absent,
            Self::Unknown => Lookup::Unknown,
        }
    }

    pub fn found(self) -> Option<T> {
        if let Self::Found(value) = self { Some(value) } else { None }
    }

    /// The first answer that is not "absent".
    pub fn first(answers: impl IntoIterator<Item = Self>) -> Self {
        answers.into_iter().find(|answer| !matches!(answer, Self::Absent)).unwrap_or(Self::Absent)
    }
}

impl<T> From<Option<T>> for Lookup<T> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Absent, Self::Found)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ConfigMap {
    #[serde(deserialize_with = "null_as_default")]
    pub metadata: Stamped,
    #[serde(deserialize_with = "string_map")]
    pub data: StringMap,
}

/// A HorizontalPodAutoscaler.
#[derive(Debug, Deserialize)]
pub struct Autoscaler {
    metadata: Metadata,
    spec: AutoscalerSpec,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct AutoscalerSpec {
    scale_target_ref: ScaleTarget,
    max_replicas: u32,
}

#[derive(Debug, Deserialize)]
struct ScaleTarget {
    kind: String,
    name: String,
}

impl Autoscaler {
    pub fn target(&self) -> Option<WorkloadId> {
        let ScaleTarget { kind, name } = &self.spec.scale_target_ref;
        Some(WorkloadId {
            namespace: self.metadata.namespace.clone(),
            kind: Kind::from_name(kind)?,
            name: name.clone(),
        })
    }

    pub fn maximum(&self) -> u32 {
        self.spec.max_replicas
    }
}

/// May this service account get, create and update this Lease?
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AccessQuery {
    pub namespace: String,
    pub service_account: String,
    pub lease_namespace: String,
    pub lease_name: Option<String>,
}

impl AccessQuery {
    pub const VERBS: [&str; 3] = ["get", "create", "update"];

    pub fn user(&self) -> String {
        format!("system:serviceaccount:{}:{}", self.namespace, self.service_account)
    }

    pub fn groups(&self) -> [String; 3] {
        [
            "system:authenticated".into(),
            "system:serviceaccounts".into(),
            format!("system:serviceaccounts:{}", self.namespace),
        ]
    }

    /// The name that RBAC sees in a request with this verb.
    pub fn name_for(&self, verb: &str) -> Option<&str> {
        self.lease_name.as_deref().filter(|_| verb != "create")
    }

    /// What the answers for [`Self::VERBS`] add up to. A role may grant `get` and `update` by name, so a
    /// refusal of those proves nothing while the name is not known.
    pub fn conclude(&self, allowed: [Option<bool>; 3]) -> Access {
        let mut answers = Self::VERBS.into_iter().zip(allowed);
        if allowed == [Some(true); 3] {
            Access::Granted
        } else if answers
            .any(|(verb, answer)| answer == Some(false) && (verb == "create" || self.lease_name.is_some()))
        {
            Access::Forbidden
        } else {
            Access::Unknown
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Granted,
    Forbidden,
    /// The account does not exist yet, so its RBAC may still be on its way.
    NoAccount,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Revision {
    /// The workload as it was with this template.
    pub workload: Workload,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It has pods, or is about to.
    Live,
    /// No revision has pods, and this one is the latest: a paused Deployment would scale it up.
    NextWhilePaused,
    Retired,
}

/// Two controllers with the same ID exclude each other.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LockId {
    pub namespace: String,
    pub name: String,
    pub variant: Vec<String>,
}
