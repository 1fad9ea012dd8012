//! Builds each document's tree from the parser's events, within limits.

use std::{cell::Cell, collections::HashMap, ops::Range, rc::Rc};

use granit_parser::{Event, Options, Parser, ScalarStyle, StrInput, StructureStyle};
use serde::de::IgnoredAny;

use super::node::{Body, Node};

/// The deepest CRDs have about 40 levels.
const DEEPEST: usize = 200;
/// What all the aliases of a file may add, counting each node as its text and [`NODE_WEIGHT`].
const MOST_EXPANSION: usize = 64 << 20;
const NODE_WEIGHT: usize = 32;

#[derive(Debug)]
pub struct Broken {
    pub offset: usize,
    pub cause: String,
}

pub struct Document<'t> {
    pub root: Rc<Node<'t>>,
    /// Where a `{{ … }}` happened to parse, as a mapping that is another's key.
    pub template_action: Option<usize>,
}

/// The documents of a text. After a broken one, reading goes on at the next.
pub fn documents(text: &str) -> impl Iterator<Item = Result<Document<'_>, Broken>> {
    let mut stretches = json_values(text).unwrap_or_else(|| joined_files(text));
    stretches.reverse();
    let (mut current, mut expansion) = (None::<Stretch<'_>>, 0);
    std::iter::from_fn(move || {
        loop {
            let stretch = match &mut current {
                Some(stretch) => stretch,
                None => current.insert(Stretch::new(text, stretches.pop()?)),
            };
            match stretch.next_document(&mut expansion) {
                Ok(Some(document)) => return Some(Ok(document)),
                Ok(None) => current = None,
                Err(broken) => {
                    let resume = next_separator(text, broken.offset.max(stretch.range.start + 1));
                    let resume =
                        resume.filter(|start| expansion <= MOST_EXPANSION && *start < stretch.range.end);
                    stretches.extend(resume.map(|start| start..stretch.range.end));
                    current = None;
                    return Some(Err(broken));
                }
            }
        }
    })
}

/// Files from Windows that are joined with `cat` each bring their byte order mark.
fn joined_files(text: &str) -> Vec<Range<usize>> {
    const MARK: &str = "\n\u{feff}";
    let cuts: Vec<_> = text.match_indices(MARK).map(|(index, _)| index).collect();
    let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut + MARK.len()));
    starts.zip(cuts.iter().map(|cut| cut + 1).chain([text.len()])).map(|(start, end)| start..end).collect()
}

/// kubectl takes JSON objects one after another, which is not YAML.
fn json_values(text: &str) -> Option<Vec<Range<usize>>> {
    text.trim_start().starts_with('{').then_some(())?;
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let mut ranges = Vec::new();
    loop {
        let start = text.len() - text.get(stream.byte_offset()..)?.trim_start().len();
        match stream.next() {
            Some(value) => ranges.push(value.ok().map(|_| start..stream.byte_offset())?),
            None => return Some(ranges),
        }
    }
}

fn next_separator(text: &str, from: usize) -> Option<usize> {
    let from = text.floor_char_boundary(from.saturating_sub(1));
    let is_separator = |start: &usize| {
        text.get(start + 3..).is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
    };
    text.get(from..)?.match_indices("\n---").map(|(index, _)| from + index + 1).find(is_separator)
}

struct Stretch<'t> {
    parser: Parser<'t, StrInput<'t>>,
    range: Range<usize>,
}

/// A node with the size and depth that it has once its aliases are expanded.
#[derive(Clone)]
struct Built<'t> {
    node: Rc<Node<'t>>,
    weight: usize,
    depth: usize,
}

struct Open<'t> {
    children: Vec<Rc<Node<'t>>>,
    is_mapping: bool,
    is_flow: bool,
    anchor: usize,
    start: usize,
    weight: usize,
    depth: usize,
}

impl<'t> Stretch<'t> {
    fn new(text: &'t str, range: Range<usize>) -> Self {
        let mut options = Options::default();
        options.set_emit_comments(false);
        Self {
            parser: Parser::new_from_str_with_options(text.get(range.clone()).unwrap_or_default(), options),
            range,
        }
    }

