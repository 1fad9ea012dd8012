//! What may hold a controller, and was not looked into.

use std::collections::BTreeMap;

use serde::Serialize;

use super::layout::paragraph;
use crate::engine::text::{counted, printable};

/// More charts and kustomizations than this are counted, not named.
const MOST_NAMED: usize = 10;

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PassedOver {
    #[serde(rename = "passedOver", skip_serializing_if = "BTreeMap::is_empty")]
    by_kind: BTreeMap<&'static str, usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_rendered: Vec<NotRendered>,
}

/// A chart or a kustomization.
#[derive(Clone, Serialize)]
pub struct NotRendered {
    pub kind: &'static str,
    pub path: String,
}

impl PassedOver {
    pub fn add(&mut self, kind: &'static str) {
        *self.by_kind.entry(kind).or_default() += 1;
    }

    pub fn and(mut self, other: &Self) -> Self {
        for (kind, count) in &other.by_kind {
            *self.by_kind.entry(kind).or_default() += count;
        }
        self.not_rendered.extend_from_slice(&other.not_rendered);
        self
    }

    pub fn lines(&self) -> String {
        let mut lines = String::new();
        if !self.by_kind.is_empty() {
            let counts: Vec<_> = self.by_kind.iter().map(|(kind, count)| counted(*count, kind)).collect();
            lines += &paragraph(&format!("Passed over: {}.", counts.join(", ")));
        }
        if !self.not_rendered.is_empty() {
            let name = |NotRendered { kind, path }: &NotRendered| format!("{kind} {}", printable(path));
            let mut names: Vec<_> = self.not_rendered.iter().take(MOST_NAMED).map(name).collect();
            if self.not_rendered.len() > MOST_NAMED {
                names.push(format!("and {} more", self.not_rendered.len() - MOST_NAMED));
            }
            lines += &paragraph(&format!(
                "Not rendered: {}. `--render` checks what they build.",
                names.join(", ")
            ));
        }
        lines
    }
}
