//! A webhook that judges nothing, on the same HTTP and TLS stack. It admits everything, or replays a patch.

use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    sync::Arc,
};

use axum::{Router, body::Bytes, routing::post};
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use k8s_openapi::api::authorization::v1::{ResourceAttributes, SubjectAccessReview, SubjectAccessReviewSpec};
use kube::{Api, Client, api::PostParams};
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::sync::{Mutex, mpsc};

use crate::support::{http::provider, plane::Plane, process::Running};

pub const ROLE: &str = "idle-webhook";

#[derive(Deserialize)]
struct Review<'a> {
    #[serde(borrow)]
    request: Request<'a>,
}

#[derive(Deserialize)]
struct Request<'a> {
    uid: &'a str,
    namespace: &'a str,
}

type Reply = ([(&'static str, &'static str); 1], String);

/// A process of its own, and its address. With a response of hustings's, it gives that to every `/mutate`.
pub fn start(plane: &Plane, replayed: Option<&Value>) -> (Running, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([ROLE, &plane.file("tls.crt"), &plane.file("tls.key")]).args(replayed.map(Value::to_string));
    let mut process =
        Running::start(command.env("KUBECONFIG", plane.file("kubeconfig")).stdout(Stdio::piped()));
    let address = BufReader::new(process.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (process, address)
}

fn request(body: &[u8]) -> Request<'_> {
    serde_json::from_slice::<Review<'_>>(body).unwrap().request
}

fn reply(uid: &str, other_fields: &str) -> Reply {
    let reply = format!(
        r#"{{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{{"uid":"{uid}",{other_fields}}}}}"#
    );
    ([("content-type", "application/json")], reply)
}

async fn admit(body: Bytes) -> Reply {
    reply(request(&body).uid, r#""allowed":true"#)
}

/// As hustings does for a new controller, `/mutate` starts one access review and `/validate` waits for it.
async fn replaying(response: &str) -> Router {
    let mut response: Map<_, _> = serde_json::from_str(response).unwrap();
    response.remove("uid");
    let fields = Vec::from_iter(response.iter().map(|(key, value)| format!("{key:?}:{value}"))).join(",");
    let reviews = Api::<SubjectAccessReview>::all(Client::try_default().await.unwrap());
    let (answered, answers) = mpsc::unbounded_channel();
    let answers = Arc::new(Mutex::new(answers));
    let mutate = async move |body: Bytes| {
        let Request { uid, namespace } = request(&body);
        let review = access_review(namespace);
        tokio::spawn(async move { answered.send(reviews.create(&PostParams::default(), &review).await) });
        reply(uid, &fields)
    };
    let validate = async move |body: Bytes| {
        answers.lock().await.recv().await.unwrap().unwrap();
        admit(body).await
    };
    Router::new().route("/mutate", post(mutate)).route("/validate", post(validate))
}

fn access_review(namespace: &str) -> SubjectAccessReview {
    let attributes = ResourceAttributes {
        group: Some("coordination.k8s.io".into()),
        resource: Some("leases".into()),
        namespace: Some(namespace.into()),
        verb: Some("update".into()),
        ..ResourceAttributes::default()
    };
    let spec = SubjectAccessReviewSpec {
        user: Some(format!("system:serviceaccount:{namespace}:default")),
        resource_attributes: Some(attributes),
        ..SubjectAccessReviewSpec::default()
    };
    SubjectAccessReview { spec, ..SubjectAccessReview::default() }
}

#[tokio::main]
pub async fn serve(certificate: &str, key: &str, replayed: Option<&String>) {
    let builder = ServerConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth();
    let config = builder.with_single_cert(
        vec![CertificateDer::from_pem_file(certificate).unwrap()],
        PrivateKeyDer::from_pem_file(key).unwrap(),
    );
    let acceptor = tokio_rustls::TlsAcceptor::from(Arc::new(config.unwrap()));
    let routes = match replayed {
        Some(response) => replaying(response).await,
        None => Router::new().route("/mutate", post(admit)).route("/validate", post(admit)),
    };
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    println!("{}", listener.local_addr().unwrap());
    while let Ok((stream, _)) = listener.accept().await {
        stream.set_nodelay(true).unwrap();
        let (handshake, service) = (acceptor.accept(stream), TowerToHyperService::new(routes.clone()));
        tokio::spawn(async move {
            let stream = TokioIo::new(handshake.await.ok()?);
            hyper::server::conn::http1::Builder::new().serve_connection(stream, service).await.ok()
        });
    }
}
