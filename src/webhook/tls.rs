//! The certificate that is served, swapped atomically, and the PEM that it comes from.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use arc_swap::ArcSwapOption;
use k8s_openapi::jiff::Timestamp;
use prometheus_client::metrics::gauge::Gauge;
use rustls::{
    RootCertStore, ServerConfig,
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    server::{ClientHello, ResolvesServerCert, WebPkiClientVerifier},
    sign::CertifiedKey,
};
use tokio_rustls::TlsAcceptor;

#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but builds with no more than a C compiler"
)]
pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// A certificate chain with its matching key.
#[derive(Debug)]
pub struct Pair {
    key: Arc<CertifiedKey>,
    pub validity: Validity,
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

impl Pair {
    pub fn new(chain: Vec<CertificateDer<'static>>, key: PrivateKeyDer<'static>) -> Result<Self> {
        let validity = Validity::of(chain.first().context("no certificate")?)?;
        if validity.until <= Timestamp::now().as_second() {
            bail!("the certificate expired at {}", Timestamp::from_second(validity.until)?);
        }
        let key = CertifiedKey::from_der(chain, key, &provider()).map_err(|error| match error {
            rustls::Error::InconsistentKeys(_) => anyhow!("the key does not belong to the certificate"),
            error => anyhow!("the key cannot be used: {error}"),
        })?;
        Ok(Self { key: Arc::new(key), validity })
    }

    pub fn from_pem(chain: &str, key: &str) -> Result<Self> {
        Self::new(certificates(chain)?, private_key(key)?)
    }
}

/// What the server presents. Handshakes fail until it is given a pair.
#[derive(Debug)]
pub struct Identity {
    current: ArcSwapOption<Pair>,
    expiry: Gauge,
}

impl Identity {
    pub fn new(expiry: Gauge) -> Self {
        Self { current: ArcSwapOption::empty(), expiry }
    }

    pub fn set(&self, pair: Pair) {
        self.expiry.set(pair.validity.until);
        self.current.store(Some(Arc::new(pair)));
    }

    pub fn is_usable(&self) -> bool {
        self.current.load().as_ref().is_some_and(|pair| Timestamp::now().as_second() < pair.validity.until)
    }

    /// HTTP/1.1 only, which is what the API server uses to spread its calls over a Service.
    pub fn acceptor(
        self: Arc<Self>,
        client_cas: Option<Vec<CertificateDer<'static>>>,
    ) -> Result<TlsAcceptor> {
        let verifier = match client_cas {
            None => WebPkiClientVerifier::no_client_auth(),
            Some(authorities) => {
                let mut roots = RootCertStore::empty();
                authorities.into_iter().try_for_each(|authority| roots.add(authority))?;
                WebPkiClientVerifier::builder_with_provider(roots.into(), provider()).build()?
            }
        };
        let mut config = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(verifier)
            .with_cert_resolver(self);
        config.alpn_protocols = vec![b"http/1.1".to_vec()];
        // A resumed session would go on vouching for a certificate that has been replaced.
        config.send_tls13_tickets = 0;
        config.session_storage = Arc::new(rustls::server::NoServerSessionStorage {});
        Ok(Arc::new(config).into())
    }
}

impl ResolvesServerCert for Identity {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.current.load().as_ref().map(|pair| pair.key.clone())
    }
}
