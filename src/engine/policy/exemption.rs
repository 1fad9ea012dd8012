//! An exemption in the policy file, for a fleet whose workloads carry no annotations.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::Error as _};
use wildmatch::WildMatch;

use crate::engine::{finding::RuleId, workload::Metadata};

/// It drops one rule's findings and its patch, for the workloads that it names.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Exemption {
    /// A `*` stands for any characters. Left out, it means every namespace.
    namespace: Option<String>,
    /// The workload's name, in the same way.
    name: Option<String>,
    /// The rule's ID.
    pub rule: RuleId,
    /// Why this is safe. It goes into the decision log.
    #[serde(deserialize_with = "reason")]
    pub reason: String,
}

fn reason<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let reason = String::deserialize(from)?;
    if reason.trim().is_empty() {
        Err(D::Error::custom("an exemption must give its reason"))
    } else {
        Ok(reason)
    }
}

impl Exemption {
    pub fn covers(&self, object: &Metadata) -> bool {
        let fits = |pattern: &Option<String>, text| {
            pattern.as_ref().is_none_or(|pattern| WildMatch::new(pattern).matches(text))
        };
        fits(&self.namespace, &object.namespace) && fits(&self.name, &object.name)
    }
}
