//! A dry-run create through a real API server: hustings beside CEL policies, and beside webhooks that do nothing.

use std::{
    thread,
    time::{Duration, Instant},
};

use crate::{
    idle_webhook,
    measure::median,
    support::{
        plane::Plane,
        process::{ROOT, eventually},
        server::Server,
        shape::Shape,
    },
    workloads::{controller, ordinary},
};

const ROUNDS: usize = 1000;
const RAISED: &str = "--leader-lease-renew-deadline=63s";

pub fn run() {
    let plane = Plane::start(&[("WITH_MUTATING_POLICIES", "1")]);
    let server = Server::behind(&plane, &plane.file("kubeconfig"), &[]);
    let (watched, calls) = Server::with_counted_calls(&plane);
    let (_idle, idle_address) = idle_webhook::start(&plane);
    // A process for each arm, so that none is kept warmer than the others.
    let (_canned, canned_address) = idle_webhook::start(&plane);
    let canned_address = format!("{canned_address}/canned");
    for namespace in ["none", "cel", "hustings", "watched", "idle", "canned"] {
        plane.kubectl(&format!("create namespace {namespace}"), "").ok();
        plane
            .kubectl(&format!("apply -n {namespace} -f {ROOT}/manifests/examples/lease-access.yaml"), "")
            .ok();
    }
    for (namespace, address) in [
        ("hustings", &server.address),
        ("watched", &watched.address),
        ("idle", &idle_address),
        ("canned", &canned_address),
    ] {
        plane.register(namespace, address);
    }
    plane.kubectl("apply -f -", include_str!("cel-policies.yaml")).ok();

    let mut api = plane.client();
    let mut create = |namespace: &str, shape: &Shape| {
        let (path, body) =
            (format!("/apis/apps/v1/namespaces/{namespace}/deployments?dryRun=All"), shape.0.to_string());
        let started = Instant::now();
        let reply = api.post(&path, body);
        (started.elapsed().as_secs_f64() * 1e3, reply)
    };
    eventually("the fixed patch", || create("canned", &controller()).1.body.contains(RAISED));
    for namespace in ["cel", "hustings"] {
        eventually("patches", || create(namespace, &controller()).1.body.contains(RAISED));
        eventually("denials", || {
            create(namespace, &controller().args("--leader-elect=false")).1.body.contains("denied")
        });
    }

    let arms = [
        ("none", controller()),
        ("cel", controller()),
        ("hustings", controller()),
        ("canned", controller()),
        ("watched", ordinary()),
        ("idle", ordinary()),
    ];
    let mut measure = |arm: usize| {
        let (taken, reply) = create(arms[arm].0, &arms[arm].1);
        assert!(
            reply.status == 201
                && reply.body.contains(RAISED) == matches!(arms[arm].0, "cel" | "hustings" | "canned"),
            "{reply:?}"
        );
        taken
    };
    let mut samples = arms.each_ref().map(|_| Vec::new());
    for round in 0..ROUNDS {
        // Each round has another order, so that no arm always follows the same one.
        let mut order: Vec<_> = (0..arms.len()).collect();
        order.sort_by_key(|arm| (arm + 1) * (round % 6 + 1) % 7);
        order.into_iter().for_each(|arm| samples[arm].push(measure(arm)));
    }
    let [none, cel, hustings, canned, plain, idle_plain] =
        samples.map(|samples| median(&samples[ROUNDS / 10..]));
    println!(
        "timing patch: hustings {hustings:.2} ms, CEL {cel:.2} ms: {:.2} x (a fixed patch {canned:.2} ms, no policy {none:.2} ms)",
        hustings / cel
    );
    println!(
        "ordinary: hustings {plain:.2} ms, idle webhooks {idle_plain:.2} ms: {:.2} x; {} API calls",
        plain / idle_plain,
        calls()
    );

    let own_time = |webhook: &str| {
        let log = server.log();
        let lines = log.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        median(&Vec::from_iter(
            lines.filter(|line| line["webhook"] == webhook).filter_map(|line| line["durationMs"].as_f64()),
        ))
    };
    println!(
        "of the timing patch, spent deciding: mutate {:.2} ms, validate {:.2} ms",
        own_time("mutate"),
        own_time("validate")
    );

    let mut cold = [Vec::new(), Vec::new()];
    for round in 0..5 {
        thread::sleep(Duration::from_millis(5100));
        measure(0);
        [round % 2, 1 - round % 2].into_iter().for_each(|arm| cold[arm].push(measure(arm + 1)));
    }
    let [cel, hustings] = cold.map(|samples| median(&samples));
    println!(
        "timing patch with no look-up remembered: hustings {hustings:.2} ms, CEL {cel:.2} ms: {:.2} x",
        hustings / cel
    );
}
