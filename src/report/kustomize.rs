//! The fixes as `patches`, which a kustomization and Flux's `postRenderers` both take as they are.

use std::fmt::Write;

use anyhow::Result;
use serde_json::Value;

use super::model::Report;
use crate::text::printable_json;

pub fn render(report: &Report) -> Result<String> {
    let mut text = String::new();
    let mut seen = std::collections::HashSet::new();
    // A workload that is written twice must not be patched twice, and a target with no name would match them all.
    for entry in report
        .workloads
        .iter()
        .filter(|entry| !entry.patch.is_empty() && !entry.id.name.is_empty() && seen.insert(&entry.id))
    {
        write!(text, "\n  - target:\n      group: apps\n      kind: {}", entry.id.kind.name())?;
        for (key, name) in [("name", &entry.id.name), ("namespace", &entry.id.namespace)] {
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
