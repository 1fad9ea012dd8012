//! From findings to a decision: what is patched, what is denied, and what is let through. Pure, like the rules.

mod config_edit;
mod draft;
mod if_enforced;
mod judge;
mod memory;
mod mutate;
mod update;
mod validate;

#[cfg(test)]
mod tests;

pub use config_edit::ConfigEdit;
pub use draft::Draft;
pub use if_enforced::{IfEnforced, Would};
pub use judge::{Change, Judge};
pub use mutate::Mutation;
pub use validate::Verdict;
