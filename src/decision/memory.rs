//! Remembers our edits across applies, so that a sync that changes nothing restarts nothing.

use json_patch::{AddOperation, PatchOperation, RemoveOperation, jsonptr::PointerBuf};
use serde_json::json;

use crate::{
    terms::own_annotations,
    workload::{Edit, Entry, PATCHED, Workload},
};

/// The edits that give `sent` the stored template back, if it lacks nothing but edits of ours.
pub fn restoration(sent: &Workload, stored: &Workload) -> Option<Vec<Edit>> {
    if sent.template == stored.template
        || own_annotations(&sent.metadata.annotations).ne(own_annotations(&stored.metadata.annotations))
    {
        return None;
    }
    // A merge keeps the variables that we added, so only some edits may be missing. And the user may have written
    // the very item that we wrote, so all may be missing even where one seems to stand.
    let is_missing = |entry: &Entry| entry.locate(sent.template.pod()).is_none();
    let attempts: [&dyn Fn(&Entry) -> bool; 2] = [&is_missing, &|_| true];
    let undone =
        attempts.into_iter().find(|undo| stored.template_without(undo).as_ref() == Some(&sent.template))?;
    stored.edits_to_redo(undone)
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
