//! Certificates and keys in PEM.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result, anyhow, bail};
use rustls::{
    RootCertStore,
    crypto::CryptoProvider,
    pki_types::{
        CertificateDer, PrivateKeyDer,
        pem::{Error, PemObject},
    },
};

use crate::io::input;

/// It prefers the post-quantum key exchange that API servers offer since Kubernetes 1.33.
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::aws_lc_rs::default_provider())
}

/// In seconds since 1970.
#[derive(Clone, Copy, Debug)]
pub struct Validity {
    pub from: i64,
    pub until: i64,
}

impl Validity {
    pub fn of(certificate: &CertificateDer<'_>) -> Result<Self> {
        let (_, parsed) =
            x509_parser::parse_x509_certificate(certificate).context("not an X.509 certificate")?;
        Ok(Self {
            from: parsed.validity().not_before.timestamp(),
            until: parsed.validity().not_after.timestamp(),
        })
    }
}

/// At least one certificate. An error says which one, and never quotes the text.
pub fn certificates(pem: &str) -> Result<Vec<CertificateDer<'static>>> {
    let mut found = Vec::new();
    for certificate in CertificateDer::pem_slice_iter(pem.as_bytes()) {
        let which = || format!("certificate {}", found.len() + 1);
        let certificate = certificate.map_err(|_| anyhow!("damaged PEM")).with_context(which)?;
        Validity::of(&certificate).with_context(which)?;
        found.push(certificate);
    }
    if found.is_empty() {
        bail!("no certificate: expected -----BEGIN CERTIFICATE-----");
    }
    Ok(found)
}

/// An error never quotes the text.
pub fn private_key(pem: &str) -> Result<PrivateKeyDer<'static>> {
    PrivateKeyDer::from_pem_slice(pem.as_bytes()).map_err(|error| match error {
        Error::NoItemsFound => anyhow!("no private key: expected -----BEGIN PRIVATE KEY-----, not encrypted"),
        _ => anyhow!("the key is damaged or encrypted"),
    })
}

pub fn roots(pem: &str) -> Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    certificates(pem)?.into_iter().try_for_each(|authority| roots.add(authority))?;
    Ok(roots)
}

/// Reads a PEM file; an error names it.
pub fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    input::read_file(path)
        .and_then(input::decode)
        .and_then(|text| parse(&text))
        .with_context(|| path.display().to_string())
}
