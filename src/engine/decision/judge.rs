//! Runs the rules on a change.

use crate::engine::{
    election::{self, Controller},
    facts::Facts,
    finding::{Finding, Severity},
    policy::{EffectivePolicy, Policy},
    profile::{BadProfile, Catalogue},
    rules::{Findings, RULES, Rule, Subject, Trigger},
    workload::Workload,
};

/// A policy, with the profiles that it knows.
#[derive(Debug)]
pub struct Judge {
    pub policy: Policy,
    pub catalogue: Catalogue,
}

/// A workload as it is asked for, and the one that it replaces.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub trigger: Trigger,
    pub workload: &'a Workload,
    pub stored: Option<&'a Workload>,
    /// The user who asks, and that user's groups.
    pub writer: &'a [&'a str],
}

impl<'a> Change<'a> {
    pub fn create(workload: &'a Workload) -> Self {
        Self { trigger: Trigger::Apply, workload, stored: None, writer: &[] }
    }

    pub(super) fn with(self, workload: &'a Workload) -> Self {
        Self { workload, ..self }
    }
}

/// One change under judgement.
#[derive(Clone)]
pub(super) struct Evaluation<'a> {
    pub judge: &'a Judge,
    pub policy: EffectivePolicy<'a>,
    pub facts: &'a Facts<'a>,
}

impl Judge {
    pub fn new(mut policy: Policy) -> Result<Self, BadProfile> {
        Ok(Self { catalogue: Catalogue::new(std::mem::take(&mut policy.profiles), &policy.aliases)?, policy })
    }

    pub fn policy_for(&self, workload: &Workload, writer: &[&str]) -> EffectivePolicy<'_> {
        EffectivePolicy::new(&self.policy, &self.catalogue, workload, writer)
    }

    pub fn controllers(&self, workload: &Workload, facts: &Facts<'_>) -> Vec<Controller> {
        election::read(workload, &self.policy_for(workload, &[]).hints, &self.catalogue, facts)
    }

    /// Whether it is no controller and draws no finding, whatever the facts. Of most workloads little need be kept.
    pub fn is_ordinary(&self, workload: &Workload) -> bool {
        let (change, facts) = (Change::create(workload), Facts::none());
        let evaluation = self.evaluate(change, &facts);
        let subject = evaluation.subject(change);
        subject.controllers.is_empty()
            && evaluation.policy.used.is_empty()
            && evaluation.run(&subject, |_| true).reported.is_empty()
    }

    pub(super) fn evaluate<'a>(&'a self, change: Change<'_>, facts: &'a Facts<'a>) -> Evaluation<'a> {
        Evaluation { judge: self, policy: self.policy_for(change.workload, change.writer), facts }
    }
}

impl Evaluation<'_> {
    pub fn subject<'s>(&'s self, change: Change<'s>) -> Subject<'s> {
        Subject::new(
            change.trigger,
            change.workload,
            change.stored,
            &self.policy,
            &self.judge.catalogue,
            self.facts,
        )
    }

    /// Leaving a rule out also spares the look-ups that it would ask for.
    pub fn run(&self, subject: &Subject<'_>, wanted: impl Fn(&Rule) -> bool) -> Findings {
        let mut findings = Findings::default();
        for rule in RULES.iter().filter(|rule| wanted(rule)) {
            rule.run(subject, &mut findings);
        }
        findings
    }

    pub fn errors(&self, subject: &Subject<'_>) -> Vec<Finding> {
        let mut findings =
            self.run(subject, |rule| rule.severity_under(&self.policy) == Some(Severity::Error)).reported;
        findings.retain(Finding::is_error);
        findings
    }
}
