//! From findings to a decision: what is patched, what is denied, and what is let through. Pure, like the rules.

mod config_edit;
mod judge;
mod memory;
mod mutate;
mod validate;
mod way_out;

#[cfg(test)]
mod tests;

pub use config_edit::ConfigEdit;
pub use judge::{Change, Judge};
pub use mutate::{Draft, Mutation};
pub use validate::Verdict;
