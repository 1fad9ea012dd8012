//! The fixes as `patches`, which a kustomization and Flux's `postRenderers` both take as they are.

use std::{collections::HashSet, fmt::Write};

use anyhow::Result;
use serde_json::Value;

use super::model::Report;
use crate::{text::printable_json, workload::WorkloadId};

pub fn render<'r>(report: &'r Report) -> Result<String> {
    let mut text = String::new();
    let placed = report.workloads.iter().map(|entry| &entry.id).filter(|id| !id.namespace.is_empty());
    let placed: HashSet<_> = placed.map(|id| (id.kind, &id.name)).collect();
    // A target with no namespace would match its namesakes too. To kustomize, an object with none is in `default`.
    let namespace = |id: &'r WorkloadId| match id.namespace.as_str() {
        "" if placed.contains(&(id.kind, &id.name)) => "default",
        written => written,
    };
    let mut seen = HashSet::new();
    // A workload that is written twice must not be patched twice, and a target with no name would match them all.
    for entry in report
        .workloads
        .iter()
        .filter(|entry| !entry.patch.is_empty() && !entry.id.name.is_empty() && seen.insert(&entry.id))
    {
        write!(text, "\n  - target:\n      group: apps\n      kind: {}", entry.id.kind.name())?;
        for (key, name) in [("name", entry.id.name.as_str()), ("namespace", namespace(&entry.id))] {
            if !name.is_empty() {
                write!(text, "\n      {key}: {}", Value::from(as_pattern(name)))?;
            }
        }
        text.push_str("\n    patch: |");
        for operation in &entry.patch {
            write!(text, "\n      - {}", serde_json::to_string(operation)?)?;
        }
    }
    Ok(printable_json(format!("patches:{}\n", if text.is_empty() { " []" } else { &text })))
}

/// kustomize reads a target's name as a regular expression.
fn as_pattern(name: &str) -> String {
    name.chars().flat_map(|c| [r"\.+*?()|[]{}^$".contains(c).then_some('\\'), Some(c)]).flatten().collect()
}
