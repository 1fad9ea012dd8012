//! What the rules are made of, and what several of them share.

mod advice;
mod grading;
mod one_replica;
mod rule;
mod subject;
mod transition;

pub use advice::{finish_rollout, lack, own_lock, safe_order, when_patched};
pub use grading::Findings;
pub use one_replica::{OVERLAP_RISK, election_back_command, reason_to_elect};
pub use rule::{Check, Rule};
pub use subject::{Subject, Trigger};
