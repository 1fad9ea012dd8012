//! `hustings audit`. Each rule has a case that must fire, and near ones that must not.

use std::fs;

use serde_json::{Value, json};

use crate::support::{
    live::*,
    process::{eventually, hustings, run, tool},
    server::Server,
    shape::*,
    stage::Stage,
};

pub fn audit(stage: &Stage) -> Value {
    stage.hustings("audit --format json").json()
}

/// The workloads on which a rule fired.
pub fn found(report: &Value, rule: &str) -> Vec<String> {
    let entries = report["workloads"]
        .as_array()
        .unwrap()
        .iter()
        .chain(report["leases"].as_array().into_iter().flatten());
    let fired = entries
        .filter(|entry| entry["findings"].as_array().unwrap().iter().any(|finding| finding["rule"] == rule));
    fired.map(|entry| entry["name"].as_str().unwrap().to_owned()).collect()
}

pub fn workload<'r>(report: &'r Value, name: &str) -> &'r Value {
    report["workloads"].as_array().unwrap().iter().find(|workload| workload["name"] == name).unwrap()
}

/// A scheduler whose Lease has its own name, in the test's namespace.
pub fn elector(stage: &Stage, name: &str) -> Shape {
    scheduler_on_the_clusters_lock().named(name).args(&format!(
        "--leader-elect-resource-name={name} --leader-elect-resource-namespace={}",
        stage.namespace
    ))
}

pub fn knative(version: &str) -> Shape {
    Shape::running(&format!("gcr.io/knative-releases/knative.dev/serving/cmd/controller:{version}"))
}

#[test]
fn leaderless_and_stale_leases() {
    let stage = Stage::unguarded();
    let pod = |name| stage.run(&elector(&stage, name), HOUR).remove(0);
    let [led, skewed, stuck, ..] =
        ["led", "skewed", "stuck", "ignoring", "released", "orphaned", "handing-over", "anonymous"].map(pod);
    stage.run(&elector(&stage, "starting"), 5);
    stage.apply(&elector(&stage, "stopped").replicas(0)).ok();
    stage.apply_all([
        lease("led", &identity(&led), 0),
        lease("skewed", &identity(&skewed), 180),
        lease("stuck", &identity(&stuck), HOUR),
        lease("released", "", HOUR),
        lease("orphaned", &identity("orphaned-5d8f7c9b6-zzzzz"), HOUR),
        lease("handing-over", &identity("handing-over-5d8f7c9b6-zzzzz"), 20),
        lease("anonymous", "0b1c2d3e-0000-4000-8000-000000000000", 0),
        lease("stopped", "", HOUR),
        lease("slot", "worker_1", HOUR),
        lease("uninstalled", &identity("old-5d8f7c9b6-zzzzz"), HOUR),
        lease("heartbeat", &identity("node-1"), HOUR).set(
            "/metadata/ownerReferences",
            json!([{"apiVersion": "v1", "kind": "Node", "name": "n", "uid": "1"}]),
        ),
    ]);

    let report = stage.hustings("audit --format json").exits(1).json();
    assert_eq!(found(&report, "leaderless"), ["ignoring", "orphaned", "released", "stuck"]);
    assert_eq!(found(&report, "stale-lease"), ["orphaned", "uninstalled"]);
    assert_eq!(found(&report, "shared-lock"), [""; 0]);
    assert_eq!(workload(&report, "led")["leaders"], json!([led]));
    assert_eq!(stage.kubectl("get leases -o name").stdout.lines().count(), 11);
}

#[test]
fn rbac_is_blamed_for_a_missing_leader_only_where_it_forbids_the_lease() {
    let stage = Stage::bare();
    let run = |name: &str, verbs: &str| {
        for line in [
            format!("create serviceaccount {name}"),
            format!("create role {name} --verb={verbs} --resource=leases"),
            format!("create rolebinding {name} --role={name} --serviceaccount={}:{name}", stage.namespace),
        ] {
            stage.kubectl(&line).ok();
        }
        stage
            .run(&elector(&stage, name).set("/spec/template/spec/serviceAccountName", json!(name)), HOUR)
            .remove(0)
    };
    run("allowed", "get,create,update");
    // The webhook's one review, of `update`, lets this one through.
    run("cannot-create", "get,update");
    let leader = run("given-its-lease", "get,update");
    stage.apply(&lease("given-its-lease", &identity(&leader), 0)).ok();

    let report = audit(&stage);
    assert_eq!(found(&report, "leaderless"), ["allowed", "cannot-create"]);
    assert_eq!(found(&report, "missing-lease-access"), ["cannot-create"]);
    let advises_a_role = |name| workload(&report, name).to_string().contains("kubectl create role");
    assert_eq!(["allowed", "cannot-create"].map(advises_a_role), [false, true]);
}

