//! Takes an admission request through the two webhooks: tells which kind of update it is, and words the outcome.

use std::fmt::{Display, Write};

use super::{
    admission::{Admission, Effect, Tolerated, Update, UpdateKind, admit},
    assessment::Assessment,
    draft::Draft,
    judge::{Evaluation, Judge, Reader},
    memory,
    withdrawal::is_withdrawal,
};
use crate::engine::{
    election::{Controller, Summary},
    facts::{AccessQuery, BeforeCommit, Facts, Lookup},
    finding::{Finding, RuleId, Severity},
    policy::{EffectivePolicy, IGNORE, Mode},
    profile::Knowledge,
    rules::{Change, Trigger, access_queries},
    text::{clipped, counted, printable, quoted},
    workload::{Metadata, Replicas, Workload},
    yaml::flow,
};

/// More errors than this are counted, not spelt out.
const MOST_ERRORS: usize = 32;

pub struct Mutation<'a> {
    pub policy: EffectivePolicy<'a>,
    pub draft: Draft<'a>,
    /// The stored template was put back.
    pub restored: bool,
    pub exempted: Vec<Finding>,
    pub before: Vec<Summary>,
    pub after: Vec<Summary>,
    /// What validation will ask of RBAC, if this is a new controller.
    pub coming_reviews: Vec<AccessQuery>,
}

pub struct Validation<'a> {
    /// Without its notes.
    pub assessment: Assessment<'a>,
    pub admission: Admission,
    if_enforced: Option<Admission>,
    /// The namespace and the name, for an exemption.
    object: [String; 2],
}

impl Judge {
    pub fn mutate<'a>(&'a self, change: Change<'a>, facts: &'a Facts<'a>) -> Mutation<'a> {
        let evaluation = self.evaluate(change, facts);
        let controllers = evaluation.subject(change).programs.controllers;
        let sent =
            evaluation.with_true_refusals(change, Draft::with_earlier_edits(change, &evaluation.policy));
        let sent = evaluation.give_election_back(change, evaluation.withdraw(change, sent));
        let kind = evaluation.update_kind(change.with(&sent.workload));
        let before: Vec<_> = controllers.iter().map(Summary::from).collect();
        let (mut after, mut exempted) = (None, Vec::new());

        let mut draft = match &kind {
            UpdateKind::Deletion => Draft::new(change.workload),
            UpdateKind::Resync(edits) => sent.clone().with_edits(edits),
            _ => evaluation.keep_switches(change, sent.clone()),
        };
        let is_open = !matches!(kind, UpdateKind::Deletion | UpdateKind::Resync(_));
        if is_open && evaluation.policy.mode == Mode::Enforce && !before.is_empty() {
            let assessment = evaluation.assess(change.with(&draft.workload), Reader::MutatingWebhook);
            let is_patched = assessment.proposal.is_some() && {
                let (update, gaps) =
                    facts.track(|| evaluation.update(kind.clone(), change.with(&sent.workload), &assessment));
                gaps.is_empty() && admit(&assessment, &update, Mode::Enforce).effect() == Effect::Patch
            };
            exempted = assessment.exempted;
            if let Some(proposal) = assessment.proposal.filter(|_| is_patched) {
                (draft, after) = (draft.followed_by(proposal.draft), Some(proposal.controllers));
            }
        }
        let after = after.unwrap_or_else(|| {
            if draft.patch.is_empty() {
                before.clone()
            } else {
                self.controllers(&draft.workload, facts).iter().map(Summary::from).collect()
            }
        });
        let restored = matches!(kind, UpdateKind::Resync(_)) && !draft.patch.is_empty();
        if kind != UpdateKind::Deletion {
            let is_rollback = memory::loses_switch(change, &draft.workload)
                && among_revisions(change, facts) != UpdateKind::New;
            draft.patch.extend(memory::record(&draft.workload, is_rollback));
        }
        let new_electors = controllers.iter().filter(|one| one.elects() && change.stored.is_none());
        let coming_reviews = new_electors.flat_map(|one| access_queries(change.workload, one)).collect();
        Mutation { policy: evaluation.policy, draft, restored, exempted, before, after, coming_reviews }
    }

    pub fn validate<'a>(&'a self, change: Change<'_>, facts: &'a Facts<'a>) -> Validation<'a> {
        let evaluation = self.evaluate(change, facts);
        let sent = evaluation.with_true_refusals(change, Draft::new(change.workload));
        let change = change.with(&sent.workload);
        let assessment = evaluation.assess(change, Reader::ValidatingWebhook);
        // The kind of update can cost a look-up, and matters only to an error or to a patch that is foretold.
        let is_foretold = assessment.proposal.is_some() && assessment.policy.mode != Mode::Enforce;
        let update = if is_foretold || assessment.errors().next().is_some() {
            evaluation.update(evaluation.update_kind(change), change, &assessment)
        } else {
            Update::default()
        };
        Validation::new(assessment, &update, &change.workload.metadata)
    }

