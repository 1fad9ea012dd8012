//! A container as upstream ships it, with the reading that follows from its source.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

/// A container as upstream ships it, and how hustings must read it. A test runs those of every built-in profile.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Example {
    /// With its tag.
    pub image: String,
    /// As in the container.
    pub command: Vec<String>,
    /// Those that bear on election.
    pub args: Vec<String>,
    /// Variables, by name.
    pub env: BTreeMap<String, String>,
    /// The text of mounted files, by path. They share one folder.
    pub files: BTreeMap<String, String>,
    /// `on`, `off`, `unsupported` or `unknown`.
    pub election: String,
    /// The lease duration, renew deadline and retry period, as in `15s/10s/2s`, with `?` for one that is not known.
    pub timings: Option<String>,
}
