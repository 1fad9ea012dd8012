//! Reads what the command line names, and sorts it into bundles.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    chart::{self, Chart},
    kustomization,
    options::InputOptions,
    paths::{Patterns, real, shown},
    render::{self, Target},
    source::{Source, Templating, is_standard_input},
    walk::Walk,
};
use crate::commands::report::{NotRendered, PassedOver, Problem};

/// The texts of one bundle.
pub struct Batch {
    /// `None` for the files that are in no bundle of their own.
    pub name: Option<String>,
    pub sources: Vec<Source>,
    pub author: Author,
}

/// What wrote the texts of a bundle. Rendered ones come with the files that they were rendered from.
pub enum Author {
    Hand,
    Helm { templates: Vec<Source> },
    Kustomize { patches: Vec<Source>, resources: Vec<Source> },
}

impl Batch {
    pub fn is_rendered(&self) -> bool {
        !matches!(self.author, Author::Hand)
    }

    /// The files that are judged by what they were rendered to. A template that rendered to nothing is not among them.
    fn rendered_from(&self) -> Vec<&Source> {
        match &self.author {
            Author::Hand => Vec::new(),
            Author::Helm { templates } => templates.iter().collect(),
            Author::Kustomize { patches, resources } => patches.iter().chain(resources).collect(),
        }
    }
}

#[derive(Default)]
pub struct Inputs {
    pub batches: Vec<Batch>,
    pub passed_over: PassedOver,
    pub problems: Vec<Problem>,
    /// Each counts as a warning: a renderer that failed, before a pipe or a redirection, must not pass for a clean bundle.
    pub empty: Vec<String>,
    pub warnings: Vec<String>,
}

impl Inputs {
    pub fn read(options: &InputOptions) -> Result<Self> {
        let walk = Walk {
            exclude: Patterns::new("--exclude", &options.exclude)?,
            respects_gitignore: !options.no_respect_gitignore,
        };
        let mut sorter = Sorter::new(Patterns::new("--bundle", &options.bundle)?);
        let mut inputs = Self::default();
        for named in &options.paths {
            if is_standard_input(named) {
                let read = sorter.add_standard_input(options.stdin_filename.as_deref());
                inputs.note(read, Some("standard input".into()));
                continue;
            }
            for found in walk.files_under(named, &mut inputs.passed_over) {
                let name =
                    found.as_ref().is_ok_and(|path| path == named).then(|| named.display().to_string());
                inputs.note(found.and_then(|path| sorter.add_file(path)), name);
            }
        }

        let Sorter { mut bundles, charts, kustomizations, .. } = sorter;
        if !options.bundle.is_empty() && bundles.keys().all(Option::is_none) {
            inputs.warnings.push("--bundle matches no folder of the files that were read".into());
        }
        let charts = charts.into_iter().map(Chart::read).filter(|chart| !chart.is_library).map(Target::Chart);
        let roots = kustomization::roots(&kustomizations).into_iter().map(Target::Kustomization);
        let targets: Vec<_> = charts.chain(roots).collect();
        let mut rendered = Vec::new();
        if options.render {
            rendered = inputs.render(&targets);
            let files = rendered.iter().flat_map(Batch::rendered_from);
            let replaced: HashSet<_> = files.filter_map(Source::canonical_path).collect();
            for sources in bundles.values_mut() {
                sources.retain(|source| source.canonical_path().is_none_or(|path| !replaced.contains(&path)));
            }
        } else {
            targets.iter().for_each(|target| inputs.leave_unrendered(target));
        }
        let by_hand = bundles.into_iter().map(|(folder, sources)| Batch {
            name: folder.as_deref().map(shown),
            sources,
            author: Author::Hand,
        });
        inputs.batches = by_hand.chain(rendered).collect();
        Ok(inputs)
    }

