//! The changes that are never denied, because someone in trouble needs them.

use super::judge::{Change, Hearing};
use crate::{
    finding::Finding,
    rules::Occasion,
    workload::{Role, Workload},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WayOut {
    /// The template is as stored, with no replica added and no new error.
    Unchanged,
    Rollback,
    Deleting,
}

impl Hearing<'_> {
    /// `errors` are those of the change; they are worked out only if they matter.
    pub(super) fn way_out(
        &self,
        change: Change<'_>,
        errors: impl FnOnce() -> Vec<Finding>,
    ) -> Option<WayOut> {
        let (workload, stored) = (change.workload, change.stored?);
        if stored.metadata.deletion_timestamp.is_some() {
            Some(WayOut::Deleting)
        } else if workload.replicas > stored.replicas {
            None
        } else if workload.template == stored.template {
            let errors = errors();
            let known = if errors.is_empty() { Vec::new() } else { self.stored_errors(stored) };
            errors.iter().all(|error| error.is_among(&known)).then_some(WayOut::Unchanged)
        } else {
            self.is_rollback(workload, stored).then_some(WayOut::Rollback)
        }
    }

    /// The errors that the stored object has on its own terms.
    pub(super) fn stored_errors(&self, stored: &Workload) -> Vec<Finding> {
        let change =
            Change { occasion: Occasion::Apply, workload: stored, stored: Some(stored), writer: &[] };
        let hearing = self.judge.hear(change, self.facts);
        hearing.errors(&hearing.subject(change))
    }

    fn is_rollback(&self, workload: &Workload, stored: &Workload) -> bool {
        // The user's unpatched manifest matches the revision from before our patch, but it is no step back.
        if workload.template_without(|_| true) == stored.template_without(|_| true)
            && lacks_our_edits(workload, stored)
        {
            return false;
        }
        // A switch of ours goes back in even on a rollback.
        let unswitched = workload.template_without(|entry| entry.setting == Role::Switch);
        let mut earlier = self
            .facts
            .revisions(stored)
            .unwrap_or_default()
            .iter()
            .map(|revision| &revision.workload.template);
        earlier.any(|template| *template == workload.template || Some(template) == unswitched.as_ref())
    }
}

fn lacks_our_edits(workload: &Workload, stored: &Workload) -> bool {
    stored.patched.entries().iter().any(|entry| entry.locate(workload.template.pod()).is_none())
}
