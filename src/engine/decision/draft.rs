//! Makes the rules' fixes on a copy of a workload.

use std::{borrow::Cow, collections::BTreeSet};

use json_patch::PatchOperation;

use super::judge::{Change, Evaluation};
use crate::engine::{
    election::Summary,
    finding::{Finding, RuleId},
    workload::{Action, Edit, Workload},
};

/// A workload on its way from what was sent to what is stored.
#[derive(Clone, Debug)]
pub struct Draft<'a> {
    pub workload: Cow<'a, Workload>,
    pub patch: Vec<PatchOperation>,
    /// The findings that the patch mends.
    pub mended: Vec<Finding>,
}

/// What the rules' fixes would make of a workload.
pub(super) struct Proposal<'a> {
    pub draft: Draft<'a>,
    pub controllers: Vec<Summary>,
    /// The errors that are left.
    pub errors: Vec<Finding>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(workload: &'a Workload) -> Self {
        Self { workload: Cow::Borrowed(workload), patch: Vec::new(), mended: Vec::new() }
    }

    /// The workload as sent, with those edits of the stored one that still stand in it counted as ours.
    pub(super) fn with_earlier_edits(change: Change<'a>) -> Self {
        let mut draft = Self::new(change.workload);
        if let Some(stored) = change.stored.filter(|stored| !stored.patched.entries().is_empty()) {
            // An edit in place keeps our record. Off without it is the user's own word, which we must not take back.
            let earlier = stored.patched.entries().iter().filter(|entry| !entry.turns_election_off);
            draft.workload.to_mut().patched.adopt(earlier, change.workload.template.pod());
        }
        draft
    }

    /// With all of the edits, or with none if one does not apply.
    pub(super) fn with_edits(self, edits: &[Edit]) -> Self {
        let mut edited = self.clone();
        if edited.edit(edits).is_some() { edited } else { self }
    }

    /// The edits that mend findings, in order.
    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.mended.iter().flat_map(|finding| &finding.fix).flat_map(|fix| &fix.edits)
    }

    /// A line for each finding that is mended, unless a later fix has overwritten its edits.
    pub fn reports(&self) -> impl Iterator<Item = String> {
        let stands = |edit: &Edit| {
            edit.action == Action::Undo || self.workload.patched.entries().contains(&edit.entry)
        };
        self.mended.iter().filter_map(move |finding| {
            let fix = finding.fix.as_ref().filter(|fix| fix.edits.iter().any(stands))?;
            Some(finding.labelled(&fix.report))
        })
    }

    fn edit(&mut self, edits: &[Edit]) -> Option<()> {
        for edit in edits {
            self.patch.push(self.workload.to_mut().edit(edit)?);
        }
        Some(())
    }

    pub(super) fn mend(&mut self, finding: Finding) -> Option<()> {
        self.edit(&finding.fix.as_ref()?.edits)?;
        self.mended.push(finding);
        Some(())
    }
}

impl Evaluation<'_> {
    /// Makes every fix that the rules offer; `None` if they offer none.
    pub(super) fn propose<'d>(
        &self,
        change: Change<'_>,
        mut draft: Draft<'d>,
        exempted: &mut BTreeSet<RuleId>,
    ) -> Option<Proposal<'d>> {
        let mut made = Vec::new();
        loop {
            let subject = self.subject(change.with(&draft.workload));
            let findings = self.run(&subject, |rule| rule.fixes);
            exempted.extend(findings.exempted);
            // A container gets one fix a round, since the next must see its result. No fix is made twice, so this ends.
            let mut containers = BTreeSet::new();
            let mut fixable = findings.reported;
            fixable.retain(|one| {
                one.fix.is_some() && !one.is_among(&made) && containers.insert(one.container.clone())
            });
            if fixable.is_empty() {
                if made.is_empty() {
                    return None;
                }
                let (errors, controllers) = (self.errors(&subject), subject.summaries());
                return Some(Proposal { draft, controllers, errors });
            }
            for finding in fixable {
                made.push(finding.clone());
                draft.mend(finding)?;
            }
        }
    }
}
