//! Decides between admitting and denying, and words the denial.

use std::{
    collections::BTreeSet,
    fmt::{Display, Write},
};

use super::{
    draft::Draft,
    if_enforced::{IfEnforced, Would},
    judge::{Change, Evaluation, Judge},
    update::{Forgiving, Update},
};
use crate::engine::{
    election::Controller,
    facts::Facts,
    finding::{Finding, Remedy, RuleId, Severity},
    policy::{EffectivePolicy, IGNORE, Mode, ModeSource},
    rules::{Rule, Trigger},
    text::{counted, printable},
    workload::Workload,
};

/// More errors than this are counted, not spelt out.
const MOST_ERRORS: usize = 32;

pub struct Verdict<'a> {
    pub policy: EffectivePolicy<'a>,
    /// An error that is let through stands here as a warning.
    pub findings: Vec<Finding>,
    /// Why errors were let through.
    pub admitted_because: Option<&'static str>,
    pub exempted: BTreeSet<RuleId>,
    pub controllers: Vec<Controller>,
    pub if_enforced: IfEnforced,
}

impl Judge {
    /// The verdict on an admission request. It has no notes.
    pub fn validate<'a>(&'a self, change: Change<'_>, facts: &'a Facts<'a>) -> Verdict<'a> {
        let evaluation = self.evaluate(change, facts);
        let mut verdict = evaluation.validate(change);
        verdict.if_enforced = evaluation.if_enforced(change, &verdict);
        verdict
    }

    /// The edits for a manifest in Git, given what [`Self::inspect`] found. Only a workload that asks for `warn` mode
    /// is spared them.
    pub fn fix<'w>(&self, workload: &'w Workload, found: &Verdict<'_>, facts: &Facts<'_>) -> Draft<'w> {
        let is_spared = found.policy.mode == Mode::Warn && found.policy.mode_source != ModeSource::Policy;
        if is_spared || found.findings.iter().all(|finding| finding.fix.is_none()) {
            return Draft::new(workload);
        }
        self.evaluate(Change::create(workload), facts).sufficient_fixes(workload)
    }

    /// Every finding on a workload that nobody is changing, notes included.
    pub fn inspect<'a>(&'a self, workload: &Workload, trigger: Trigger, facts: &'a Facts<'a>) -> Verdict<'a> {
        let create = Change::create(workload);
        let evaluation = self.evaluate(create, facts);
        let mut verdict = evaluation.verdict(Change { trigger, ..create }, |_| true).0;
        verdict.if_enforced = evaluation.report_if_enforced(create, &verdict);
        verdict
    }
}

