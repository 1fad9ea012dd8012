//! A Deployment or StatefulSet, reduced to what election depends on.

mod edit;
mod object;
mod patched;
mod pod;
mod rollout;

pub use edit::{Action, Edit};
pub use object::{Metadata, Object, Selector, Stamped, StringMap, Workload, WorkloadId, string_map};
pub use patched::{Entry, List, PATCHED, Role};
pub use pod::{ConfigMapRef, Container, Pod, Slot, Template, Volume, null_as_default};
pub use rollout::{Kind, Strategy};
