//! Decides on a patch.

use std::collections::BTreeSet;

use super::{
    draft::{Draft, Proposal},
    judge::{Change, Evaluation, Judge},
    memory,
    update::{Patching, Update},
};
use crate::engine::{
    election::Summary,
    facts::Facts,
    finding::RuleId,
    policy::{EffectivePolicy, Mode},
};

pub struct Mutation<'a> {
    pub policy: EffectivePolicy<'a>,
    pub draft: Draft<'a>,
    /// The stored template was put back.
    pub restored: bool,
    pub exempted: BTreeSet<RuleId>,
    pub before: Vec<Summary>,
    pub after: Vec<Summary>,
}

impl Judge {
    /// The patch for an admission request.
    pub fn mutate<'a>(&'a self, change: Change<'a>, facts: &'a Facts<'a>) -> Mutation<'a> {
        self.evaluate(change, facts).mutate(change)
    }
}

impl<'a> Evaluation<'a> {
    pub(super) fn mutate(self, change: Change<'a>) -> Mutation<'a> {
        let sent = self.give_election_back(change, Draft::with_earlier_edits(change));
        let update = Update::of(change.with(&sent.workload), &self.policy);
        let before = self.subject(change).summaries();
        let (mut exempted, mut after) = (BTreeSet::new(), None);

        let mut draft = match &update {
            Update::Deletion => Draft::new(change.workload),
            Update::Resync(edits) => sent.with_edits(edits),
            _ => {
                let remembered = self.keep_switches(change, sent.clone());
                let may_patch = self.policy.mode == Mode::Enforce && !before.is_empty();
                let proposal =
                    if may_patch { self.propose(change, remembered.clone(), &mut exempted) } else { None };
                match proposal {
                    Some(proposal)
                        if self.accepts(&proposal, update.clone(), change.with(&sent.workload)) =>
                    {
                        after = Some(proposal.controllers);
                        proposal.draft
                    }
                    _ => remembered,
                }
            }
        };
        let after = match after {
            Some(after) => after,
            None if draft.patch.is_empty() => before.clone(),
            None => self.subject(change.with(&draft.workload)).summaries(),
        };
        let restored = matches!(update, Update::Resync(_)) && !draft.patch.is_empty();
        if update != Update::Deletion {
            draft.patch.extend(memory::record(&draft.workload));
        }
        Mutation { policy: self.policy, draft, restored, exempted, before, after }
    }

    /// A new patch goes out only if this kind of update gets one, `/validate` would admit the result, and no look-up failed.
    fn accepts(&self, proposal: &Proposal<'_>, update: Update, change: Change<'_>) -> bool {
        let (patching, forgiving) = update.treatment(change, self.facts);
        let is_denied = |errors| !self.unforgiven(errors, forgiving, change).is_empty();
        let is_wanted = match patching {
            Patching::Never => false,
            Patching::ToAvoidDenial => is_denied(self.errors(&self.subject(change))),
            Patching::Freely => true,
        };
        is_wanted && !is_denied(proposal.errors.clone()) && self.facts.is_complete()
    }
}
