//! Changes to single list items of a template, and the JSON Patch that makes them.

use std::borrow::Cow;

use json_patch::{AddOperation, PatchOperation, ReplaceOperation, TestOperation, jsonptr::PointerBuf};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    object::Workload,
    patched::{Entry, List},
    pod::{Container, Slot, Template},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Insert,
    Replace,
}

/// Writes `entry.item` at `index` of one of a container's lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub slot: Slot,
    pub index: usize,
    pub action: Action,
    pub entry: Entry,
}

impl Edit {
    /// The operation, with a path that starts at `root`.
    fn operation(&self, root: &str, list_exists: bool) -> Option<PatchOperation> {
        let Entry { list, name, item, .. } = &self.entry;
        let path = |rest: &str| {
            PointerBuf::parse(format!("{root}{}/{}{rest}", self.slot.pointer(), list.key())).ok()
        };
        let index = self.index;
        let new_item = || if *list == List::Env { json!({"name": name, "value": item}) } else { json!(item) };
        Some(match (self.action, list) {
            (Action::Insert, _) if !list_exists => add(path("")?, json!([new_item()])),
            (Action::Insert, _) => add(path(&format!("/{index}"))?, new_item()),
            // An empty value is absent from the JSON, and `add` sets it either way.
            (Action::Replace, List::Env) => add(path(&format!("/{index}/value"))?, json!(item)),
            (Action::Replace, _) => PatchOperation::Replace(ReplaceOperation {
                path: path(&format!("/{index}"))?,
                value: json!(item),
            }),
        })
    }
}

fn add(path: PointerBuf, value: Value) -> PatchOperation {
    PatchOperation::Add(AddOperation { path, value })
}

impl Workload {
    /// Makes and records the edit. Returns the operation that does the same to the whole object, or `None`,
    /// with nothing changed, if it does not apply: the API server fails a request over such a patch.
    pub fn edit(&mut self, edit: &Edit) -> Option<PatchOperation> {
        let (raw, pod) = self.template.parts_mut();
        let pointer = edit.slot.pointer();
        let list_exists = raw.pointer(&pointer)?.get(edit.entry.list.key()).is_some_and(Value::is_array);
        json_patch::patch(raw, &[edit.operation("", list_exists)?]).ok()?;
        *pod.container_mut(edit.slot)? = Container::deserialize(raw.pointer(&pointer)?).ok()?;
        self.patched.record(edit.entry.clone());
        edit.operation("/spec/template", list_exists)
    }

    /// The edits as a patch for Git, which fails rather than edit the wrong item once the manifest has changed.
    pub fn guarded_patch<'e>(&self, edits: impl IntoIterator<Item = &'e Edit>) -> Vec<PatchOperation> {
        let (mut workload, mut patch) = (Cow::Borrowed(self), Vec::new());
        for edit in edits {
            let container = edit.slot.pointer();
            let list = format!("{container}/{}", edit.entry.list.key());
            let is_append = workload.template.raw().pointer(&format!("{list}/{}", edit.index)).is_none();
            for pointer in [format!("{container}/name"), format!("{list}/{}", edit.index)] {
                let value = workload.template.raw().pointer(&pointer).cloned();
                let path = PointerBuf::parse(format!("/spec/template{pointer}")).ok();
                let guard =
                    path.zip(value).map(|(path, value)| PatchOperation::Test(TestOperation { path, value }));
                patch.extend(guard.filter(|guard| !pointer.ends_with("/name") || !patch.contains(guard)));
            }
            let mut operation = workload.to_mut().edit(edit);
            if let Some(PatchOperation::Add(AddOperation { path, value })) = &mut operation
                && is_append
                && !value.is_array()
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
        for entry in self.patched.entries().iter().filter(|entry| undo(entry)) {
            let (slot, index) = entry.locate(template.pod())?;
            let (raw, pod) = template.parts_mut();
            let container = raw.pointer_mut(&slot.pointer())?;
            revert(container, entry, index)?;
            *pod.container_mut(slot)? = Container::deserialize(&*container).ok()?;
        }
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

fn revert(container: &mut Value, entry: &Entry, index: usize) -> Option<()> {
    let container = container.as_object_mut()?;
    let items = container.get_mut(entry.list.key())?.as_array_mut()?;
    let item = items.get_mut(index)?;
    match (entry.replaced.as_deref(), entry.list) {
        (Some(""), List::Env) => drop(item.as_object_mut()?.remove("value")),
        (Some(original), List::Env) => *item.get_mut("value")? = json!(original),
        (Some(original), _) => *item = json!(original),
        (None, _) => drop(items.remove(index)),
    }
    if items.is_empty() {
        container.remove(entry.list.key());
    }
    Some(())
}
