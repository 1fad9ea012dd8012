//! `--format json`. Keys may be added, and are never taken away.

use serde::Serialize;

use super::{
    location::{Location, Problem},
    model::{Entry, Live, Report},
};
use crate::{
    election::Summary,
    finding::{self, RuleId, Severity},
    text::printable_json,
    workload::Kind,
};

#[derive(Serialize)]
struct Document<'a> {
    workloads: Vec<Workload<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    leases: Vec<Lease<'a>>,
    problems: &'a [Problem],
}

#[derive(Serialize)]
struct Lease<'a> {
    namespace: &'a str,
    name: &'a str,
    findings: [Finding<'a>; 1],
}

#[derive(Serialize)]
struct Workload<'a> {
    kind: Kind,
    namespace: Option<&'a str>,
    name: &'a str,
    containers: &'a [Summary],
    #[serde(flatten)]
    live: Option<&'a Live>,
    findings: Vec<Finding<'a>>,
}

#[derive(Serialize)]
struct Finding<'a> {
    rule: RuleId,
    severity: Severity,
    container: Option<&'a str>,
    message: String,
    fixable: bool,
    file: Option<&'a str>,
    line: Option<usize>,
}

pub fn render(report: &Report) -> serde_json::Result<String> {
    let leases = report.leases.iter().map(|lease| Lease {
        namespace: &lease.namespace,
        name: &lease.name,
        findings: [finding(&lease.finding, false, None)],
    });
    let document = Document {
        workloads: report.workloads.iter().map(workload).collect(),
        leases: leases.collect(),
        problems: &report.problems,
    };
    Ok(printable_json(serde_json::to_string_pretty(&document)? + "\n"))
}

fn workload(entry: &Entry) -> Workload<'_> {
    Workload {
        kind: entry.id.kind,
        namespace: Some(&*entry.id.namespace).filter(|namespace| !namespace.is_empty()),
        name: &entry.id.name,
        containers: &entry.containers,
        live: entry.live.as_ref(),
        findings: entry
            .findings
            .iter()
            .map(|found| finding(&found.finding, found.fixable, found.location.as_ref()))
            .collect(),
    }
}

fn finding<'a>(finding: &'a finding::Finding, fixable: bool, location: Option<&'a Location>) -> Finding<'a> {
    Finding {
        rule: finding.rule,
        severity: finding.severity,
        container: finding.container.as_deref(),
        message: finding.message(),
        fixable,
        file: location.map(|location| &*location.file),
        line: location.map(|location| location.line),
    }
}
