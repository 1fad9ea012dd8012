//! What SARIF 2.1.0 requires of a log, on one that has findings of every severity and a file that cannot be read.

use std::{collections::BTreeSet, fs};

use serde_json::Value;

use crate::support::{
    process::{hustings, run},
    shape::*,
};

/// The schema allows no key that it does not know, so a misspelt one makes the whole log invalid.
#[track_caller]
fn has_keys(object: &Value, required: &[&str], optional: &[&str]) {
    let keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    assert!(required.iter().all(|key| keys.contains(key)), "{object}");
    assert!(keys.iter().all(|key| required.contains(key) || optional.contains(key)), "{object}");
}

#[track_caller]
fn items(array: &Value) -> &[Value] {
    let items = array.as_array().unwrap();
    assert!(!items.is_empty());
    items
}

#[track_caller]
fn is_message(message: &Value) {
    has_keys(message, &["text"], &["markdown"]);
    assert_ne!(message["text"].as_str().unwrap(), "");
}

#[track_caller]
fn is_level(level: &Value) {
    assert!(["none", "note", "warning", "error"].contains(&level.as_str().unwrap()));
}

#[track_caller]
fn is_located(item: &Value, uri: &str) {
    for location in items(&item["locations"]) {
        has_keys(location, &["physicalLocation"], &[]);
        let place = &location["physicalLocation"];
        has_keys(place, &["artifactLocation", "region"], &[]);
        assert_eq!(place["artifactLocation"]["uri"], uri);
        assert!(place["region"]["startLine"].as_u64().unwrap() >= 1);
    }
}

#[test]
fn the_log_has_the_required_shape() {
    let folder = tempfile::TempDir::new().unwrap();
    let workloads =
        [gpu_operator().args("--leader-elect"), stranger().named("off").args("--leader-elect=false")];
    fs::write(folder.path().join("a #1.yaml"), workloads.map(|shape| shape.0.to_string()).join("\n---\n"))
        .unwrap();
    fs::write(folder.path().join("broken.yaml"), "apiVersion: apps/v1\nkind: [\n").unwrap();
    let log = run(hustings().current_dir(&folder).args(["check", "--format=sarif", "."]), "").exits(2).json();

    has_keys(&log, &["version", "runs"], &["$schema"]);
    assert_eq!(log["version"], "2.1.0");
    let run = &log["runs"][0];
    has_keys(run, &["tool", "results", "columnKind"], &["invocations"]);
    has_keys(&run["tool"], &["driver"], &[]);
    has_keys(&run["tool"]["driver"], &["name", "rules"], &["version", "informationUri"]);

    let mut ids = BTreeSet::new();
    for rule in items(&run["tool"]["driver"]["rules"]) {
        has_keys(rule, &["id", "shortDescription", "fullDescription", "help"], &["defaultConfiguration"]);
        assert!(ids.insert(rule["id"].as_str().unwrap()), "{rule}");
        is_message(&rule["shortDescription"]);
        is_message(&rule["fullDescription"]);
        assert!(rule["fullDescription"]["text"].as_str().unwrap().len() <= 1024, "GitHub's limit: {rule}");
        is_message(&rule["help"]);
        is_level(&rule["defaultConfiguration"]["level"]);
    }

    let mut levels = BTreeSet::new();
    for result in items(&run["results"]) {
        has_keys(result, &["ruleId", "level", "message", "locations"], &[]);
        assert!(ids.contains(result["ruleId"].as_str().unwrap()), "{result}");
        levels.insert(result["level"].as_str().unwrap());
        is_message(&result["message"]);
        is_located(result, "a%20%231.yaml");
        let region = &result["locations"][0]["physicalLocation"]["region"];
        has_keys(region, &["startLine", "startColumn", "endLine", "endColumn"], &[]);
    }
    assert_eq!(Vec::from_iter(levels), ["error", "note", "warning"]);

    let invocation = &run["invocations"][0];
    has_keys(invocation, &["executionSuccessful"], &["toolExecutionNotifications"]);
    assert_eq!(invocation["executionSuccessful"], false);
    for notification in items(&invocation["toolExecutionNotifications"]) {
        has_keys(notification, &["message"], &["level", "locations"]);
        is_level(&notification["level"]);
        is_message(&notification["message"]);
        is_located(notification, "broken.yaml");
    }
}
