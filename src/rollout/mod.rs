//! `hustings rollout`: replaces a StatefulSet's outdated pods one at a time, the leader last.

mod command;
mod leader;
mod plan;
mod search;

pub use command::{Options, run};
