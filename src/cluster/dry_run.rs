//! Sends an object through admission without storing it.

use http::header;
use kube::api::PostParams;
use serde::{Deserialize, Serialize};

use super::client::{Cluster, Error, Resource, to_json};
use crate::engine::workload::Metadata;

/// The object as it would have been stored.
#[derive(Deserialize)]
pub struct Admitted {
    pub metadata: Metadata,
    /// The `Warning` headers, each as it came.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl Cluster {
    pub async fn create_dry_run(
        &self,
        resource: Resource,
        namespace: &str,
        object: &impl Serialize,
    ) -> Result<Admitted, Error> {
        let params = PostParams { dry_run: true, ..PostParams::default() };
        let reply = self.call(resource.requests(Some(namespace))?.create(&params, to_json(object)?)?).await?;
        let headers = reply.headers().get_all(header::WARNING).iter();
        let warnings = headers.map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned()).collect();
        Ok(Admitted { warnings, ..self.answer(&reply)? })
    }
}
