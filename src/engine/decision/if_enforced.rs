//! What `enforce` mode would make of a request that a milder mode judged, for whoever is about to switch to it.

use serde::Serialize;

use super::{
    judge::{Change, Evaluation},
    validate::Verdict,
};
use crate::engine::{
    finding::Finding,
    policy::{EffectivePolicy, Mode, ModeSource},
    rules::Trigger,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Would {
    Patch,
    Deny,
}

/// Empty in `enforce` mode itself, and where a failed look-up leaves the answer open.
#[derive(Debug, Default)]
pub struct IfEnforced {
    pub(super) patched: Vec<Finding>,
    pub(super) denied: Vec<Finding>,
}

impl IfEnforced {
    /// `None` for a request that would be admitted as it is.
    pub fn request(&self) -> Option<Would> {
        if !self.denied.is_empty() {
            Some(Would::Deny)
        } else if !self.patched.is_empty() {
            Some(Would::Patch)
        } else {
            None
        }
    }

    /// `None` for a finding that would stay a warning.
    pub fn finding(&self, finding: &Finding) -> Option<Would> {
        if finding.is_among(&self.denied) {
            Some(Would::Deny)
        } else if finding.is_among(&self.patched) {
            Some(Would::Patch)
        } else {
            None
        }
    }

    /// Whether it is an error that only the mode lets through.
    pub fn is_error(&self, finding: &Finding) -> bool {
        self.denied.iter().chain(&self.patched).any(|other| other.is_error() && other.is_same_as(finding))
    }
}

/// What an operator or an add-on manager writes stays in `warn` mode under any policy, so nothing would change for it.
pub(super) fn could_be_enforced(policy: &EffectivePolicy<'_>) -> bool {
    policy.mode != Mode::Enforce && matches!(policy.mode_source, ModeSource::Policy | ModeSource::Annotation)
}

impl Evaluation<'_> {
    /// The same in `enforce` mode, unless that would change nothing about `verdict`.
    fn enforcing(&self, verdict: &Verdict<'_>) -> Option<Self> {
        let is_at_stake = |finding: &Finding| finding.is_error() || finding.fix.is_some();
        let could_differ = verdict.admitted_because.is_some() || verdict.findings.iter().any(is_at_stake);
        (could_be_enforced(&self.policy) && could_differ).then(|| {
            let mut enforcing = self.clone();
            enforcing.policy.mode = Mode::Enforce;
            enforcing
        })
    }

    /// Agrees with a report made in `enforce` mode, which promises a patch without waiting for every look-up.
    pub(super) fn report_if_enforced(&self, create: Change<'_>, verdict: &Verdict<'_>) -> IfEnforced {
        let Some(enforcing) = self.enforcing(verdict) else { return IfEnforced::default() };
        let patched = enforcing.sufficient_fixes(create.workload).mended;
        let mut denied = enforcing.verdict(create, |_| true).0.findings;
        denied.retain(|finding| finding.is_error() && !finding.is_among(&patched));
        IfEnforced { patched, denied }
    }

    /// Puts the request through both webhooks again, in `enforce` mode.
    pub(super) fn if_enforced(&self, change: Change<'_>, verdict: &Verdict<'_>) -> IfEnforced {
        let Some(enforcing) = self.enforcing(verdict) else { return IfEnforced::default() };
        let (outcome, is_sure) = self.facts.track(|| {
            let errors = |change: Change<'_>| {
                let findings = enforcing.validate(change).findings;
                findings.into_iter().filter(Finding::is_error).collect()
            };
            if change.trigger == Trigger::Scale {
                return IfEnforced { patched: Vec::new(), denied: errors(change) };
            }
            let draft = enforcing.clone().mutate(change).draft;
            IfEnforced { denied: errors(change.with(&draft.workload)), patched: draft.mended }
        });
        if is_sure { outcome } else { IfEnforced::default() }
    }
}