    /// For a dry run of one object of a commit, which may also mend that object's ConfigMaps and RBAC.
    pub fn validate_before_commit<'a>(&'a self, change: Change<'_>, facts: &'a Facts<'a>) -> Validation<'a> {
        let mut validation = self.validate(change, facts);
        let stands = || !self.validate(change, &Facts::new(&BeforeCommit(facts))).denied().is_empty();
        if !validation.denied().is_empty() && !stands() {
            validation.admission = Admission::Admit(Some("the same commit may mend a ConfigMap or RBAC"));
        }
        validation
    }
}

impl Evaluation<'_, '_> {
    /// As far as the two objects tell.
    fn update_kind(&self, change: Change<'_>) -> UpdateKind {
        let (sent, Some(stored)) = (change.workload, change.stored) else { return UpdateKind::New };
        if stored.metadata.deletion_timestamp.is_some() {
            UpdateKind::Deletion
        } else if change.trigger == Trigger::Scale && sent.replicas == Replicas::Exactly(1) {
            UpdateKind::Wake
        } else if is_withdrawal(sent, stored) {
            UpdateKind::Withdrawal
        } else if sent.template == stored.template {
            UpdateKind::Unchanged
        } else if let Some(edits) = memory::restoration(sent, stored, &self.policy)
            && !self.subject(change).stored_controllers().iter().any(Controller::has_fatal_edit)
        {
            UpdateKind::Resync(edits)
        } else if sent.has_manifest_of(stored) {
            UpdateKind::SameManifest
        } else {
            UpdateKind::New
        }
    }

    fn update(&self, kind: UpdateKind, change: Change<'_>, assessment: &Assessment<'_>) -> Update {
        let adds_replicas =
            change.stored.is_some_and(|stored| change.workload.replicas.exceeds(stored.replicas));
        let kind = match kind {
            UpdateKind::Deletion | UpdateKind::Wake => kind,
            _ if adds_replicas => UpdateKind::New,
            UpdateKind::New => among_revisions(change, self.facts),
            // The template from before our edits is an earlier revision, too.
            UpdateKind::SameManifest if assessment.errors().next().is_some() => {
                // Once patched it is no revision, so `/validate` would deny any error that the patch leaves.
                let is_mended =
                    assessment.proposal.as_ref().is_some_and(|proposal| proposal.errors.is_empty());
                match among_revisions(change, self.facts) {
                    UpdateKind::Rollback if is_mended => UpdateKind::EarlierManifest,
                    // `/mutate` has put our switch back into a rollback.
                    UpdateKind::EarlierManifest if is_revision_without_edits(change, self.facts) => {
                        UpdateKind::EarlierManifest
                    }
                    rollback @ (UpdateKind::Rollback | UpdateKind::PossibleRollback) => rollback,
                    _ => kind,
                }
            }
            _ => kind,
        };
        let keeps_existing = match kind.tolerates() {
            Tolerated::Existing => true,
            Tolerated::ByPolicy => self.policy.global.tolerate_existing_errors,
            Tolerated::All => false,
        };
        let errors =
            assessment.errors().chain(assessment.proposal.iter().flat_map(|proposal| &proposal.errors));
        let existing = errors.filter(|error| {
            keeps_existing && change.stored.is_some_and(|stored| self.may_have_had(stored, error))
        });
        Update {
            existing_errors: existing.cloned().collect(),
            has_zero_replicas: change.workload.replicas.is_zero(),
            kind,
        }
    }

    /// Whether the stored object has this error under its own annotations, or a failed look-up hides whether it does.
    fn may_have_had(&self, stored: &Workload, error: &Finding) -> bool {
        let change = Change { stored: Some(stored), ..Change::create(stored) };
        let evaluation = self.judge.evaluate(change, self.facts);
        let (findings, gaps) = self
            .facts
            .track(|| evaluation.run(&evaluation.subject(change), |rule| rule.id == error.rule).reported);
        !gaps.is_empty() || findings.iter().any(|had| had.is_error() && had.is_same_as(error))
    }
}