#[test]
fn flapping_and_shared_locks() {
    let stage = Stage::unguarded();
    let pod = |name| stage.run(&elector(&stage, name), HOUR).remove(0);
    let [flapping, calm, few, _] = ["flapping", "calm", "few", "idle"].map(pod);
    let upgraded = elector(&stage, "upgraded")
        .replicas(3)
        .stateful()
        .set("/spec/podManagementPolicy", json!("Parallel"));
    let busy = stage.run(&upgraded, HOUR).remove(0);
    (1..=3)
        .for_each(|round| drop(stage.apply(&upgraded.clone().env("ROUND", json!(round.to_string()))).ok()));
    let usurper = stage.run(&Shape::running("nginx").named("usurper"), HOUR).remove(0);
    let changed = |name, pod: &str, times: u32, last_ago| {
        lease(name, &identity(pod), 0)
            .set("/spec/leaseTransitions", json!(times))
            .set("/spec/acquireTime", json!(ago(last_ago)))
    };
    stage.apply_all([
        changed("flapping", &flapping, 40, 30),
        changed("calm", &calm, 40, 24 * HOUR),
        changed("upgraded", &busy, 9, 30),
        changed("few", &few, 2, 30),
        changed("idle", &usurper, 0, HOUR),
    ]);

    let report = audit(&stage);
    assert_eq!(found(&report, "lease-flapping"), ["flapping"]);
    assert_eq!((found(&report, "shared-lock"), found(&report, "leaderless")), (vec!["idle".into()], vec![]));
    stage
        .hustings("audit --notes")
        .ok()
        .says("deployment/usurper in")
        .says("run `hustings learn`")
        .says("it holds Lease \"idle\"");
    assert_eq!(workload(&report, "usurper")["lacksProfile"], true);
}

#[test]
fn buckets_and_grace_periods() {
    let stage = Stage::unguarded();
    let pods = stage.run(&knative("v1.23.0").named("sharded").replicas(2), HOUR);
    let [hasty, patient] = [("hasty", 30), ("patient", 90)].map(|(name, grace)| {
        stage
            .run(
                &stranger()
                    .named(name)
                    .set("/spec/template/spec/terminationGracePeriodSeconds", json!(grace)),
                HOUR,
            )
            .remove(0)
    });
    let many = [("hasty", hasty), ("patient", patient)].into_iter().flat_map(|(name, pod)| {
        (0..110).map(move |n| lease(&format!("{name}.r{n}.00-of-01"), &identity(&pod), 0))
    });
    let sharded = pods
        .iter()
        .enumerate()
        .map(|(n, pod)| lease(&format!("controller.routes.0{n}-of-02"), &identity(pod), 0));
    stage.apply_all(many.chain(sharded).map(|lease| lease.set("/spec/leaseDurationSeconds", json!(60))));

    let report = audit(&stage);
    assert_eq!(workload(&report, "sharded")["leaders"], json!(pods));
    assert_eq!(
        (found(&report, "short-grace-period"), found(&report, "stale-lease")),
        (vec!["hasty".into()], vec![])
    );

    stage.apply_all([
        lease("controller.routes.00-of-01", "", HOUR),
        lease("controller.removed.00-of-02", "", HOUR),
    ]);
    stage
        .hustings("audit")
        .says("bucket count of 1, which is now 2")
        .says("a reconciler that no longer runs");
}

#[test]
fn a_real_scheduler_leads_until_it_is_frozen() {
    let stage = Stage::unguarded();
    let on_this_host = elector(&stage, "real")
        .set("/spec/template/spec/hostNetwork", json!(true))
        .set("/spec/template/spec/nodeName", json!(hostname()));
    let pods = stage.run(&on_this_host, HOUR);
    assert_eq!(found(&audit(&stage), "leaderless"), ["real"]);

    let timings = "--leader-elect-lease-duration=12s --leader-elect-renew-deadline=9s";
    let process = start_scheduler(
        stage.plane,
        &format!("{} {timings}", on_this_host.args_line()),
        "audit-scheduler.log",
    );
    eventually("a leader", || workload(&audit(&stage), "real")["leaders"] == json!(pods));
    assert_eq!(found(&audit(&stage), "leaderless"), [""; 0]);
    process.signal("STOP");
    eventually("the alarm", || stage.hustings("audit").stdout.contains("nobody renews its Lease"));
}

