//! Why a part of the installation is not known.

use std::fmt;

use http::StatusCode;

use crate::cluster;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    /// No webhook configuration is ours.
    NotInstalled,
    /// The call that RBAC refused, such as `get configmaps in hustings`.
    Forbidden(String),
    /// An object that should be there, such as `Service hustings/hustings`.
    Missing(String),
    /// The server runs outside the cluster.
    AtUrl,
    /// The cause.
    Unreadable(String),
}

impl Gap {
    pub fn of(call: impl fmt::Display, error: &cluster::Error) -> Self {
        if error.is(StatusCode::FORBIDDEN) {
            Self::Forbidden(call.to_string())
        } else {
            Self::Unreadable(error.to_string())
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotInstalled => f.write_str("hustings is not installed"),
            Self::Forbidden(call) => write!(f, "you may not {call}"),
            Self::Missing(object) => write!(f, "{object} is missing"),
            Self::AtUrl => f.write_str("the webhook is at a URL, where its policy cannot be read"),
            Self::Unreadable(cause) => f.write_str(cause),
        }
    }
}
