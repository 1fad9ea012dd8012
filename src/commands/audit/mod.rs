//! `hustings audit`: the same judgement, and more, on a running cluster. It only reads.

mod assess;
mod command;
mod gather;
mod listed_pod;
mod look_back;
mod snapshot;

pub use assess::{Terms, assess};
pub use command::{Options, run};
pub use gather::gather;
pub use snapshot::Snapshot;
