//! Tables for attribution. Objects are written `NAMESPACE/NAME`.

use std::collections::HashSet;

use k8s_openapi::jiff::Timestamp;
use serde_json::json;

use super::{expected::Workloads, holding_pod::HoldingPods, *};
use crate::engine::workload::{Kind, WorkloadId};

const NOW: i64 = 1_000_000;
const HOUR: i64 = 3600;
const UUID: &str = "0b1c2d3e-0000-4000-8000-000000000000";

/// Its name says whose it is: `app-HASH-SUFFIX` is a Deployment's, `db-0` a StatefulSet's, and any other nobody's.
fn pod(path: &str) -> RunningPod {
    let (namespace, name) = path.split_once('/').unwrap();
    let owners = match name.rsplit_once('-') {
        Some((set, "0" | "1")) => json!([{"kind": "StatefulSet", "name": set}]),
        Some((set, _)) if set.ends_with("-7d9c5b6f4") => json!([{"kind": "ReplicaSet", "name": set}]),
        _ => json!([]),
    };
    serde_json::from_value(
        json!({"metadata": {"namespace": namespace, "name": name, "ownerReferences": owners}}),
    )
    .unwrap()
}

/// On the network of the node `node`.
fn on_node(path: &str) -> RunningPod {
    let mut pod = pod(path);
    pod.spec.host_network = true;
    pod.spec.node_name = "node".into();
    pod
}

/// A Lease of `NAMESPACE/?` has a name that is not known.
fn workload(path: &str, leases: &[&str]) -> ExpectedLeases {
    let (namespace, name) = path.split_once('/').unwrap();
    let kind = if name == "db" { Kind::StatefulSet } else { Kind::Deployment };
    let leases = leases.iter().map(|path| path.split_once('/').unwrap()).map(|(a, b)| (a.into(), b.into()));
    ExpectedLeases {
        id: WorkloadId { namespace: namespace.into(), kind, name: name.into() },
        lease_namespaces: leases.clone().map(|(namespace, _)| namespace).collect(),
        named_leases: leases.filter(|(_, name)| name != "?").collect(),
    }
}

fn lease(path: &str, identity: &str, renewed_ago: i64) -> Lease {
    let (namespace, name) = path.split_once('/').unwrap();
    let renewed = Timestamp::from_second(NOW - renewed_ago).unwrap();
    let spec = json!({"holderIdentity": identity, "leaseDurationSeconds": 15, "renewTime": renewed});
    serde_json::from_value(json!({"metadata": {"namespace": namespace, "name": name}, "spec": spec})).unwrap()
}

fn held(path: &str, host: &str) -> Lease {
    lease(path, &format!("{host}_{UUID}"), 0)
}

/// The pod that holds `a/lock` under this hostname.
fn holding_pod(host: &str, pods: &[RunningPod], workloads: &[ExpectedLeases]) -> Option<String> {
    let (leases, hosts) = ([held("a/lock", host)], Hosts::new(pods));
    let pod = HoldingPods::new(&leases, &hosts, &Workloads::new(workloads)).of(&leases[0])?;
    Some(format!("{}/{}", pod.metadata.namespace, pod.name()))
}

const APP: &str = "a/app-7d9c5b6f4-x2x7k";
const APP_HOST: &str = "app-7d9c5b6f4-x2x7k";
const OTHER: &str = "b/other-7d9c5b6f4-q4m8z";

