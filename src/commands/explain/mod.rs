//! `hustings explain`: a rule, or what a set of timings means.

mod command;

pub use command::*;
