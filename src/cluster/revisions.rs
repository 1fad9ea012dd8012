//! A workload's earlier templates, and which of them still have pods.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::client::{Cluster, Error, Query, Resource};
use crate::{
    facts::{Revision, Standing},
    workload::{Kind, Metadata, Object, Workload},
};

#[derive(Deserialize)]
struct ControllerRevision {
    metadata: Metadata,
    data: Object,
}

#[derive(Deserialize)]
struct Partial {
    metadata: Metadata,
}

/// Revisions, and whether they are all.
type Found = (Vec<Revision>, bool);

impl Cluster {
    pub async fn revisions(&self, owner: &Workload) -> Result<Vec<Revision>, Error> {
        let query = Query::bounded(owner.namespace()).selecting(&owner.selector);
        let (mut revisions, is_whole) = match owner.kind {
            Kind::Deployment => self.replica_sets(owner, query).await?,
            Kind::StatefulSet => self.controller_revisions(owner, query).await?,
        };
        revisions.retain(|revision| revision.workload.metadata.is_owned_by(&owner.metadata));
        if is_whole
            && revisions.iter().all(|revision| revision.standing == Standing::Retired)
            && let Some(latest) =
                revisions.iter_mut().max_by_key(|revision| revision.workload.metadata.creation_timestamp)
        {
            latest.standing = Standing::NextWhilePaused;
        }
        Ok(revisions)
    }

    async fn replica_sets(&self, owner: &Workload, query: Query<'_>) -> Result<Found, Error> {
        let mut revisions = Vec::new();
        // A ReplicaSet reads as a Deployment, and carries a copy of its annotations.
        let take = |object: Object| {
            let workload = Workload::new(owner.kind, object);
            revisions.push(Revision {
                standing: standing(workload.replicas > 0 || workload.status.replicas > 0),
                workload,
            });
        };
        let listed = self.list(Resource::REPLICA_SETS, query, take).await?;
        Ok((revisions, listed.is_whole))
    }

    async fn controller_revisions(&self, owner: &Workload, query: Query<'_>) -> Result<Found, Error> {
        let (mut found, mut live) = (Vec::<ControllerRevision>::new(), BTreeSet::new());
        let take_pod = |mut pod: Partial| live.extend(pod.metadata.labels.remove("controller-revision-hash"));
        let (revisions, pods) = tokio::try_join!(
            self.list(Resource::CONTROLLER_REVISIONS, query, |revision| found.push(revision)),
            self.list(Resource::PODS, Query { metadata_only: true, ..query }, take_pod),
        )?;
        if owner.strategy.is_partitioned() {
            live.extend(owner.status.current_revision.clone());
        }
        let revision = |ControllerRevision { metadata, data }| Revision {
            standing: standing(live.contains(&metadata.name)),
            workload: Workload { metadata, ..Workload::new(owner.kind, data) },
        };
        Ok((found.into_iter().map(revision).collect(), revisions.is_whole && pods.is_whole))
    }
}

fn standing(has_pods: bool) -> Standing {
    if has_pods { Standing::Live } else { Standing::Retired }
}
