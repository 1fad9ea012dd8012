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

#[derive(Default, Deserialize)]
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
}

/// Namespaces are left out, as charts leave them to the installer. That can hide a fault, but never invents one.
#[derive(Default)]
pub struct Rbac {
    accounts: HashSet<String>,
    /// By kind and name.
    roles: HashMap<(String, String), Vec<Role>>,
    /// The roles of each subject, by the subject's name.
    granted: HashMap<String, HashSet<(String, String)>>,
}

impl Rbac {
    pub fn add_account(&mut self, account: Metadata) {
        self.accounts.insert(account.name);
    }

    pub fn add_role(&mut self, role: Role) {
        self.roles.entry((role.kind.clone(), role.metadata.name.clone())).or_default().push(role);
    }

    pub fn add_binding(&mut self, Binding { role_ref, subjects }: Binding) {
        for subject in subjects {
            self.granted
                .entry(subject.name)
                .or_default()
                .insert((role_ref.kind.clone(), role_ref.name.clone()));
        }
    }

    /// Forbidden only where the bundle makes the account, binds roles to it, and holds every one of them.
    pub fn lease_access(&self, query: &AccessQuery) -> Access {
        let names = query.groups().into_iter().chain([query.user(), query.service_account.clone()]);
        let bound: Vec<_> =
            names.filter_map(|name| self.granted.get(&name)).flatten().map(|id| self.roles.get(id)).collect();
        let roles = || bound.iter().flatten().copied().flatten();
        let is_whole = self.accounts.contains(&query.service_account)
            && !bound.is_empty()
            && bound.iter().all(Option::is_some)
            && roles().all(|role| role.aggregation_rule.is_none());
        query.conclude(AccessQuery::VERBS.map(|verb| {
            let is_allowed =
                roles().flat_map(|role| &role.rules).any(|rule| rule.allows(verb, query.name_for(verb)));
            (is_allowed || is_whole).then_some(is_allowed)
        }))
    }
}

impl Rule {
    fn allows(&self, verb: &str, name: Option<&str>) -> bool {
        let covers = |list: &Option<Vec<Option<String>>>, wanted| {
            list.iter().flatten().flatten().any(|item| item == wanted || item == "*")
        };
        covers(&self.api_groups, "coordination.k8s.io")
            && covers(&self.resources, "leases")
            && covers(&self.verbs, verb)
            && (self.resource_names.is_empty()
                || self.resource_names.iter().flatten().any(|named| Some(named.as_str()) == name))
    }
}
