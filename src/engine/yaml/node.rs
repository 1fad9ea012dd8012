//! A node, and its meaning as kubectl reads it.

use std::{borrow::Cow, cell::Cell, ops::Range, rc::Rc};

use json_patch::jsonptr::Pointer;
use serde::{Serialize, Serializer, ser::SerializeMap};
use serde_json::Value;

use super::scalar::Scalar;

#[derive(Debug)]
pub struct Node {
    pub(super) body: Body,
    pub span: Range<usize>,
    /// An alias refers to it.
    pub(super) is_aliased: Cell<bool>,
}

#[derive(Debug)]
pub(super) enum Body {
    Scalar(Scalar),
    /// A mapping's children are its keys and values in turn.
    Collection {
        children: Vec<Rc<Node>>,
        is_mapping: bool,
        is_flow: bool,
    },
    Alias(Rc<Node>),
}

/// Where a path leads.
#[derive(Clone, Copy)]
pub struct Place<'n> {
    pub node: &'n Node,
    pub key: Option<&'n Node>,
    /// Its text also stands for another part of the document.
    pub is_shared: bool,
}

impl Node {
    fn resolved(&self) -> &Self {
        if let Body::Alias(target) = &self.body { target } else { self }
    }

    fn scalar(&self) -> Option<&Value> {
        if let Body::Scalar(scalar) = &self.resolved().body { Some(&scalar.value) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.scalar()?.as_str()
    }

    /// A key is typed like any scalar and then made a string again, so `on` becomes `true`.
    fn as_key(&self) -> Cow<'_, str> {
        match self.scalar() {
            Some(Value::String(text)) => text.into(),
            other => other.map(Value::to_string).unwrap_or_default().into(),
        }
    }

    pub fn items(&self) -> &[Rc<Self>] {
        match &self.resolved().body {
            Body::Collection { children, is_mapping: false, .. } => children,
            _ => &[],
        }
    }

    /// As written: merge keys are not followed.
    pub(super) fn entries(&self) -> &[[Rc<Self>; 2]] {
        match &self.resolved().body {
            Body::Collection { children, is_mapping: true, .. } => children.as_chunks().0,
            _ => &[],
        }
    }

    pub fn is_mapping(&self) -> bool {
        matches!(self.resolved().body, Body::Collection { is_mapping: true, .. })
    }

    pub(super) fn is_flow(&self) -> bool {
        matches!(self.body, Body::Collection { is_flow: true, .. })
    }

    pub(super) fn is_merge_key(&self) -> bool {
        matches!(self.body, Body::Scalar(Scalar { is_merge_key: true, .. }))
    }

    /// What this value of a merge key merges, strongest first.
    pub(super) fn merged(self: &Rc<Self>) -> &[Rc<Self>] {
        match &self.body {
            Body::Collection { children, is_mapping: false, .. } => children,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn place(&self) -> Place<'_> {
        Place {
            node: self,
            key: None,
            is_shared: self.is_aliased.get() || matches!(self.body, Body::Alias(_)),
        }
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.place().child(key)?.node.as_str()
    }

    pub fn to_value(&self) -> Value {
        // Only a key that is no string could fail.
        serde_json::to_value(self).unwrap_or_default()
    }

    /// Each entry overrides those before it. Unlike the YAML standard, kubectl lets a merge key do so too.
    fn write_entries<M: SerializeMap>(&self, map: &mut M) -> Result<(), M::Error> {
        for [key, value] in self.entries() {
            if key.is_merge_key() {
                value.merged().iter().rev().try_for_each(|merged| merged.write_entries(map))?;
            } else {
                map.serialize_entry(&key.as_key(), value)?;
            }
        }
        Ok(())
    }
}

/// A key may come more than once, and then the last counts.
impl Serialize for Node {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.body {
            Body::Alias(target) => target.serialize(to),
            Body::Scalar(scalar) => scalar.value.serialize(to),
            Body::Collection { is_mapping: false, children, .. } => children.serialize(to),
            Body::Collection { .. } => {
                let mut map = to.serialize_map(None)?;
                self.write_entries(&mut map)?;
                map.end()
            }
        }
    }
}

impl Place<'_> {
    /// By key or by index. It finds what [`Node::to_value`] has there.
    pub fn child(self, step: &str) -> Option<Self> {
        let inside = |child: Self| Self { is_shared: self.is_shared || child.is_shared, ..child };
        if let Some(item) = step.parse().ok().and_then(|index: usize| self.node.items().get(index)) {
            return Some(inside(item.place()));
        }
        let found = self.node.entries().iter().rev().find_map(|[key, value]| {
            if key.is_merge_key() {
                let child = value.merged().iter().find_map(|merged| merged.place().child(step))?;
                Some(Self { is_shared: child.is_shared || value.is_aliased.get(), ..child })
            } else {
                (key.as_key() == step).then(|| Self { key: Some(key), ..value.place() })
            }
        });
        found.map(inside)
    }

    /// Follows a JSON pointer: `Err` holds the last place that exists.
    pub fn follow(self, pointer: &str) -> Result<Self, Self> {
        let pointer = Pointer::parse(pointer).map_err(|_| self)?;
        pointer.tokens().try_fold(self, |place, step| place.child(&step.decoded()).ok_or(place))
    }

    /// What to mark: a scalar itself, and otherwise its key.
    pub fn mark(self) -> Range<usize> {
        match self.key {
            Some(key) if self.node.scalar().is_none() || self.node.span.is_empty() => key.span.clone(),
            _ => self.node.span.clone(),
        }
    }
}
