//! SARIF 2.1.0.

use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    entry::{Entry, Reported},
    location::Problem,
    model::ConfigMapEntry,
    stream::{Streamed, write_json},
};
use crate::engine::rules::RULES;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Serialize)]
struct Log<R> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<R>; 1],
}

#[derive(Serialize)]
struct Run<R> {
    tool: Value,
    invocations: [Value; 1],
    results: R,
}

pub fn write(
    to: impl Write,
    workloads: impl Iterator<Item = Entry>,
    config_maps: &[ConfigMapEntry],
    problems: &[Problem],
) -> io::Result<()> {
    let rules = RULES.iter().map(|rule| {
        json!({
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "help": {"text": rule.explanation, "markdown": rule.explanation},
            "defaultConfiguration": {"level": rule.severity},
        })
    });
    let notifications = problems.iter().map(|problem| {
        let locations = Vec::from_iter(problem.file.iter().map(|file| location(file, problem.line)));
        json!({"level": "error", "message": message(&problem.message), "locations": locations})
    });
    let of_config_maps = config_maps
        .iter()
        .flat_map(|entry| entry.findings.iter().map(move |found| result(found, &entry.to_string())));
    let run = Run {
        tool: json!({"driver": {"name": "hustings", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules)}}),
        invocations: [json!({
            "executionSuccessful": problems.is_empty(),
            "toolExecutionNotifications": Vec::from_iter(notifications),
        })],
        results: Streamed::new(workloads.flat_map(|entry| results(&entry)).chain(of_config_maps)),
    };
    write_json(to, &Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

fn results(entry: &Entry) -> Vec<Value> {
    entry.findings.iter().map(|found| result(found, &found.finding.subject(&entry.id))).collect()
}

fn result(Reported { finding, location: at, .. }: &Reported, subject: &str) -> Value {
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": message(&format!("{subject}: {}", finding.message())),
        "locations": Vec::from_iter(at.iter().map(|at| location(&at.file, Some(at.line)))),
    })
}

/// Viewers read `[text](target)` in a message as a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace('[', r"\[").replace(']', r"\]")})
}

fn location(file: &str, line: Option<usize>) -> Value {
    let scheme = if file.starts_with('/') { "file://" } else { "" };
    let artifact = json!({"uri": format!("{scheme}{}", utf8_percent_encode(file, ESCAPED_IN_A_PATH))});
    match line {
        Some(line) => {
            json!({"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line}}})
        }
        None => json!({"physicalLocation": {"artifactLocation": artifact}}),
    }
}
