//! Makes our edits on a workload, and takes them out again.

use std::borrow::Cow;

use json_patch::{AddOperation, PatchOperation, TestOperation, jsonptr::PointerBuf};

use super::{
    edit::{Action, Edit},
    object::Workload,
    patched::Entry,
    template::Template,
};

const TEMPLATE: &str = "/spec/template";

impl Workload {
    /// Makes and records the edit, and returns the operation that does the same to the whole object.
    pub fn edit(&mut self, edit: &Edit) -> Option<PatchOperation> {
        // Edits are recorded by container name. A pod that uses one twice is not valid, and is left for the API server.
        let (_, container) =
            self.template.pod().named(&edit.entry.container).filter(|(slot, _)| *slot == edit.slot)?;
        let operation = edit.operation(TEMPLATE, container)?;
        self.template.edit(edit)?;
        self.patched.record(edit.entry.clone());
        Some(operation)
    }

    /// The edits as a patch for Git, which fails rather than edit the wrong item once the manifest has changed.
    pub fn guarded_patch<'e>(&self, edits: impl IntoIterator<Item = &'e Edit>) -> Vec<PatchOperation> {
        let (mut workload, mut patch) = (Cow::Borrowed(self), Vec::new());
        for edit in edits {
            let (container, list) = (edit.slot.pointer(), edit.entry.list);
            let is_append = workload
                .template
                .pod()
                .container(edit.slot)
                .is_some_and(|container| container.len_of(list) == edit.index);
            let guard = |pointer: String, value| {
                Some(PatchOperation::Test(TestOperation {
                    path: PointerBuf::parse(format!("{TEMPLATE}{pointer}")).ok()?,
                    value,
                }))
            };
            patch.extend(
                guard(format!("{container}/name"), edit.entry.container.as_str().into())
                    .filter(|guard| !patch.contains(guard)),
            );
            if !is_append {
                let pointer = format!("{container}/{}/{}", list.key(), edit.index);
                let item =
                    workload.template.to_value().and_then(|template| template.pointer(&pointer).cloned());
                patch.extend(item.and_then(|item| guard(pointer, item)));
            }
            let mut operation = workload.to_mut().edit(edit);
            if let Some(PatchOperation::Add(AddOperation { path, .. })) =
                operation.as_mut().filter(|_| is_append && edit.index > 0)
            {
                path.pop_back();
                path.push_back("-");
            }
            patch.extend(operation);
        }
        patch
    }

    /// The template as it would be without those of our edits that `undo` picks.
    pub fn template_without(&self, undo: impl Fn(&Entry) -> bool) -> Option<Template> {
        let mut template = self.template.clone();
        self.patched
            .entries()
            .iter()
            .filter(|entry| undo(entry))
            .try_for_each(|entry| template.undo(entry))?;
        Some(template)
    }

    /// Every edit of ours, as a patch for the manifest that lacks them.
    pub fn patch_from_manifest(&self) -> Option<Vec<PatchOperation>> {
        let manifest = Self { template: self.template_without(|_| true)?, ..self.clone() };
        Some(manifest.guarded_patch(&self.edits_to_redo(|_| true)?))
    }

    /// The edits that lead back from [`Self::template_without`].
    pub fn edits_to_redo(&self, undone: impl Fn(&Entry) -> bool) -> Option<Vec<Edit>> {
        let edit = |entry: &Entry| {
            let (slot, index) = entry.locate(self.template.pod())?;
            let action = if entry.replaced.is_some() { Action::Replace } else { Action::Insert };
            Some(Edit { slot, index, action, entry: entry.clone() })
        };
        let mut edits = self
            .patched
            .entries()
            .iter()
            .filter(|entry| undone(entry))
            .map(edit)
            .collect::<Option<Vec<_>>>()?;
        // In this order each index is right by the time it is used.
        edits.sort_by_key(|edit| edit.index);
        Some(edits)
    }
}