    /// `named` is for what the command line gives by itself, rather than as a part of a folder.
    fn note(&mut self, read: Result<Option<&Source>, Problem>, named: Option<String>) {
        match (read, named) {
            (Err(problem), _) => self.problems.push(problem),
            (Ok(Some(source)), Some(name)) if source.text.trim().is_empty() => self.empty.push(name),
            (Ok(_), _) => {}
        }
    }

    fn render(&mut self, targets: &[Target]) -> Vec<Batch> {
        let mut batches = Vec::new();
        for (target, outcome) in targets.iter().zip(render::all(targets)) {
            match outcome {
                Ok(batch) => batches.push(batch),
                Err(problem) => {
                    self.problems.push(problem);
                    self.leave_unrendered(target);
                }
            }
        }
        batches
    }

    fn leave_unrendered(&mut self, target: &Target) {
        self.passed_over.not_rendered.push(NotRendered { kind: target.kind(), path: shown(target.folder()) });
    }
}

/// Puts each text in its bundle, and notes the charts and kustomizations on the way.
struct Sorter {
    bundle_patterns: Patterns,
    bundles: BTreeMap<Option<PathBuf>, Vec<Source>>,
    charts: BTreeSet<PathBuf>,
    /// Each with the `--bundle` folder that it is in.
    kustomizations: BTreeMap<PathBuf, Option<PathBuf>>,
    /// A bundle has a file once, however many paths lead to it.
    seen: HashSet<(Option<PathBuf>, PathBuf)>,
    /// That of the last file, which the next most often shares.
    folder: Option<Folder>,
}

struct Folder {
    as_spelt: PathBuf,
    real: PathBuf,
    bundle: Option<PathBuf>,
    chart: Option<chart::Around>,
}

impl Folder {
    fn of(file: &Path, bundle_patterns: &Patterns) -> Self {
        let mut real = real(file);
        real.pop();
        Self {
            as_spelt: file.parent().unwrap_or(file).to_owned(),
            bundle: bundle_patterns.nearest_match(&real, true).map(Path::to_owned),
            chart: chart::around(&real),
            real,
        }
    }
}

impl Sorter {
    fn new(bundle_patterns: Patterns) -> Self {
        Self {
            bundle_patterns,
            bundles: BTreeMap::new(),
            charts: BTreeSet::new(),
            kustomizations: BTreeMap::new(),
            seen: HashSet::new(),
            folder: None,
        }
    }

    fn add_standard_input(&mut self, name: Option<&Path>) -> Result<Option<&Source>, Problem> {
        if !self.seen.insert((None, "-".into())) {
            return Ok(None);
        }
        let bundle = name.and_then(|name| Folder::of(name, &self.bundle_patterns).bundle);
        Ok(Some(self.bundles.entry(bundle).or_default().push_mut(Source::standard_input(name)?)))
    }

    fn add_file(&mut self, path: PathBuf) -> Result<Option<&Source>, Problem> {
        self.folder.take_if(|folder| Some(&*folder.as_spelt) != path.parent());
        let folder = self.folder.get_or_insert_with(|| Folder::of(&path, &self.bundle_patterns));
        let real = folder.real.join(path.file_name().unwrap_or_default());
        let target = if path.is_symlink() { fs::canonicalize(&path).ok() } else { None };
        if !self.seen.insert((folder.bundle.clone(), target.unwrap_or_else(|| real.clone()))) {
            return Ok(None);
        }
        let mut source = Source::file(path)?;
        let is_in_templates = folder.chart.as_ref().is_some_and(|chart| chart.has_template(&real));
        if let Some(chart) = &folder.chart {
            if source.text.contains("{{") {
                source.templating = if is_in_templates { Templating::Certain } else { Templating::Possible };
            }
            if chart.is_built_from(&real) {
                self.charts.insert(chart.outermost.clone());
            }
        }
        if kustomization::is_named_so(&real) && !is_in_templates {
            self.kustomizations.insert(folder.real.clone(), folder.bundle.clone());
        }
        Ok(Some(self.bundles.entry(folder.bundle.clone()).or_default().push_mut(source)))
    }
}
