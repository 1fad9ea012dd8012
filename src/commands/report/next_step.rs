//! The one thing to do next about a controller, in a few words. Its findings say how.

use std::fmt;

use super::{
    entry::{Entry, NextChange, Reach, Reported},
    standing::is_risk,
};
use crate::engine::{
    duration::Duration,
    election::{Controller, Election},
    finding::{Fix, RuleId, Severity},
    forecast::{Fate, Forecast},
    profile::Knowledge,
    workload::{Action, Kind, Purpose, Replicas, Workload},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Also for a leader that only pauses.
    Nothing,
    /// `check --fix` makes this change.
    RunFix(Change),
    RestartForPatch,
    Make(Change),
    /// For a program that cannot elect.
    AvoidOverlap(RuleId),
    /// Its timings meet the policy's target, and the outage is longer.
    RaiseTarget(Duration),
    ExpectRestart,
    /// Its pods do not run with the timings in its template.
    CheckPods,
    Learn,
    ConfirmProfile,
    ReadNote,
    Mend(RuleId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    TurnElectionOn,
    RaiseTimings,
    DropElection,
}

impl Change {
    fn made_by(fix: &Fix) -> Option<Self> {
        let edit = fix.edits.first()?;
        Some(match edit.entry.purpose() {
            Purpose::ElectionOn => Self::TurnElectionOn,
            Purpose::ElectionOff if edit.action == Action::Undo => Self::TurnElectionOn,
            Purpose::ElectionOff => Self::DropElection,
            Purpose::LongerTimings => Self::RaiseTimings,
        })
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TurnElectionOn => "turn election on",
            Self::RaiseTimings => "raise its timings",
            Self::DropElection => "drop its election",
        })
    }
}

impl Step {
    /// Errors come first, then what an outage would do, then the other risks.
    pub fn of(entry: &Entry) -> Self {
        let worst = |severity| entry.findings.iter().filter(move |found| found.gravity == severity);
        let mend = |found| Self::mending(entry, found);
        let (fate, remedy) = entry.outlook.map_or((Fate::Survives, Self::Nothing), |it| (it.fate, it.remedy));
        let short = entry.findings.iter().filter(|found| found.finding.rule == RuleId::ShortOutageTolerance);

        // An error that has no fix holds every patch back.
        if let Some(error) = worst(Severity::Error).min_by_key(|found| found.fixable) {
            mend(error)
        } else if matches!(fate, Fate::Restarts | Fate::MayRestart) {
            match short.max_by_key(|found| found.fixable) {
                Some(found) if found.fixable => mend(found),
                Some(_) if matches!(remedy, Self::RaiseTarget(_)) => Self::Make(Change::RaiseTimings),
                _ => remedy,
            }
        } else if let Some(warning) = worst(Severity::Warning).next() {
            mend(warning)
        } else if fate == Fate::Survives {
            worst(Severity::Note).find(|found| is_risk(&found.finding)).map_or(remedy, mend)
        } else {
            remedy
        }
    }

    fn mending(entry: &Entry, Reported { finding, fixable, admission, .. }: &Reported) -> Self {
        let mut containers = entry.containers.iter().map(|container| &container.summary);
        let cannot_elect = containers
            .any(|it| Some(&it.name) == finding.container.as_ref() && it.election == Election::Unsupported);
        if *fixable && let Some(change) = finding.fix.as_ref().and_then(Change::made_by) {
            return match (entry.reach, admission) {
                _ if entry.live.is_none() => Self::RunFix(change),
                (Reach::Covered, Some(NextChange::Patch)) => Self::RestartForPatch,
                _ => Self::Make(change),
            };
        }
        match finding.rule {
            RuleId::UnelectedReplicas | RuleId::UnelectedRollout if cannot_elect => {
                Self::AvoidOverlap(finding.rule)
            }
            RuleId::UnelectedReplicas | RuleId::UnelectedRollout => Self::Make(Change::TurnElectionOn),
            _ if finding.severity == Severity::Note => Self::ReadNote,
            RuleId::ShortOutageTolerance => Self::Make(Change::RaiseTimings),
            rule => Self::Mend(rule),
        }
    }

    /// For the container that fares worst. With no controller, nothing was read of it.
    pub fn against_outage(
        workload: &Workload,
        controller: Option<&Controller>,
        forecast: &Forecast,
        outage: Duration,
    ) -> Self {
        if matches!(forecast.fate, Fate::Survives | Fate::Pauses) {
            return Self::Nothing;
        }
        let Some(controller) = controller else { return Self::Learn };
        let is_alone = workload.replicas == Replicas::Exactly(1) && workload.kind != Kind::Pod;
        match controller.knowledge {
            Knowledge::Likely => Self::ConfirmProfile,
            _ if controller.is_understood()
                && forecast.observed_lease.is_some()
                && controller.lease.value.is_some() =>
            {
                Self::CheckPods
            }
            _ if controller.raise(outage).is_some() => Self::RaiseTarget(outage),
            Knowledge::Written => Self::Learn,
            Knowledge::Known if forecast.fate == Fate::Unknown => Self::ReadNote,
            Knowledge::Known if is_alone && controller.switch_off().is_ok() => {
                Self::Make(Change::DropElection)
            }
            Knowledge::Known => Self::ExpectRestart,
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nothing => "-",
            Self::RunFix(change) => return write!(f, "{change}, with --fix"),
            Self::RestartForPatch => "restart it, to get its patch",
            Self::Make(Change::DropElection) => "cannot be tuned: drop its election",
            Self::Make(change) => return change.fmt(f),
            Self::AvoidOverlap(RuleId::UnelectedReplicas) => "run one replica: it cannot elect",
            Self::AvoidOverlap(_) => "use Recreate: it cannot elect",
            Self::RaiseTarget(outage) => return write!(f, "raise its tolerance above {outage}"),
            Self::ExpectRestart => "cannot be tuned: plan for it",
            Self::CheckPods => "its Lease differs: check its pods",
            Self::Learn => "run `hustings learn`",
            Self::ConfirmProfile => "confirm its profile with an alias",
            Self::ReadNote => "read its note, with --notes",
            Self::Mend(RuleId::LostLease) => "read why it lost its Lease",
            Self::Mend(rule) => return write!(f, "mend {rule}"),
        })
    }
}
