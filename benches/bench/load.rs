//! Sends reviews over many TLS connections from one thread, as cheaply as it can.

use std::time::Instant;

use futures_util::future::join_all;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::support::{
    http::{review, tls_config},
    plane::Plane,
    shape::Shape,
};

pub const CONNECTIONS: usize = 64;

pub struct Load {
    pub per_second: f64,
    pub milliseconds: Vec<f64>,
}

/// The review that the API server would send: with its defaults and its managed fields.
pub fn real_review(plane: &Plane, shape: &Shape) -> String {
    let defaulted =
        plane.client().post("/apis/apps/v1/namespaces/default/deployments?dryRun=All", shape.0.to_string());
    review(&Shape(defaulted.json())).to_string()
}

#[tokio::main(flavor = "current_thread")]
pub async fn send(plane: &Plane, address: &str, path: &str, body: &str, count: usize) -> Load {
    let connector = tokio_rustls::TlsConnector::from(tls_config(&plane.read("ca.crt"), None));
    let request = format!(
        "POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let streams = join_all((0..CONNECTIONS).map(|_| async {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        connector.connect("localhost".try_into().unwrap(), stream).await.unwrap()
    }));
    let streams = streams.await;
    let started = Instant::now();
    let connections = streams.into_iter().map(async |mut stream| {
        let (mut milliseconds, mut reply) = (Vec::new(), Vec::with_capacity(4096));
        for _ in 0..count / CONNECTIONS {
            let sent = Instant::now();
            stream.write_all(request.as_bytes()).await.unwrap();
            stream.flush().await.unwrap();
            reply.clear();
            while !reply.ends_with(b"}}") {
                assert!(
                    stream.read_buf(&mut reply).await.unwrap() > 0 && reply.starts_with(b"HTTP/1.1 200"),
                    "{}",
                    String::from_utf8_lossy(&reply)
                );
            }
            milliseconds.push(sent.elapsed().as_secs_f64() * 1e3);
        }
        milliseconds
    });
    let milliseconds = join_all(connections).await.concat();
    Load { per_second: milliseconds.len() as f64 / started.elapsed().as_secs_f64(), milliseconds }
}
