//! One dry-run create, again and again, through a real API server: hustings beside CEL policies, and beside webhooks
//! that do nothing.

use std::time::Instant;

use crate::{
    idle_webhook,
    measure::{median, turns},
    support::{
        http::{Client, Reply},
        plane::Plane,
        process::{ROOT, eventually},
        server::Server,
        shape::Shape,
    },
    workloads::{controller, ordinary},
};

const ROUNDS: usize = 1000;
pub const RAISED: &str = "--leader-lease-renew-deadline=63s";

/// The milliseconds that it took, and the reply.
pub fn create(api: &mut Client, namespace: &str, shape: &Shape, is_dry_run: bool) -> (f64, Reply) {
    let query = if is_dry_run { "?dryRun=All" } else { "" };
    let (path, body) =
        (format!("/apis/apps/v1/namespaces/{namespace}/deployments{query}"), shape.0.to_string());
    let started = Instant::now();
    let reply = api.post(&path, body);
    (started.elapsed().as_secs_f64() * 1e3, reply)
}

/// Installs the CEL policies, and waits until the namespaces `cel` and `hustings` both patch and deny.
pub fn wait_for_policies(plane: &Plane) {
    plane.kubectl("apply -f -", include_str!("cel-policies.yaml")).ok();
    let mut api = plane.client();
    for namespace in ["cel", "hustings"] {
        for (shape, says) in [(controller(), RAISED), (controller().args("--leader-elect=false"), "denied")] {
            eventually(says, || create(&mut api, namespace, &shape, true).1.body.contains(says));
        }
    }
}

pub fn run() {
    let plane = Plane::start(&[("WITH_MUTATING_POLICIES", "1")]);
    // A process for each arm, so that none is kept warmer than the others.
    let [server, second] = [(); 2].map(|()| Server::behind(&plane, &plane.file("kubeconfig"), &[]));
    let (_idle, idle_address) = idle_webhook::start(&plane, None);
    let arms = [
        ("none", controller()),
        ("cel", controller()),
        ("hustings", controller()),
        ("ordinary", ordinary()),
        ("idle", ordinary()),
    ];
    for (namespace, _) in &arms {
        plane.kubectl(&format!("create namespace {namespace}"), "").ok();
        plane.kubectl(&format!("label namespace {namespace} arm={namespace}"), "").ok();
        plane
            .kubectl(&format!("apply -n {namespace} -f {ROOT}/manifests/examples/lease-access.yaml"), "")
            .ok();
    }
    for (namespace, address) in
        [("idle", &idle_address), ("ordinary", &second.address), ("hustings", &server.address)]
    {
        plane.register(namespace, address);
    }
    wait_for_policies(&plane);

    let (mut api, mut samples) = (plane.client(), arms.each_ref().map(|_| Vec::new()));
    for round in 0..ROUNDS {
        for arm in turns(arms.len(), round) {
            let (namespace, shape) = &arms[arm];
            let (taken, reply) = create(&mut api, namespace, shape, true);
            let is_patching = ["cel", "hustings"].contains(namespace);
            assert!(reply.status == 201 && reply.body.contains(RAISED) == is_patching, "{reply:?}");
            samples[arm].push(taken);
        }
    }
    let [none, cel, hustings, plain, idle] = samples.map(|samples| median(&samples[ROUNDS / 10..]));
    println!(
        "timing patch: hustings {hustings:.2} ms, CEL {cel:.2} ms: {:.2} x; no policy {none:.2} ms",
        hustings / cel
    );
    println!("ordinary: hustings {plain:.2} ms, idle webhooks {idle:.2} ms: {:.2} x", plain / idle);
}
