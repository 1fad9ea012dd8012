//! Judges texts as one bundle, and works out their fixed forms. No I/O.

use std::collections::HashSet;

use super::{
    bundle::Bundle,
    fix::{self, Fixed},
    manifest::{Manifest, Written},
};
use crate::{
    decision::Judge,
    report::{Entry, Problem, Report},
    rules::Occasion,
    workload::{Selector, Workload},
};

#[derive(Default)]
pub struct Judged {
    pub report: Report,
    /// For each text, in order, its fixed form if it has one.
    pub fixed: Vec<Option<Fixed>>,
    /// What was passed over, and the fixes that could not be made exactly.
    pub declined: Vec<Problem>,
}

/// Each text comes with its file's name.
pub fn judge_files<'t>(
    judge: &Judge,
    texts: impl IntoIterator<Item = (String, &'t str)>,
    fix: bool,
) -> Judged {
    let mut manifests: Vec<_> = texts
        .into_iter()
        .map(|(name, text)| Manifest::parse(name, text, |workload| !judge.is_ordinary(workload)))
        .collect();
    let mut judged = Judged::default();
    set_patches_aside(&mut manifests, &mut judged.declined);
    let mut bundle = Bundle::default();
    manifests
        .iter_mut()
        .flat_map(|manifest| manifest.context.drain(..))
        .for_each(|context| bundle.add(context));
    for written in manifests.iter().flat_map(|manifest| &manifest.workloads) {
        let controllers = judge.controllers(&written.workload, &bundle);
        bundle.lock_users.add(&written.workload, &controllers);
    }

    for manifest in manifests {
        let mut drafts = Vec::new();
        for written in &manifest.workloads {
            let verdict = judge.inspect(&written.workload, Occasion::Apply, &bundle);
            let draft = judge.fix(&written.workload, &verdict, &bundle);
            let mut entry = Entry::new(&written.workload, verdict, &draft);
            for reported in &mut entry.findings {
                let (Ok(place) | Err(place)) = written.place().follow(&reported.finding.pointer);
                reported.location = Some(manifest.lines.locate(place.mark()));
            }
            judged.report.workloads.push(entry);
            if fix {
                drafts.push(draft);
            }
        }
        judged.fixed.push(if fix { fix::fix(&manifest, &drafts, &mut judged.declined) } else { None });
        drop(drafts);
        judged.report.problems.extend(manifest.problems);
    }
    judged
}

/// A kustomize patch looks like a workload with no selector. What it leaves out is not absent, and an `args` that
/// we added to it would replace the base's.
fn set_patches_aside(manifests: &mut [Manifest<'_>], declined: &mut Vec<Problem>) {
    let is_whole = |workload: &Workload| workload.selector != Selector::default();
    let workloads =
        manifests.iter().flat_map(|manifest| &manifest.workloads).map(|written| &written.workload);
    let whole: HashSet<_> = workloads
        .filter(|workload| is_whole(workload))
        .map(|workload| workload.metadata.name.clone())
        .collect();
    for manifest in manifests {
        let patches = manifest.workloads.extract_if(.., |Written { workload, .. }| {
            let says_nothing = || {
                workload.template.pod().containers().all(|(_, c)| c.command.is_empty() && c.args.is_empty())
            };
            !is_whole(workload) && (whole.contains(&workload.metadata.name) || says_nothing())
        });
        declined.extend(patches.map(|patch| {
            let message = format!(
                "{} has no selector, so it is skipped as a patch; check what it builds to",
                patch.workload.id()
            );
            manifest.lines.problem(patch.node.span.start, message)
        }));
    }
}
