//! Workloads of the size that charts render.

use serde_json::json;

use crate::support::shape::{Shape, gpu_operator};

fn fleshed_out(shape: Shape) -> Shape {
    let probe = |path| json!({"httpGet": {"path": path, "port": 8081}, "initialDelaySeconds": 5, "periodSeconds": 10});
    shape
        .set(
            "/metadata/labels",
            json!({"app.kubernetes.io/name": "subject", "app.kubernetes.io/managed-by": "Helm"}),
        )
        .env("LOG_FORMAT", json!("json"))
        .env("NAMESPACE", json!({"fieldRef": {"fieldPath": "metadata.namespace"}}))
        .container("ports", json!([{"name": "metrics", "containerPort": 8080}]))
        .container(
            "resources",
            json!({"requests": {"cpu": "200m", "memory": "100Mi"}, "limits": {"memory": "350Mi"}}),
        )
        .container(
            "securityContext",
            json!({"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}),
        )
        .container("livenessProbe", probe("/healthz"))
        .container("readinessProbe", probe("/readyz"))
}

/// Gets a timing patch.
pub fn controller() -> Shape {
    fleshed_out(gpu_operator().args("--leader-elect --zap-log-level=info"))
}

pub fn ordinary() -> Shape {
    fleshed_out(Shape::running("nginx:1.27").args("--port=8080").replicas(3))
}
