//! `check` on what is no Deployment or StatefulSet: Pods, ClusterServiceVersions and lone election ConfigMaps.

use serde_json::{Value, json};

use crate::support::{
    process::{Output, hustings, run},
    shape::*,
};

const OPERATOR: &str = include_str!("../fixtures/cluster-service-version.yaml");
const CONFIG: &str = "\
apiVersion: v1
kind: ConfigMap
metadata: {name: config-leader-election, namespace: serving}
data:
  _example: text
  renew-deadline: 90s
  buckets: many
";

fn check(options: &str, input: &str) -> Output {
    run(hustings().arg("check").args(options.split_whitespace()).arg("-"), input)
}

/// The rule and line of each error and warning under one key of the JSON report.
fn findings(input: &str, key: &str) -> Vec<(String, usize)> {
    let report = check("--format json", input).json();
    assert_eq!(report["problems"], json!([]));
    let entries = report[key].as_array().into_iter().flatten();
    let found = entries.flat_map(|entry| entry["findings"].as_array().unwrap());
    let brief =
        |found: &Value| (found["rule"].as_str().unwrap().into(), found["line"].as_u64().unwrap() as usize);
    found.filter(|found| found["severity"] != "note").map(brief).collect()
}

fn at(rule: &str, text: &str, part: &str) -> (String, usize) {
    (rule.into(), text.lines().position(|line| line.contains(part)).unwrap() + 1)
}

#[test]
fn a_cluster_service_version_is_marked_and_fixed_in_place() {
    assert_eq!(findings(OPERATOR, "workloads"), [at("unelected-rollout", OPERATOR, "gpu-operator:v25")]);
    let entry = &check("--format json", OPERATOR).json()["workloads"][1];
    assert_eq!(
        [&entry["kind"], &entry["name"], &entry["namespace"]],
        [&json!("Deployment"), &json!("gpu"), &Value::Null]
    );

    let last = "                      - --leader-lease-renew-deadline=90s\n";
    let fixed = OPERATOR.replace(last, &format!("{last}                      - --leader-elect=true\n"));
    assert_eq!(check("--fix", OPERATOR).ok().stdout, fixed);

    let annotated =
        OPERATOR.replace("capabilities: Basic Install", "ignore.hustings.dev/unelected-rollout: accepted");
    assert_eq!(findings(&annotated, "workloads"), []);
    let misspelt = OPERATOR.replace("capabilities:", "hustings.dev/mood:");
    assert_eq!(findings(&misspelt, "workloads")[0], at("bad-annotation", &misspelt, "mood"));
    check("", &OPERATOR.replace("replicas: 1", "replicas: one")).exits(2).says("spec.replicas");
}

#[test]
fn its_permissions_are_its_rbac() {
    let electing = OPERATOR.replace("- --v=2", "- --leader-elect");
    for key in ["permissions:", "clusterPermissions:"] {
        let granted = electing.replace("permissions:", key);
        assert_eq!(findings(&granted, "workloads"), []);
        let denied = granted.replace("[get, create, update]", "[get]");
        assert_eq!(findings(&denied, "workloads"), [at("missing-lease-access", &denied, "gpu-operator:v25")]);
    }
    let never_leads = OPERATOR.replace("[leases]", "[widgets]");
    assert_eq!(check("--fix", &never_leads).exits(1).says("would never lead").stdout, never_leads);
}

#[test]
fn a_pod_is_judged_unless_it_is_owned_or_runs_once() {
    let invalid = scheduler().args("--leader-elect-renew-deadline=20s").pod();
    let text = serde_json::to_string_pretty(&invalid.0).unwrap();
    assert_eq!(findings(&text, "workloads"), [at("invalid-timing", &text, "=20s")]);
    for other in [
        invalid.clone().annotate("helm.sh/hook", "test"),
        invalid.clone().set("/spec/restartPolicy", json!("Never")),
        invalid.set("/metadata/ownerReferences", json!([{"kind": "Job", "name": "job"}])),
        Shape::running("nginx").pod(),
        gpu_operator().args("--leader-elect=false").pod(),
    ] {
        assert_eq!(findings(&other.0.to_string(), "workloads"), [], "{other:?}");
    }
    let debugging = Shape::running("busybox").named("debug-the-operator").pod();
    assert_eq!(
        check("--format json", &debugging.0.to_string()).json()["workloads"][0]["findings"],
        json!([])
    );
}

#[test]
fn the_control_planes_manifests_draw_only_their_timings() {
    let own = |name| {
        scheduler_on_the_clusters_lock().named(name).pod().set("/metadata/namespace", json!("kube-system")).0
    };
    let binding = json!({
        "apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRoleBinding", "metadata": {"name": "b"},
        "roleRef": {"kind": "ClusterRole", "name": "nothing"}, "subjects": [{"kind": "ServiceAccount", "name": "default"}],
    });
    let role = json!({"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": "nothing"}});
    let account = json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default"}});
    let bundle =
        json!([own("kube-scheduler"), own("kube-scheduler-cp-2"), binding, role, account]).to_string();
    assert_eq!(findings(&bundle, "workloads"), vec![("short-outage-tolerance".into(), 1); 2]);
    assert_eq!(findings(&check("--fix", &bundle).ok().stdout, "workloads"), []);
    assert!(findings(&own("second").to_string(), "workloads").contains(&("shared-lock".into(), 1)));
}

#[test]
fn a_lone_election_config_map_is_reported_in_every_format() {
    let expected = [at("malformed-flag", CONFIG, "buckets"), at("invalid-timing", CONFIG, "renew-deadline")];
    assert_eq!(findings(CONFIG, "configMaps"), expected);
    check("", CONFIG)
        .exits(1)
        .says("configmap/config-leader-election in serving")
        .says("6 |   renew-deadline")
        .says("2 errors");
    let results =
        &check("--format sarif --stdin-filename a.yaml", CONFIG).exits(1).json()["runs"][0]["results"];
    assert_eq!(results[1]["locations"][0]["physicalLocation"]["region"]["startLine"], 6);
    for options in ["--format json", "--format kustomize", "--fix"] {
        check(options, CONFIG).exits(1);
    }
    assert_eq!(findings(&CONFIG.replace("config-leader-election", "other"), "configMaps"), []);
}

#[test]
fn a_config_map_with_a_reader_is_judged_only_there() {
    let with_reader = |namespace: &str| {
        let reader = crate::audit::knative("v1.23.0").set("/metadata/namespace", json!(namespace));
        format!("{CONFIG}---\n{}", reader.0)
    };
    for namespace in ["serving", ""] {
        assert_eq!(findings(&with_reader(namespace), "configMaps"), []);
        assert_eq!(findings(&with_reader(namespace), "workloads").len(), 2);
    }
    assert_eq!(findings(&with_reader("elsewhere"), "configMaps").len(), 2);
}
