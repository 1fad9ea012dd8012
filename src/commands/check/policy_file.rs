//! Finds a repository's policy file. Only `check` does: a webhook's policy must not depend on where it is started.

use std::{env, path::PathBuf};

use super::paths::shown;

const VARIABLE: &str = "HUSTINGS_CONFIG";
const FILE_NAMES: [&str; 2] = [".hustings.yaml", ".hustings.yml"];

/// The file, and how it was found.
pub fn find() -> Option<(PathBuf, String)> {
    if let Some(path) = env::var_os(VARIABLE).filter(|path| !path.is_empty()) {
        let how = format!("using the policy file {}, from {VARIABLE}", path.display());
        return Some((path.into(), how));
    }
    let here = env::current_dir().ok()?;
    let mut candidates = here.ancestors().flat_map(|folder| FILE_NAMES.map(|name| folder.join(name)));
    // A link that dangles is an error to report, and no reason to judge by another policy.
    let path = shown(&candidates.find(|path| path.symlink_metadata().is_ok())?);
    let how = format!("using the policy file {path}");
    Some((path.into(), how))
}
