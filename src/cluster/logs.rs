//! Reads what containers have printed. The server calls none of this.

use bytes::Bytes;
use kube::api::LogParams;
use serde::de::IgnoredAny;

use super::client::{Cluster, Error, Resource, segment};

/// Enough to get past the stack traces that follow a fatal error in Go.
const TAIL_LINES: i64 = 400;
const MOST_TAIL_BYTES: i64 = 1 << 20;

impl Cluster {
    /// The start of what a pod's one container has printed.
    pub async fn log(&self, namespace: &str, pod: &str, most_bytes: usize) -> Result<Bytes, Error> {
        let params = LogParams { limit_bytes: most_bytes.try_into().ok(), ..LogParams::default() };
        self.read_log(namespace, pod, &params).await
    }

    /// The last lines of a container's log, or of its log before it restarted.
    pub async fn log_tail(
        &self,
        namespace: &str,
        pod: &str,
        container: &str,
        previous: bool,
    ) -> Result<Bytes, Error> {
        let params = LogParams {
            container: Some(container.into()),
            previous,
            tail_lines: Some(TAIL_LINES),
            limit_bytes: Some(MOST_TAIL_BYTES),
            ..LogParams::default()
        };
        self.read_log(namespace, pod, &params).await
    }

    async fn read_log(&self, namespace: &str, pod: &str, params: &LogParams) -> Result<Bytes, Error> {
        let reply = self.call(Resource::PODS.requests(Some(namespace))?.logs(segment(pod)?, params)?).await?;
        if !reply.status().is_success() {
            self.answer::<IgnoredAny>(&reply)?;
        }
        Ok(reply.into_body())
    }
}
