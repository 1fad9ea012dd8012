//! SARIF 2.1.0.

use serde_json::{Value, json};

use super::model::Report;
use crate::{rules::RULES, text::printable_json};

pub fn render(report: &Report) -> serde_json::Result<String> {
    let rules = RULES.iter().map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "help": {"text": rule.explanation, "markdown": rule.explanation},
            "defaultConfiguration": {"level": rule.severity},
        })
    });
    let results = report.findings().map(|(entry, reported)| {
        let finding = &reported.finding;
        json!({
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": message(&format!("{}: {}", finding.subject(&entry.id), finding.message())),
            "locations": Vec::from_iter(reported.location.iter().map(|at| location(&at.file, Some(at.line)))),
        })
    });
    let notifications = report.problems.iter().map(|problem| {
        let locations = Vec::from_iter(problem.file.iter().map(|file| location(file, problem.line)));
        json!({"level": "error", "message": message(&problem.message), "locations": locations})
    });
    let log = json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "hustings", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules)}},
            "invocations": [{
                "executionSuccessful": report.problems.is_empty(),
                "toolExecutionNotifications": Vec::from_iter(notifications),
            }],
            "results": Vec::from_iter(results),
        }],
    });
    Ok(printable_json(serde_json::to_string_pretty(&log)? + "\n"))
}

/// Viewers read `[text](target)` in a message as a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace('[', r"\[").replace(']', r"\]")})
}

fn location(file: &str, line: Option<usize>) -> Value {
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    let artifact = json!({"uri": format!("{scheme}{}", file.bytes().map(encode).collect::<String>())});
    match line {
        Some(line) => {
            json!({"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line}}})
        }
        None => json!({"physicalLocation": {"artifactLocation": artifact}}),
    }
}
