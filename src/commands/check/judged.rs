//! All the bundles of a run, each judged by itself.

use super::{
    baseline::{Baseline, Owner},
    fix::Fixed,
    inputs::Batch,
    judge_files::Files,
    origin::Origin,
    source::Source,
};
use crate::{
    commands::report::{ConfigMapEntry, Entry, PassedOver, Problem, Reported, Tally},
    engine::decision::Judge,
};

pub struct Judged<'t> {
    bundles: Vec<(&'t Batch, Files<'t>)>,
    /// Then whatever could be fixed has been, and the rest was declined.
    pub is_after_fix: bool,
}

impl<'t> Judged<'t> {
    /// `fixes` take the place of the sources, in the order of [`Self::fixes`].
    pub fn new(judge: &'t Judge, batches: &'t [Batch], fixes: &'t [Option<Fixed>]) -> Self {
        let mut fixes = fixes.iter();
        let bundles = batches.iter().map(|batch| {
            let texts = batch.sources.iter().map(|source| {
                let fixed = fixes.next().and_then(Option::as_ref);
                (source.name(), fixed.map_or(&*source.text, |fixed| &fixed.text))
            });
            let mut files = Files::read(judge, texts);
            files.pass_over_templates(batch.sources.iter().map(|source| source.templating));
            files.origin = Origin::of(batch);
            (batch, files)
        });
        Self { bundles: bundles.collect(), is_after_fix: false }
    }

    pub fn problems(&self) -> impl Iterator<Item = Problem> {
        self.bundles
            .iter()
            .flat_map(|(_, files)| files.problems().map(|problem| files.origin.of_problem(problem)))
    }

    pub fn skipped(&self) -> impl Iterator<Item = Problem> {
        self.bundles
            .iter()
            .flat_map(|(_, files)| files.skipped.iter().map(|problem| files.origin.of_problem(problem)))
    }

    pub fn passed_over(&self) -> PassedOver {
        self.bundles.iter().fold(PassedOver::default(), |all, (_, files)| all.and(&files.passed_over()))
    }

    /// One for each source of each batch. A rendered text has no file to be fixed in.
    pub fn fixes(&self, declined: &mut Vec<Problem>) -> Vec<Option<Fixed>> {
        let mut fixes = Vec::new();
        for (batch, files) in &self.bundles {
            if batch.is_rendered() {
                fixes.extend(batch.sources.iter().map(|_| None));
            } else {
                fixes.extend(files.fixed(declined));
            }
        }
        fixes
    }

    /// The files, charts and kustomizations that findings are put down to.
    pub fn source_names(&self) -> impl Iterator<Item = String> {
        self.bundles.iter().flat_map(|(batch, _)| {
            if batch.is_rendered() {
                Vec::from_iter(batch.name.clone())
            } else {
                batch.sources.iter().map(Source::name).collect()
            }
        })
    }

    /// Without the findings that the baseline knows.
    pub fn entries(&self, mut baseline: Option<&mut Baseline>) -> impl Iterator<Item = Entry> {
        let entries =
            self.bundles.iter().flat_map(|(batch, files)| files.entries().map(move |entry| (batch, entry)));
        entries.map(move |(batch, mut entry)| {
            entry.bundle = batch.name.clone();
            if self.is_after_fix || batch.is_rendered() {
                entry.findings.iter_mut().for_each(|reported| reported.fixable = false);
            }
            let id = &entry.id;
            drop_known(
                baseline.as_deref_mut(),
                batch,
                [id.kind.name(), &id.namespace, &id.name],
                &mut entry.findings,
            );
            entry
        })
    }

    pub fn tally(&self, mut baseline: Option<&mut Baseline>, mut tally: Tally) -> Tally {
        self.config_maps(baseline.as_deref_mut()).iter().for_each(|entry| tally.add_config_map(entry));
        self.entries(baseline).for_each(|entry| tally.add(&entry));
        tally
    }

    pub fn config_maps(&self, mut baseline: Option<&mut Baseline>) -> Vec<ConfigMapEntry> {
        let mut entries = Vec::new();
        for (batch, files) in &self.bundles {
            for mut entry in files.config_maps() {
                entry.bundle = batch.name.clone();
                let object = ["ConfigMap", &entry.namespace, &entry.name];
                drop_known(baseline.as_deref_mut(), batch, object, &mut entry.findings);
                entries.push(entry);
            }
        }
        entries
    }
}

fn drop_known(
    baseline: Option<&mut Baseline>,
    batch: &Batch,
    [kind, namespace, name]: [&str; 3],
    findings: &mut Vec<Reported>,
) {
    let Some(baseline) = baseline else { return };
    findings.retain(|Reported { finding, location, .. }| {
        // Overlays share their base's files, and each is deployed by itself.
        let source =
            if batch.is_rendered() { batch.name.as_ref() } else { location.as_ref().map(|at| &at.file) };
        !source.is_some_and(|source| baseline.knows(&Owner { source, kind, namespace, name }, finding))
    });
}