    fn next_document(&mut self, expansion: &mut usize) -> Result<Option<Document<'t>>, Broken> {
        let base = self.range.start;
        let (mut open, mut anchors) = (Vec::<Open<'t>>::new(), HashMap::<usize, Built<'t>>::new());
        let (mut document, mut template_action) = (None, None);
        while let Some(event) = self.parser.next_event() {
            let (event, span) = event.map_err(|error| Broken {
                offset: base + error.marker().byte_offset().unwrap_or_default(),
                cause: error.info(),
            })?;
            let span = span.byte_range().map_or(base..base, |range| base + range.start..base + range.end);
            let broken = |cause: String| Err(Broken { offset: span.start, cause });
            let (built, anchor) = match event {
                Event::DocumentEnd if document.is_some() => return Ok(document),
                Event::SequenceStart(style, anchor, _) | Event::MappingStart(style, anchor, _) => {
                    if open.len() >= DEEPEST {
                        return broken(format!("nested deeper than the limit of {DEEPEST} levels"));
                    }
                    let (is_mapping, is_flow) =
                        (matches!(event, Event::MappingStart(..)), style == StructureStyle::Flow);
                    if open.last().is_some_and(|parent| {
                        is_mapping && parent.is_mapping && parent.start + 1 == span.start
                    }) {
                        template_action.get_or_insert(span.start - 1);
                    }
                    open.push(Open {
                        children: Vec::new(),
                        is_mapping,
                        is_flow,
                        anchor,
                        start: span.start,
                        weight: 0,
                        depth: 0,
                    });
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => match open.pop() {
                    Some(collection) => collection.close(span.end),
                    None => continue,
                },
                Event::Scalar(text, style, anchor, tag) => {
                    let is_string = style != ScalarStyle::Plain
                        || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                    // A value that is left out has no text of its own.
                    let before =
                        open.last().and_then(|parent| parent.children.last()).map(|node| node.span.end);
                    let is_left_out = style == ScalarStyle::Plain && (text.is_empty() || span.is_empty());
                    let span = before.filter(|_| is_left_out).map_or(span, |end| end..end);
                    (
                        Built {
                            weight: NODE_WEIGHT + text.len(),
                            depth: 0,
                            node: node(Body::Scalar { text, style, is_string }, span),
                        },
                        anchor,
                    )
                }
                Event::Alias(id) => {
                    let Some(target) = anchors.get(&id) else {
                        return broken("an alias inside its own anchor".into());
                    };
                    *expansion = expansion.saturating_add(target.weight);
                    if *expansion > MOST_EXPANSION {
                        return broken(format!(
                            "aliases expand past the limit of {} MiB",
                            MOST_EXPANSION >> 20
                        ));
                    }
                    if open.len() + target.depth > DEEPEST {
                        return broken(format!("aliases nest deeper than the limit of {DEEPEST} levels"));
                    }
                    target.node.is_aliased.set(true);
                    (Built { node: node(Body::Alias(target.node.clone()), span), ..*target }, 0)
                }
                _ => continue,
            };
            if anchor != 0 {
                anchors.insert(anchor, built.clone());
            }
            match open.last_mut() {
                Some(parent) => parent.push(built),
                None => document = Some(Document { root: built.node, template_action }),
            }
        }
        Ok(document)
    }
}

fn node(body: Body<'_>, span: Range<usize>) -> Rc<Node<'_>> {
    Rc::new(Node { body, span, is_aliased: Cell::new(false) })
}

impl<'t> Open<'t> {
    fn push(&mut self, child: Built<'t>) {
        (self.weight, self.depth) = (self.weight + child.weight, self.depth.max(child.depth));
        self.children.push(child.node);
    }

    /// A block collection's end event stands at whatever follows it, so it ends with its last child instead.
    fn close(self, end: usize) -> (Built<'t>, usize) {
        let Self { children, is_mapping, is_flow, .. } = self;
        let end = children.last().filter(|_| !is_flow).map_or(end, |last| last.span.end);
        let node = node(Body::Collection { children, is_mapping, is_flow }, self.start..end.max(self.start));
        (Built { node, weight: self.weight + NODE_WEIGHT, depth: self.depth + 1 }, self.anchor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        documents(text)
            .map(|document| document.map_or_else(|broken| broken.cause, |d| d.root.to_value().to_string()))
            .collect()
    }

    #[test]
    fn a_broken_document_does_not_hide_the_next() {
        let read = read("a: 1\n---\nb: [\n---\n---\nc: 3\n");
        assert_eq!([&read[0], &read[2], &read[3]], [r#"{"a":1}"#, "null", r#"{"c":3}"#]);
    }

    #[test]
    fn json_objects_may_follow_each_other() {
        assert_eq!(read("{\"a\":\t1}\n{\"b\":\"\\ud83d\\ude00\"}"), [r#"{"a":1}"#, r#"{"b":"😀"}"#]);
    }

    #[test]
    fn limits_are_named() {
        let doubling: String = (1..64).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
        assert_eq!(read(&format!("a0: &a0 x\n{doubling}")), ["aliases expand past the limit of 64 MiB"]);
        assert_eq!(read(&"- ".repeat(220)), ["nested deeper than the limit of 200 levels"]);
        assert_eq!(read("&a [*a]"), ["an alias inside its own anchor"]);
    }
}
