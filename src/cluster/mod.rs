//! Every call to the API server.

mod access;
mod autoscalers;
mod client;
mod connection;
mod credentials;
mod dry_run;
mod logs;
mod own_objects;
mod pods;
mod probes;
mod proxy;
mod revisions;
mod running;
mod watch;

pub use client::{Cluster, Error, Query, Resource};
pub use connection::Connection;
pub use dry_run::Admitted;
pub use own_objects::WebhookConfiguration;
pub use watch::{ObjectName, Seen};
