//! Finds one workload in the cluster, with the policy and the facts that bear on it. It stays within the namespace.

use anyhow::{Context, Result, bail, ensure};

use super::story::Story;
use crate::{
    cluster::{Cluster, Resource},
    commands::{
        audit::gather,
        installation::{Config, InForce, Sight, Source},
    },
    engine::{
        facts::Facts,
        policy::{ONE_REPLICA_ELECTION, OneReplicaElection},
        text::Destination,
        text::quoted,
        workload::{Kind, Object, Workload, WorkloadId},
    },
    io::output::{self, Status},
};

/// In any of the forms that kubectl takes, such as `deploy`, `Deployments` and `deployment.v1.apps`.
pub fn kind(text: &str) -> Result<Kind> {
    let lower_case = text.to_lowercase();
    Ok(match lower_case.trim_end_matches(".apps").trim_end_matches(".v1") {
        "deploy" | "deployment" | "deployments" => Kind::Deployment,
        "sts" | "statefulset" | "statefulsets" => Kind::StatefulSet,
        "ds" | "daemonset" | "daemonsets" => Kind::DaemonSet,
        _ => bail!(
            "{} is no kind that hustings patches; give a deployment, statefulset or daemonset",
            quoted(text)
        ),
    })
}

pub async fn explain(
    cluster: &Cluster,
    id: &WorkloadId,
    config: Option<&Config>,
    destination: &Destination,
) -> Result<(String, Status)> {
    ensure!(!id.name.is_empty(), "give the workload's name, as in {}/NAME", id.kind);
    let namespace = Some(id.namespace.as_str());
    let object = cluster.get::<Object>(Resource::of(id.kind), namespace, &id.name).await;
    let object = object.with_context(|| format!("cannot read {id}"))?;
    let workload = Workload::new(id.kind, object.with_context(|| format!("there is no {id}"))?);

    let mut in_force = InForce::find(cluster, config, namespace).await?;
    if matches!(in_force.source, Source::Default(_)) && has_dropped_by_policy(&workload) {
        in_force.judge.policy.one_replica_election = OneReplicaElection::Drop;
    }
    let progress = output::spinner("{spinner} {msg}");
    let snapshot = gather(cluster, &in_force.judge, namespace, &progress).await;
    progress.finish_and_clear();
    let snapshot = snapshot?;

    let facts = Facts::new(&snapshot);
    let story = Story::of(&in_force.judge, &workload, &facts, destination);
    let sight = in_force.coverage.sees(id.kind, &id.namespace, &workload.metadata.labels);
    let mut text = story.tell(&in_force.describe(), sight == Sight::LeftOut);
    if !snapshot.hidden.is_empty() {
        text += &format!("\nNot checked, because RBAC hides them: {}.\n", snapshot.hidden.join(", "));
    }
    Ok((text, Status::of_errors(story.has_errors())))
}

/// That much of a policy which we cannot read is plain from the workload. The default would foretell the opposite.
fn has_dropped_by_policy(workload: &Workload) -> bool {
    workload.patched.entries().iter().any(|entry| entry.turns_election_off)
        && !workload.metadata.annotations.contains_key(ONE_REPLICA_ELECTION)
}
