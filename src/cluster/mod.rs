//! Every call to the API server.

mod access;
mod client;
mod lookups;
mod neighbours;
mod revisions;

pub use client::{Cluster, Connection};
pub use lookups::{Fetched, Lookups};
