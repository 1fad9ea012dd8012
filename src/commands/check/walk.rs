//! Finds the files that the command line stands for.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use ignore::{DirEntry, WalkBuilder};

use super::{
    kustomization,
    paths::{Patterns, real},
    source::problem,
};
use crate::commands::report::{PassedOver, Problem};

const EXCLUDED: &str = "excluded path";

pub struct Walk {
    pub exclude: Patterns,
    pub respects_gitignore: bool,
}

type Found = Vec<Result<PathBuf, Problem>>;

impl Walk {
    /// A file that is named is read even if it is hidden or ignored, and whatever its extension.
    pub fn files_under(&self, path: &Path, passed_over: &mut PassedOver) -> Found {
        let is_folder = path.is_dir();
        if is_excluded(&self.exclude, path, is_folder) {
            passed_over.add(EXCLUDED);
            return Vec::new();
        }
        if !is_folder {
            return vec![Ok(path.to_owned())];
        }
        let mut found = self.walk(path, self.respects_gitignore);
        // A folder that is named although git ignores all of it, such as one for rendered output, is meant whole.
        if found.is_empty() {
            found = self.walk(path, false);
        }
        if found.is_empty() {
            found.files.push(Err(problem(path, None, "holds no .yaml, .yml or .json file".into())));
        }
        (0..found.excluded).for_each(|_| passed_over.add(EXCLUDED));
        found.links.into_iter().for_each(|kind| passed_over.add(kind));
        found.files
    }

    fn walk(&self, folder: &Path, respects_gitignore: bool) -> Walked {
        let excluded = Arc::new(AtomicUsize::new(0));
        let (exclude, count) = (self.exclude.clone(), excluded.clone());
        let is_wanted = move |entry: &DirEntry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            if is_hidden || !(is_folder || entry.path_is_symlink() || has_manifest_name(entry.path())) {
                return false;
            }
            let is_excluded = is_excluded(&exclude, entry.path(), is_folder);
            count.fetch_add(usize::from(is_excluded), Ordering::Relaxed);
            !is_excluded
        };
        // In a repository, only its own .gitignore files count. An exported tree has no .git, and should read the same.
        let is_in_repository = real(folder).ancestors().any(|above| above.join(".git").exists());
        let entries = WalkBuilder::new(folder)
            .standard_filters(respects_gitignore)
            .hidden(false)
            .ignore(false)
            .require_git(is_in_repository)
            .filter_entry(is_wanted)
            .sort_by_file_name(Ord::cmp)
            .build();

        let (mut files, mut links) = (Vec::new(), Vec::new());
        for entry in entries {
            match entry {
                Ok(entry) if entry.depth() == 0 => {}
                Ok(entry) if entry.path_is_symlink() && !entry.path().is_file() => {
                    links.push(if entry.path().is_dir() { "linked folder" } else { "dangling link" });
                }
                Ok(entry) if has_manifest_name(entry.path()) && entry.path().is_file() => {
                    files.push(Ok(entry.into_path()));
                }
                Ok(_) => {}
                Err(error) if error.is_io() => files.push(Err(problem(folder, None, error.to_string()))),
                // As for git, a line of a .gitignore that is no pattern ignores nothing.
                Err(_) => {}
            }
        }
        Walked { files, links, excluded: excluded.load(Ordering::Relaxed) }
    }
}

struct Walked {
    files: Found,
    links: Vec<&'static str>,
    excluded: usize,
}

impl Walked {
    fn is_empty(&self) -> bool {
        self.files.is_empty() && self.excluded == 0
    }
}

fn is_excluded(exclude: &Patterns, path: &Path, is_folder: bool) -> bool {
    !exclude.is_empty() && exclude.nearest_match(&real(path), is_folder).is_some()
}

fn has_manifest_name(path: &Path) -> bool {
    let has = |wanted| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted));
    ["yaml", "yml", "json"].into_iter().any(has) || kustomization::is_named_so(path)
}
