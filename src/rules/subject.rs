//! Everything that a rule may look at.

use std::cell::OnceCell;

use crate::{
    election::{self, Catalogue, Controller},
    facts::{Access, AccessQuery, Facts, Standing},
    live::Running,
    terms::Terms,
    workload::Workload,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// A whole object: applied, or in a file.
    Apply,
    /// A request to `/scale`.
    Scale,
    /// A workload as it runs.
    Audit,
}

pub struct Subject<'a> {
    pub occasion: Occasion,
    pub workload: &'a Workload,
    /// What the workload replaces.
    pub stored: Option<&'a Workload>,
    pub terms: &'a Terms<'a>,
    pub facts: &'a dyn Facts,
    pub controllers: Vec<Controller>,
    catalogue: &'a Catalogue,
    stored_controllers: OnceCell<Vec<Controller>>,
    revision_controllers: OnceCell<Vec<Vec<Controller>>>,
}

impl<'a> Subject<'a> {
    pub fn new(
        occasion: Occasion,
        workload: &'a Workload,
        stored: Option<&'a Workload>,
        controllers: Vec<Controller>,
        terms: &'a Terms<'a>,
        catalogue: &'a Catalogue,
        facts: &'a dyn Facts,
    ) -> Self {
        Self {
            occasion,
            workload,
            stored,
            terms,
            facts,
            controllers,
            catalogue,
            stored_controllers: OnceCell::new(),
            revision_controllers: OnceCell::new(),
        }
    }

    pub fn stored_controllers(&self) -> &[Controller] {
        self.stored_controllers
            .get_or_init(|| self.stored.map(|stored| self.read_earlier(stored)).unwrap_or_default())
    }

    pub(super) fn running(&self) -> Option<&Running> {
        self.facts.running(self.workload, &|| election::claimant(self.workload, &self.controllers))
    }

    pub(super) fn adds_replicas(&self) -> bool {
        self.stored.is_some_and(|stored| self.workload.replicas > stored.replicas)
    }

    /// Whether an earlier template has pods, or could get them before the new one does.
    pub(super) fn has_old_pods(&self) -> bool {
        self.stored.is_some_and(|stored| stored.replicas > 0 || self.workload.holds_rollout_back())
    }

    /// The same controller in the stored template, and then in each revision that has pods or would get them.
    /// Revisions are asked for only if the caller reads that far.
    pub(super) fn predecessors<'s>(
        &'s self,
        controller: &'s Controller,
    ) -> impl Iterator<Item = &'s Controller> {
        let revisions =
            std::iter::once_with(|| self.revision_controllers.get_or_init(|| self.read_revisions()));
        let templates =
            std::iter::once(self.stored_controllers()).chain(revisions.flatten().map(Vec::as_slice));
        let templates = self.has_old_pods().then_some(templates).into_iter().flatten();
        templates.filter_map(|earlier| self.counterpart(controller, earlier))
    }

    /// The same container, or the same program under a name that is now gone.
    pub(super) fn counterpart<'s>(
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

    pub(super) fn lease_access(&self, controller: &Controller) -> Access {
        let Some(query) = access_query(self.workload, controller) else { return Access::Unknown };
        let stored = self.stored.zip(self.counterpart(controller, self.stored_controllers()));
        let is_settled = stored
            .is_some_and(|(stored, old)| old.elects() && access_query(stored, old).as_ref() == Some(&query));
        if is_settled { Access::Unknown } else { self.facts.lease_access(&query) }
    }

    fn read_revisions(&self) -> Vec<Vec<Controller>> {
        let Some(stored) = self.stored.filter(|stored| !stored.is_settled() || self.workload.paused) else {
            return Vec::new();
        };
        let revisions = self.facts.revisions(stored).unwrap_or_default();
        let is_new =
            || !revisions.iter().any(|revision| revision.workload.template == self.workload.template);
        let old = revisions.iter().filter(|revision| match revision.standing {
            Standing::Live => true,
            Standing::NextWhilePaused => self.workload.paused && is_new(),
            Standing::Retired => false,
        });
        old.map(|revision| self.read_earlier(&revision.workload)).collect()
    }

    /// What an annotation now says of a template was as true before, and so was a profile that is only now named.
    fn read_earlier(&self, earlier: &Workload) -> Vec<Controller> {
        if earlier.template == self.workload.template {
            return self.controllers.clone();
        }
        let mut hints = Terms::new(self.terms.policy, self.catalogue, earlier, &[]).hints;
        hints.profile = hints.profile.or_else(|| self.terms.hints.profile.clone());
        election::read(earlier, &hints, self.catalogue, self.facts)
    }
}

fn access_query(workload: &Workload, controller: &Controller) -> Option<AccessQuery> {
    let lock = &controller.lock;
    lock.uses_leases().then_some(())?;
    Some(AccessQuery {
        namespace: workload.namespace().to_owned(),
        service_account: workload.template.pod().service_account().to_owned(),
        lease_namespace: lock.namespace.value.clone()?,
        lease_name: lock.lease_name().map(str::to_owned),
    })
}
