//! The report, before it takes a form.

use std::{collections::BTreeMap, fmt, sync::Arc};

use k8s_openapi::jiff::Timestamp;

use super::{
    entry::{Entry, Reported},
    location::Problem,
    standing::Standings,
};
use crate::engine::{
    decision::Would,
    duration::Duration,
    finding::{Finding, Severity},
    forecast::Fate,
    leases::ProbableOutage,
    text::{Destination, counted, printable},
};

#[derive(Default)]
pub struct Report {
    /// Those that were audited.
    pub clusters: Vec<ClusterEntry>,
    pub workloads: Vec<Entry>,
    /// Those that belong to no workload, and draw a finding.
    pub leases: Vec<LeaseEntry>,
    pub unowned_leases: Vec<UnownedLease>,
    /// What could not be read.
    pub problems: Vec<Problem>,
}

/// What an audit says of a cluster as a whole.
pub struct ClusterEntry {
    /// The kubeconfig context, where several were audited.
    pub name: Option<Arc<str>>,
    /// `Err` says why it could not be audited.
    pub audit: Result<Audited, String>,
}

pub struct Audited {
    /// By the API server's clock.
    pub time: Timestamp,
    /// `None` for all of them.
    pub namespace: Option<String>,
    /// Which policy was used, as a sentence.
    pub policy: String,
    pub outage: Duration,
    /// From when it looked back.
    pub since: Option<Timestamp>,
    pub probable_outages: Vec<ProbableOutage>,
}

/// A Lease that is being renewed, by no workload that was listed.
pub struct UnownedLease {
    pub cluster: Option<Arc<str>>,
    pub namespace: String,
    pub name: String,
    pub duration: Duration,
    pub fate: Fate,
}

/// An election ConfigMap that no workload of the bundle reads.
pub struct ConfigMapEntry {
    pub namespace: String,
    pub name: String,
    pub bundle: Option<String>,
    pub findings: Vec<Reported>,
}

impl fmt::Display for ConfigMapEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "configmap/{}", printable(&self.name))?;
        if !self.namespace.is_empty() {
            write!(f, " in {}", printable(&self.namespace))?;
        }
        f.write_str(&from_bundle(self.bundle.as_deref()))
    }
}

pub(super) fn from_bundle(bundle: Option<&str>) -> String {
    bundle.map(|bundle| format!(", from {}", printable(bundle))).unwrap_or_default()
}

pub struct LeaseEntry {
    pub cluster: Option<Arc<str>>,
    pub namespace: String,
    pub name: String,
    pub finding: Finding,
}

impl fmt::Display for LeaseEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "lease/{} in {}", printable(&self.name), printable(&self.namespace))
    }
}

impl Report {
    /// Aims every suggested command at the cluster that was audited.
    pub fn aim_at(&mut self, destination: &Destination) {
        for entry in &mut self.workloads {
            entry.findings.iter_mut().for_each(|found| found.finding.aim_at(destination));
            if let Some(command) = entry.live.as_mut().and_then(|live| live.patch_command.as_mut()) {
                *command = destination.aim(command);
            }
        }
        self.leases.iter_mut().for_each(|lease| lease.finding.aim_at(destination));
    }

    /// Adds the report of one cluster among several, with that cluster's name on every record.
    pub fn add_cluster(&mut self, name: &str, report: Result<Self, String>) {
        let cluster = Some(Arc::from(name));
        let report = match report {
            Ok(report) => report,
            Err(error) => {
                Self { clusters: vec![ClusterEntry { name: None, audit: Err(error) }], ..Self::default() }
            }
        };
        let Self { clusters, workloads, leases, unowned_leases, problems } = report;
        self.clusters
            .extend(clusters.into_iter().map(|entry| ClusterEntry { name: cluster.clone(), ..entry }));
        self.workloads.extend(workloads.into_iter().map(|entry| Entry { cluster: cluster.clone(), ..entry }));
        self.leases.extend(leases.into_iter().map(|entry| LeaseEntry { cluster: cluster.clone(), ..entry }));
        self.unowned_leases.extend(
            unowned_leases.into_iter().map(|entry| UnownedLease { cluster: cluster.clone(), ..entry }),
        );
        let named = |problem: Problem| Problem { message: format!("{name}: {}", problem.message), ..problem };
        self.problems.extend(problems.into_iter().map(named));
    }

    pub fn audits(&self) -> impl Iterator<Item = (Option<&str>, &Audited)> {
        self.clusters
            .iter()
            .filter_map(|cluster| Some((cluster.name.as_deref(), cluster.audit.as_ref().ok()?)))
    }

    pub fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        let of_workloads =
            self.workloads.iter().flat_map(|entry| &entry.findings).map(|reported| &reported.finding);
        of_workloads.chain(self.leases.iter().map(|lease| &lease.finding))
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        self.workloads.iter().for_each(|entry| tally.add(entry));
        self.leases.iter().for_each(|lease| tally.add_finding(&lease.finding));
        tally
    }

    pub fn misses_a_cluster(&self) -> bool {
        self.clusters.iter().any(|cluster| cluster.audit.is_err())
    }

    pub fn has_errors(&self) -> bool {
        self.tally().has_errors()
    }
}

/// The counts that end a report.
#[derive(Default)]
pub struct Tally {
    pub workloads: usize,
    pub controllers: Standings,
    /// The findings that an edit of their file would mend.
    pub fixable: usize,
    by_severity: BTreeMap<Severity, usize>,
    /// The workloads that are in a milder mode, by what `enforce` mode would do.
    if_enforced: BTreeMap<Would, usize>,
}

impl Tally {
    pub fn add(&mut self, entry: &Entry) {
        self.workloads += 1;
        if let Some(outlook) = entry.outlook {
            self.controllers.add(outlook);
        }
        if let Some(would) = entry.findings.iter().filter_map(|found| found.would).max() {
            *self.if_enforced.entry(would).or_default() += 1;
        }
        for reported in &entry.findings {
            self.add_finding(&reported.finding);
            self.fixable += usize::from(reported.fixable && reported.location.is_some());
        }
    }

    pub fn add_config_map(&mut self, entry: &ConfigMapEntry) {
        entry.findings.iter().for_each(|reported| self.add_finding(&reported.finding));
    }

    fn add_finding(&mut self, finding: &Finding) {
        self.add_severity(finding.severity, 1);
    }

    pub fn add_severity(&mut self, severity: Severity, count: usize) {
        *self.by_severity.entry(severity).or_default() += count;
    }

    /// `None` where it would change nothing.
    pub fn if_enforced(&self) -> Option<String> {
        let clauses = self.if_enforced.iter().rev();
        let clauses: Vec<_> =
            clauses.map(|(would, count)| format!("{would} {}", counted(*count, "workload"))).collect();
        (!clauses.is_empty()).then(|| format!("Enforce mode would {}.", clauses.join(" and ")))
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.by_severity.get(&severity).copied().unwrap_or(0)
    }

    pub fn has_errors(&self) -> bool {
        self.reaches(Severity::Error)
    }

    pub fn reaches(&self, severity: Severity) -> bool {
        self.by_severity.range(severity..).any(|(_, count)| *count > 0)
    }
}
