//! Makes the webhook's edits in a file's text.

use std::collections::BTreeMap;

use super::manifest::{Manifest, Written};
use crate::{
    decision::Draft,
    report::Problem,
    workload::{Action, Entry, List, Slot},
    yaml::{self, Editor, Inexact, Item, Splice},
};

pub struct Fixed {
    pub text: String,
    /// A line for each finding that it mends.
    pub mended: Vec<Problem>,
}

/// `drafts` has one for each of the manifest's workloads.
pub fn fix(manifest: &Manifest<'_>, drafts: &[Draft<'_>], declined: &mut Vec<Problem>) -> Option<Fixed> {
    let (mut all, mut expected, mut edited) = (Vec::new(), Vec::new(), Vec::new());
    let mut decline = |written: &Written<'_>, why: Inexact| {
        declined.push(
            manifest
                .lines
                .problem(written.node.span.start, format!("{} was not fixed: {why}", written.workload.id())),
        );
    };
    for (written, draft) in manifest.workloads.iter().zip(drafts) {
        let mut object = written.node.to_value();
        match splices(manifest.lines.text, written, draft) {
            Ok(splices) if splices.is_empty() => {}
            Ok(splices) if json_patch::patch(&mut object, &draft.patch).is_ok() => {
                all.extend(splices);
                edited.push((written, draft));
            }
            failed => decline(written, failed.err().unwrap_or(Inexact::Form)),
        }
        expected.push(object);
    }
    edited.first()?;

    // The result is read back, so that a form that the editor misjudges is declined rather than damaged.
    let text = yaml::apply(manifest.lines.text, all).filter(|text| {
        let again = Manifest::parse(String::new(), text);
        again.problems.len() == manifest.problems.len()
            && again.workloads.iter().map(|written| written.node.to_value()).eq(expected)
    });
    let Some(text) = text else {
        edited.into_iter().for_each(|(written, _)| decline(written, Inexact::Form));
        return None;
    };
    let mended = edited.into_iter().flat_map(|(written, draft)| {
        draft.reports().map(|report| {
            manifest.lines.problem(written.node.span.start, format!("{}: {report}", written.workload.id()))
        })
    });
    Some(Fixed { text, mended: mended.collect() })
}

/// One item of a list once it is edited.
enum Cell<'a> {
    Kept,
    Replaced(&'a Entry),
    New(&'a Entry),
}

fn splices(text: &str, written: &Written<'_>, draft: &Draft<'_>) -> Result<Vec<Splice>, Inexact> {
    // Each edit counts from the list as the one before left it, while the text is edited all at once.
    let mut lists = BTreeMap::<(Slot, List), Vec<Cell<'_>>>::new();
    for edit in draft.edits() {
        let cells = lists.entry((edit.slot, edit.entry.list)).or_default();
        cells.resize_with(cells.len().max(edit.index + 1), || Cell::Kept);
        match (edit.action, cells.get_mut(edit.index)) {
            (Action::Replace, Some(cell)) => *cell = Cell::Replaced(&edit.entry),
            _ => cells.insert(edit.index, Cell::New(&edit.entry)),
        }
    }

    let editor = Editor::new(text, written.place().follow("/spec/template/spec/containers").ok());
    let mut splices = Vec::new();
    for ((slot, list), cells) in lists {
        let container = written
            .place()
            .follow(&format!("/spec/template{}", slot.pointer()))
            .map_err(|_| Inexact::Form)?;
        let (mut index, mut new) = (0, Vec::new());
        for cell in cells {
            if let Cell::New(Entry { name, item, .. }) = cell {
                new.push(if list == List::Env {
                    Item::Variable { name, value: item }
                } else {
                    Item::Word(item)
                });
                continue;
            }
            if !new.is_empty() {
                splices.push(editor.insert(container, list.key(), index, &std::mem::take(&mut new))?);
            }
            if let Cell::Replaced(entry) = cell {
                let item =
                    container.follow(&format!("/{}/{index}", list.key())).map_err(|_| Inexact::Form)?;
                splices.push(if list == List::Env {
                    editor.set(item, "value", &entry.item)
                } else {
                    editor.replace(item, &entry.item)
                }?);
            }
            index += 1;
        }
    }
    Ok(splices)
}