#[test]
fn it_foresees_admission_and_gives_the_patches_for_git() {
    let stage = Stage::unguarded();
    let (waiting, patched) = (
        gpu_operator().named("waiting"),
        scheduler().named("patched").args("--leader-elect-renew-deadline=12s"),
    );
    let quorum = |name| {
        stranger().named(name).stateful().replicas(3).annotate("hustings.dev/leader", "label:role=primary")
    };
    let on_delete = quorum("on-delete").set("/spec/updateStrategy/type", json!("OnDelete"));
    stage.apply_all([
        waiting.clone(),
        stranger().named("unsafe").args("--leader-elect=false"),
        Shape::running("nginx"),
        quorum("rolling"),
        on_delete,
    ]);
    let stage = stage.guard("");
    stage.apply(&patched).warned("short-outage-tolerance");

    let report = audit(&stage);
    assert_eq!(
        ["waiting", "unsafe", "patched"].map(|name| &workload(&report, name)["nextChange"]),
        ["patch", "deny", "admit"]
    );
    assert_eq!(found(&report, "leader-not-last"), ["rolling"]);
    assert!(
        !stage
            .hustings("audit")
            .says("Relying on patches by hustings: 1 workload")
            .stdout
            .contains("subject")
    );

    let folder = tempfile::TempDir::new().unwrap();
    let in_git = [waiting, patched]
        .map(|shape| shape.set("/metadata/namespace", json!(stage.namespace)).0.to_string());
    fs::write(folder.path().join("all.yaml"), in_git.join("\n---\n")).unwrap();
    fs::write(
        folder.path().join("kustomization.yaml"),
        format!("resources: [all.yaml]\n{}", stage.hustings("audit --format kustomize").stdout),
    )
    .unwrap();
    let built = run(tool("kubectl").arg("kustomize").arg(folder.path()), "").ok().stdout;
    run(hustings().args(["check", "-"]), built).ok().says("2 workloads: 0 errors, 0 warnings");
}

#[test]
fn what_rbac_hides_is_named_and_the_rest_reported() {
    let stage = Stage::bare();
    stage.run(&gpu_operator().args("--leader-elect"), HOUR);
    let as_reader = format!(
        "audit --format wide --kubeconfig {}",
        stage.plane.kubeconfig_of(&stage.namespace, "default")
    );
    stage.hustings(&as_reader).exits(2).says("RBAC forbids listing deployments");

    stage.kubectl("create role reader --verb=list --resource=deployments,pods").ok();
    stage
        .kubectl(&format!(
            "create rolebinding reader --role=reader --serviceaccount={}:default",
            stage.namespace
        ))
        .ok();
    let output = stage
        .hustings(&as_reader)
        .exits(2)
        .says("Not checked for 1 controller: its running pods")
        .says("RBAC hides leases")
        .says("RBAC hides statefulsets")
        .says("<unknown>")
        .says("short-outage-tolerance");
    assert!(!output.stdout.contains("leaderless"));
}

