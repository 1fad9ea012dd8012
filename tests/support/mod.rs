//! Real parts for tests and benchmarks: a control plane, the binary, and an HTTP client.

#![allow(dead_code, reason = "each test or benchmark uses a part")]
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    reason = "a failure here fails the test"
)]

pub mod http;
pub mod install;
pub mod live;
pub mod manual;
pub mod plane;
pub mod process;
pub mod proxies;
pub mod repository;
pub mod server;
pub mod shape;
pub mod stage;
