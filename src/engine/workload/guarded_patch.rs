//! Our edits as a JSON Patch for the manifest in Git, which may have changed by the time that the patch is applied.

use std::collections::BTreeSet;

use json_patch::{AddOperation, PatchOperation, RemoveOperation, TestOperation, jsonptr::PointerBuf};
use serde_json::Value;

use super::{
    edit::Edit,
    object::Workload,
    patched::{Entry, List},
    pod::Slot,
};

impl Workload {
    /// The edits as a patch that fails once an edited container is started differently. An edit made regardless
    /// could replace a list that has appeared since, or overrule a setting that has.
    pub fn guarded_patch<'e>(&self, edits: impl IntoIterator<Item = &'e Edit>) -> Vec<PatchOperation> {
        let edits = Vec::from_iter(edits);
        if edits.is_empty() {
            return Vec::new();
        }
        let slots: BTreeSet<_> = edits.iter().map(|edit| edit.slot).collect();
        let mut patch = Vec::new();
        for slot in slots {
            let Some(guards) = self.guards(slot, &edits) else { return Vec::new() };
            patch.extend(guards);
        }
        let mut edited = self.clone();
        patch.extend(edits.iter().filter_map(|edit| edited.edit(edit)));
        patch
    }

    /// Every edit of ours, as a patch for the manifest that lacks them.
    pub fn patch_from_manifest(&self) -> Option<Vec<PatchOperation>> {
        let manifest = Self { template: self.template_without(|_| true)?, ..self.clone() };
        Some(manifest.guarded_patch(&self.edits_to_redo(|_| true)?))
    }

    /// The workload without these edits of ours, and the patch that takes them out of the stored object. That patch
    /// fails if one of them has moved.
    pub fn without(&self, entries: &[Entry]) -> Option<(Self, Vec<PatchOperation>)> {
        let (mut without, mut patch) = (self.clone(), Vec::new());
        for entry in entries {
            let undo = entry.undoing(without.template.pod())?;
            let (container, list) = (undo.slot.pointer(), entry.list.key());
            let value = if entry.list == List::Env { "/value" } else { "" };
            let path = format!("{}{container}/{list}/{}{value}", self.kind.template_pointer(), undo.index);
            patch.push(PatchOperation::Test(TestOperation {
                path: path.parse().ok()?,
                value: entry.item.as_str().into(),
            }));
            patch.push(without.edit(&undo)?);
        }
        Some((without, patch))
    }

    /// Tests of a container's name, command, arguments and the names of its variables.
    fn guards(&self, slot: Slot, edits: &[&Edit]) -> Option<Vec<PatchOperation>> {
        let template = self.template.to_value()?;
        let container = template.pointer(&slot.pointer())?;
        let path = |rest: &str| {
            PointerBuf::parse(format!("{}{}{rest}", self.kind.template_pointer(), slot.pointer())).ok()
        };
        // To kustomize, a test for `null` passes where the key is absent.
        let unchanged = |rest: &str| {
            let value = container.pointer(rest).cloned().unwrap_or_default();
            Some(PatchOperation::Test(TestOperation { path: path(rest)?, value }))
        };

        let mut guards = vec![unchanged("/name")?, unchanged("/command")?, unchanged("/args")?];
        let variables = &self.template.pod().container(slot)?.env;
        if variables.is_empty() {
            guards.push(unchanged("/env")?);
            return Some(guards);
        }
        // Other variables' values stay out of Git: they may be secret, and the API server adds defaults to some.
        for (index, variable) in variables.iter().enumerate() {
            let is_edited = edits.iter().any(|edit| {
                edit.slot == slot && edit.entry.list == List::Env && edit.entry.name == variable.name
            });
            guards.push(unchanged(&format!("/env/{index}{}", if is_edited { "" } else { "/name" }))?);
        }
        guards.extend(ends_at(path("/env/-")?, path(&format!("/env/{}", variables.len()))?));
        Some(guards)
    }
}

/// JSON Patch cannot test a list's length, but it can append an item and test where that lands.
fn ends_at(end: PointerBuf, expected: PointerBuf) -> [PatchOperation; 3] {
    let value = Value::from("end of list");
    [
        PatchOperation::Add(AddOperation { path: end, value: value.clone() }),
        PatchOperation::Test(TestOperation { path: expected.clone(), value }),
        PatchOperation::Remove(RemoveOperation { path: expected }),
    ]
}
