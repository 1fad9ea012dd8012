//! What an API outage of some length would do to a workload's containers.
//!
//! There are two witnesses: the timings that were read from the pod template, and the Leases that its pods hold. A Lease
//! gives only its duration. That can show that a leader will not last, but never that it will.

use std::fmt;

use serde::Serialize;

use crate::engine::{
    duration::Duration,
    election::Controller,
    leases::{Holder, Lease, LiveState, WorkloadLease},
    profile::Knowledge,
    workload::Workload,
};

/// What the outage does to a leader. Mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Survives,
    /// It loses its Lease, keeps running, and contends again.
    Pauses,
    Unknown,
    /// It depends on how long after a renewal the outage begins.
    MayRestart,
    Restarts,
}

impl Fate {
    /// Of whoever holds a Lease of this duration, with nothing else known. A leader gives up before its Lease runs out.
    pub fn by_lease(duration: Duration, outage: Duration) -> Self {
        if duration <= outage { Self::Restarts } else { Self::Unknown }
    }

    pub fn loses_lease(self) -> bool {
        matches!(self, Self::Pauses | Self::MayRestart | Self::Restarts)
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Debug)]
pub struct Forecast {
    pub container: String,
    pub fate: Fate,
    /// The duration of its Lease, where that tells what the template does not.
    pub observed_lease: Option<Duration>,
}

/// A workload, as far as it is known.
pub struct Evidence<'a> {
    pub workload: &'a Workload,
    pub controllers: &'a [Controller],
    /// A container that looks like a controller, and of which nothing was read.
    pub suspect: Option<&'a str>,
    pub running: Option<&'a LiveState>,
}

impl Evidence<'_> {
    /// For each container that is a controller, or is taken for one.
    pub fn forecast(&self, outage: Duration) -> Vec<Forecast> {
        let of_controller = |controller| of_controller(controller, &self.leases_of(controller), outage);
        let mut forecasts: Vec<_> = self.controllers.iter().map(of_controller).collect();

        let observed_lease = shortest(self.spare_leases().iter().map(|owned| &owned.lease));
        let stranger = if observed_lease.is_some() { self.stranger() } else { self.suspect };
        forecasts.extend(stranger.map(|container| Forecast {
            container: container.into(),
            fate: observed_lease.map_or(Fate::Unknown, |duration| Fate::by_lease(duration, outage)),
            observed_lease,
        }));

        if self.workload.replicas.is_zero() {
            forecasts.iter_mut().for_each(|forecast| forecast.fate = Fate::Survives);
        }
        forecasts
    }

    /// The container that is credited with a Lease which no controller accounts for.
    fn stranger(&self) -> Option<&str> {
        let mut containers = self.workload.template.pod().containers();
        let unread = containers.find(|(slot, _)| self.controllers.iter().all(|read| read.slot != *slot));
        self.suspect.or(unread.map(|(_, container)| container.name.as_str()))
    }

    fn leases(&self) -> impl Iterator<Item = &WorkloadLease> {
        self.running.into_iter().flat_map(|running| &running.leases)
    }

    /// Those that its pods hold, or held last: after an outage a Lease can lie unrenewed for minutes.
    fn own_leases(&self) -> impl Iterator<Item = &WorkloadLease> {
        self.leases().filter(|owned| matches!(owned.holder, Holder::Own(_)))
    }

    /// A holder that names no pod is taken for the controller, since this is its lock.
    fn named_lease(&self, controller: &Controller) -> Option<&WorkloadLease> {
        let mut held = self.leases().filter(|owned| matches!(owned.holder, Holder::Own(_) | Holder::Unknown));
        held.find(|owned| Some(owned.lease.name.as_str()) == controller.lock.lease_name())
    }

    fn unnamed_leases(&self) -> Vec<&WorkloadLease> {
        let is_named = |name| self.controllers.iter().any(|read| read.lock.lease_name() == Some(name));
        self.own_leases().filter(|owned| !is_named(&owned.lease.name)).collect()
    }

    /// The controllers that may elect, and have no Lease by name.
    fn takers(&self) -> impl Iterator<Item = &Controller> {
        self.controllers.iter().filter(|read| !read.election.is_lacking() && self.named_lease(read).is_none())
    }

    /// Those that no controller accounts for, by name or by duration.
    fn spare_leases(&self) -> Vec<&WorkloadLease> {
        let mut unnamed = self.unnamed_leases();
        // A taker that no Lease bears out may hold any of them, and answers for them all.
        if !self.takers().all(|taker| unnamed.iter().any(|owned| bears_out(owned, taker))) {
            return Vec::new();
        }
        unnamed.retain(|owned| !self.takers().any(|taker| bears_out(owned, taker)));
        unnamed
    }

    fn leases_of(&self, controller: &Controller) -> Vec<&WorkloadLease> {
        let is_only_candidate = || self.takers().next().is_none() && self.stranger().is_none();
        match self.named_lease(controller) {
            Some(owned) => vec![owned],
            None if !controller.election.is_lacking() || is_only_candidate() => self.unnamed_leases(),
            None => Vec::new(),
        }
    }
}

