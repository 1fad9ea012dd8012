//! Every call to the API server.

mod access;
mod autoscalers;
mod client;
mod own_objects;
mod pods;
mod revisions;
mod running;

pub use client::{Cluster, Connection, Error, Query, Resource};
pub use own_objects::Registration;
