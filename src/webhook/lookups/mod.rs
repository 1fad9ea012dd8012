//! Fetches the facts that a judgement asks for, bounded in number and under one deadline.
//!
//! The judgement runs against [`Fetched`], which answers "unknown" to each new question and notes it. The
//! questions are fetched together, and the judgement runs again, until it asks nothing new.

mod fetched;
mod neighbours;
mod recent;
mod settle;

pub use fetched::Fetched;
pub use settle::Lookups;