fn shortest<'a>(leases: impl Iterator<Item = &'a Lease>) -> Option<Duration> {
    leases.map(|lease| Duration::from_secs(lease.duration)).min()
}

fn expected_lease(controller: &Controller) -> Option<i64> {
    controller.lease.value.filter(|_| controller.elects()).map(Duration::whole_secs)
}

fn bears_out(owned: &WorkloadLease, controller: &Controller) -> bool {
    Some(owned.lease.duration) == expected_lease(controller)
}

fn of_controller(controller: &Controller, leases: &[&WorkloadLease], outage: Duration) -> Forecast {
    let (read, expected) = (by_template(controller, outage), expected_lease(controller));
    let is_borne_out = leases.iter().any(|owned| bears_out(owned, controller));
    let is_sure = controller.is_understood() && read != Fate::Unknown;
    // The pods may be of an earlier template, or the program may ignore a flag. A lapsed Lease shows neither.
    let telling = leases.iter().filter(|owned| !is_sure || (!is_borne_out && !owned.has_lapsed));
    let observed_lease = shortest(telling.map(|owned| &owned.lease));

    let fate = match observed_lease.map(|duration| Fate::by_lease(duration, outage)) {
        // With no lease duration to compare, a long Lease casts no doubt on the other timings.
        Some(Fate::Unknown) if controller.outage_tolerance().is_some() && expected.is_none() => read,
        Some(observed) => observed.max(read),
        None => read,
    };
    let outlives = controller.profile.outlives_lease && fate.loses_lease();
    Forecast {
        container: controller.container.clone(),
        fate: if outlives { Fate::Pauses } else { fate },
        observed_lease,
    }
}

fn by_template(controller: &Controller, outage: Duration) -> Fate {
    let fate = if controller.elects() {
        by_timings(controller, outage)
    } else if controller.is_understood() {
        Fate::Survives
    } else {
        Fate::Unknown
    };
    match (controller.knowledge, fate) {
        (Knowledge::Likely, Fate::Survives) => Fate::Unknown,
        (Knowledge::Likely, Fate::Restarts) => Fate::MayRestart,
        _ => fate,
    }
}

fn by_timings(controller: &Controller, outage: Duration) -> Fate {
    let Controller { lease, renew, retry, .. } = controller;
    if let (Some(tolerance), Some(renew), Some(retry)) =
        (controller.outage_tolerance(), renew.value, retry.value)
    {
        if outage < tolerance {
            Fate::Survives
        } else if outage < retry + renew {
            Fate::MayRestart
        } else {
            Fate::Restarts
        }
    } else if lease.value.is_some_and(|lease| lease <= outage) {
        Fate::Restarts
    } else {
        // The retry period is below the renew deadline, whatever it is.
        match renew.value {
            Some(renew) if renew + renew <= outage => Fate::Restarts,
            Some(renew) if renew <= outage => Fate::MayRestart,
            _ => Fate::Unknown,
        }
    }
}
