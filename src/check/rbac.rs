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
    /// The roles of each subject, by its namespace and name.
    granted: HashMap<(String, String), HashSet<RoleId>>,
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

    pub fn add_binding(&mut self, Binding { role_ref, subjects }: Binding) {
        for subject in subjects {
            for namespace in [subject.namespace, ANY_NAMESPACE.into()] {
                self.granted
                    .entry((namespace, subject.name.clone()))
                    .or_default()
                    .insert((role_ref.kind.clone(), role_ref.name.clone()));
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
        let roles: Vec<_> = subjects.filter_map(|subject| self.granted.get(&subject)).flatten().collect();
        let is_whole = self.accounts.contains(&query.service_account)
            && !roles.is_empty()
            && roles
                .iter()
                .all(|role| self.lease_rules.contains_key(role) && !self.aggregated.contains(role));
        query.conclude(AccessQuery::VERBS.map(|verb| {
            let mut rules = roles.iter().filter_map(|role| self.lease_rules.get(role)).flatten();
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
