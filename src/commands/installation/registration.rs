//! A webhook configuration, mutating or validating, with only our webhooks in it.

use k8s_openapi::api::admissionregistration::v1::{
    MatchCondition, RuleWithOperations, ServiceReference, WebhookClientConfig,
};
use serde::Deserialize;

use crate::engine::workload::{Metadata, Selector};

#[derive(Debug, Deserialize)]
pub struct Registration {
    pub metadata: Metadata,
    #[serde(default)]
    pub webhooks: Vec<Webhook>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Webhook {
    pub name: String,
    pub client_config: WebhookClientConfig,
    pub failure_policy: String,
    pub rules: Vec<RuleWithOperations>,
    pub namespace_selector: Selector,
    pub object_selector: Selector,
    pub match_conditions: Vec<MatchCondition>,
}

impl Registration {
    /// A configuration can be renamed, by kustomize for one. Its webhooks keep their names.
    pub(super) fn ours(mut self) -> Option<Self> {
        self.webhooks.retain(|webhook| webhook.name.ends_with(".hustings.dev"));
        if self.webhooks.is_empty() { None } else { Some(self) }
    }
}

impl Webhook {
    /// For a resource of the group `apps`, such as `deployments` or `deployments/scale`.
    pub fn takes(&self, operation: &str, resource: &str) -> bool {
        let wildcard = if resource.contains('/') { "*/*" } else { "*" };
        let has = |list: &Option<Vec<String>>, any_of: &[&str]| {
            list.iter().flatten().any(|item| any_of.contains(&item.as_str()))
        };
        self.rules.iter().any(|rule| {
            has(&rule.api_groups, &["apps", "*"])
                && has(&rule.operations, &[operation, "*"])
                && has(&rule.resources, &[resource, wildcard, "*/*"])
        })
    }

    /// Where the API server sends its reviews, as a URL.
    pub fn address(&self) -> String {
        match &self.client_config.service {
            Some(ServiceReference { name, namespace, port, path }) => {
                format!(
                    "https://{name}.{namespace}.svc:{}{}",
                    port.unwrap_or(443),
                    path.as_deref().unwrap_or_default()
                )
            }
            None => self.client_config.url.clone().unwrap_or_default(),
        }
    }

    pub fn ca_bundle(&self) -> &[u8] {
        self.client_config.ca_bundle.as_ref().map_or(&[], |bundle| &bundle.0)
    }
}
