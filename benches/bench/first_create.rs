//! The first create of a controller, each in a new namespace, so that no look-up is remembered: hustings beside CEL
//! policies, and beside webhooks that make the same patch and one access review without judging anything.

use std::{thread::sleep, time::Duration};

use serde_json::json;

use crate::{
    admission::{RAISED, create, wait_for_policies},
    idle_webhook,
    measure::{median, turns},
    support::{
        http::{Client, review},
        plane::Plane,
        server::Server,
    },
    workloads::controller,
};

const ROUNDS: usize = 300;
const ARMS: [&str; 3] = ["cel", "hustings", "replay"];
/// So that what one create leaves running is not charged to the next.
const PAUSE: Duration = Duration::from_millis(5);

fn make_namespace(api: &mut Client, name: &str, arm: &str, may_use_leases: bool) {
    let mut post =
        |path: &str, object: serde_json::Value| assert_eq!(api.post(path, object.to_string()).status, 201);
    post("/api/v1/namespaces", json!({"metadata": {"name": name, "labels": {"arm": arm}}}));
    if may_use_leases {
        let binding = json!({
            "metadata": {"name": "leases"},
            "roleRef": {"kind": "ClusterRole", "name": "leases"},
            "subjects": [{"kind": "ServiceAccount", "name": "default"}],
        });
        post(&format!("/apis/rbac.authorization.k8s.io/v1/namespaces/{name}/rolebindings"), binding);
    }
}

pub fn run() {
    let plane = Plane::start(&[("WITH_MUTATING_POLICIES", "1"), ("CONTROLLERS", "ttl")]);
    let server = Server::behind(&plane, &plane.file("kubeconfig"), &[]);
    let mut api = plane.client();
    plane.kubectl("create clusterrole leases --verb=get,create,update --resource=leases", "").ok();
    for arm in ARMS {
        make_namespace(&mut api, arm, arm, true);
    }
    let mut webhook = Client::tls(&server.address, &plane.read("ca.crt")).unwrap();
    let patched = webhook.post("/mutate", review(&controller()).to_string()).json();
    let (_replay, replay_address) = idle_webhook::start(&plane, Some(&patched["response"]));
    plane.register_by_label("arm", "replay", &replay_address);
    plane.register_by_label("arm", "hustings", &server.address);
    wait_for_policies(&plane);

    let cases =
        [("dry run", true, true), ("stored", false, true), ("dry run, no access to Leases", true, false)];
    for (case, (title, is_dry_run, may_use_leases)) in cases.into_iter().enumerate() {
        let namespace = |arm: usize, round| format!("{}-{case}-{round}", ARMS[arm]);
        for round in 0..ROUNDS {
            (0..ARMS.len())
                .for_each(|arm| make_namespace(&mut api, &namespace(arm, round), ARMS[arm], may_use_leases));
        }
        sleep(Duration::from_secs(2));
        let mut samples = ARMS.map(|_| Vec::new());
        for round in 0..ROUNDS {
            for arm in turns(ARMS.len(), round) {
                sleep(PAUSE);
                let (taken, reply) = create(&mut api, &namespace(arm, round), &controller(), is_dry_run);
                assert!(reply.status == 201 && reply.body.contains(RAISED), "{reply:?}");
                assert_eq!(
                    reply.head.contains("missing-lease-access"),
                    ARMS[arm] == "hustings" && !may_use_leases
                );
                samples[arm].push(taken);
            }
        }
        let [cel, hustings, replay] = samples.map(|samples| median(&samples[ROUNDS / 10..]));
        println!(
            "{title}: hustings {hustings:.2} ms, CEL {cel:.2} ms: {:.2} x; replayed {replay:.2} ms: {:.2} x",
            hustings / cel,
            replay / cel
        );
    }
    assert_eq!(server.metric("hustings_not_judged_total"), 0.0);
}
