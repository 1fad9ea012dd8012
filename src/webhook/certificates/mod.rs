//! Where the serving certificate comes from.

pub mod files;
pub mod issue;