#[test]
fn the_pod_with_the_strongest_evidence_holds_the_lease_in_any_order() {
    let cases = [
        ("a generated name, anywhere", "other-7d9c5b6f4-q4m8z", vec![pod(OTHER)], vec![], Some(OTHER)),
        ("a plain name, elsewhere", "db-0", vec![pod("b/db-0")], vec![workload("b/db", &[])], None),
        ("the same namespace", "db-0", vec![pod("a/db-0"), pod("b/db-0")], vec![], Some("a/db-0")),
        (
            "electing there beats running there",
            "db-0",
            vec![pod("a/db-0"), pod("b/db-0")],
            vec![workload("a/db", &[]), workload("b/db", &["a/?"])],
            Some("b/db-0"),
        ),
        (
            "naming the Lease beats electing there",
            "db-0",
            vec![pod("a/db-0"), pod("b/db-0")],
            vec![workload("a/db", &["a/?"]), workload("b/db", &["a/lock"])],
            Some("b/db-0"),
        ),
        (
            "two workloads name the Lease",
            "db-0",
            vec![pod("a/db-0"), pod("b/db-0")],
            vec![workload("a/db", &["a/lock"]), workload("b/db", &["a/lock"])],
            None,
        ),
        ("the node alone, for nobody's pod", "node", vec![on_node("b/agent")], vec![], Some("b/agent")),
        ("the node alone, for a workload", "node", vec![on_node(APP)], vec![workload("a/app", &[])], None),
        (
            "its own name, on a node's network",
            APP_HOST,
            vec![on_node(APP)],
            vec![workload("a/app", &[])],
            Some(APP),
        ),
        (
            "the node, and a Lease of unknown name",
            "node",
            vec![on_node(APP), on_node("a/agent")],
            vec![workload("a/app", &["a/?"])],
            Some(APP),
        ),
        (
            "the node, and another Lease",
            "node",
            vec![on_node(APP)],
            vec![workload("a/app", &["a/own"])],
            None,
        ),
        (
            "a static pod beats electing there",
            "node",
            vec![on_node(APP), on_node("a/lock-node"), on_node("a/locksmith-node"), on_node("b/lock-node")],
            vec![workload("a/app", &["a/?"])],
            Some("a/lock-node"),
        ),
        (
            "naming the Lease beats a static pod",
            "node",
            vec![on_node(APP), on_node("a/lock-node")],
            vec![workload("a/app", &["a/lock"])],
            Some(APP),
        ),
        (
            "two pods of one workload do not outvote another",
            "node",
            vec![on_node(APP), on_node("a/app-7d9c5b6f4-zzzzz"), on_node(OTHER)],
            vec![workload("a/app", &["a/?"]), workload("b/other", &["a/?"])],
            None,
        ),
    ];
    for (case, host, mut pods, workloads, expected) in cases {
        for _ in 0..pods.len() {
            assert_eq!(holding_pod(host, &pods, &workloads).as_deref(), expected, "{case}");
            pods.rotate_left(1);
        }
    }
}

#[test]
fn a_crowded_node_does_not_hide_a_holder_from_another_namespace() {
    let mut pods: Vec<_> = (0..200).map(|n| on_node(&format!("a/agent{n}"))).collect();
    pods.push(on_node(OTHER));
    assert_eq!(holding_pod("node", &pods, &[workload("b/other", &["a/lock"])]).as_deref(), Some(OTHER));
}

fn attribute(
    pods: Vec<RunningPod>,
    leases: Vec<Lease>,
    workloads: &[ExpectedLeases],
) -> (Vec<LiveState>, OtherLeases) {
    PodsAndLeases { now: NOW, pods, leases, lease_namespaces: None }.attribute(workloads)
}

fn holders(state: &LiveState) -> Vec<Holder> {
    state.leases.iter().map(|entry| entry.holder.clone()).collect()
}