#[test]
fn serve_exports_its_audit() {
    let stage = Stage::bare();
    let server = Server::behind(stage.plane, &stage.plane.file("kubeconfig"), &["--audit-interval=1s"]);
    stage.apply(&scheduler().args("--leader-elect-lease-duration=1h")).ok();
    let count = || server.metric(r#"hustings_audit_findings{rule="slow-failover",severity="warning"}"#);
    eventually("the finding", || count() == 1.0);
    stage.kubectl("delete deployment subject").ok();
    eventually("its end", || count() == 0.0);
}

#[test]
fn a_holder_that_is_no_pod_is_a_rival_only_where_it_cannot_be_one_of_ours() {
    let stage = Stage::unguarded();
    stage.run(&elector(&stage, "second"), HOUR);
    stage.run(&elector(&stage, "on-host").set("/spec/template/spec/hostNetwork", json!(true)), HOUR);
    stage.run(&stranger().named("nameless").args("--leader-elect"), HOUR);
    stage.apply_all([
        lease("second", &identity("control-plane-vm"), 0),
        lease("on-host", &identity("ip-10-0-1-23"), 0),
        lease("disks", "1700000000000-8081-disks", 0),
    ]);
    let report = audit(&stage);
    assert_eq!(
        (found(&report, "shared-lock"), found(&report, "leaderless")),
        (vec!["second".into()], vec![])
    );
}

#[test]
fn one_containers_lease_does_not_vouch_for_anothers() {
    let stage = Stage::unguarded();
    let mut shape = elector(&stage, "pair");
    let sidecar = json!({"name": "attacher", "image": "sig-storage/csi-attacher:v4.8.0", "args": ["--leader-election"]});
    shape.0["spec"]["template"]["spec"]["containers"].as_array_mut().unwrap().push(sidecar);
    let pod = stage.run(&shape, HOUR).remove(0);
    stage.apply(&lease("external-attacher-leader-disks", &pod, 0)).ok();
    assert_eq!(found(&audit(&stage), "leaderless"), ["pair"]);
}

#[test]
fn sidecars_need_a_lease_each() {
    let stage = Stage::unguarded();
    let mut shape = Shape::running("sig-storage/csi-provisioner:v5.2.0").args("--leader-election");
    let sidecar = json!({"name": "attacher", "image": "sig-storage/csi-attacher:v4.8.0", "args": ["--leader-election"]});
    shape.0["spec"]["template"]["spec"]["containers"].as_array_mut().unwrap().push(sidecar);
    let pod = stage.run(&shape, HOUR).remove(0);
    let started = json!([{"op": "add", "path": "/status/startTime", "value": ago(HOUR)}]);
    stage.kubectl(&format!("patch pod {pod} --subresource=status --type=json -p '{started}'")).ok();
    stage.apply(&lease("disks", &pod, 0)).ok();
    stage.hustings("audit").ok().says("2 containers elect, but hold only 1 Lease");
    stage.apply(&lease("external-attacher-leader-disks", &pod, 0)).ok();
    assert_eq!(found(&audit(&stage), "leaderless"), [""; 0]);
}

#[test]
fn a_lease_of_some_other_pod_vouches_for_no_workload() {
    let stage = Stage::unguarded();
    let on_host = |shape: Shape| {
        shape
            .set("/spec/template/spec/hostNetwork", json!(true))
            .set("/spec/template/spec/nodeName", json!("cp-1"))
    };
    stage.run(&on_host(stranger().args("--leader-elect")), HOUR);
    let pod = |name: &str, shape: Shape| {
        Shape(
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": shape.template()["spec"]}),
        )
    };
    stage.apply_all([
        pod("agent-x7k2p", stranger()),
        lease("agent", &identity("agent-x7k2p"), 0),
        pod("static-cp-1", on_host(stranger())),
        lease("static", &identity("cp-1"), 0),
    ]);
    assert_eq!(found(&audit(&stage), "leaderless"), ["subject"]);
}

#[test]
fn a_released_lease_of_unknown_name_gets_the_whole_failover_time() {
    let stage = Stage::unguarded();
    let timings = "--leader-elect-lease-duration=137s --leader-elect-renew-deadline=107s --leader-elect-retry-period=26s";
    stage.run(&stranger().args(&format!("--leader-elect {timings}")), HOUR);
    for (released_ago, expected) in [(45, &[][..]), (HOUR, &["subject"])] {
        stage.apply(&lease("whatever", "", released_ago)).ok();
        assert_eq!(found(&audit(&stage), "leaderless"), expected);
    }
}

#[test]
fn a_holder_in_another_namespace_is_a_rival_and_is_not_gone() {
    let [ours, theirs] = [(); 2].map(|()| Stage::unguarded());
    ours.run(&elector(&ours, "twin"), HOUR);
    let holder = theirs.run(&elector(&ours, "twin"), HOUR).remove(0);
    ours.apply_all([
        lease("twin", &identity(&holder), 0),
        lease("lapsed", &format!("{holder}-external-twin"), HOUR),
        lease("left", "old-5d8f7c9b6-zzzzz-external-old", HOUR),
    ]);
    let report = audit(&ours);
    assert_eq!(
        (found(&report, "shared-lock"), found(&report, "stale-lease")),
        (vec!["twin".into()], vec!["left".into()])
    );
    ours.hustings("audit").says(r#"pod "old-5d8f7c9b6-zzzzz", which is gone"#);
}
