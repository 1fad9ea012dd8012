//! Everything that a rule may look at.

use std::{cell::OnceCell, sync::Arc};

use crate::engine::{
    duration::Duration,
    election::{self, Controller, Inquiry, Programs},
    facts::{Access, AccessQuery, Duty, Facts, LockResource, LockUser, RevisionState},
    leases::LiveState,
    policy::EffectivePolicy,
    profile::Catalogue,
    workload::{Kind, Pod, Replicas, Scaling, Scope, Template, Workload},
};

/// What a judgement is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// A whole object: applied, or in a file.
    Apply,
    /// A request to `/scale`.
    Scale,
    /// A workload as it runs.
    Audit,
}

/// A workload as it is asked for, and the one that it replaces.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub trigger: Trigger,
    pub workload: &'a Workload,
    pub stored: Option<&'a Workload>,
    /// The groups of the user who asks, and last that user.
    pub requester: &'a [&'a str],
}

impl<'a> Change<'a> {
    pub fn create(workload: &'a Workload) -> Self {
        Self { trigger: Trigger::Apply, workload, stored: None, requester: &[] }
    }

    pub fn with(self, workload: &'a Workload) -> Self {
        Self { workload, ..self }
    }
}

/// How an update gets from the stored workload's pods to the new ones. For a create, all is false.
#[derive(Clone, Copy, Debug, Default)]
pub struct Transition {
    pub changes_template: bool,
    pub adds_replicas: bool,
    /// The stored template has pods, or could get them before the new one does.
    pub has_old_pods: bool,
    /// Pods of two templates run side by side.
    pub mixes_revisions: bool,
    /// A StatefulSet starts its pod without waiting for one of another ordinal to go.
    pub leaves_other_ordinals: bool,
    /// A paused Deployment is brought to its replicas at once, without waiting for terminating pods.
    pub stops_waiting: bool,
    /// It changes something that decides when pods start.
    pub may_start_pods: bool,
}

impl Transition {
    fn between(stored: &Workload, workload: &Workload) -> Self {
        let changes_template = stored.template != workload.template;
        let adds_replicas = workload.replicas.exceeds(stored.replicas);
        let has_spare_pods =
            stored.replicas.is_several() || stored.status.replicas > stored.replicas.count().unwrap_or(0);
        let moves_ordinals = stored.first_ordinal != workload.first_ordinal;
        let leaves_other_ordinals = workload.kind == Kind::StatefulSet
            && ((moves_ordinals && (has_spare_pods || !stored.replicas.is_zero()))
                || (has_spare_pods
                    && (changes_template || adds_replicas)
                    && (workload.is_parallel
                        || stored.first_ordinal > 0
                        || stored.status.updated_replicas < stored.status.replicas)));
        let may_start_pods = changes_template
            || adds_replicas
            || moves_ordinals
            || (stored.paused, &stored.strategy) != (workload.paused, &workload.strategy);
        Self {
            changes_template,
            adds_replicas,
            has_old_pods: !stored.replicas.is_zero() || workload.holds_rollout_back(),
            mixes_revisions: leaves_other_ordinals
                || [workload.replicas, stored.replicas]
                    .into_iter()
                    .any(|count| workload.strategy.mixes_revisions(count)),
            leaves_other_ordinals,
            stops_waiting: workload.paused && may_start_pods,
            may_start_pods,
        }
    }
}

/// The controllers of a revision that has pods, or would get them.
pub struct OldPods {
    pub controllers: Vec<Controller>,
    pub state: RevisionState,
    pub has_this_template: bool,
    template: Template,
}

impl OldPods {
    pub fn pod(&self) -> &Pod {
        self.template.pod()
    }
}

pub struct Subject<'a> {
    pub trigger: Trigger,
    pub workload: &'a Workload,
    /// What the workload replaces.
    pub stored: Option<&'a Workload>,
    pub transition: Transition,
    pub policy: &'a EffectivePolicy<'a>,
    pub facts: &'a Facts<'a>,
    pub programs: Programs,
    pub catalogue: &'a Catalogue,
    replicas: OnceCell<Replicas>,
    stored_controllers: OnceCell<Vec<Controller>>,
    old_pods: OnceCell<Vec<OldPods>>,
    running: OnceCell<Option<Arc<LiveState>>>,
}

impl<'a> Subject<'a> {
    pub fn new(
        Change { trigger, workload, stored, .. }: Change<'a>,
        policy: &'a EffectivePolicy<'a>,
        catalogue: &'a Catalogue,
        facts: &'a Facts<'a>,
        inquiry: Inquiry,
    ) -> Self {
        Self {
            trigger,
            workload,
            stored,
            transition: stored.map(|stored| Transition::between(stored, workload)).unwrap_or_default(),
            policy,
            facts,
            programs: election::classify(workload, &policy.hints, catalogue, facts, inquiry),
            catalogue,
            replicas: OnceCell::new(),
            stored_controllers: OnceCell::new(),
            old_pods: OnceCell::new(),
            running: OnceCell::new(),
        }
    }

