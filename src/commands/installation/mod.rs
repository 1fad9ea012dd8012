//! The hustings that a cluster has installed: its policy, and which workloads reach it.
//!
//! A command that judges live workloads needs only [`InForce`]. `status` looks at the [`Installation`] itself.

mod coverage;
mod find;
mod gap;
mod in_force;
mod registration;
mod server;

pub use coverage::{Coverage, Sight};
pub use find::Installation;
pub use gap::Gap;
pub use in_force::{Config, InForce, Source};
pub use registration::{Registration, Webhook};
pub use server::Server;