pub(super) fn among_revisions(
    Change { workload: sent, stored, .. }: Change<'_>,
    facts: &Facts<'_>,
) -> UpdateKind {
    let Some(stored) = stored else { return UpdateKind::New };
    let Lookup::Found(revisions) = facts.revisions(stored) else { return UpdateKind::PossibleRollback };
    if revisions.iter().any(|revision| revision.workload.template == sent.template) {
        UpdateKind::Rollback
    } else if revisions.iter().any(|revision| sent.has_manifest_of(&revision.workload)) {
        UpdateKind::EarlierManifest
    } else {
        UpdateKind::New
    }
}

fn is_revision_without_edits(Change { workload: sent, stored, .. }: Change<'_>, facts: &Facts<'_>) -> bool {
    let Some((stored, bare)) = stored.zip(sent.template_without(|_| true)) else { return false };
    let revisions = facts.revisions(stored).found().unwrap_or_default();
    bare != stored.template && revisions.iter().any(|revision| revision.workload.template == bare)
}

impl<'a> Validation<'a> {
    pub(super) fn new(mut assessment: Assessment<'a>, update: &Update, object: &Metadata) -> Self {
        assessment.findings.retain(|finding| finding.severity > Severity::Note);
        let admission = match admit(&assessment, update, assessment.policy.mode) {
            // The time for a patch has passed.
            Admission::Patch(errors) if errors.is_empty() => Admission::Admit(None),
            Admission::Patch(errors) => {
                let advice =
                    "apply it again: hustings patches this, but its mutating webhook did not this time";
                Admission::Deny(errors.into_iter().map(|error| error.advise(advice)).collect())
            }
            other => other,
        };
        Self {
            admission,
            if_enforced: assessment.if_enforced(update),
            assessment,
            object: [object.namespace.clone(), object.name.clone()],
        }
    }

    /// What it is denied for.
    pub fn denied(&self) -> &[Finding] {
        if let Admission::Deny(errors) = &self.admission { errors } else { &[] }
    }

    /// The findings that it is not denied for.
    pub fn warned(&self) -> impl Iterator<Item = &Finding> {
        self.assessment.findings.iter().filter(|finding| !finding.is_among(self.denied()))
    }

    /// What `enforce` mode would do instead of admitting it as it is.
    pub fn would(&self) -> Option<Effect> {
        self.if_enforced.as_ref().map(Admission::effect).filter(|effect| *effect != Effect::Admit)
    }

    fn would_on(&self, finding: &Finding) -> Effect {
        self.if_enforced
            .as_ref()
            .map_or(Effect::Admit, |admission| admission.effect_on(finding, &self.assessment))
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.warned().map(|finding| match self.would_on(finding) {
            Effect::Admit => finding.labelled(&finding.message()),
            would => finding.labelled(&format!("enforce mode would {would} this: {}", finding.message())),
        })
    }

    /// Every error with each remedy; `None` if the change is admitted.
    pub fn denial(&self, subject: &dyn Display) -> Option<String> {
        self.denied().first()?;
        let mut text = format!("{subject} has {}.", counted(self.denied().len(), "error"));
        for error in self.denied().iter().take(MOST_ERRORS) {
            write!(text, "\n\n{}. Do one of these:", error.labelled(&error.consequence)).ok()?;
            for remedy in &error.remedies {
                write!(text, "\n  - {}", printable(&remedy.advice)).ok()?;
                if let Some(command) = &remedy.command {
                    write!(text, ":\n      {command}").ok()?;
                }
            }
            if self.would_on(error) == Effect::Patch {
                text += "\n  - run `hustings check --fix` on the manifest: enforce mode would patch this, and validate mode never does";
            }
            text += &self.exemptions(error);
        }
        Some(text)
    }

    /// A chart may have no value for annotations, so the policy's way is always given.
    fn exemptions(&self, error: &Finding) -> String {
        let Assessment { programs, policy, .. } = &self.assessment;
        let controller = error.container.as_ref().and_then(|name| programs.controller(name));
        let may_be_meant = matches!(error.rule, RuleId::UnelectedReplicas | RuleId::UnelectedRollout)
            && controller.is_some_and(|controller| controller.knowledge == Knowledge::Written);
        let condition =
            if may_be_meant { "if this program is made to run side by side" } else { "if this is safe here" };
        let (rule, reason) = (error.rule, quoted("the reason"));
        let annotate = if policy.global.allow_workload_overrides {
            format!("annotate it with {IGNORE}{rule}: {reason}, or ")
        } else {
            String::new()
        };
        let [namespace, name] = self.object.each_ref().map(|text| flow(&clipped(text).as_ref().into()));
        format!(
            "\n  - {condition}, {annotate}add to the policy:\n      exemptions: [{{namespace: {namespace}, name: {name}, rule: {rule}, reason: {reason}}}]"
        )
    }
}
