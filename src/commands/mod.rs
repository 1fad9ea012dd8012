//! Every command but `serve`, and the reports that they print.

pub mod audit;
pub mod check;
pub mod explain;
pub mod fleet;
pub mod installation;
pub mod learn;
pub mod profile;
pub mod report;
pub mod rollout;
pub mod status;
