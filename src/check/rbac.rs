//! What a bundle's own RBAC says of access to a Lease.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;

use crate::{
    facts::{Access, AccessQuery},
    workload::{Metadata, null_as_default},
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Role {
    kind: String,
    metadata: Metadata,
    #[serde(deserialize_with = "null_as_default")]
    rules: Vec<Rule>,
    aggregation_rule: Option<serde::de::IgnoredAny>,
}

#[derive(Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    api_groups: Option<Vec<Option<String>>>,
    resources: Option<Vec<Option<String>>>,
    verbs: Option<Vec<Option<String>>>,
    #[serde(deserialize_with = "null_as_default")]
    resource_names: Vec<Option<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Binding {
    kind: String,
    metadata: Metadata,
    role_ref: Reference,
    #[serde(deserialize_with = "null_as_default")]
    subjects: Vec<Reference>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reference {
    kind: String,
    name: String,
    #[serde(deserialize_with = "null_as_default")]
    namespace: String,
}

/// A kind and a name. Roles that share both are taken together, which can hide a fault but never invents one.
type RoleId = (String, String);

const ANY_NAMESPACE: &str = "*";

#[derive(Default)]
pub struct Rbac {
    accounts: HashSet<String>,
    lease_rules: HashMap<RoleId, HashSet<Rule>>,
    aggregated: HashSet<RoleId>,
    /// By the subject's namespace and name.
    granted: HashMap<(String, String), HashSet<Grant>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Grant {
    role: RoleId,
    /// Empty where it holds in every namespace, or the file does not say in which.
    namespace: String,
}

impl Rbac {
    pub fn add_account(&mut self, account: Metadata) {
        self.accounts.insert(account.name);
    }

    pub fn add_role(&mut self, role: Role) {
        let id = (role.kind, role.metadata.name);
        self.aggregated.extend(role.aggregation_rule.map(|_| id.clone()));
        let is_about_leases = |rule: &Rule| {
            covers(&rule.api_groups, "coordination.k8s.io") && covers(&rule.resources, "leases")
        };
        self.lease_rules.entry(id).or_default().extend(role.rules.into_iter().filter(is_about_leases));
    }

    pub fn add_binding(&mut self, Binding { kind, metadata, role_ref, subjects }: Binding) {
        let namespace = if kind == "RoleBinding" { metadata.namespace } else { String::new() };
        let grant = Grant { role: (role_ref.kind, role_ref.name), namespace };
        for subject in subjects {
            for namespace in [subject.namespace, ANY_NAMESPACE.into()] {
                self.granted.entry((namespace, subject.name.clone())).or_default().insert(grant.clone());
            }
        }
    }

    /// Forbidden only where the bundle makes the account, binds roles to it, and holds every one of them.
    pub fn lease_access(&self, query: &AccessQuery) -> Access {
        let namespace = if query.namespace.is_empty() { ANY_NAMESPACE } else { &query.namespace };
        let accounts = [namespace, ""].map(|namespace| (namespace.to_owned(), query.service_account.clone()));
        let subjects = query
            .groups()
            .into_iter()
            .chain([query.user()])
            .map(|name| (ANY_NAMESPACE.to_owned(), name))
            .chain(accounts);
        let grants: Vec<_> = subjects.filter_map(|subject| self.granted.get(&subject)).flatten().collect();
        let is_whole = self.accounts.contains(&query.service_account)
            && !grants.is_empty()
            && grants.iter().all(|Grant { role, .. }| {
                self.lease_rules.contains_key(role) && !self.aggregated.contains(role)
            });
        let may_reach = |grant: &&&Grant| {
            grant.namespace.is_empty()
                || query.lease_namespace.is_empty()
                || grant.namespace == query.lease_namespace
        };
        query.conclude(AccessQuery::VERBS.map(|verb| {
            let mut rules = grants
                .iter()
                .filter(may_reach)
                .filter_map(|grant| self.lease_rules.get(&grant.role))
                .flatten();
            let is_allowed = rules.any(|rule| rule.allows(verb, query.name_for(verb)));
            (is_allowed || is_whole).then_some(is_allowed)
        }))
    }
}

impl Rule {
    fn allows(&self, verb: &str, name: Option<&str>) -> bool {
        let names = &self.resource_names;
        covers(&self.verbs, verb)
            && (names.is_empty() || names.iter().flatten().any(|named| Some(named.as_str()) == name))
    }
}

fn covers(list: &Option<Vec<Option<String>>>, wanted: &str) -> bool {
    list.iter().flatten().flatten().any(|item| item == wanted || item == "*")
}
