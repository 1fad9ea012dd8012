//! A blocking HTTP/1.1 client that sends exactly the bytes that it is given.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    sync::Arc,
    time::Duration,
};

use rustls::{
    ClientConfig, ClientConnection, RootCertStore, StreamOwned,
    crypto::CryptoProvider,
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, pem::PemObject},
};
use serde_json::{Value, json};

use super::shape::Shape;

trait Stream: Read + Write + Send {}

impl<S: Read + Write + Send> Stream for S {}

pub struct Client {
    stream: BufReader<Box<dyn Stream>>,
    headers: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }
}

fn connect(address: &str) -> io::Result<TcpStream> {
    let stream = TcpStream::connect(address)?;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(Some(Duration::from_secs(60)))?;
    Ok(stream)
}

pub fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::aws_lc_rs::default_provider())
}

pub fn tls_config(authorities: &str, identity: Option<(&str, &str)>) -> Arc<ClientConfig> {
    let parse =
        |pem: &str| CertificateDer::pem_slice_iter(pem.as_bytes()).map(Result::unwrap).collect::<Vec<_>>();
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(parse(authorities));
    let builder = ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots);
    Arc::new(match identity {
        Some((chain, key)) => builder
            .with_client_auth_cert(parse(chain), PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap())
            .unwrap(),
        None => builder.with_no_client_auth(),
    })
}

impl Client {
    pub fn plain(address: &str) -> io::Result<Self> {
        Ok(Self::over(connect(address)?))
    }

    pub fn tls(address: &str, authorities: &str) -> io::Result<Self> {
        Self::tls_as(address, "localhost", tls_config(authorities, None))
    }

    pub fn tls_as(address: &str, name: &str, config: Arc<ClientConfig>) -> io::Result<Self> {
        let mut connection =
            ClientConnection::new(config, ServerName::try_from(name.to_owned()).unwrap()).unwrap();
        let mut stream = connect(address)?;
        connection.complete_io(&mut stream)?;
        Ok(Self::over(StreamOwned::new(connection, stream)))
    }

    fn over(stream: impl Stream + 'static) -> Self {
        Self { stream: BufReader::new(Box::new(stream)), headers: String::new() }
    }

    pub fn with_header(self, header: &str) -> Self {
        Self { headers: format!("{}{header}\r\n", self.headers), ..self }
    }

    pub fn get(&mut self, path: &str) -> Reply {
        self.request("GET", path, b"").unwrap()
    }

    pub fn post(&mut self, path: &str, body: impl AsRef<[u8]>) -> Reply {
        self.request("POST", path, body.as_ref()).unwrap()
    }

    pub fn request(&mut self, method: &str, path: &str, body: &[u8]) -> io::Result<Reply> {
        let head = format!(
            "{method} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {}\r\n{}\r\n",
            body.len(),
            self.headers,
        );
        self.send(&[head.as_bytes(), body].concat())?;
        self.receive()
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream.get_mut().write_all(bytes).and_then(|()| self.stream.get_mut().flush())
    }

    pub fn receive(&mut self) -> io::Result<Reply> {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            head += &self.line()?.to_lowercase();
        }
        let mut body = Vec::new();
        if let Some(length) = head.lines().find_map(|line| line.strip_prefix("content-length: ")) {
            (&mut self.stream).take(length.parse().unwrap()).read_to_end(&mut body)?;
        } else {
            loop {
                let size = u64::from_str_radix(self.line()?.trim(), 16).unwrap();
                (&mut self.stream).take(size).read_to_end(&mut body)?;
                self.line()?;
                if size == 0 {
                    break;
                }
            }
        }
        Ok(Reply {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            head,
            body: String::from_utf8(body).unwrap(),
        })
    }

    fn line(&mut self) -> io::Result<String> {
        let mut line = String::new();
        if self.stream.read_line(&mut line)? == 0 {
            Err(io::ErrorKind::UnexpectedEof.into())
        } else {
            Ok(line)
        }
    }
}

/// The review of a create in the namespace `default`.
pub fn review(shape: &Shape) -> Value {
    json!({
        "apiVersion": "admission.k8s.io/v1",
        "kind": "AdmissionReview",
        "request": {
            "uid": "4c1f0b7e-0000-4000-8000-000000000000",
            "kind": {"group": "apps", "version": "v1", "kind": shape.0["kind"]},
            "resource": {"group": "apps", "version": "v1", "resource": "deployments"},
            "name": shape.0["metadata"]["name"],
            "namespace": "default",
            "operation": "CREATE",
            "userInfo": {"username": "tester", "groups": ["system:authenticated"]},
            "object": shape.0,
            "oldObject": null,
            "dryRun": false,
        },
    })
}
