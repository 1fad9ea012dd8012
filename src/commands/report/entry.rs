//! One workload in a report.

use std::{fmt, sync::Arc};

use json_patch::PatchOperation;
use serde::Serialize;

use super::{location::Location, model::from_bundle, next_step::Step, standing::Standing};
use crate::engine::{
    decision::{Draft, IfEnforced, Verdict, Would},
    duration::Duration,
    election::{Seconds, Summary},
    finding::{Finding, RuleId, Severity},
    forecast::{Evidence, Fate, Forecast},
    leases::{LiveState, Stop},
    policy::Mode,
    rules::{RULES, Trigger},
    workload::{Scope, Workload, WorkloadId},
};

pub struct Entry {
    /// The kubeconfig context, where several were audited.
    pub cluster: Option<Arc<str>>,
    /// The chart, kustomization or folder that it was judged in, where that is a bundle of its own.
    pub bundle: Option<String>,
    pub id: WorkloadId,
    pub containers: Vec<ContainerEntry>,
    /// `None` for a workload that is no controller.
    pub outlook: Option<Outlook>,
    pub findings: Vec<Reported>,
    pub reach: Reach,
    /// Takes the user's manifest to the fixed one.
    pub patch: Vec<PatchOperation>,
    /// The fixed manifest has election off by an edit of ours.
    pub drops_election: bool,
    /// Where it is not an object of its own. The patch starts at its place there.
    pub enclosing: Option<Enclosing>,
    pub live: Option<Live>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ContainerEntry {
    #[serde(flatten)]
    pub summary: Summary,
    pub outage: Fate,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub observed_lease_seconds: Option<Seconds>,
    /// False for a container that only shares a pod with a controller.
    #[serde(skip)]
    pub is_controller: bool,
}

/// How a controller is placed.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub standing: Standing,
    /// The length of the outage that is forecast.
    pub outage: Duration,
    /// The worst among its containers.
    pub fate: Fate,
    /// What would better that.
    pub remedy: Step,
}

/// Whether a webhook sees the workload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// It is a file, on its way to any cluster.
    Manifest,
    /// The installed webhook does.
    Covered,
    /// One would, but none is known to be installed.
    Hypothetical,
    LeftOut,
}

/// What a workload is reported under.
#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    pub outage: Duration,
    pub reach: Reach,
    pub running: Option<&'a LiveState>,
}

/// The object in which a workload is written, such as a ClusterServiceVersion.
#[derive(Clone)]
pub struct Enclosing {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub namespace: String,
    pub name: String,
    /// From that object to the workload, which has its name in `name`.
    pub pointer: String,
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
    /// The command that brings a patch which waits for a change of the pod template.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch_command: Option<String>,
    /// The settings that are there because we added them.
    pub relies_on_patches: Vec<String>,
    /// It holds a Lease, and runs no program that has a profile.
    pub lacks_profile: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stops: Vec<Stop>,
}

/// What the webhook would do about a new pod template with the same settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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

pub struct Reported {
    pub finding: Finding,
    pub fixable: bool,
    /// `None` where the webhook would not come across it.
    pub admission: Option<NextChange>,
    /// What `enforce` mode would do instead, where the mode is a milder one.
    pub would: Option<Would>,
    /// Its severity in `enforce` mode. `warn` mode makes a fault no less urgent.
    pub gravity: Severity,
    pub location: Option<Location>,
}

impl Reported {
    /// For a finding that has no fix, and that the webhook would come across.
    pub fn unfixable(finding: Finding, location: Option<Location>) -> Self {
        let admission = if finding.is_error() { NextChange::Deny } else { NextChange::Admit };
        Self {
            gravity: finding.severity,
            finding,
            fixable: false,
            admission: Some(admission),
            would: None,
            location,
        }
    }

    fn new(finding: Finding, draft: &Draft<'_>, mode: Mode, if_enforced: &IfEnforced, reach: Reach) -> Self {
        let makes = |edit| draft.edits().any(|made| made == edit);
        let fixable = finding.fix.as_ref().is_some_and(|fix| fix.edits.iter().all(makes));
        let gravity = if if_enforced.is_error(&finding) { Severity::Error } else { finding.severity };
        let reported = Self { fixable, gravity, ..Self::unfixable(finding, None) };
        if reach == Reach::LeftOut || !is_asked_at_admission(reported.finding.rule) {
            Self { admission: None, ..reported }
        } else if fixable && mode == Mode::Enforce {
            Self { admission: Some(NextChange::Patch), ..reported }
        } else {
            Self { would: if_enforced.finding(&reported.finding), ..reported }
        }
    }
}

