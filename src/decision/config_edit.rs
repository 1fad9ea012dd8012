//! Judges an edit of a ConfigMap from which programs take their election settings at start.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;

use super::{
    judge::{Change, Judge},
    validate::Verdict,
};
use crate::{
    election::{Controller, Profile},
    facts::{ConfigMap, Facts, Lookup, NoFacts},
    finding::{Finding, RuleId},
    policy::Mode,
    rules::stale_after_edit,
    terms::{PROFILE, VERSION},
    workload::{Kind, Metadata, Object, Workload},
};

pub struct ConfigEdit<'a> {
    pub new: &'a ConfigMap,
    pub old: Option<&'a ConfigMap>,
    pub writer: &'a [&'a str],
}

/// The world with this one ConfigMap in it.
struct With<'a>(&'a Metadata, Option<&'a ConfigMap>);

impl Facts for With<'_> {
    fn config_map(&self, namespace: &str, name: &str) -> Lookup<&ConfigMap> {
        if namespace == self.0.namespace && name == self.0.name { self.1.into() } else { Lookup::Unknown }
    }
}

impl Judge {
    /// `None` for a ConfigMap that no known program reads.
    pub fn validate_config<'a>(&'a self, edit: &ConfigEdit<'_>, facts: &dyn Facts) -> Option<Verdict<'a>> {
        let metadata = &edit.new.metadata.own;
        let (before, after) = (With(metadata, edit.old), With(metadata, Some(edit.new)));
        let is_it =
            |(namespace, name): &(String, String)| *namespace == metadata.namespace && *name == metadata.name;
        let reads_it = |controller: &Controller| controller.start_up_config.as_ref().is_some_and(is_it);
        let in_sight = facts.config_readers(&metadata.namespace);
        let readers = in_sight.unwrap_or_default().iter();
        let readers: Vec<_> =
            readers.filter(|reader| self.controllers(reader, &after).iter().any(reads_it)).collect();
        let stand_ins = self.stand_ins(metadata);
        let newest = readers.first().copied().or(stand_ins.first())?;

        // The ConfigMap's own annotations and owners set the terms.
        let own = Workload { metadata: metadata.clone(), ..newest.clone() };
        let mut verdict = Verdict::empty(self.terms(&own, edit.writer));
        let judged = if readers.is_empty() { vec![newest] } else { readers.clone() };
        // Defaults differ between releases, so with the readers out of sight every release must refuse it.
        let is_sure = in_sight.is_some()
            || stand_ins.iter().all(|stand_in| !self.accepts_settings_of(stand_in, &after));
        for reader in judged {
            let (known, errors) = (self.setting_errors(reader, &before), self.setting_errors(reader, &after));
            let is_unchanged = self.settings(reader, &before) == self.settings(reader, &after);
            for error in
                errors.into_iter().filter(|error| !error.is_among(&verdict.findings)).collect::<Vec<_>>()
            {
                let is_tolerated =
                    error.is_among(&known) && (is_unchanged || self.policy.tolerate_existing_errors);
                verdict.add(error, is_tolerated || !is_sure || verdict.terms.mode == Mode::Warn);
            }
        }

        let changes = |reader: &&Workload| self.settings(reader, &before) != self.settings(reader, &after);
        let mut stale: Vec<_> =
            readers.iter().copied().filter(changes).filter(|reader| reader.replicas > 0).map(Some).collect();
        if readers.is_empty() && edit.old.is_some() && stand_ins.iter().any(|stand_in| changes(&stand_in)) {
            stale.push(None);
        }
        if !verdict.is_denied() && !verdict.terms.waives(RuleId::StaleConfig) {
            for reader in stale {
                let unelected =
                    reader.map(|reader| self.loss_of_election(reader, &before, &after)).unwrap_or_default();
                // Its restart would be denied.
                if unelected.is_empty() {
                    verdict.findings.push(stale_after_edit(&metadata.namespace, reader));
                }
                unelected.into_iter().for_each(|error| verdict.add(error, true));
            }
        }
        Some(verdict)
    }

    fn errors_with(&self, reader: &Workload, facts: &dyn Facts) -> Vec<Finding> {
        let change = Change::create(reader);
        let hearing = self.hear(change, facts);
        hearing.errors(&hearing.subject(change))
    }

    /// Leaves out what is wrong with the workload whatever the ConfigMap holds.
    fn setting_errors(&self, reader: &Workload, facts: &With<'_>) -> Vec<Finding> {
        let own = self.errors_with(reader, &NoFacts);
        let is_of_settings = |error: &Finding| {
            matches!(error.rule, RuleId::InvalidTiming | RuleId::MalformedFlag) && !error.is_among(&own)
        };
        let errors = self.errors_with(reader, facts).into_iter().filter(is_of_settings);
        errors.map(|error| Finding { container: None, ..error }).collect()
    }

    fn loss_of_election(&self, reader: &Workload, before: &With<'_>, after: &With<'_>) -> Vec<Finding> {
        let known = self.errors_with(reader, before);
        let mut errors = self.errors_with(reader, after);
        errors.retain(|error| {
            matches!(error.rule, RuleId::UnelectedReplicas | RuleId::UnelectedRollout)
                && !error.is_among(&known)
        });
        for error in &mut errors {
            error.consequence.insert_str(0, &format!("once the pods of {} restart, ", reader.id()));
        }
        errors
    }

    /// It takes a setting from the ConfigMap, and finds nothing wrong.
    fn accepts_settings_of(&self, reader: &Workload, facts: &With<'_>) -> bool {
        let is_content =
            |controller: &Controller| controller.faults.is_empty() && controller.validate_timings().is_ok();
        self.settings(reader, facts) != self.settings(reader, &With(facts.0, None))
            && self.controllers(reader, facts).iter().all(is_content)
    }

    fn settings(&self, reader: &Workload, facts: &With<'_>) -> Vec<impl PartialEq + use<>> {
        let effective = |controller: Controller| {
            let (timings, lock) =
                (controller.timing_settings().map(|(_, timing)| timing.value), controller.lock);
            (controller.election, timings, lock.kind.value, lock.buckets.value, lock.variant)
        };
        self.controllers(reader, facts).into_iter().map(effective).collect()
    }

    /// For when no reader is in sight: the newest and the oldest release of a program that reads a ConfigMap so named.
    fn stand_ins(&self, config_map: &Metadata) -> Vec<Workload> {
        let of_profile = |profile: &Arc<Profile>| {
            let reads = |name: &String| config_map.name.starts_with(name);
            let config =
                profile.config.iter().find(|config| config.config_map.as_ref().is_some_and(reads))?;
            let env = Vec::from_iter(
                config.name_env.iter().map(|name| json!({"name": name, "value": config_map.name})),
            );
            let versions =
                ["latest".into()].into_iter().chain(profile.releases.elects_since.map(String::from));
            let stand_in = |version: String| {
                let metadata = json!({"namespace": config_map.namespace, "annotations": {PROFILE: profile.name, VERSION: version}});
                let object = json!({"metadata": metadata, "spec": {"template": {"spec": {"containers": [{"env": env}]}}}});
                Object::deserialize(object).ok().map(|object| Workload::new(Kind::Deployment, object))
            };
            Some(versions.filter_map(stand_in).collect())
        };
        self.catalogue.profiles().find_map(of_profile).unwrap_or_default()
    }
}
