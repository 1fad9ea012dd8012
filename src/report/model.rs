//! The report, before it takes a form.

use json_patch::PatchOperation;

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
    /// What could not be read.
    pub problems: Vec<Problem>,
}

pub struct Entry {
    pub id: WorkloadId,
    pub containers: Vec<Summary>,
    pub findings: Vec<Reported>,
    /// Takes the user's manifest to the fixed one.
    pub patch: Vec<PatchOperation>,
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
        }
    }
}

impl Report {
    pub fn findings(&self) -> impl Iterator<Item = (&Entry, &Reported)> {
        self.workloads.iter().flat_map(|entry| entry.findings.iter().map(move |reported| (entry, reported)))
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings().filter(|(_, reported)| reported.finding.severity == severity).count()
    }

    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }
}
