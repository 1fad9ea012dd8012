//! Makes certificate authorities and serving certificates.

use anyhow::Result;
use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer,
    KeyPair, KeyUsagePurpose,
};
use rustls::{
    client::verify_server_name,
    pki_types::{CertificateDer, ServerName, pem::PemObject},
    server::ParsedCertificate,
};
use time::OffsetDateTime;
use x509_parser::parse_x509_certificate;

/// Certificates are dated back by this many seconds, for a verifier whose clock is behind.
pub const BACKDATING: i64 = 3600;

/// A certificate and its key, in PEM.
#[derive(Clone, PartialEq, Eq)]
pub struct Issued {
    pub certificate: String,
    pub key: String,
}

/// Times are in seconds since 1970.
fn parameters(common_name: &str, names: &[String], now: i64, until: i64) -> Result<CertificateParams> {
    let mut parameters = CertificateParams::new(names)?;
    parameters.distinguished_name = DistinguishedName::new();
    parameters.distinguished_name.push(DnType::CommonName, common_name);
    parameters.not_before = OffsetDateTime::from_unix_timestamp(now - BACKDATING)?;
    parameters.not_after = OffsetDateTime::from_unix_timestamp(until)?;
    Ok(parameters)
}

impl Issued {
    pub fn authority(now: i64, until: i64) -> Result<Self> {
        let mut parameters = parameters(&format!("hustings CA {now}"), &[], now, until)?;
        parameters.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        parameters.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let key = KeyPair::generate()?;
        Ok(Self { certificate: parameters.self_signed(&key)?.pem(), key: key.serialize_pem() })
    }

    /// Whether this certificate is from `authority`, and is valid for every one of `names`.
    pub fn is_for(&self, names: &[String], authority: &Self) -> bool {
        let check = || {
            let [own, authority] = [self, authority]
                .map(|issued| CertificateDer::from_pem_slice(issued.certificate.as_bytes()).ok());
            let (own, authority) = (own?, authority?);
            let key = parse_x509_certificate(&authority).ok()?.1.tbs_certificate.subject_pki;
            parse_x509_certificate(&own).ok()?.1.verify_signature(Some(&key)).ok()?;
            let parsed = ParsedCertificate::try_from(&own).ok()?;
            names.iter().try_for_each(|name| {
                verify_server_name(&parsed, &ServerName::try_from(name.as_str()).ok()?).ok()
            })
        };
        check().is_some()
    }

    /// A serving certificate from this authority.
    pub fn sign(&self, names: &[String], now: i64, until: i64) -> Result<Self> {
        let mut parameters = parameters("hustings", names, now, until)?;
        parameters.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        parameters.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        parameters.use_authority_key_identifier_extension = true;
        let issuer = Issuer::from_ca_cert_pem(&self.certificate, KeyPair::from_pem(&self.key)?)?;
        let key = KeyPair::generate()?;
        Ok(Self { certificate: parameters.signed_by(&key, &issuer)?.pem(), key: key.serialize_pem() })
    }
}