/// A new template replaces the pods whose config is stale.
fn is_asked_at_admission(id: RuleId) -> bool {
    id != RuleId::StaleConfig
        && RULES.iter().any(|rule| rule.id == id && rule.triggers.contains(&Trigger::Apply))
}

impl ContainerEntry {
    fn new(summary: Summary, forecast: Option<&Forecast>) -> Self {
        Self {
            summary,
            outage: forecast.map_or(Fate::Unknown, |forecast| forecast.fate),
            observed_lease_seconds: forecast.and_then(|forecast| forecast.observed_lease).map(Seconds),
            is_controller: forecast.is_some(),
        }
    }
}

impl Entry {
    /// For a workload that is no controller and draws no finding.
    pub fn ordinary(id: WorkloadId, containers: &[String]) -> Self {
        Self {
            cluster: None,
            bundle: None,
            id,
            containers: containers
                .iter()
                .map(|name| ContainerEntry::new(Summary::unknown(name), None))
                .collect(),
            outlook: None,
            findings: Vec::new(),
            reach: Reach::Manifest,
            patch: Vec::new(),
            drops_election: false,
            enclosing: None,
            live: None,
        }
    }

    /// For a workload in a file.
    pub fn new(workload: &Workload, verdict: Verdict<'_>, draft: &Draft<'_>) -> Self {
        let outage = verdict.policy.global.outage_tolerance.longest();
        Self::under(Circumstances { outage, reach: Reach::Manifest, running: None }, workload, verdict, draft)
    }

    pub fn under(
        Circumstances { outage, reach, running }: Circumstances<'_>,
        workload: &Workload,
        verdict: Verdict<'_>,
        draft: &Draft<'_>,
    ) -> Self {
        let reach = if workload.kind.is_judged_in(Scope::Admission) { reach } else { Reach::LeftOut };
        let controller = |name: &str| verdict.controllers.iter().find(|read| read.container == name);
        let unknown = verdict.findings.iter().filter(|finding| finding.rule == RuleId::UnknownController);
        let suspect = unknown
            .filter_map(|finding| finding.container.as_deref())
            .find(|name| controller(name).is_none());
        let forecasts =
            Evidence { workload, controllers: &verdict.controllers, suspect, running }.forecast(outage);

        let containers = workload.template.pod().containers().map(|(slot, container)| {
            let read = verdict.controllers.iter().find(|controller| controller.slot == slot);
            let summary = read.map_or_else(|| Summary::unknown(&container.name), Summary::from);
            ContainerEntry::new(
                summary,
                forecasts.iter().find(|forecast| forecast.container == container.name),
            )
        });
        let outlook = forecasts.iter().max_by_key(|forecast| forecast.fate).and_then(|worst| {
            Some(Outlook {
                standing: Standing::of(&verdict, worst.fate)?,
                outage,
                fate: worst.fate,
                remedy: Step::against_outage(workload, controller(&worst.container), worst, outage),
            })
        });
        let mode = verdict.policy.mode;
        Self {
            cluster: None,
            bundle: None,
            id: workload.id(),
            containers: containers.collect(),
            outlook,
            findings: verdict
                .findings
                .into_iter()
                .map(|found| Reported::new(found, draft, mode, &verdict.if_enforced, reach))
                .collect(),
            reach,
            patch: workload.guarded_patch(draft.edits()),
            drops_election: draft.workload.patched.entries().iter().any(|edit| edit.turns_election_off),
            enclosing: None,
            live: None,
        }
    }

    /// What one of its findings is about. Those of two overlays may differ in nothing but their bundle.
    pub fn subject(&self, finding: &Finding) -> String {
        finding.subject(&self.id) + &from_bundle(self.bundle.as_deref())
    }

    pub fn worst_severity(&self) -> Option<Severity> {
        self.findings.iter().map(|reported| reported.finding.severity).max()
    }

    pub fn worst_gravity(&self) -> Option<Severity> {
        self.findings.iter().map(|reported| reported.gravity).max()
    }

    pub fn next_change(&self) -> NextChange {
        self.findings.iter().filter_map(|reported| reported.admission).max().unwrap_or(NextChange::Admit)
    }
}
