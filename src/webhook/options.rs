//! The flags of `hustings serve`.

use std::path::PathBuf;

use crate::{cluster::Connection, election::Duration, policy::Mode};

#[derive(Debug, clap::Args)]
pub struct Options {
    /// Where to serve /mutate and /validate, over HTTPS; `:PORT` means every address
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8443")]
    pub listen: String,
    /// Where to serve /healthz, /readyz and /metrics, over plain HTTP
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    pub admin_listen: String,
    /// The serving certificate and its chain, in PEM; reloaded when it changes [default: one made for localhost]
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// Its private key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// Take reviews only from clients with a certificate from this CA
    #[arg(long, value_name = "FILE")]
    pub client_ca: Option<PathBuf>,
    /// Overrides the policy's mode
    #[arg(long)]
    pub mode: Option<Mode>,
    /// How long to serve on, unready, after SIGTERM
    #[arg(long, value_name = "DURATION", default_value = "5s")]
    pub shutdown_delay: Duration,
    #[command(flatten)]
    pub connection: Connection,
}
