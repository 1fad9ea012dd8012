//! The rules: one file each, with its ID, explanation, check and fix.

mod advice;
mod bad_annotation;
mod invalid_timing;
mod lock_changed;
mod malformed_flag;
mod missing_lease_access;
mod no_release;
mod rollout_deadlock;
mod rule;
mod shared_lock;
mod short_outage_tolerance;
mod slow_failover;
mod split_brain_window;
mod subject;
mod unelected_replicas;
mod unelected_rollout;
mod unsafe_transition;

pub use rule::Rule;
pub use subject::{Occasion, Subject};

/// In the order in which findings are reported.
pub const RULES: &[Rule] = &[
    malformed_flag::RULE,
    invalid_timing::RULE,
    unelected_replicas::RULE,
    unelected_rollout::RULE,
    unsafe_transition::RULE,
    lock_changed::RULE,
    rollout_deadlock::RULE,
    missing_lease_access::RULE,
    shared_lock::RULE,
    short_outage_tolerance::RULE,
    slow_failover::RULE,
    split_brain_window::RULE,
    no_release::RULE,
    bad_annotation::RULE,
];
