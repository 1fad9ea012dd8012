//! Whether a controller is safe, at risk or not known, and the lines that sum that up.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::entry::Outlook;
use crate::engine::{
    decision::Verdict,
    duration::Duration,
    election::Controller,
    finding::{Finding, RuleId, Severity},
    forecast::Fate,
    text::counted,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Safe,
    NotKnown,
    AtRisk,
}

impl Standing {
    /// `None` for a workload that is no controller.
    pub fn of(verdict: &Verdict<'_>, fate: Fate) -> Option<Self> {
        let is_unknown = fate == Fate::Unknown
            || verdict.controllers.iter().any(|controller| !controller.is_understood())
            || verdict.findings.iter().any(|finding| finding.rule == RuleId::UnknownController);
        if !is_unknown && !fate.loses_lease() && !verdict.controllers.iter().any(Controller::needs_a_leader) {
            None
        } else if fate.loses_lease() || verdict.findings.iter().any(is_risk) {
            Some(Self::AtRisk)
        } else if is_unknown {
            Some(Self::NotKnown)
        } else {
            Some(Self::Safe)
        }
    }
}

/// Two rules give only a note where nothing can be tuned, and the risk is no smaller for that.
pub fn is_risk(finding: &Finding) -> bool {
    finding.severity > Severity::Note
        || matches!(finding.rule, RuleId::ShortOutageTolerance | RuleId::SplitBrainWindow)
}

#[derive(Default)]
pub struct Standings {
    by_standing: BTreeMap<Standing, usize>,
    by_fate: BTreeMap<Fate, usize>,
    /// More than one only where the policies of several clusters differ.
    outages: BTreeSet<Duration>,
}

impl Standings {
    pub fn add(&mut self, outlook: Outlook) {
        *self.by_standing.entry(outlook.standing).or_default() += 1;
        *self.by_fate.entry(outlook.fate).or_default() += 1;
        self.outages.insert(outlook.outage);
    }

    pub fn meeting(&self, fate: Fate) -> usize {
        self.by_fate.get(&fate).copied().unwrap_or(0)
    }

    /// `None` where there is no controller.
    pub fn verdict(&self) -> Option<String> {
        let [at_risk, not_known, safe] = [Standing::AtRisk, Standing::NotKnown, Standing::Safe]
            .map(|standing| self.by_standing.get(&standing).copied().unwrap_or(0));
        match at_risk + not_known + safe {
            0 => None,
            all => Some(format!(
                "{}: {at_risk} at risk, {not_known} not known, {safe} safe.",
                counted(all, "controller")
            )),
        }
    }

    /// Such as `60s`.
    pub fn outage_length(&self) -> String {
        self.outages.iter().map(Duration::to_string).collect::<Vec<_>>().join(" or ")
    }

    pub fn forecast(&self) -> String {
        let verbs = [
            (Fate::Restarts, "restarts", "restart"),
            (Fate::MayRestart, "may restart", "may restart"),
            (Fate::Unknown, "is unknown", "are unknown"),
            (Fate::Pauses, "pauses", "pause"),
            (Fate::Survives, "survives", "survive"),
        ];
        let counts = verbs.into_iter().filter_map(|(fate, one, several)| match self.meeting(fate) {
            0 => None,
            1 => Some(format!("1 {one}")),
            count => Some(format!("{count} {several}")),
        });
        format!("In an API outage of {}, {}.", self.outage_length(), counts.collect::<Vec<_>>().join(", "))
    }
}
