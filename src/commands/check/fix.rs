//! Makes the webhook's edits in a file's text.

use std::collections::BTreeMap;

use super::{
    manifest::Manifest,
    objects::{self, Object, Written},
};
use crate::{
    commands::report::Problem,
    engine::{
        decision::Draft,
        workload::{Action, Entry, List, Slot},
        yaml::{self, Editor, Inexact, Item, Splice},
    },
};

pub struct Fixed {
    pub text: String,
    /// A line for each finding that it mends.
    pub mended: Vec<Problem>,
}

/// How one workload is to be edited.
pub struct Plan {
    splices: Vec<Splice>,
    /// The workload as JSON, once it is edited.
    expected: String,
    reports: Vec<String>,
}

impl Plan {
    pub fn new(text: &str, written: &Written, draft: &Draft<'_>) -> Result<Self, Inexact> {
        let mut expected = written.node.to_value();
        json_patch::patch(&mut expected, &draft.patch).map_err(|_| Inexact::Form)?;
        let splices = splices_for(text, written, draft)?;
        Ok(Self { splices, expected: expected.to_string(), reports: draft.reports().collect() })
    }
}

/// Each plan comes with its workload's place among those of the manifest.
pub fn fix(
    manifest: &Manifest<'_>,
    attempts: impl Iterator<Item = (usize, Result<Plan, Inexact>)>,
    declined: &mut Vec<Problem>,
) -> Option<Fixed> {
    let about = |ordinal: usize, text: &str| {
        let listed = manifest.workloads.get(ordinal)?;
        Some(manifest.lines.problem(listed.offset, format!("{}: {text}", listed.id)))
    };
    let mut decline = |ordinal, why: Inexact| declined.extend(about(ordinal, &format!("not fixed: {why}")));
    let mut plans = BTreeMap::new();
    for (ordinal, attempt) in attempts {
        match attempt {
            Ok(plan) => drop(plans.insert(ordinal, plan)),
            Err(why) => decline(ordinal, why),
        }
    }

    // The result is read back, so that a form that the editor misjudges is declined rather than damaged.
    while !plans.is_empty() {
        let text = yaml::apply(manifest.lines.text, plans.values().flat_map(|plan| &plan.splices))?;
        let inexact = inexact(&text, &plans);
        if inexact.is_empty() {
            let reports =
                plans.iter().flat_map(|(ordinal, plan)| plan.reports.iter().map(|report| (*ordinal, report)));
            let mended = reports.filter_map(|(ordinal, report)| about(ordinal, report)).collect();
            return Some(Fixed { text, mended });
        }
        for ordinal in inexact {
            plans.remove(&ordinal);
            decline(ordinal, Inexact::Form);
        }
    }
    None
}

/// The workloads that do not read back as planned. An edit that breaks its document is among them.
fn inexact(text: &str, plans: &BTreeMap<usize, Plan>) -> Vec<usize> {
    let mut unconfirmed: BTreeMap<_, _> =
        plans.iter().map(|(ordinal, plan)| (*ordinal, &plan.expected)).collect();
    let mut ordinal = 0;
    objects::for_each_part(text, |_, objects| {
        for object in objects {
            let Ok(Object::Workload(written)) = object else { continue };
            if let Some(expected) = unconfirmed.get(&ordinal) {
                let read_back = written.node.to_value().to_string();
                if read_back == **expected {
                    unconfirmed.remove(&ordinal);
                }
            }
            ordinal += 1;
        }
    });
    unconfirmed.into_keys().collect()
}

/// One item of a list once it is edited.
enum Cell<'a> {
    Kept,
    Replaced(&'a Entry),
    New(&'a Entry),
}

pub fn splices_for(text: &str, written: &Written, draft: &Draft<'_>) -> Result<Vec<Splice>, Inexact> {
    // Each edit counts from the list as the one before left it, while the text is edited all at once.
    let mut lists = BTreeMap::<(Slot, List), Vec<Cell<'_>>>::new();
    for edit in draft.edits() {
        let cells = lists.entry((edit.slot, edit.entry.list)).or_default();
        cells.resize_with(cells.len().max(edit.index + 1), || Cell::Kept);
        match (edit.action, cells.get_mut(edit.index)) {
            (Action::Replace, Some(cell)) => *cell = Cell::Replaced(&edit.entry),
            (Action::Undo, _) => return Err(Inexact::Form),
            _ => cells.insert(edit.index, Cell::New(&edit.entry)),
        }
    }

    let template =
        written.place().follow(written.workload.kind.template_pointer()).map_err(|_| Inexact::Form)?;
    let editor = Editor::new(text, template.follow("/spec/containers").ok());
    let mut splices = Vec::new();
    for ((slot, list), cells) in lists {
        let container = template.follow(&slot.pointer()).map_err(|_| Inexact::Form)?;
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
