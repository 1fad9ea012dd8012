//! Lists what an audit needs, a page at a time and with no call for each workload.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use anyhow::{Result, ensure};
use futures_util::{StreamExt, future::join_all, stream};
use http::StatusCode;
use indicatif::ProgressBar;
use k8s_openapi::jiff::Timestamp;
use serde_json::value::RawValue;

use super::{
    client::{Cluster, Error, Query},
    resource::Resource,
    snapshot::Snapshot,
};
use crate::engine::{
    decision::Judge,
    election::{Controller, Election, expected_leases},
    facts::{AccessQuery, Answer, Autoscalers, ConfigMap, Facts, Question, Revision, RevisionState},
    leases::{ExpectedLeases, Holders, Lease, PodsAndLeases, RunningPod},
    rules::access_queries,
    workload::{Kind, Object, PodObject, Replicas, Scope, Workload},
};

/// Up to this many objects are fetched by name, which spares listing the many large ones that a cluster has.
const FEW: usize = 16;

struct Gathering<'a> {
    cluster: &'a Cluster,
    judge: &'a Judge,
    namespace: Option<&'a str>,
    progress: &'a ProgressBar,
    snapshot: Snapshot,
    /// With these, an ordinary workload or pod is kept only if it may be among them.
    holders: Option<Holders>,
}

/// With no namespace, all of them.
pub async fn gather(
    cluster: &Cluster,
    judge: &Judge,
    namespace: Option<&str>,
    progress: &ProgressBar,
) -> Result<Snapshot> {
    gather_among(cluster, judge, namespace, progress, None).await
}

/// All namespaces, in memory that grows only with the controllers. It is of no use for looking back, or for learning.
pub async fn gather_controllers(cluster: &Cluster, judge: &Judge) -> Result<Snapshot> {
    let mut holders = Holders::default();
    let take = |lease: Lease| {
        lease.holder.iter().filter(|_| !lease.is_heartbeat).for_each(|identity| holders.add(identity))
    };
    match cluster.list(Resource::LEASES, Query::all(None), take).await {
        Err(error) if !error.is(StatusCode::FORBIDDEN) => Err(error.into()),
        _ => gather_among(cluster, judge, None, &ProgressBar::hidden(), Some(holders)).await,
    }
}

async fn gather_among(
    cluster: &Cluster,
    judge: &Judge,
    namespace: Option<&str>,
    progress: &ProgressBar,
    holders: Option<Holders>,
) -> Result<Snapshot> {
    let snapshot = Snapshot { namespace: namespace.map(String::from), ..Snapshot::default() };
    let mut gathering = Gathering { cluster, judge, namespace, progress, snapshot, holders };
    gathering.workloads().await?;
    let (expected, has_controllers) = gathering.read_from(0).await?;
    if has_controllers {
        gathering.autoscalers().await?;
    }
    gathering.pods_and_leases(expected).await?;
    gathering.access().await;
    Ok(gathering.snapshot)
}

/// So that a whole cluster fits in little memory.
fn slimmed(judge: &Judge, mut workload: Workload) -> Workload {
    workload.metadata.annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
    if !judge.is_ordinary(&workload) {
        return workload;
    }
    // Without its arguments, another program of a known image would pass for the known one.
    let outline = workload.with_images_only();
    if judge.is_ordinary(&outline) { outline } else { workload }
}

