//! Asks a leader source who leads.

use anyhow::Result;

use super::{plan::Leadership, search::Search};
use crate::{
    cluster::{Cluster, Query},
    leader_source::LeaderSource,
    live::{Hosts, RunningPod},
};

pub async fn ask(
    source: &LeaderSource,
    cluster: &Cluster,
    search: &Search,
    own_namespace: &str,
    pods: &[RunningPod],
) -> Result<Leadership> {
    let leaders: Vec<&RunningPod> = match source {
        LeaderSource::Search { port } => return search.ask(cluster, *port, pods).await,
        LeaderSource::Label { key, value } => {
            pods.iter().filter(|pod| pod.metadata.labels.get(key) == Some(value)).collect()
        }
        LeaderSource::Lease { namespace, name } => {
            let query =
                Query { name: Some(name), ..Query::all(Some(namespace.as_deref().unwrap_or(own_namespace))) };
            let (leases, now) = cluster.leases(query).await?;
            let holder =
                leases.iter().find(|lease| lease.is_current(now)).and_then(|lease| lease.holder.as_deref());
            holder.map(|holder| Hosts::new(pods).matching(holder).to_vec()).unwrap_or_default()
        }
    };
    Ok(Leadership { leaders: leaders.iter().map(|pod| pod.name().to_owned()).collect(), unhealthy: None })
}
