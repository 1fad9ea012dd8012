//! Every command but `serve`, and the reports that they print.

pub mod audit;
pub mod check;
pub mod explain;
#[allow(dead_code, unused_imports, reason = "no command asks the cluster for its policy yet")]
pub mod installation;
pub mod learn;
pub mod profile;
pub mod report;
pub mod rollout;
