//! `check`, `audit` and the webhook each find their facts in their own way. On the same objects they must agree.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{
    http::{Client, review},
    process::{hustings, run, wait_for},
    server::Server,
    shape::*,
    stage::Stage,
};

/// `audit` asks about RBAC only where pods run, and none does here.
const NOT_AUDITED: &str = "missing-lease-access";

fn object(api_version: &str, kind: &str, name: &str, mut rest: Value) -> Shape {
    rest["apiVersion"] = json!(api_version);
    rest["kind"] = json!(kind);
    Shape(rest).set("/metadata/name", json!(name))
}

fn autoscaler(name: &str, kind: &str, target: &str, most: u32) -> Shape {
    let target = json!({"apiVersion": "apps/v1", "kind": kind, "name": target});
    let spec = json!({"scaleTargetRef": target, "maxReplicas": most});
    object("autoscaling/v2", "HorizontalPodAutoscaler", name, json!({"spec": spec}))
}

fn account(name: &str, verbs: &[&str]) -> [Shape; 3] {
    let rbac = "rbac.authorization.k8s.io/v1";
    let rule = json!({"apiGroups": ["coordination.k8s.io"], "resources": ["leases"], "verbs": verbs});
    let role = json!({"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": name});
    let binding = json!({"roleRef": role, "subjects": [{"kind": "ServiceAccount", "name": name}]});
    [
        object("v1", "ServiceAccount", name, json!({})),
        object(rbac, "Role", name, json!({"rules": [rule]})),
        object(rbac, "RoleBinding", name, binding),
    ]
}

fn surroundings() -> Vec<Shape> {
    let data = json!({"on": "false", "renew": "20s", "config.yaml": "leaderElection: {leaderElect: false}"});
    let mut objects = vec![
        object("v1", "ConfigMap", "settings", json!({"data": data})),
        autoscaler("wide", "Deployment", "scaled", 5),
        autoscaler("within-one", "Deployment", "scaled", 1),
        autoscaler("single", "Deployment", "unscaled", 1),
        autoscaler("other-kind", "StatefulSet", "unscaled", 5),
    ];
    objects.extend(account("writer", &["get", "create", "update"]));
    objects.extend(account("reader", &["get"]));
    objects
}

/// Each workload, with the rules that it breaks. Only its surroundings can tell which those are.
fn workloads(namespace: &str) -> Vec<(Shape, &'static [&'static str])> {
    let from_settings = |key| json!({"configMapKeyRef": {"name": "settings", "key": key}});
    let unelected = || stranger().args("--leader-elect=false").recreate();
    let elector = |name: &str, lock: &str, account: &str| {
        let lock =
            format!("--leader-elect-resource-name={lock} --leader-elect-resource-namespace={namespace}");
        scheduler_on_the_clusters_lock()
            .named(name)
            .args(&format!("{lock} --leader-elect-lease-duration=97s --leader-elect-renew-deadline=63s"))
            .set("/spec/template/spec/serviceAccountName", json!(account))
    };
    let by_variable = gpu_operator().args("--leader-elect=$(ON)").env("ON", from_settings("on"));
    let by_file = scheduler().args("--config=/c/config.yaml").mounting("settings", "/c");
    let invalid = Shape::running("ghcr.io/kedacore/keda:2.16.0")
        .args("--leader-elect")
        .env("KEDA_OPERATOR_LEADER_ELECTION_RENEW_DEADLINE", from_settings("renew"))
        .set("/spec/template/spec/serviceAccountName", json!("writer"));
    vec![
        (unelected().named("scaled"), &["unelected-replicas"]),
        (unelected().named("unscaled"), &[]),
        (by_variable.named("by-variable"), &["unelected-rollout"]),
        (by_file.named("by-file"), &["unelected-rollout"]),
        (invalid.named("invalid"), &["invalid-timing"]),
        (elector("sound", "sound", "writer"), &[]),
        (
            gpu_operator().set("/spec/template/spec/serviceAccountName", json!("writer")).named("absent"),
            &["unelected-rollout"],
        ),
        (elector("first-twin", "twins", "writer"), &["shared-lock"]),
        (elector("second-twin", "twins", "writer").stateful(), &["shared-lock"]),
        (elector("stopped", "sound", "writer").replicas(0), &[]),
        (elector("forbidden", "forbidden", "reader"), &[NOT_AUDITED]),
    ]
}

/// What enforce mode does about each rule. Notes are left out, as the webhook gives none.
type Effects = BTreeMap<String, &'static str>;

fn reported(report: &Value, name: &Value) -> Effects {
    let workload =
        report["workloads"].as_array().unwrap().iter().find(|entry| entry["name"] == *name).unwrap();
    let findings =
        workload["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] != "note");
    let effect = |finding: &Value| match (finding["fixable"] == true, finding["severity"] == "error") {
        (true, _) => "patch",
        (false, true) => "deny",
        (false, false) => "warn",
    };
    findings.map(|finding| (finding["rule"].as_str().unwrap().to_owned(), effect(finding))).collect()
}

/// In `warn` mode every finding is a warning that starts with its rule. A server that is still starting says `not-judged`.
fn warned_of(webhook: &mut Client, workload: &Shape) -> Effects {
    let mut review = review(workload);
    review["request"]["namespace"] = workload.0["metadata"]["namespace"].clone();
    let effect = |warning: &Value| {
        let (rule, text) = warning.as_str().unwrap().split_once(':').unwrap();
        let effect =
            ["patch", "deny"].into_iter().find(|effect| text.contains(&format!("would {effect} this")));
        (rule.to_owned(), effect.unwrap_or("warn"))
    };
    wait_for("a whole judgement", || {
        let answer = webhook.post("/validate", review.to_string()).json();
        let effects: Effects =
            answer["response"]["warnings"].as_array().into_iter().flatten().map(effect).collect();
        (!effects.contains_key("not-judged")).then_some(effects)
    })
}

#[test]
fn files_lists_and_look_ups_give_the_same_findings() {
    let stage = Stage::bare();
    let placed = |shape: Shape| shape.set("/metadata/namespace", json!(stage.namespace));
    let workloads: Vec<_> =
        workloads(&stage.namespace).into_iter().map(|(shape, rules)| (placed(shape), rules)).collect();
    let mut objects: Vec<_> = surroundings().into_iter().map(placed).collect();
    objects.extend(workloads.iter().map(|(shape, _)| shape.clone()));

    let bundle = Vec::from_iter(objects.iter().map(|shape| shape.0.to_string())).join("\n---\n");
    let checked = run(hustings().args(["check", "--format=json", "-"]), bundle).exits(1).json();
    stage.apply_all(objects);
    let audited = stage.hustings("audit --format json").exits(1).json();
    let server = Server::behind(stage.plane, &stage.plane.file("kubeconfig"), &["--mode=warn"]);
    let mut webhook = Client::tls(&server.address, &stage.plane.read("ca.crt")).unwrap();

    for (workload, rules) in &workloads {
        let name = &workload.0["metadata"]["name"];
        let mut effects = reported(&checked, name);
        assert_eq!(Vec::from_iter(effects.keys()), *rules, "check, on {name}");
        assert_eq!(warned_of(&mut webhook, workload), effects, "the webhook, on {name}");
        effects.remove(NOT_AUDITED);
        assert_eq!(reported(&audited, name), effects, "audit, on {name}");
    }
}
