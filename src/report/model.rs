//! The report, before it takes a form.

use std::fmt;

use json_patch::PatchOperation;
use serde::Serialize;

use super::location::{Location, Problem};
use crate::{
    decision::{Draft, Verdict},
    election::Summary,
    finding::{Finding, Severity},
    workload::{Workload, WorkloadId},
};

#[derive(Default)]
pub struct Report {
    pub workloads: Vec<Entry>,
    /// Those that belong to no workload.
    pub leases: Vec<LeaseEntry>,
    /// What could not be read.
    pub problems: Vec<Problem>,
}

pub struct Entry {
    pub id: WorkloadId,
    pub containers: Vec<Summary>,
    pub findings: Vec<Reported>,
    /// Takes the user's manifest to the fixed one.
    pub patch: Vec<PatchOperation>,
    pub live: Option<Live>,
}

/// What only an audit can say of a workload.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Live {
    /// The pods that hold a Lease.
    pub leaders: Vec<String>,
    /// RBAC did not hide who leads.
    #[serde(skip)]
    pub sees_leaders: bool,
    pub next_change: NextChange,
    /// The settings that are there because we added them.
    pub relies_on_patches: Vec<String>,
    /// It holds a Lease, and runs no program that has a profile.
    pub lacks_profile: bool,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum NextChange {
    Admit,
    Patch,
    Deny,
}

impl fmt::Display for NextChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

pub struct LeaseEntry {
    pub namespace: String,
    pub name: String,
    pub finding: Finding,
}

pub struct Reported {
    pub finding: Finding,
    pub fixable: bool,
    pub location: Option<Location>,
}

impl Entry {
    pub fn new(workload: &Workload, verdict: Verdict<'_>, draft: &Draft<'_>) -> Self {
        let containers = workload.template.pod().containers().map(|(slot, container)| {
            let controller = verdict.controllers.iter().find(|controller| controller.slot == slot);
            controller.map_or_else(|| Summary::unknown(&container.name), Summary::from)
        });
        let reported = |finding: Finding| {
            let makes = |edit| draft.edits().any(|made| made == edit);
            Reported {
                fixable: finding.fix.as_ref().is_some_and(|fix| fix.edits.iter().all(makes)),
                finding,
                location: None,
            }
        };
        Self {
            id: workload.id(),
            containers: containers.collect(),
            findings: verdict.findings.into_iter().map(reported).collect(),
            patch: workload.guarded_patch(draft.edits()),
            live: None,
        }
    }
}

impl Report {
    pub fn findings(&self) -> impl Iterator<Item = (&Entry, &Reported)> {
        self.workloads.iter().flat_map(|entry| entry.findings.iter().map(move |reported| (entry, reported)))
    }

    pub fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings()
            .map(|(_, reported)| &reported.finding)
            .chain(self.leases.iter().map(|lease| &lease.finding))
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.all_findings().filter(|finding| finding.severity == severity).count()
    }

    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }
}
