//! One replica without election, under the chart and as the manual describes it.

use std::fs;

use serde_json::Value;

use crate::support::{install::Install, manual::recipe, process::eventually, shape::*};

const OFF: &str = "--leader-elect=false";

#[test]
fn election_is_dropped_comes_back_and_is_not_guarded_like_a_switch_that_we_turned_on() {
    let install = Install::new("");
    let server = install.serve();
    let folder = tempfile::TempDir::new().unwrap();
    let shell = |script: &str| install.plane.shell(&script.replace("/NAME", "/subject"), folder.path());
    let stored = |name: &str| Shape(install.kubectl(&format!("get deployment/{name} -o json")).ok().json());

    let manifest = untunable().args("--leader-elect");
    install.send("apply", &manifest).silent();
    shell(&recipe("decisions.md", "one-replica-election=drop")).ok().says("an eviction or a lost node");
    assert_eq!(stored("subject").args_line(), OFF);

    // It elects by default, so its manifest has no word of election for the guard to find.
    let by_default = Shape::running("public.ecr.aws/eks/aws-load-balancer-controller:v3.5.0")
        .named("by-default")
        .args("--v=2")
        .recreate()
        .annotate("hustings.dev/one-replica-election", "drop");
    install.send("apply", &by_default).warned("short-outage-tolerance");
    let dropped = stored("by-default");
    install.send("apply", &by_default).silent();
    assert_eq!(stored("by-default").template(), dropped.template());

    fs::write(folder.path().join("manifest.json"), by_default.0.to_string()).unwrap();
    shell("hustings check --fix manifest.json").ok().says("an eviction or a lost node");
    let fixed: Value =
        serde_json::from_slice(&fs::read(folder.path().join("manifest.json")).unwrap()).unwrap();
    assert_eq!(Shape(fixed).args_line(), dropped.args_line());
    shell("hustings audit -n default --format json").says("hustings turned election off");
    shell("hustings audit -n default --format kustomize").says("# This turns election off");
    install.kubectl("autoscale deployment/by-default --max=3").ok();
    shell("hustings audit -n default --config <(echo mode: enforce)")
        .exits(1)
        .says("survives  turn election on");
    install.kubectl("delete hpa by-default").ok();

    let rolling = r#"patch deployment/subject -p '{"spec":{"strategy":{"type":"RollingUpdate"}}}'"#;
    install.kubectl(rolling).denied("unsafe-transition").says("one-replica-election=keep");
    let denial = install.kubectl("scale deployment/subject --replicas=2").denied("unelected-replicas").stderr;
    // With no kubelet no rollout ends, so there is none to wait for.
    let command = denial.lines().find(|line| line.contains("kubectl annotate")).unwrap();
    shell(&format!("{command} --watch=false")).warned("lost-patch");
    assert_eq!(stored("subject").args_line(), "--leader-elect");
    eventually("the scale-up", || install.kubectl("scale deployment/subject --replicas=2").status == 0);

    let two = by_default.clone().replicas(2);
    for verb in ["apply", "apply --server-side --force-conflicts"] {
        let answer =
            install.send(&format!("{verb} --dry-run=server -o json"), &two).warned("unsafe-transition");
        assert_eq!(Shape(answer.json()).args_line(), "--v=2");
    }

    let switched = gpu_operator().named("switched").args("--v=2");
    install.send("apply", &switched).warned("unelected-rollout");
    drop(server);
    install.send("apply", &switched).exits(1).says("with which hustings turned election on");
    install.send("apply", &by_default).silent();
    assert_eq!(stored("by-default").args_line(), "--v=2");
}
