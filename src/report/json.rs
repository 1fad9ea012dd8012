//! `--format json`. Keys may be added, and are never taken away.

use serde::Serialize;

use super::{
    location::Problem,
    model::{Entry, Report, Reported},
};
use crate::{
    election::Summary,
    finding::{RuleId, Severity},
    text::printable_json,
    workload::Kind,
};

#[derive(Serialize)]
struct Document<'a> {
    workloads: Vec<Workload<'a>>,
    problems: &'a [Problem],
}

#[derive(Serialize)]
struct Workload<'a> {
    kind: Kind,
    namespace: Option<&'a str>,
    name: &'a str,
    containers: &'a [Summary],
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
    let document =
        Document { workloads: report.workloads.iter().map(workload).collect(), problems: &report.problems };
    Ok(printable_json(serde_json::to_string_pretty(&document)? + "\n"))
}

fn workload(entry: &Entry) -> Workload<'_> {
    Workload {
        kind: entry.id.kind,
        namespace: Some(&*entry.id.namespace).filter(|namespace| !namespace.is_empty()),
        name: &entry.id.name,
        containers: &entry.containers,
        findings: entry.findings.iter().map(finding).collect(),
    }
}

fn finding(Reported { finding, fixable, location }: &Reported) -> Finding<'_> {
    Finding {
        rule: finding.rule,
        severity: finding.severity,
        container: finding.container.as_deref(),
        message: finding.message(),
        fixable: *fixable,
        file: location.as_ref().map(|location| &*location.file),
        line: location.as_ref().map(|location| location.line),
    }
}
