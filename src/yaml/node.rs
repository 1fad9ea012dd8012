//! A node, and its meaning as kubectl reads it.

use std::{borrow::Cow, cell::Cell, ops::Range, rc::Rc};

use granit_parser::ScalarStyle;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

#[derive(Debug)]
pub struct Node<'t> {
    pub(super) body: Body<'t>,
    pub span: Range<usize>,
    /// An alias refers to it.
    pub(super) is_aliased: Cell<bool>,
}

#[derive(Debug)]
pub(super) enum Body<'t> {
    Scalar {
        text: Cow<'t, str>,
        style: ScalarStyle,
        is_string: bool,
    },
    /// A mapping's children are its keys and values in turn.
    Collection {
        children: Vec<Rc<Node<'t>>>,
        is_mapping: bool,
        is_flow: bool,
    },
    Alias(Rc<Node<'t>>),
}

/// Where a path leads.
#[derive(Clone, Copy)]
pub struct Place<'n, 't> {
    pub node: &'n Node<'t>,
    pub key: Option<&'n Node<'t>>,
    /// Its text also stands for another part of the document.
    pub is_shared: bool,
}

impl<'t> Node<'t> {
    fn resolved(&self) -> &Self {
        if let Body::Alias(target) = &self.body { target } else { self }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Body::Scalar { text, .. } = &self.resolved().body { Some(text) } else { None }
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

    pub(super) fn is_flow(&self) -> bool {
        matches!(self.body, Body::Collection { is_flow: true, .. })
    }

    fn is_merge_key(&self) -> bool {
        matches!(&self.body, Body::Scalar { text, is_string: false, .. } if text == "<<")
    }

    /// The mappings that are merged into this one, strongest first.
    fn merged(&self) -> impl DoubleEndedIterator<Item = &Rc<Self>> {
        let values = self.entries().iter().rev().filter(|[key, _]| key.is_merge_key());
        values.flat_map(
            |[_, value]| if value.items().is_empty() { std::slice::from_ref(value) } else { value.items() },
        )
    }

    pub fn place(&self) -> Place<'_, 't> {
        Place {
            node: self,
            key: None,
            is_shared: self.is_aliased.get() || matches!(self.body, Body::Alias(_)),
        }
    }

    /// Only its place in the text.
    pub fn hollow(&self) -> Self {
        let body = Body::Collection { children: Vec::new(), is_mapping: true, is_flow: false };
        Self { body, span: self.span.clone(), is_aliased: Cell::new(false) }
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.place().child(key)?.node.as_str()
    }

    pub fn to_value(&self) -> Value {
        match &self.body {
            Body::Alias(target) => target.to_value(),
            Body::Scalar { text, is_string: true, .. } => Value::from(&**text),
            Body::Scalar { text, .. } => plain_value(text),
            Body::Collection { is_mapping: false, children, .. } => {
                children.iter().map(|item| item.to_value()).collect()
            }
            Body::Collection { .. } => {
                let mut map = Map::new();
                for merged in self.merged().rev() {
                    if let Value::Object(entries) = merged.to_value() {
                        map.extend(entries);
                    }
                }
                for [key, value] in self.entries().iter().filter(|[key, _]| !key.is_merge_key()) {
                    map.insert(key.as_str().unwrap_or_default().to_owned(), value.to_value());
                }
                Value::Object(map)
            }
        }
    }
}

/// As [`Node::to_value`], except that a key that is written twice comes out twice.
impl Serialize for Node<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.resolved().body {
            Body::Scalar { text, is_string: true, .. } => to.serialize_str(text),
            Body::Collection { is_mapping: false, children, .. } => to.collect_seq(children),
            Body::Collection { .. } if self.merged().next().is_none() => to.collect_map(
                self.entries().iter().map(|[key, value]| (key.as_str().unwrap_or_default(), value)),
            ),
            _ => self.to_value().serialize(to),
        }
    }
}

impl<'n, 't> Place<'n, 't> {
    /// By key or by index. Of a key that is written twice, the last counts.
    pub fn child(self, step: &str) -> Option<Self> {
        let inside = |child: Self| Self { is_shared: self.is_shared || child.is_shared, ..child };
        if let Some(item) = step.parse().ok().and_then(|index: usize| self.node.items().get(index)) {
            return Some(inside(item.place()));
        }
        match self.node.entries().iter().rfind(|[key, _]| key.as_str() == Some(step)) {
            Some([key, value]) => Some(inside(Self { key: Some(key), ..value.place() })),
            None => self.node.merged().find_map(|merged| merged.place().child(step)).map(inside),
        }
    }

    /// Follows a JSON pointer: `Err` holds the last place that exists.
    pub fn follow(self, pointer: &str) -> Result<Self, Self> {
        let mut steps = pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~"));
        steps.try_fold(self, |place, step| place.child(&step).ok_or(place))
    }

    /// What to mark: a scalar itself, and otherwise its key.
    pub fn mark(self) -> Range<usize> {
        match self.key {
            Some(key) if self.node.as_str().is_none_or(str::is_empty) => key.span.clone(),
            _ => self.node.span.clone(),
        }
    }
}

/// By YAML 1.1, which kubectl follows.
pub(super) fn plain_value(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => true.into(),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => false.into(),
        _ => number(text).unwrap_or_else(|| text.into()),
    }
}

fn number(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return None;
    }
    let digits = unsigned.replace('_', "");
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2), ("0", 8), ("", 10)].into_iter();
    let whole = prefixed
        .filter_map(|(prefix, radix)| u32::from_str_radix(digits.strip_prefix(prefix)?, radix).ok())
        .next();
    let magnitude =
        whole.map(f64::from).or_else(|| digits.parse().ok()).filter(|number: &f64| number.is_finite())?;
    let value = if text.starts_with('-') { -magnitude } else { magnitude };
    // kubectl passes `2.0` on as 2.
    Some(if value.fract() == 0.0 && value.abs() < 9e15 { (value as i64).into() } else { value.into() })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::yaml::documents;

    fn value(text: &str) -> serde_json::Value {
        documents(text).next().unwrap().unwrap().root.to_value()
    }

    #[test]
    fn scalars_are_typed_as_kubectl_types_them() {
        let read = value("[0644, 08, 0x1f, 1_000, -2.0, 1.5, 1.2.3, 5s, on, 'on', !!str 1, ~]");
        assert_eq!(read, json!([420, 8, 31, 1000, -2, 1.5, "1.2.3", "5s", true, "on", "1", null]));
    }

    #[test]
    fn own_keys_win_over_merged_ones_and_the_last_over_the_first() {
        let read = value("a: &a {p: 1, q: 1}\nb: &b {p: 2, r: 2}\nc: {q: 0, <<: [*a, *b], s: 1, s: 2}");
        assert_eq!(read["c"], json!({"p": 1, "q": 0, "r": 2, "s": 2}));
    }
}
