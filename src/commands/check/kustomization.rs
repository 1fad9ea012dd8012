//! Kustomizations: which ones are built, from which files, and what kustomize makes of them.

use std::{
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result};
use serde_json::Value;

use super::{
    inputs::{Author, Batch},
    paths::shown,
    render::{self, settings_in},
    source::Source,
};

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The lists that name manifests, patches or other kustomizations. Each is applied after those that follow it here.
const LISTS: [&str; 6] =
    ["patchesJson6902", "patches", "patchesStrategicMerge", "components", "resources", "bases"];

pub fn is_named_so(file: &Path) -> bool {
    FILE_NAMES.iter().any(|name| file.ends_with(name))
}

pub struct Kustomization {
    pub folder: PathBuf,
    file: PathBuf,
    is_component: bool,
    /// The local files and folders that it names, the last to be applied first.
    references: Vec<PathBuf>,
}

/// Those to build. A base is judged as its overlays make it, and a component cannot be built alone.
pub fn roots(folders: &BTreeSet<PathBuf>) -> Vec<Kustomization> {
    let mut found: Vec<_> = folders.iter().filter_map(|folder| Kustomization::read(folder)).collect();
    let used: HashSet<_> = found.iter().flat_map(|user| &user.references).cloned().collect();
    // One that is used may still be reached by no root: in a cycle, or under a component that nothing includes.
    found.sort_by_key(|candidate| used.contains(&candidate.folder));
    let mut reached = HashSet::new();
    found.retain(|candidate| {
        let is_root = !candidate.is_component && reached.insert(candidate.folder.clone());
        if is_root {
            candidate.collect_files(&mut reached, &mut Vec::new());
        }
        is_root
    });
    found
}

impl Kustomization {
    fn read(folder: &Path) -> Option<Self> {
        let file = FILE_NAMES.iter().map(|name| folder.join(name)).find(|file| file.is_file())?;
        let settings = settings_in(&file);
        let text_of = |key| settings.get(key).and_then(Value::as_str).unwrap_or_default();
        // Flux has an object of the same kind, which is often kept in a file of the same name.
        if text_of("apiVersion").starts_with("kustomize.toolkit.fluxcd.io/") {
            return None;
        }
        let items =
            LISTS.iter().filter_map(|key| settings.get(key)?.as_array()).flat_map(|list| list.iter().rev());
        let paths = items.filter_map(|item| item.get("path").unwrap_or(item).as_str());
        Some(Self {
            references: paths.filter_map(|path| fs::canonicalize(folder.join(path)).ok()).collect(),
            is_component: text_of("kind") == "Component",
            folder: folder.to_owned(),
            file,
        })
    }

    /// Its own file, and then all that it is built from. A file comes before those that it overrides.
    fn collect_files(&self, seen: &mut HashSet<PathBuf>, files: &mut Vec<PathBuf>) {
        files.push(self.file.clone());
        for reference in &self.references {
            if !seen.insert(reference.clone()) {
                continue;
            }
            if reference.is_file() {
                files.push(reference.clone());
            } else if let Some(used) = Self::read(reference) {
                used.collect_files(seen, files);
            }
        }
    }

    pub fn render(&self) -> Result<Batch> {
        let output = match render::output_of(Command::new("kustomize").arg("build").arg(&self.folder))? {
            Some(output) => output,
            None => render::output_of(Command::new("kubectl").arg("kustomize").arg(&self.folder))?
                .context("--render needs kustomize or kubectl on PATH")?,
        };
        let mut files = Vec::new();
        self.collect_files(&mut HashSet::new(), &mut files);
        let files = files.iter().filter_map(|file| Source::file(shown(file).into()).ok()).collect();
        Ok(Batch {
            name: Some(shown(&self.folder)),
            sources: vec![Source::rendered(shown(&self.file), output)],
            author: Author::Kustomize { files },
        })
    }
}