    pub fn stored_controllers(&self) -> &[Controller] {
        self.stored_controllers
            .get_or_init(|| self.stored.map(|stored| self.read_earlier(stored)).unwrap_or_default())
    }

    pub fn running(&self) -> Option<&LiveState> {
        let ask = || {
            self.facts
                .running(self.workload, election::expected_leases(self.workload, &self.programs.controllers))
                .found()
        };
        self.running.get_or_init(ask).as_deref()
    }

    /// With whatever scales the workload. That is asked about only where it can make several pods of one.
    pub fn replicas(&self) -> Replicas {
        let own = self.workload.replicas;
        let scaled = || self.facts.autoscaler(self.workload).found().map_or(own, Replicas::Scaled);
        if own.is_several() { own } else { *self.replicas.get_or_init(scaled) }
    }

    /// Whether a pod's successor starts before that pod is gone.
    pub fn is_rolling(&self) -> bool {
        self.workload.strategy.is_rolling()
            || matches!(self.replicas(), Replicas::Scaled(Scaling { is_rollout: true, .. }))
    }

    /// Whether its pods can ever run side by side.
    pub fn can_overlap(&self) -> bool {
        self.is_rolling() || self.replicas().may_be_several()
    }

    /// Whether it is never down to one pod, as far as can be told.
    pub fn has_several_replicas(&self) -> bool {
        self.replicas().is_several() || self.replicas() == Replicas::Unknown
    }

    /// The API outage that its leader should survive.
    pub fn outage_target(&self) -> Duration {
        let targets = self.policy.outage_targets();
        if targets.one_replica != targets.several_replicas && self.has_several_replicas() {
            targets.several_replicas
        } else {
            targets.one_replica
        }
    }

