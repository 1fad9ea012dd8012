//! Every call to the API server.

mod access;
mod client;
mod lookups;
mod neighbours;
mod own_objects;
mod revisions;

pub use client::{Cluster, Connection, Error};
pub use lookups::{Fetched, Lookups};
pub use own_objects::Registration;
