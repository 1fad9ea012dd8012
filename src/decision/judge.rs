//! Runs the rules on a change.

use std::collections::BTreeSet;

use crate::{
    election::{self, BadProfile, Catalogue, Controller},
    facts::{Facts, NoFacts},
    finding::{Finding, RuleId, Severity},
    policy::Policy,
    rules::{Occasion, RULES, Rule, Subject},
    terms::Terms,
    workload::{Template, Workload},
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
    pub occasion: Occasion,
    pub workload: &'a Workload,
    pub stored: Option<&'a Workload>,
    /// The user who asks, and that user's groups.
    pub writer: &'a [&'a str],
}

impl<'a> Change<'a> {
    pub fn create(workload: &'a Workload) -> Self {
        Self { occasion: Occasion::Apply, workload, stored: None, writer: &[] }
    }

    pub(super) fn with(self, workload: &'a Workload) -> Self {
        Self { workload, ..self }
    }
}

/// One change under judgement.
pub(super) struct Hearing<'a> {
    pub judge: &'a Judge,
    pub terms: Terms<'a>,
    pub facts: &'a dyn Facts,
}

#[derive(Default)]
pub(super) struct Findings {
    pub standing: Vec<Finding>,
    /// The rules whose findings an annotation waived.
    pub exempted: BTreeSet<RuleId>,
}

impl Judge {
    pub fn new(mut policy: Policy) -> Result<Self, BadProfile> {
        Ok(Self { catalogue: Catalogue::new(std::mem::take(&mut policy.profiles))?, policy })
    }

    pub fn terms(&self, workload: &Workload, writer: &[&str]) -> Terms<'_> {
        Terms::new(&self.policy, &self.catalogue, workload, writer)
    }

    pub fn controllers(&self, workload: &Workload, facts: &dyn Facts) -> Vec<Controller> {
        election::read(workload, &self.terms(workload, &[]).hints, &self.catalogue, facts)
    }

    /// Drops what no rule will read, so that a whole cluster's workloads fit in little memory.
    pub fn lighten(&self, mut workload: Workload) -> Workload {
        workload.metadata.annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        let change = Change::create(&workload);
        let hearing = self.hear(change, &NoFacts);
        let subject = hearing.subject(change);
        let is_ordinary = subject.controllers.is_empty()
            && hearing.terms.used.is_empty()
            && hearing.run(&subject, |_| true).standing.is_empty();
        drop(subject);
        if is_ordinary { Workload { template: Template::default(), ..workload } } else { workload }
    }

    pub(super) fn hear<'a>(&'a self, change: Change<'_>, facts: &'a dyn Facts) -> Hearing<'a> {
        Hearing { judge: self, terms: self.terms(change.workload, change.writer), facts }
    }
}

impl Hearing<'_> {
    pub fn subject<'s>(&'s self, change: Change<'s>) -> Subject<'s> {
        self.subject_with(change, None)
    }

    pub fn subject_with<'s>(&'s self, change: Change<'s>, known: Option<Vec<Controller>>) -> Subject<'s> {
        let catalogue = &self.judge.catalogue;
        let controllers = known
            .unwrap_or_else(|| election::read(change.workload, &self.terms.hints, catalogue, self.facts));
        Subject::new(
            change.occasion,
            change.workload,
            change.stored,
            controllers,
            &self.terms,
            catalogue,
            self.facts,
        )
    }

    /// Leaving a rule out also spares the look-ups that it would ask for.
    pub fn run(&self, subject: &Subject<'_>, wanted: impl Fn(&Rule) -> bool) -> Findings {
        let mut findings = Findings::default();
        for finding in RULES.iter().filter(|rule| wanted(rule)).flat_map(|rule| rule.run(subject)) {
            if self.terms.exemptions.contains_key(&finding.rule) {
                findings.exempted.insert(finding.rule);
            } else {
                findings.standing.push(finding);
            }
        }
        findings
    }

    pub fn errors(&self, subject: &Subject<'_>) -> Vec<Finding> {
        let mut findings =
            self.run(subject, |rule| rule.severity_under(&self.terms) == Some(Severity::Error)).standing;
        findings.retain(Finding::is_error);
        findings
    }
}

impl Finding {
    /// Whether one of `others` finds the same fault in the same container.
    pub(super) fn is_among(&self, others: &[Self]) -> bool {
        others.iter().any(|other| other.rule == self.rule && other.container == self.container)
    }
}
