//! Makes our edits on a workload, and takes them out again.

use json_patch::PatchOperation;

use super::{
    edit::{Action, Edit},
    object::Workload,
    patched::Entry,
    template::Template,
};

impl Workload {
    /// Makes and records the edit, and returns the operation that does the same to the whole object.
    pub fn edit(&mut self, edit: &Edit) -> Option<PatchOperation> {
        // Edits are recorded by container name. A pod that uses one twice is not valid, and is left for the API server.
        let (_, container) =
            self.template.pod().named(&edit.entry.container).filter(|(slot, _)| *slot == edit.slot)?;
        let operation = edit.operation(self.kind.template_pointer(), container)?;
        self.template.edit(edit)?;
        match edit.action {
            Action::Insert | Action::Replace => self.patched.record(edit.entry.clone()),
            Action::Undo => self.patched.forget(&edit.entry),
        }
        Some(operation)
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

    /// Whether the two templates are the same apart from our edits.
    pub fn has_manifest_of(&self, other: &Self) -> bool {
        self.template_without(|_| true) == other.template_without(|_| true)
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