#[test]
fn a_workload_that_names_a_lease_learns_who_holds_it() {
    let rival = |who: &str| Holder::Rival(who.into());
    let cases = [
        (held("a/lock", APP_HOST), Holder::Own(APP_HOST.into())),
        (held("a/lock", "app-7d9c5b6f4-zzzzz"), Holder::Gone("app-7d9c5b6f4-zzzzz".into())),
        (held("a/lock", "other-7d9c5b6f4-q4m8z"), rival("deployment/other in b")),
        (held("a/lock", "agent"), rival("pod/agent in a")),
        (held("a/lock", "app-vm"), rival(r#"a process on host "app-vm""#)),
        (lease("a/lock", "", 0), Holder::Released),
        (lease("a/lock", UUID, 0), Holder::Unknown),
        (lease("a/lock", "worker_1", 0), Holder::Unknown),
    ];
    let workloads = [workload("a/app", &["a/lock"]), workload("b/other", &[])];
    for (lease, holder) in cases {
        let (states, _) = attribute(vec![pod(APP), pod(OTHER), pod("a/agent")], vec![lease], &workloads);
        assert_eq!(holders(&states[0]), [holder]);
    }
}

#[test]
fn any_hostname_may_be_that_of_a_workload_on_a_nodes_network() {
    let workloads = [workload("a/app", &["a/lock"])];
    let (states, _) = attribute(vec![on_node(APP)], vec![held("a/lock", "ip-10-0-1-23")], &workloads);
    assert_eq!(holders(&states[0]), [Holder::Unknown]);
}

#[test]
fn a_lease_that_nobody_names_goes_by_its_holder_or_its_programs_other_buckets() {
    let leases = vec![
        lease("a/app.routes.01-of-03", "", 0),
        held("a/app.routes.00-of-03", APP_HOST),
        lease("a/app.routes.02-of-03", UUID, 0),
        held("a/earlier", "app-7d9c5b6f4-zzzzz"),
        lease("a/webhook.routes.00-of-03", "", 0),
        lease("b/app.routes.00-of-03", "", 0),
    ];
    let (states, _) = attribute(vec![pod(APP)], leases, &[workload("a/app", &["a/?"])]);
    let gone = Holder::Gone("app-7d9c5b6f4-zzzzz".into());
    assert_eq!(holders(&states[0]), [Holder::Own(APP_HOST.into()), gone, Holder::Released, Holder::Unknown]);
}

#[test]
fn a_lease_that_concerns_no_workload_may_be_anyones_or_is_abandoned() {
    let mut heartbeat = lease("a/x", "old-7d9c5b6f4-zzzzz", HOUR);
    heartbeat.is_heartbeat = true;
    let cases = [
        ("held by a name that fits no pod", lease("a/x", UUID, 0), Some(0), false),
        ("just released", lease("a/x", "", 5), Some(0), false),
        ("released long ago", lease("a/x", "", HOUR), Some(HOUR), false),
        ("in another namespace", lease("b/x", UUID, 0), None, false),
        ("held by nobody's pod", held("a/x", "agent"), None, false),
        ("lapsed, and its pod is gone", lease("a/x", "old-7d9c5b6f4-zzzzz", HOUR), None, true),
        ("lapsed, and its pod is there", lease("a/x", &format!("agent_{UUID}"), HOUR), None, false),
        ("lapsed, and it names no host", lease("a/x", UUID, HOUR), None, false),
        ("a node's heartbeat", heartbeat, None, false),
    ];
    for (case, lease, age, is_abandoned) in cases {
        let (states, OtherLeases { abandoned, .. }) =
            attribute(vec![pod(APP), pod("a/agent")], vec![lease], &[workload("a/app", &["a/?"])]);
        assert_eq!(holders(&states[0]), [], "{case}");
        assert_eq!((states[0].unclaimed_lease_age, !abandoned.is_empty()), (age, is_abandoned), "{case}");
    }
}

#[test]
fn a_workload_gets_its_own_pods_and_knows_whether_its_leases_were_listed() {
    let mut listed = PodsAndLeases {
        pods: vec![pod(OTHER), pod(APP), pod("a/agent")],
        lease_namespaces: Some(HashSet::new()),
        ..PodsAndLeases::default()
    };
    listed.add_leases(Some("a"), Vec::new(), NOW);
    let (states, _) = listed.attribute(&[workload("a/app", &["a/?"]), workload("b/other", &["a/?", "b/?"])]);
    assert_eq!(Vec::from_iter(states[0].pods.iter().map(RunningPod::name)), [APP_HOST]);
    let sight: Vec<_> = states.iter().map(|state| (state.sees_its_leases, state.sees_all_leases)).collect();
    assert_eq!(sight, [(true, false), (false, false)]);
}
