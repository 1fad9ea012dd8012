//! Judges texts as one bundle, and works out their fixed forms. No I/O.

use std::collections::HashSet;

use super::{
    bundle::Bundle,
    fix::{self, Fixed, Plan},
    manifest::{Completeness, Kept, Manifest, Visited},
    objects::Written,
    origin::Origin,
    source::Templating,
};
use crate::{
    commands::report::{ConfigMapEntry, Entry, PassedOver, Problem, Reported},
    engine::{
        decision::{ConfigEdit, Judge},
        facts::{Access, Facts, Lookup},
        finding::{Finding, Pointer},
        rules::Trigger,
    },
};

/// Texts that have been read for their facts. Workloads are judged one at a time, so findings never pile up.
pub struct Files<'t> {
    judge: &'t Judge,
    manifests: Vec<Manifest<'t>>,
    bundle: Bundle<'t>,
    /// The workloads that are passed over.
    pub skipped: Vec<Problem>,
    pub origin: Origin<'t>,
}

impl<'t> Files<'t> {
    /// Each text comes with its file's name.
    pub fn read(judge: &'t Judge, texts: impl IntoIterator<Item = (String, &'t str)>) -> Self {
        let mut bundle = Bundle::default();
        let read = |(name, text)| Manifest::read(name, text, judge, |context| bundle.add(context));
        let mut manifests: Vec<_> = texts.into_iter().map(read).collect();
        let skipped = skip_patches(&mut manifests);
        for manifest in &mut manifests {
            manifest.keep_lease_users(|query| {
                Facts::new(&bundle).access(query) == Lookup::Found(Access::Granted)
            });
        }
        for manifest in &manifests {
            for (user, locks) in manifest.locks(judge, &bundle) {
                bundle.lock_users.add_user(user, locks);
            }
        }
        Self { judge, manifests, bundle, skipped, origin: Origin::Itself }
    }

    /// `templating` has an answer for each text. A chart's template need not be YAML, but what in it is gets judged.
    pub fn pass_over_templates(&mut self, templating: impl Iterator<Item = Templating>) {
        let manifests = self.manifests.iter_mut().zip(templating);
        for (manifest, templating) in manifests.filter(|(_, templating)| *templating != Templating::None) {
            let unfinished = manifest
                .written()
                .filter(|(_, written)| templating == Templating::Certain && has_template_action(written));
            let unfinished: Vec<_> = unfinished.map(|(ordinal, _)| ordinal).collect();
            if !manifest.problems.is_empty() || !unfinished.is_empty() {
                manifest.passed_over.add("chart template");
            }
            manifest.problems.clear();
            for ordinal in unfinished {
                if let Some(listed) = manifest.workloads.get_mut(ordinal) {
                    listed.kept = Kept::Skipped;
                }
            }
        }
    }

    /// What could not be read.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.manifests.iter().flat_map(|manifest| &manifest.problems)
    }

    pub fn passed_over(&self) -> PassedOver {
        self.manifests.iter().fold(PassedOver::default(), |all, manifest| all.and(&manifest.passed_over))
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.manifests.iter().flat_map(move |manifest| {
            manifest.visit().map(move |visited| match visited {
                Visited::Ordinary { id, containers } => Entry::ordinary(id.clone(), containers),
                Visited::Written { written, .. } => self.entry(manifest, &written),
            })
        })
    }

    fn entry(&self, manifest: &Manifest<'t>, written: &Written) -> Entry {
        let facts = Facts::new(&self.bundle);
        let verdict = self.judge.inspect(&written.workload, Trigger::Apply, &facts);
        let draft = self.judge.fix(&written.workload, &verdict, &facts);
        let mut entry = Entry::new(&written.workload, verdict, &draft);
        entry.enclosing = written.enclosing.as_ref().map(|(enclosing, _)| enclosing.clone());
        let is_editable =
            draft.patch.is_empty() || fix::splices_for(manifest.lines.text, written, &draft).is_ok();
        for reported in &mut entry.findings {
            reported.fixable &= is_editable;
            reported.location =
                Some(self.origin.in_workload(&manifest.lines, written, reported.finding.pointer.as_ref()));
        }
        entry
    }

    /// The election ConfigMaps that no workload reads. The others are judged as a part of their readers.
    pub fn config_maps(&self) -> Vec<ConfigMapEntry> {
        let mut entries = Vec::new();
        for manifest in &self.manifests {
            for (map, node) in &manifest.election_configs {
                let metadata = &map.metadata.own;
                if self.bundle.has_reader(metadata) {
                    continue;
                }
                let create = ConfigEdit { new: map, old: None, writer: &[] };
                let Some(verdict) = self.judge.validate_config(&create, &Facts::new(&self.bundle)) else {
                    continue;
                };
                let reported = |finding: Finding| {
                    let (Ok(place) | Err(place)) = match &finding.pointer {
                        Some(Pointer::FromObject(pointer)) => node.place().follow(pointer),
                        _ => Ok(node.place()),
                    };
                    Reported::unfixable(finding, Some(self.origin.in_text(&manifest.lines, place.mark())))
                };
                entries.push(ConfigMapEntry {
                    namespace: metadata.namespace.clone(),
                    name: metadata.name.clone(),
                    bundle: None,
                    findings: verdict.findings.into_iter().map(reported).collect(),
                });
            }
        }
        entries
    }

    /// For each text, in order, its fixed form if it has one. `declined` gets the fixes that cannot be made exactly.
    pub fn fixed(&self, declined: &mut Vec<Problem>) -> Vec<Option<Fixed>> {
        let fix = |manifest: &Manifest<'_>| {
            let plans = manifest.written().filter_map(|(ordinal, written)| {
                let facts = Facts::new(&self.bundle);
                let verdict = self.judge.inspect(&written.workload, Trigger::Apply, &facts);
                let draft = self.judge.fix(&written.workload, &verdict, &facts);
                (!draft.patch.is_empty()).then(|| (ordinal, Plan::new(manifest.lines.text, &written, &draft)))
            });
            fix::fix(manifest, plans, declined)
        };
        self.manifests.iter().map(fix).collect()
    }
}

/// In its command line, where an action may stand for any flag or value.
fn has_template_action(written: &Written) -> bool {
    let mut containers = written.workload.template.pod().containers();
    containers
        .any(|(_, container)| container.command.iter().chain(&container.args).any(|word| word.contains("{{")))
}

/// What a kustomize patch leaves out is not absent, and an `args` that we added to it would replace the base's.
fn skip_patches(manifests: &mut [Manifest<'_>]) -> Vec<Problem> {
    let names_of = |completeness| {
        let workloads = manifests.iter().flat_map(|manifest| &manifest.workloads);
        workloads.filter(move |listed| listed.completeness == completeness).map(|listed| &listed.id.name)
    };
    let suspects: HashSet<_> = names_of(Completeness::NoSelector).collect();
    let bases: HashSet<_> =
        names_of(Completeness::Whole).filter(|name| suspects.contains(name)).cloned().collect();

    let mut skipped = Vec::new();
    for manifest in manifests {
        for listed in &mut manifest.workloads {
            let is_patch = match listed.completeness {
                Completeness::Whole => false,
                Completeness::NoSelector => bases.contains(&listed.id.name),
                Completeness::NoSelectorOrArguments => true,
            };
            if is_patch {
                listed.kept = Kept::Skipped;
                manifest.passed_over.add("kustomize patch");
                let message = format!(
                    "{} has no selector, so it is skipped as a patch; check what it builds to",
                    listed.id
                );
                skipped.push(manifest.lines.problem(listed.offset, message));
            }
        }
    }
    skipped
}