impl Gathering<'_> {
    /// A refusal is noted, and the audit goes on without.
    fn unless_hidden<T>(
        &mut self,
        what: &str,
        namespace: Option<&str>,
        answer: Result<T, Error>,
    ) -> Result<Option<T>> {
        match answer {
            Err(error) if error.is(StatusCode::FORBIDDEN) => {
                self.snapshot.note_hidden(what, namespace);
                Ok(None)
            }
            answer => Ok(Some(answer?)),
        }
    }

    async fn workloads(&mut self) -> Result<()> {
        // Pods are listed last, and once.
        let kinds = || Kind::judged_in(Scope::Audit).filter(|kind| *kind != Kind::Pod);
        for kind in kinds() {
            self.progress.set_message(kind.plural());
            let take = |object: Object| {
                self.progress.inc(1);
                let workload = Workload::new(kind, object);
                if self.holders.as_ref().is_none_or(|holders| {
                    holders.may_include_pods_of(&workload) || !self.judge.is_ordinary(&workload)
                }) {
                    self.snapshot.workloads.push(slimmed(self.judge, workload));
                }
            };
            let listed = self.cluster.list(Resource::of(kind), Query::of_large(self.namespace), take).await;
            if let Some(listed) = self.unless_hidden(kind.plural(), self.namespace, listed)? {
                self.snapshot.time = Timestamp::from_second(listed.at)?;
            }
        }
        self.snapshot.misses_workloads = !self.snapshot.hidden.is_empty();
        let hidden = &self.snapshot.hidden;
        ensure!(
            hidden.len() < kinds().count(),
            "RBAC forbids listing {}; try a namespace of yours with -n",
            hidden.join(" and ")
        );
        Ok(())
    }

    fn wanted_config_maps(&self, first: usize) -> BTreeSet<(String, String)> {
        let facts = Facts::new(&self.snapshot);
        for workload in self.snapshot.workloads.iter().skip(first) {
            self.judge.controllers(workload, &facts);
        }
        let named = |question| match question {
            Question::ConfigMap { namespace, name } => Some((namespace, name)),
            _ => None,
        };
        facts.unanswered().into_iter().filter_map(named).collect()
    }

    fn keep_config_map(&mut self, (namespace, name): (String, String), map: Option<ConfigMap>) {
        self.snapshot
            .fetched
            .insert(Question::ConfigMap { namespace, name }, Answer::ConfigMap(map.map(Arc::new)));
    }

    async fn config_maps(&mut self, first: usize) -> Result<()> {
        self.progress.set_message("configmaps");
        let wanted = self.wanted_config_maps(first);
        if wanted.len() <= FEW {
            for (namespace, name) in wanted {
                let answer = match self.cluster.get(Resource::CONFIG_MAPS, Some(&namespace), &name).await {
                    Err(Error::BadName) => Ok(None),
                    answer => answer,
                };
                if let Some(map) = self.unless_hidden("configmaps", Some(&namespace), answer)? {
                    self.keep_config_map((namespace, name), map);
                }
            }
            return Ok(());
        }
        let mut found = Vec::new();
        let take = |map: ConfigMap| {
            let id = (map.metadata.own.namespace.clone(), map.metadata.own.name.clone());
            found.extend(wanted.contains(&id).then_some((id, Some(map))));
        };
        let listed = self
            .cluster
            .list(Resource::CONFIG_MAPS, Query { page_size: 50, ..Query::all(self.namespace) }, take)
            .await;
        if self.unless_hidden("configmaps", self.namespace, listed)?.is_some() {
            let scope = self.namespace;
            let in_scope =
                wanted.into_iter().filter(|(namespace, _)| scope.is_none_or(|scope| scope == namespace));
            for (id, map) in in_scope.map(|id| (id, None)).chain(found) {
                self.keep_config_map(id, map);
            }
        }
        Ok(())
    }

    /// The Leases of the workloads from the `first` on, and whether any of them is a controller.
    async fn read_from(&mut self, first: usize) -> Result<(Vec<ExpectedLeases>, bool)> {
        // One ConfigMap can name the next.
        for _ in 0..2 {
            self.config_maps(first).await?;
        }
        let (mut expected, mut has_controllers) = (Vec::new(), false);
        for workload in self.snapshot.workloads.iter().skip(first) {
            let controllers = self.judge.controllers(workload, &Facts::new(&self.snapshot));
            has_controllers |= !controllers.is_empty();
            self.snapshot.lock_users.add(workload, &controllers);
            expected.push(expected_leases(workload, &controllers));
        }
        Ok((expected, has_controllers))
    }

    async fn autoscalers(&mut self) -> Result<()> {
        let (mut autoscalers, mut is_whole) = (Autoscalers::default(), true);
        for resource in Resource::SCALERS {
            if self.cluster.serves(resource).await? {
                let listed = self
                    .cluster
                    .list(resource, Query::all(self.namespace), |one| autoscalers.add(&one))
                    .await;
                is_whole &= self.unless_hidden(resource.plural, self.namespace, listed)?.is_some();
            }
        }
        self.snapshot.autoscalers = is_whole.then_some(autoscalers);
        Ok(())
    }

    /// Of the controllers that a fix may switch on, and of those that run and hold no Lease.
    fn wanted_access(&self, workload: &Workload) -> Vec<AccessQuery> {
        let running = self.snapshot.running.get(&workload.id());
        let holds_none =
            running.is_some_and(|running| running.sees_its_leases && running.held().next().is_none());
        let is_wanted = |controller: &&Controller| match controller.election {
            Election::Off => workload.can_overlap(),
            Election::On => holds_none && running.is_some_and(|running| running.runs(&controller.container)),
            Election::Unsupported | Election::Unknown => false,
        };
        let controllers = self.judge.controllers(workload, &Facts::new(&self.snapshot));
        controllers
            .iter()
            .filter(is_wanted)
            .flat_map(|controller| access_queries(workload, controller))
            .collect()
    }

    /// Few who audit may ask this. Where there is no answer, the fix says that it rests on one.
    async fn access(&mut self) {
        let (cluster, workloads) = (self.cluster, self.snapshot.workloads.iter());
        let wanted: BTreeSet<_> = workloads.flat_map(|workload| self.wanted_access(workload)).collect();
        // One that does not lead may lack any of the three verbs.
        let ask = |query: AccessQuery| async move {
            (cluster.lock_access(&AccessQuery { already_elects: false, ..query.clone() }).await, query)
        };
        let mut answers = stream::iter(wanted).map(ask).buffer_unordered(FEW / 4);
        while let Some((access, query)) = answers.next().await {
            match access {
                Ok(access) => {
                    drop(self.snapshot.fetched.insert(Question::Access(query), Answer::Access(access)))
                }
                Err(error) if error.is(StatusCode::FORBIDDEN) => return,
                Err(_) => {}
            }
        }
    }

    async fn pods_and_leases(&mut self, mut expected: Vec<ExpectedLeases>) -> Result<()> {
        // Leases first: a holder that started after the pods were listed would seem to be gone.
        let mut live = self.leases(&expected).await?;
        if let Some(doubt @ 1..) = live.leases.iter().map(|lease| lease.doubt(live.now)).max() {
            self.progress.set_message("waiting to tell an old Lease from a slow clock");
            tokio::time::sleep(Duration::from_secs(doubt.unsigned_abs())).await;
            live = self.leases(&expected).await?;
        }
        if let Some(holders) = &mut self.holders {
            live.leases
                .iter()
                .filter_map(|lease| lease.holder.as_deref())
                .for_each(|identity| holders.add(identity));
        }
        live.now = live.now.max(self.snapshot.time.as_second());
        let first_pod = self.snapshot.workloads.len();
        if let Some(pods) = self.pods().await? {
            live.pods = pods;
            let (mut of_pods, _) = self.read_from(first_pod).await?;
            // The static pods of one manifest are one contender, which any of them describes.
            of_pods.sort();
            of_pods.dedup_by(|a, b| a.id == b.id);
            expected.extend(of_pods);
            if self.namespace.is_some() {
                self.add_holders_from_elsewhere(&mut live).await;
            }
            let (running, mut others) = live.attribute(&expected);
            for leases in [&mut others.abandoned, &mut others.live] {
                leases.retain(|lease| self.namespace.is_none_or(|scope| scope == lease.namespace));
            }
            self.snapshot.running = expected
                .iter()
                .map(|expected_leases| expected_leases.id.clone())
                .zip(running.into_iter().map(Arc::new))
                .collect();
            self.snapshot.other_leases = others;
        }
        Ok(())
    }

    /// Every pod. Static and bare ones are also added to the workloads.
    async fn pods(&mut self) -> Result<Option<Vec<RunningPod>>> {
        self.progress.set_message("pods");
        let (mut pods, mut standalone, mut is_readable) = (Vec::new(), Vec::new(), true);
        let Snapshot { workloads, revisions, .. } = &mut self.snapshot;
        let kept: HashSet<_> = workloads.iter().map(Workload::id).collect();
        let controllers = workloads.iter().filter(|workload| !self.judge.is_ordinary(workload));
        let controllers: HashMap<_, _> = controllers.map(|workload| (workload.id(), workload)).collect();
        let mut take = |text: Box<RawValue>| -> serde_json::Result<()> {
            let mut pod: RunningPod = serde_json::from_str(text.get())?;
            pod.metadata.annotations.clear();
            if pod.has_ended() {
                return Ok(());
            }
            if pod.metadata.is_standalone_pod() {
                standalone.extend(
                    PodObject::try_from(text)?.into_workload().map(|workload| slimmed(self.judge, workload)),
                );
            } else if let Some(owner) = pod.workload().and_then(|id| controllers.get(&id)) {
                let (workload, known) = (
                    PodObject::try_from(text)?.into_revision_of(owner),
                    revisions.entry(owner.id()).or_default(),
                );
                let is_like = |other: &Workload| other.template.pod().starts_like(workload.template.pod());
                if !is_like(owner)
                    && known.len() < FEW
                    && !known.iter().any(|revision| is_like(&revision.workload))
                {
                    known.push(Revision { workload, state: RevisionState::Live });
                }
            }
            pod.metadata.labels.clear();
            let is_of_kept =
                pod.metadata.is_standalone_pod() || pod.workload().is_some_and(|id| kept.contains(&id));
            if is_of_kept || self.holders.as_ref().is_none_or(|holders| holders.may_include_pod(&pod)) {
                pods.push(pod);
            }
            Ok(())
        };
        let listed = self
            .cluster
            .list(Resource::PODS, Query::of_large(self.namespace), |text| is_readable &= take(text).is_ok())
            .await;
        let listed = listed.and_then(|listed| if is_readable { Ok(listed) } else { Err(Error::Unreadable) });
        if self.unless_hidden("pods", self.namespace, listed)?.is_none() {
            return Ok(None);
        }
        let mut nodes = HashMap::<_, usize>::new();
        standalone.iter().for_each(|workload| *nodes.entry(workload.shared_id()).or_default() += 1);
        for mut workload in standalone {
            if nodes.get(&workload.shared_id()) > Some(&1) {
                workload.replicas = Replicas::PerNode;
            }
            self.snapshot.workloads.push(workload);
        }
        Ok(Some(pods))
    }

    /// A holder in another namespace would otherwise seem to be gone. One who audits a namespace may not be let look.
    async fn add_holders_from_elsewhere(&self, live: &mut PodsAndLeases) {
        let named = |name| self.cluster.pods(Query { name: Some(name), ..Query::all(None) });
        let found = join_all(live.absent_holders().into_iter().take(FEW).map(named)).await;
        live.pods.extend(found.into_iter().flatten().flatten());
    }

    async fn leases(&mut self, expected: &[ExpectedLeases]) -> Result<PodsAndLeases> {
        self.progress.set_message("leases");
        let elsewhere = expected
            .iter()
            .flat_map(|expected_leases| &expected_leases.lease_namespaces)
            .filter(|_| self.namespace.is_some());
        let namespaces: BTreeSet<_> =
            elsewhere.map(|namespace| Some(namespace.as_str())).chain([self.namespace]).collect();
        let mut live = PodsAndLeases { lease_namespaces: Some(HashSet::new()), ..PodsAndLeases::default() };
        for namespace in namespaces {
            let listed = self.cluster.leases(Query::all(namespace)).await;
            if !matches!(listed, Err(Error::BadName))
                && let Some((leases, now)) = self.unless_hidden("leases", namespace, listed)?
            {
                live.add_leases(namespace, leases, now);
            }
        }
        Ok(live)
    }
}
