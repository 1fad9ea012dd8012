//! Builds workloads for tests.

use serde_json::{Value, json};

pub const CONTAINER: &str = "/spec/template/spec/containers/0";

#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub Value);

/// Off by default; a renew deadline that the lease follows; never releases its lease.
pub fn gpu_operator() -> Shape {
    Shape::running("nvcr.io/nvidia/gpu-operator:v25.3.0").command("gpu-operator")
}

/// On by default; all three timings; releases its lease.
pub fn scheduler() -> Shape {
    scheduler_on_the_clusters_lock().annotate("ignore.hustings.dev/shared-lock", "this cluster has no other")
}

pub fn scheduler_on_the_clusters_lock() -> Shape {
    Shape::running("registry.k8s.io/kube-scheduler:v1.34.3").command("kube-scheduler")
}

/// Off by default; no timing can be set.
pub fn untunable() -> Shape {
    stranger().command("/manager").annotate("hustings.dev/profile", "kubebuilder")
}

/// A program with no profile.
pub fn stranger() -> Shape {
    Shape::running("example.com/widgets:1")
}

fn words(line: &str) -> Value {
    line.split_whitespace().collect()
}

impl Shape {
    /// One replica under the default strategy.
    pub fn running(image: &str) -> Self {
        Self(json!({
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"name": "subject"},
            "spec": {
                "replicas": 1,
                "selector": {"matchLabels": {"app": "subject"}},
                "template": {
                    "metadata": {"labels": {"app": "subject"}},
                    "spec": {"containers": [{"name": "manager", "image": image}]},
                },
            },
        }))
    }

    /// Makes the parents that are missing. `null` removes.
    pub fn set(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        if self.0.pointer(parent).is_none() {
            self = self.set(parent, json!({}));
        }
        let (map, key) =
            (self.0.pointer_mut(parent).unwrap().as_object_mut().unwrap(), key.replace("~1", "/"));
        if value.is_null() {
            map.remove(&key)
        } else {
            map.insert(key, value)
        };
        self
    }

    pub fn container(self, key: &str, value: Value) -> Self {
        let is_empty = value.as_array().is_some_and(Vec::is_empty);
        self.set(&format!("{CONTAINER}/{key}"), if is_empty { Value::Null } else { value })
    }

    pub fn image(self, image: &str) -> Self {
        self.container("image", json!(image))
    }

    pub fn command(self, line: &str) -> Self {
        self.container("command", words(line))
    }

    pub fn args(self, line: &str) -> Self {
        self.container("args", words(line))
    }

    /// A string is the value, anything else the `valueFrom`.
    pub fn env(self, name: &str, value: Value) -> Self {
        let mut env = self
            .0
            .pointer(&format!("{CONTAINER}/env"))
            .and_then(Value::as_array)
            .cloned()
            .unwrap_or_default();
        env.push(if value.is_string() {
            json!({"name": name, "value": value})
        } else {
            json!({"name": name, "valueFrom": value})
        });
        self.container("env", env.into())
    }

    pub fn mounting(self, config_map: &str, path: &str) -> Self {
        self.set(
            "/spec/template/spec/volumes",
            json!([{"name": "config", "configMap": {"name": config_map}}]),
        )
        .container("volumeMounts", json!([{"name": "config", "mountPath": path}]))
    }

    pub fn named(self, name: &str) -> Self {
        self.set("/metadata/name", json!(name))
            .set("/spec/selector/matchLabels/app", json!(name))
            .set("/spec/template/metadata/labels/app", json!(name))
    }

    pub fn replicas(self, count: u32) -> Self {
        self.set("/spec/replicas", json!(count))
    }

    pub fn recreate(self) -> Self {
        self.set("/spec/strategy", json!({"type": "Recreate"}))
    }

    pub fn paused(self) -> Self {
        self.set("/spec/paused", json!(true))
    }

    pub fn stateful(self) -> Self {
        self.set("/kind", json!("StatefulSet"))
    }

    pub fn per_node(self) -> Self {
        self.set("/kind", json!("DaemonSet")).set("/spec/replicas", Value::Null)
    }

    /// Its template as a Pod of its own.
    pub fn pod(self) -> Self {
        let spec = &self.template()["spec"];
        Self(json!({"apiVersion": "v1", "kind": "Pod", "metadata": self.0["metadata"], "spec": spec}))
    }

    pub fn annotate(self, key: &str, value: &str) -> Self {
        self.set(&format!("/metadata/annotations/{}", key.replace('/', "~1")), json!(value))
    }

    pub fn template(&self) -> &Value {
        &self.0["spec"]["template"]
    }

    /// The words after the first container's program, as one line.
    pub fn args_line(&self) -> String {
        let list = |key| {
            self.0.pointer(&format!("{CONTAINER}/{key}")).and_then(Value::as_array).into_iter().flatten()
        };
        list("command")
            .skip(1)
            .chain(list("args"))
            .map(|word| word.as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    }
}
