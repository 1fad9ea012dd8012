//! Certificates and keys in PEM.

use std::{path::Path, sync::Arc};

use anyhow::{Context, Result, anyhow, bail};
use rustls::{
    RootCertStore,
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};

use crate::input;

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds with no more than a C compiler"
)]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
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

/// Each PEM block of a file, with the line on which it begins.
fn blocks(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let starts: Vec<_> =
        text.match_indices("-----BEGIN ").map(|(start, _)| start).chain([text.len()]).collect();
    let block = |[start, end]: &[usize; 2]| {
        Some((text.get(..*start)?.matches('\n').count() + 1, text.get(*start..*end)?))
    };
    starts.array_windows().filter_map(block).collect::<Vec<_>>().into_iter()
}

/// At least one certificate. An error names the line.
pub fn certificates(pem: &str) -> Result<Vec<CertificateDer<'static>>> {
    let parse = |(line, block): (usize, &str)| {
        let certificate =
            CertificateDer::from_pem_slice(block.as_bytes()).map_err(|_| anyhow!("damaged PEM"));
        certificate.and_then(|der| Validity::of(&der).map(|_| der)).with_context(|| format!("line {line}"))
    };
    let found = blocks(pem)
        .filter(|(_, block)| block.starts_with("-----BEGIN CERTIFICATE-"))
        .map(parse)
        .collect::<Result<Vec<_>>>()?;
    if found.is_empty() {
        bail!("line 1: no certificate: expected -----BEGIN CERTIFICATE-----");
    }
    Ok(found)
}

/// An error names the line, and never quotes it.
pub fn private_key(pem: &str) -> Result<PrivateKeyDer<'static>> {
    let found = blocks(pem).find(|(_, block)| block.contains("PRIVATE KEY-"));
    let (line, block) = found.context("line 1: no private key: expected -----BEGIN PRIVATE KEY-----")?;
    PrivateKeyDer::from_pem_slice(block.as_bytes())
        .map_err(|_| anyhow!("line {line}: the key is damaged or encrypted"))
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