    /// The same controller in the stored template, and then in each revision that has pods or would get them.
    /// Revisions are asked for only if the caller reads that far.
    pub fn predecessors<'s>(
        &'s self,
        controller: &'s Controller,
    ) -> impl Iterator<Item = (&'s Controller, RevisionState)> {
        let stored = self.transition.has_old_pods.then(|| (self.stored_controllers(), RevisionState::Live));
        let revisions =
            std::iter::once_with(|| self.old_pods()).flatten().map(|old| (&*old.controllers, old.state));
        stored
            .into_iter()
            .chain(revisions)
            .filter_map(|(earlier, state)| Some((self.counterpart(controller, earlier)?, state)))
    }

    /// Those of [`Self::predecessors`] that a new pod can run beside.
    pub fn overlapping<'s>(&'s self, controller: &'s Controller) -> impl Iterator<Item = &'s Controller> {
        let Transition { mixes_revisions, stops_waiting, .. } = self.transition;
        let are_mixed =
            mixes_revisions || self.trigger == Trigger::Audit || self.starts_beside_spare_pod(controller);
        let all = (are_mixed || stops_waiting).then(|| self.predecessors(controller)).into_iter().flatten();
        all.filter(move |(_, state)| are_mixed || *state == RevisionState::Terminating).map(|(old, _)| old)
    }

    /// Whether a StatefulSet's first pod is missing, and so starts before one of another ordinal goes. No status shows
    /// that, and pods are listed only for an update that leaves its lock.
    pub fn starts_beside_spare_pod(&self, controller: &Controller) -> bool {
        let Workload { kind, metadata, first_ordinal, replicas, .. } = self.workload;
        let leaves_lock = |old: &Controller| !controller.elects() || old.lock.id() != controller.lock.id();
        let lacks_first = |running: &LiveState| {
            let first = format!("{}-{first_ordinal}", metadata.name);
            !running.pods.is_empty() && running.pods.iter().all(|pod| pod.name() != first)
        };
        *kind == Kind::StatefulSet
            && !replicas.is_zero()
            && self.stored.is_some_and(|stored| stored.status.replicas > 0)
            && self.electing_before(controller).is_some_and(leaves_lock)
            && self.running().is_some_and(lacks_first)
    }

    pub fn old_pods(&self) -> &[OldPods] {
        self.old_pods.get_or_init(|| self.read_revisions())
    }

    /// The same container, or the same program under a name that is now gone.
    pub fn counterpart<'s>(
        &self,
        controller: &Controller,
        earlier: &'s [Controller],
    ) -> Option<&'s Controller> {
        let was_renamed = |old: &&Controller| {
            old.profile.name == controller.profile.name
                && self.workload.template.pod().named(&old.container).is_none()
        };
        let same_name = earlier.iter().find(|old| old.container == controller.container);
        same_name.or_else(|| earlier.iter().find(was_renamed))
    }

    /// The stored controller, if it already elects.
    fn electing_before(&self, controller: &Controller) -> Option<&Controller> {
        self.counterpart(controller, self.stored_controllers()).filter(|old| old.elects())
    }

    pub fn keeps_its_lock(&self, controller: &Controller) -> bool {
        self.electing_before(controller).is_some_and(|old| old.lock.id() == controller.lock.id())
    }

    /// Why the server could not take a patch back, if that is known.
    pub fn cannot_withdraw(&self) -> Option<String> {
        if !self.workload.kind.is_judged_in(Scope::Admission) {
            None
        } else if !self.policy.global.asks_for(Duty::Withdraw) {
            Some("the policy turns that off".into())
        } else if !self.workload.replaces_crashed_pods() {
            Some("a crashed pod would not be replaced".into())
        } else {
            self.facts.server_account().found()?.unable.get(&Duty::Withdraw).cloned()
        }
    }

    /// Another user of the lock, if that is new to this workload.
    pub fn rival(&self, controller: &Controller) -> Option<LockUser> {
        let lock = controller.lock.id()?;
        if self.keeps_its_lock(controller) { None } else { self.facts.rival(self.workload, lock).found() }
    }

    /// Whether the service account is known to have access to all of its lock.
    pub fn has_access(&self, controller: &Controller) -> bool {
        let queries = access_queries(self.workload, controller);
        !queries.is_empty()
            && queries.into_iter().all(|query| self.facts.access(query).found() == Some(Access::Granted))
    }

    /// The first object of its lock that the service account is not known to have access to, and why.
    pub fn lacks_access(&self, controller: &Controller) -> Option<(LockResource, Access)> {
        // An account that already elects is not asked about again, unless it does so only because of us.
        let is_ours = matches!(controller.switch.origin, election::Origin::Ours { .. });
        let settled = match self.stored.zip(self.electing_before(controller)) {
            Some((stored, old)) if !(is_ours && self.transition.changes_template) => {
                access_queries(stored, old)
            }
            _ => Vec::new(),
        };
        let open =
            access_queries(self.workload, controller).into_iter().filter(|query| !settled.contains(query));
        let answers: Vec<_> = open.map(|query| (query.resource, self.facts.access(query).found())).collect();
        let lacking = answers.into_iter().filter_map(|(resource, access)| Some((resource, access?)));
        lacking
            .filter(|(_, access)| *access != Access::Granted)
            .min_by_key(|(_, access)| *access != Access::Forbidden)
    }

    fn read_revisions(&self) -> Vec<OldPods> {
        let owner = match self.stored {
            Some(stored) if self.transition.may_start_pods || !stored.is_settled() => stored,
            None if self.trigger == Trigger::Audit && self.running().is_some() => self.workload,
            _ => return Vec::new(),
        };
        let revisions = self.facts.revisions(owner).found().unwrap_or_default();
        let is_this = |earlier: &Workload| earlier.template == self.workload.template;
        let old = revisions.iter().filter(|revision| match revision.state {
            RevisionState::Live | RevisionState::Terminating => true,
            RevisionState::NextWhilePaused => {
                self.workload.paused && !revisions.iter().any(|revision| is_this(&revision.workload))
            }
            RevisionState::Retired => false,
        });
        let read = old.map(|revision| OldPods {
            controllers: self.read_earlier(&revision.workload),
            state: revision.state,
            template: revision.workload.template.clone(),
            has_this_template: is_this(&revision.workload),
        });
        read.collect()
    }

    /// A profile that the update names for the first time is taken to describe the earlier template too.
    fn read_earlier(&self, earlier: &Workload) -> Vec<Controller> {
        if earlier.template == self.workload.template {
            return self.programs.controllers.clone();
        }
        let mut hints = EffectivePolicy::new(self.policy.global, self.catalogue, earlier, &[]).hints;
        hints.profile = hints.profile.or_else(|| self.policy.hints.profile.clone());
        election::classify(earlier, &hints, self.catalogue, self.facts, Inquiry::Manifest).controllers
    }
}

/// One for each object of its lock.
pub fn access_queries(workload: &Workload, controller: &Controller) -> Vec<AccessQuery> {
    let lock = &controller.lock;
    if !workload.uses_service_account() {
        return Vec::new();
    }
    let Some(lock_namespace) = &lock.namespace.value else { return Vec::new() };
    let query = |resource| AccessQuery {
        namespace: workload.namespace().to_owned(),
        service_account: workload.template.pod().service_account().to_owned(),
        resource,
        lock_namespace: lock_namespace.clone(),
        lock_name: lock.lease_name().map(str::to_owned),
        already_elects: controller.elects()
            && !matches!(controller.switch.origin, election::Origin::Ours { .. }),
    };
    lock.resources().map(query).collect()
}
