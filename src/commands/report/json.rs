//! `--format json`. Keys may be added, and are never taken away.

use std::{
    borrow::Borrow,
    io::{self, Write},
};

use k8s_openapi::jiff::Timestamp;
use serde::{Serialize, Serializer};

use super::{
    entry::{ContainerEntry, Entry, Live, NextChange, Reported},
    location::Problem,
    model::{ClusterEntry, ConfigMapEntry, Report},
    next_step::Step,
    passed_over::PassedOver,
    standing::Standing,
    stream::{Streamed, write_json},
};
use crate::engine::{
    decision::Would,
    election::Seconds,
    finding::{self, RuleId, Severity},
    forecast::Fate,
    workload::Kind,
};

#[derive(Serialize)]
struct Document<'a, W> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    clusters: Vec<Cluster<'a>>,
    workloads: W,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    leases: Vec<Lease<'a>>,
    #[serde(rename = "unownedLeases", skip_serializing_if = "Vec::is_empty")]
    unowned_leases: Vec<UnownedLease<'a>>,
    #[serde(rename = "configMaps", skip_serializing_if = "Vec::is_empty")]
    config_maps: Vec<ConfigMap<'a>>,
    #[serde(flatten)]
    passed_over: &'a PassedOver,
    problems: &'a [Problem],
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum Cluster<'a> {
    Audited {
        cluster: Option<&'a str>,
        time: Timestamp,
        policy: &'a str,
        outage_seconds: Seconds,
        since: Option<Timestamp>,
        probable_outages: Vec<Outage<'a>>,
    },
    Failed {
        cluster: Option<&'a str>,
        error: &'a str,
    },
}

#[derive(Serialize)]
struct Outage<'a> {
    from: Timestamp,
    to: Timestamp,
    workloads: Vec<Reference<'a>>,
}

#[derive(Serialize)]
struct Reference<'a> {
    kind: Kind,
    namespace: &'a str,
    name: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct UnownedLease<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<&'a str>,
    namespace: &'a str,
    name: &'a str,
    lease_seconds: Seconds,
    outage: Fate,
}

#[derive(Serialize)]
struct Lease<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<&'a str>,
    namespace: &'a str,
    name: &'a str,
    findings: [Finding<'a>; 1],
}

#[derive(Serialize)]
struct ConfigMap<'a> {
    namespace: Option<&'a str>,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    bundle: Option<&'a str>,
    findings: Vec<Finding<'a>>,
}

#[derive(Serialize)]
struct Workload<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<&'a str>,
    kind: Kind,
    namespace: Option<&'a str>,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    bundle: Option<&'a str>,
    #[serde(flatten)]
    outlook: Option<Outlook>,
    containers: &'a [ContainerEntry],
    #[serde(flatten)]
    live: Option<&'a Live>,
    findings: Vec<Finding<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outlook {
    standing: Standing,
    outage: Fate,
    next_step: Option<String>,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: RuleId,
    severity: Severity,
    container: Option<&'a str>,
    message: String,
    fixable: bool,
    admission: Option<NextChange>,
    #[serde(skip_serializing_if = "Option::is_none")]
    would: Option<Would>,
    file: Option<&'a str>,
    line: Option<usize>,
}

/// An entry, written as its [`Workload`].
struct AsWorkload<E>(E);

impl<E: Borrow<Entry>> Serialize for AsWorkload<E> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        workload(self.0.borrow()).serialize(to)
    }
}

/// The report of `audit`.
pub fn write_report(to: impl Write, report: &Report) -> io::Result<()> {
    let leases = report.leases.iter().map(|lease| Lease {
        cluster: lease.cluster.as_deref(),
        namespace: &lease.namespace,
        name: &lease.name,
        findings: [finding(&lease.finding)],
    });
    let unowned_leases = report.unowned_leases.iter().map(|lease| UnownedLease {
        cluster: lease.cluster.as_deref(),
        namespace: &lease.namespace,
        name: &lease.name,
        lease_seconds: Seconds(lease.duration),
        outage: lease.fate,
    });
    let document = Document {
        clusters: report.clusters.iter().map(cluster).collect(),
        workloads: Streamed::new(report.workloads.iter().map(AsWorkload)),
        leases: leases.collect(),
        unowned_leases: unowned_leases.collect(),
        config_maps: Vec::new(),
        passed_over: &PassedOver::default(),
        problems: &report.problems,
    };
    write_json(to, &document)
}

/// The report of `check`, whose workloads are judged as they are written.
pub fn write(
    to: impl Write,
    workloads: impl Iterator<Item: Borrow<Entry>>,
    config_maps: &[ConfigMapEntry],
    passed_over: &PassedOver,
    problems: &[Problem],
) -> io::Result<()> {
    let config_maps = config_maps.iter().map(|entry| ConfigMap {
        namespace: Some(&*entry.namespace).filter(|namespace| !namespace.is_empty()),
        name: &entry.name,
        bundle: entry.bundle.as_deref(),
        findings: findings(&entry.findings),
    });
    let document = Document {
        clusters: Vec::new(),
        workloads: Streamed::new(workloads.map(AsWorkload)),
        leases: Vec::new(),
        unowned_leases: Vec::new(),
        config_maps: config_maps.collect(),
        passed_over,
        problems,
    };
    write_json(to, &document)
}

fn cluster(entry: &ClusterEntry) -> Cluster<'_> {
    let cluster = entry.name.as_deref();
    let audit = match &entry.audit {
        Ok(audit) => audit,
        Err(error) => return Cluster::Failed { cluster, error },
    };
    let outages = audit.probable_outages.iter().map(|outage| Outage {
        from: outage.from,
        to: outage.to,
        workloads: Vec::from_iter(outage.workloads.iter().map(|id| Reference {
            kind: id.kind,
            namespace: &id.namespace,
            name: &id.name,
        })),
    });
    Cluster::Audited {
        cluster,
        time: audit.time,
        policy: &audit.policy,
        outage_seconds: Seconds(audit.outage),
        since: audit.since,
        probable_outages: outages.collect(),
    }
}

fn workload(entry: &Entry) -> Workload<'_> {
    Workload {
        cluster: entry.cluster.as_deref(),
        kind: entry.id.kind,
        namespace: Some(&*entry.id.namespace).filter(|namespace| !namespace.is_empty()),
        name: &entry.id.name,
        bundle: entry.bundle.as_deref(),
        outlook: entry.outlook.map(|outlook| Outlook {
            standing: outlook.standing,
            outage: outlook.fate,
            next_step: Some(Step::of(entry))
                .filter(|step| *step != Step::Nothing)
                .map(|step| step.to_string()),
        }),
        containers: &entry.containers,
        live: entry.live.as_ref(),
        findings: findings(&entry.findings),
    }
}

fn findings(reported: &[Reported]) -> Vec<Finding<'_>> {
    let reported = reported.iter().map(|found| Finding {
        fixable: found.fixable,
        admission: found.admission,
        would: found.would,
        file: found.location.as_ref().map(|location| &*location.file),
        line: found.location.as_ref().and_then(|location| location.line),
        ..finding(&found.finding)
    });
    reported.collect()
}

fn finding(finding: &finding::Finding) -> Finding<'_> {
    Finding {
        rule: finding.rule,
        severity: finding.severity,
        container: finding.container.as_deref(),
        message: finding.message(),
        fixable: false,
        admission: None,
        would: None,
        file: None,
        line: None,
    }
}
