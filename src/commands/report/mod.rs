//! What `check` and `audit` found, and one file for each form in which it is told.

mod diagnostic;
mod entry;
mod first_screen;
pub mod github;
pub mod html;
pub mod human;
pub mod json;
pub mod kustomize;
pub mod layout;
mod live_sections;
mod location;
mod model;
mod next_step;
mod passed_over;
pub mod sarif;
mod standing;
mod stream;
pub mod table;
mod wide;

pub use entry::{Circumstances, Enclosing, Entry, Live, NextChange, Reach, Reported};
pub use location::{Lines, Location, Problem, STANDARD_INPUT};
pub use model::{Audited, ClusterEntry, ConfigMapEntry, LeaseEntry, Report, Tally, UnownedLease};
pub use passed_over::{NotRendered, PassedOver};
