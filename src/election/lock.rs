//! The object that a controller's pods contend for.

use super::setting::{Origin, Setting};
use crate::{facts::LockId, text::quoted};

const OBJECT_KINDS: [&str; 3] = ["leases", "configmaps", "endpoints"];

#[derive(Clone, Debug)]
pub struct Lock {
    pub name: Setting<String>,
    pub namespace: Setting<String>,
    pub kind: Setting<String>,
    pub buckets: Setting<u32>,
    /// The settings that alter the name, where they are known. They are not election settings: never quote them.
    pub variant: Option<Vec<String>>,
}

/// How one lock differs from another.
pub struct Change {
    pub description: String,
    pub origin: Origin,
}

impl Lock {
    pub fn id(&self) -> Option<LockId> {
        Some(LockId {
            namespace: self.namespace.value.clone()?,
            name: self.name.value.clone()?,
            variant: self.variant.clone()?,
        })
    }

    /// The name of the Lease, where it is sure.
    pub fn lease_name(&self) -> Option<&str> {
        self.name.value.as_deref().filter(|_| self.variant.as_ref().is_some_and(Vec::is_empty))
    }

    pub fn uses_leases(&self) -> bool {
        self.kind.value.as_ref().is_some_and(|kind| kind.contains("leases"))
    }

    /// Why pods with this lock are sure not to exclude pods with the `old` one.
    pub fn change_from(&self, old: &Self) -> Option<Change> {
        // A hybrid such as `configmapsleases` takes both objects.
        let share_an_object = |a: &String, b: &String| {
            a == b || OBJECT_KINDS.iter().any(|kind| a.contains(kind) && b.contains(kind))
        };
        let varies = matches!((&old.variant, &self.variant), (Some(old), Some(new)) if old != new);
        changed("name", &old.name, &self.name, String::eq)
            .or_else(|| changed("namespace", &old.namespace, &self.namespace, String::eq))
            .or_else(|| changed("type", &old.kind, &self.kind, share_an_object))
            .or_else(|| changed("number of buckets", &old.buckets, &self.buckets, u32::eq))
            .or_else(|| {
                let description = "a setting changes from which the lock's name is derived".into();
                varies.then_some(Change { description, origin: Origin::Default })
            })
    }
}

fn changed<T: ToString>(
    what: &str,
    old: &Setting<T>,
    new: &Setting<T>,
    same: impl Fn(&T, &T) -> bool,
) -> Option<Change> {
    let (before, after) = (old.value.as_ref()?, new.value.as_ref()?);
    if same(before, after) {
        return None;
    }
    let description = if old.origin == Origin::Fetched || new.origin == Origin::Fetched {
        format!("the lock's {what} changes")
    } else {
        format!(
            "the lock's {what} changes from {} to {}",
            quoted(&before.to_string()),
            quoted(&after.to_string())
        )
    };
    Some(Change { description, origin: new.origin })
}
