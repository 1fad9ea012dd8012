//! Judges a snapshot. No I/O.

use std::collections::BTreeSet;

use super::snapshot::Snapshot;
use crate::{
    commands::report::{
        Audited, Circumstances, ClusterEntry, Entry, LeaseEntry, Live, NextChange, Problem, Reach, Report,
        UnownedLease,
    },
    engine::{
        decision::Judge,
        duration::Duration,
        facts::Facts,
        forecast::Fate,
        profile::Knowledge,
        rules::{Trigger, abandoned_lease},
        workload::{Scope, Workload},
    },
};

/// What a snapshot is judged under.
pub struct Terms<'a> {
    pub judge: &'a Judge,
    /// Where the policy came from, as a sentence.
    pub policy: String,
    /// The outage to forecast.
    pub outage: Duration,
    pub reach: &'a dyn Fn(&Workload) -> Reach,
}

impl<'a> Terms<'a> {
    /// With the policy's own target, and no word of where the webhook is installed.
    pub fn of(judge: &'a Judge) -> Self {
        let outage = judge.policy.outage_tolerance.longest();
        Self { judge, policy: String::new(), outage, reach: &|_| Reach::Hypothetical }
    }
}

pub fn assess(terms: &Terms<'_>, snapshot: &Snapshot) -> Report {
    let mut workloads: Vec<_> =
        snapshot.workloads.iter().filter_map(|workload| entry(terms, workload, snapshot)).collect();
    workloads.sort_by(|a, b| a.id.cmp(&b.id));

    let leases = snapshot.other_leases.abandoned.iter().filter_map(|lease| {
        let finding = abandoned_lease(lease).under(&terms.judge.policy)?;
        Some(LeaseEntry {
            cluster: None,
            namespace: lease.namespace.clone(),
            name: lease.name.clone(),
            finding,
        })
    });
    let unowned_leases = snapshot.other_leases.live.iter().map(|lease| {
        let duration = Duration::from_secs(lease.duration);
        let (namespace, name) = (lease.namespace.clone(), lease.name.clone());
        UnownedLease {
            cluster: None,
            namespace,
            name,
            duration,
            fate: Fate::by_lease(duration, terms.outage),
        }
    });
    let hidden = |what| Problem {
        file: None,
        line: None,
        message: format!("RBAC hides {what}; what depends on them was not checked"),
    };
    let audited = Audited {
        time: snapshot.time,
        namespace: snapshot.namespace.clone(),
        policy: terms.policy.clone(),
        outage: terms.outage,
        since: snapshot.since,
        probable_outages: snapshot.probable_outages.clone(),
    };
    Report {
        clusters: vec![ClusterEntry { name: None, audit: Ok(audited) }],
        workloads,
        leases: leases.collect(),
        unowned_leases: unowned_leases.collect(),
        problems: snapshot.hidden.iter().map(hidden).collect(),
    }
}

/// `None` for a workload that has nothing to do with election.
fn entry(terms: &Terms<'_>, workload: &Workload, snapshot: &Snapshot) -> Option<Entry> {
    let facts = Facts::new(snapshot);
    let mut verdict = terms.judge.inspect(workload, Trigger::Audit, &facts);
    if !workload.kind.is_judged_in(Scope::Admission) {
        verdict.findings.iter_mut().for_each(|finding| finding.fix = None);
    }
    let running = snapshot.running.get(&workload.shared_id()).map(AsRef::as_ref);
    let has_leases = running.is_some_and(|running| !running.leases.is_empty());
    if verdict.controllers.is_empty() && verdict.findings.is_empty() && !has_leases {
        return None;
    }
    let held = running.into_iter().flat_map(|running| running.held());
    let leaders: BTreeSet<_> = held.map(|(_, pod)| pod.to_owned()).collect();
    let has_profile = verdict.controllers.iter().any(|controller| controller.knowledge == Knowledge::Known);

    let draft = terms.judge.fix(workload, &verdict, &facts);
    let circumstances = Circumstances { outage: terms.outage, reach: (terms.reach)(workload), running };
    let mut entry = Entry::under(circumstances, workload, verdict, &draft);
    let next_change = entry.next_change();
    let stops = running.into_iter().flat_map(|running| running.stops_of(workload));
    entry.live = Some(Live {
        next_change,
        patch_command: (next_change == NextChange::Patch).then(|| restart_command(workload)),
        relies_on_patches: workload.patched.entries().iter().map(|entry| entry.as_typed()).collect(),
        lacks_profile: !leaders.is_empty() && !has_profile,
        leaders: leaders.into_iter().collect(),
        sees_leaders: running.is_some_and(|running| running.sees_its_leases),
        stops: stops.cloned().collect(),
    });
    // Git holds the manifest without what we added.
    if !workload.patched.entries().is_empty() {
        entry.patch = draft.workload.patch_from_manifest().unwrap_or_default();
    }
    Some(entry)
}

/// kubectl refuses to restart a Deployment that is paused.
fn restart_command(workload: &Workload) -> String {
    let verbs =
        if workload.paused { &["rollout resume", "rollout restart"][..] } else { &["rollout restart"] };
    verbs.iter().map(|verb| workload.id().kubectl(verb)).collect::<Vec<_>>().join(" && ")
}
