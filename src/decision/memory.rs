//! Remembers our edits across applies, so that a sync that changes nothing restarts nothing.

use json_patch::{AddOperation, PatchOperation, RemoveOperation, jsonptr::PointerBuf};
use serde_json::json;

use crate::{
    terms::own_annotations,
    workload::{Action, Edit, PATCHED, Workload},
};

/// The edits that give `sent` the stored template back, if it lacks nothing but edits of ours.
pub fn restoration(sent: &Workload, stored: &Workload) -> Option<Vec<Edit>> {
    let missing = stored.patched.entries().iter().filter(|entry| entry.locate(sent.template.pod()).is_none());
    let mut edits = missing
        .map(|entry| {
            let (slot, index) = entry.locate(stored.template.pod())?;
            let action = if entry.replaced.is_some() { Action::Replace } else { Action::Insert };
            Some(Edit { slot, index, action, entry: entry.clone() })
        })
        .collect::<Option<Vec<_>>>()?;
    let is_same = !edits.is_empty()
        && own_annotations(&sent.metadata.annotations).eq(own_annotations(&stored.metadata.annotations))
        && sent.template == stored.template_without(|entry| edits.iter().any(|edit| edit.entry == *entry))?;
    // In this order each index is right by the time it is used.
    edits.sort_by_key(|edit| edit.index);
    is_same.then_some(edits)
}

/// The operation that brings the annotation in line with the edits that stand.
pub fn record(workload: &Workload) -> Option<PatchOperation> {
    let annotations = &workload.metadata.annotations;
    let text = workload.patched.write();
    if annotations.get(PATCHED) == text.as_ref() {
        return None;
    }
    let path = PointerBuf::from_tokens(["metadata", "annotations", PATCHED]);
    let Some(text) = text else {
        return Some(PatchOperation::Remove(RemoveOperation { path }));
    };
    let operation = if annotations.is_empty() {
        AddOperation {
            path: PointerBuf::from_tokens(["metadata", "annotations"]),
            value: json!({PATCHED: text}),
        }
    } else {
        AddOperation { path, value: json!(text) }
    };
    Some(PatchOperation::Add(operation))
}
