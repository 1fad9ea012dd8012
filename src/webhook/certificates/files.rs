//! A certificate that someone else keeps in files.

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use prometheus_client::metrics::counter::Counter;

use crate::{
    input, pem,
    text::printable,
    webhook::tls::{Identity, Pair},
};

/// Reading by path each time follows a Secret volume's swap of symlinks, which a watch on the file would miss.
const POLL: Duration = Duration::from_secs(1);

pub struct Files {
    pub certificate: PathBuf,
    pub key: PathBuf,
}

impl Files {
    pub fn load(&self) -> Result<Pair> {
        Pair::new(pem::read(&self.certificate, pem::certificates)?, pem::read(&self.key, pem::private_key)?)
            .with_context(|| format!("{} and {}", self.certificate.display(), self.key.display()))
    }

    fn contents(&self) -> [Option<Vec<u8>>; 2] {
        [&self.certificate, &self.key].map(|path| input::read_file(path).ok())
    }

    /// Loads the pair, then follows its changes. A bad new pair leaves the old one serving.
    pub fn serve(self, identity: Arc<Identity>, errors: Counter) -> Result<()> {
        let mut seen = self.contents();
        identity.set(self.load()?);
        // A thread, as a read from a stalled volume blocks.
        std::thread::Builder::new().name("certificate".into()).spawn(move || {
            loop {
                std::thread::sleep(POLL);
                let contents = self.contents();
                if contents == seen {
                    continue;
                }
                seen = contents;
                match self.load() {
                    Ok(pair) => {
                        identity.set(pair);
                        tracing::info!("loaded a new certificate");
                    }
                    Err(error) => {
                        errors.inc();
                        tracing::error!("keeping the old certificate: {}", printable(&format!("{error:#}")));
                    }
                }
            }
        })?;
        Ok(())
    }
}
