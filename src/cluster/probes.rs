//! What `learn` does with its probes. The server calls none of this.

use http::StatusCode;
use kube::api::{DeleteParams, PostParams};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::client::{Cluster, Error, Resource, segment, to_json};

impl Cluster {
    /// Creates an object, and returns it as admission has left it.
    pub async fn submit(
        &self,
        resource: Resource,
        namespace: &str,
        object: &Value,
        dry_run: bool,
    ) -> Result<Value, Error> {
        let params = PostParams { dry_run, ..PostParams::default() };
        self.send(resource.requests(Some(namespace))?.create(&params, to_json(object)?)?).await
    }

    /// An object that is gone already is no error.
    pub async fn delete(&self, resource: Resource, namespace: &str, name: &str) -> Result<(), Error> {
        let request = resource.requests(Some(namespace))?.delete(segment(name)?, &DeleteParams::default())?;
        match self.send::<IgnoredAny>(request).await {
            Err(error) if error.is(StatusCode::NOT_FOUND) => Ok(()),
            answer => answer.map(drop),
        }
    }
}
