//! HorizontalPodAutoscalers.

use super::client::{Cluster, Error, Query, Resource};
use crate::facts::Autoscaler;

impl Cluster {
    pub async fn autoscalers(&self, query: Query<'_>) -> Result<Vec<Autoscaler>, Error> {
        let mut autoscalers = Vec::new();
        self.list(Resource::AUTOSCALERS, query, |autoscaler| autoscalers.push(autoscaler)).await?;
        Ok(autoscalers)
    }
}
