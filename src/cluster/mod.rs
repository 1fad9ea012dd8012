//! Every call to the API server.

mod access;
mod client;
mod lookups;
mod neighbours;
mod own_objects;
mod pods;
mod revisions;
mod running;

pub use client::{Cluster, Connection, Error, Query, Resource};
pub use lookups::{Fetched, Lookups};
pub use own_objects::Registration;
