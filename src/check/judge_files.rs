//! Judges texts as one bundle, and works out their fixed forms. No I/O.

use super::{
    bundle::Bundle,
    fix::{self, Fixed},
    manifest::Manifest,
};
use crate::{
    decision::Judge,
    report::{Entry, Problem, Report},
    rules::Occasion,
};

#[derive(Default)]
pub struct Judged {
    pub report: Report,
    /// For each text, in order, its fixed form if it has one.
    pub fixed: Vec<Option<Fixed>>,
    /// The fixes that could not be made exactly.
    pub declined: Vec<Problem>,
}

/// Each text comes with its file's name.
pub fn judge_files<'t>(
    judge: &Judge,
    texts: impl IntoIterator<Item = (String, &'t str)>,
    fix: bool,
) -> Judged {
    let mut manifests: Vec<_> = texts.into_iter().map(|(name, text)| Manifest::parse(name, text)).collect();
    let mut bundle = Bundle::default();
    manifests
        .iter_mut()
        .flat_map(|manifest| manifest.context.drain(..))
        .for_each(|context| bundle.add(context));
    for written in manifests.iter().flat_map(|manifest| &manifest.workloads) {
        let locks = judge.locks(&written.workload, &bundle);
        bundle.lock_users.add(written.workload.id(), locks);
    }

    let mut judged = Judged::default();
    for manifest in manifests {
        let mut drafts = Vec::new();
        for written in &manifest.workloads {
            let verdict = judge.inspect(&written.workload, Occasion::Apply, &bundle);
            let draft = judge.fix(&written.workload, &bundle);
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