impl<'a> Evaluation<'a> {
    pub(super) fn validate(&self, change: Change<'_>) -> Verdict<'a> {
        let (mut verdict, forgiving) = self.verdict(change, |rule| rule.can_warn(&self.policy));
        verdict.findings.retain(|finding| finding.severity > Severity::Note);
        if verdict.findings.iter().any(|finding| finding.is_error() && finding.fix.is_some()) {
            self.look_past_fixes(change, forgiving, &mut verdict);
        }
        verdict
    }

    /// The rules' fixes for a new workload, or none if it would be denied even with them.
    pub(super) fn sufficient_fixes<'w>(&self, workload: &'w Workload) -> Draft<'w> {
        match self.propose(Change::create(workload), Draft::new(workload), &mut BTreeSet::new()) {
            Some(proposal) if proposal.errors.is_empty() => proposal.draft,
            _ => Draft::new(workload),
        }
    }

    pub(super) fn verdict(
        &self,
        change: Change<'_>,
        wanted: impl Fn(&Rule) -> bool,
    ) -> (Verdict<'a>, Forgiving) {
        let subject = self.subject(change);
        let found = self.run(&subject, wanted);
        let mut verdict = Verdict {
            policy: self.policy.clone(),
            findings: found.reported,
            admitted_because: None,
            exempted: found.exempted,
            controllers: subject.controllers,
            if_enforced: IfEnforced::default(),
        };
        if !verdict.is_denied() {
            return (verdict, Forgiving::Nothing);
        }
        let forgiving = self.forgiving(change);
        let errors = verdict.findings.iter().filter(|finding| finding.is_error()).cloned().collect();
        let reason = match forgiving {
            Forgiving::Existing(reason) | Forgiving::Everything(reason) => reason,
            Forgiving::Nothing => "the stored object had this error",
        };
        verdict.let_through_all_but(&self.unforgiven(errors, forgiving, change), reason);
        (verdict, forgiving)
    }

    fn forgiving(&self, change: Change<'_>) -> Forgiving {
        if self.policy.mode == Mode::Warn {
            Forgiving::Everything("warn mode")
        } else if change.workload.replicas.is_zero() {
            Forgiving::Everything("zero replicas")
        } else {
            Update::of(change, &self.policy).treatment(change, self.facts).1
        }
    }

    /// For a denial over something that has a fix: why did `/mutate` not make it, and would it be enough?
    fn look_past_fixes(&self, change: Change<'_>, forgiving: Forgiving, verdict: &mut Verdict<'_>) {
        let (left, is_sure) = self.facts.track(|| {
            let proposal = self.propose(change, Draft::new(change.workload), &mut BTreeSet::new())?;
            Some(self.unforgiven(proposal.errors, forgiving, change))
        });
        let Some(mut left) = left else { return };
        if left.is_empty() && self.policy.mode == Mode::Enforce {
            if is_sure {
                verdict.advise_errors(
                    "apply it again: hustings patches this, but its mutating webhook did not this time",
                );
            } else {
                verdict.let_through_all_but(&[], "a failed look-up held its patch back");
            }
            return;
        }
        // Whoever makes the fix that we name should not be denied again for a reason that we knew.
        left.retain(|error| !error.is_among(&verdict.findings));
        for error in &mut left {
            error.consequence.insert_str(0, "once election is on: ");
        }
        verdict.findings.extend(left);
    }
}

impl Verdict<'_> {
    pub(super) fn let_through_all_but(&mut self, denied: &[Finding], reason: &'static str) {
        for finding in &mut self.findings {
            if finding.is_error() && !finding.is_among(denied) {
                finding.severity = Severity::Warning;
                self.admitted_because = Some(reason);
            }
        }
    }

    fn advise_errors(&mut self, advice: &str) {
        for error in self.findings.iter_mut().filter(|finding| finding.is_error()) {
            error.remedies.push(Remedy { advice: advice.into(), command: None });
        }
    }

    pub fn is_denied(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }

    /// A line for each finding that is no error, with what `enforce` mode would do about it instead.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.findings.iter().filter(|finding| !finding.is_error()).map(|finding| {
            match self.if_enforced.finding(finding) {
                Some(would) => {
                    finding.labelled(&format!("enforce mode would {would} this: {}", finding.message()))
                }
                None => finding.labelled(&finding.message()),
            }
        })
    }

    /// Every error with each remedy; `None` if the change is admitted.
    pub fn denial(&self, subject: &dyn Display) -> Option<String> {
        let errors: Vec<_> = self.findings.iter().filter(|finding| finding.is_error()).collect();
        errors.first()?;
        let mut text = format!("{subject} has {}.", counted(errors.len(), "error"));
        for error in errors.into_iter().take(MOST_ERRORS) {
            write!(text, "\n\n{}. Do one of these:", error.labelled(&error.consequence)).ok()?;
            for remedy in &error.remedies {
                write!(text, "\n  - {}", printable(&remedy.advice)).ok()?;
                if let Some(command) = &remedy.command {
                    write!(text, ":\n      {command}").ok()?;
                }
            }
            if self.if_enforced.finding(error) == Some(Would::Patch) {
                text += "\n  - run `hustings check --fix` on the manifest: enforce mode would patch this, and validate mode never does";
            }
            if self.policy.global.allow_workload_overrides {
                write!(
                    text,
                    "\n  - if this is safe here, annotate it with {IGNORE}{}: \"the reason\"",
                    error.rule
                )
                .ok()?;
            }
        }
        Some(text)
    }
}
