//! Builds a tree from the parser's events, within limits.

use granit_parser::{ErrorKind, Event, Options, Parser, ScalarStyle, StructureStyle};
use rustc_hash::FxHashMap;

use super::{Node, Pair, Parsed, ScalarKind, Style, Value, YamlError, explain};
use crate::source::Span;

const MAX_DEPTH: usize = 64;
const MAX_NODES: usize = 10_000;
const MAX_TEXT_BYTES: usize = 4 << 20;

/// Parses the part `span` of `text`. All spans in the result index `text`.
pub fn parse(text: &str, span: Span) -> Result<Parsed, YamlError> {
    reject_control_characters(text, span)?;
    let mut builder = NodeBuilder {
        text,
        ..NodeBuilder::default()
    };
    let offset = |marker: &granit_parser::Marker| {
        text.floor_char_boundary((span.start + marker.byte_offset().unwrap_or(0)).min(span.end))
    };
    for event in Parser::new_from_str(&text[span.range()]) {
        match event {
            Ok((event, at)) => {
                let start = offset(&at.start);
                builder.take(event, Span::new(start, offset(&at.end).max(start)))?;
            }
            Err(error) if *error.kind() == ErrorKind::RecursionLimitExceeded => {
                return Err(too_deep(Span::empty(offset(error.marker()))));
            }
            Err(error) => return Err(explain::explain(text, span, offset(error.marker()), &error)),
        }
    }
    Ok(builder.into_parsed())
}

/// Parses all of `text` as other programs might: keys may repeat, and what is past our limits is no error, though
/// aliases past them stand for nothing. The error is an offset.
pub fn parse_tolerantly(text: &str) -> Result<Parsed, usize> {
    let mut builder = NodeBuilder {
        text,
        is_tolerant: true,
        ..NodeBuilder::default()
    };
    let offset = |marker: &granit_parser::Marker| {
        text.floor_char_boundary(marker.byte_offset().unwrap_or(0))
    };
    let mut options = Options::default();
    options.block_scalar_eof_without_line_feed = true;
    options.set_emit_comments(false);
    for event in Parser::new_from_str_with_options(text, options) {
        let (event, at) = event.map_err(|error| offset(error.marker()))?;
        let start = offset(&at.start);
        builder
            .take(event, Span::new(start, offset(&at.end).max(start)))
            .map_err(|error| error.span.start)?;
    }
    Ok(builder.into_parsed())
}

/// How much a node weighs once its aliases are expanded.
#[derive(Clone, Copy, Default)]
struct Weight {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

/// A list or map that is not closed yet.
struct Open {
    is_map: bool,
    is_flow: bool,
    start: usize,
    anchor: usize,
    children: Vec<Node>,
    total_before: Weight,
    deepest_child: usize,
}

#[derive(Default)]
struct NodeBuilder<'a> {
    text: &'a str,
    open: Vec<Open>,
    anchors: FxHashMap<usize, (Node, Weight)>,
    total: Weight,
    root: Option<Node>,
    comments: Vec<Span>,
    tags: Vec<(usize, String)>,
    has_runaway_alias: bool,
    is_tolerant: bool,
}

impl NodeBuilder<'_> {
    fn into_parsed(self) -> Parsed {
        Parsed {
            root: self.root,
            comments: self.comments,
            tags: self.tags,
            has_runaway_alias: self.has_runaway_alias,
        }
    }

    fn take(&mut self, event: Event<'_>, span: Span) -> Result<(), YamlError> {
        if let Event::Scalar { tag: Some(tag), .. }
        | Event::SequenceStart { tag: Some(tag), .. }
        | Event::MappingStart { tag: Some(tag), .. } = &event
        {
            self.tags.push((
                span.start,
                tag.to_string().replace("tag:yaml.org,2002:", "!!"),
            ));
        }
        match event {
            Event::Comment { .. } => self.comments.push(span.trimmed(self.text)),
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let style = match style {
                    ScalarStyle::Plain { .. } => Style::Plain,
                    ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => {
                        Style::Quoted
                    }
                    _ => Style::Block,
                };
                let is_string = style != Style::Plain
                    || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str"));
                let kind = if is_string {
                    ScalarKind::String
                } else {
                    ScalarKind::of_plain(&value)
                };
                // An omitted value arrives as `~`, though nobody typed one.
                let is_omitted = kind == ScalarKind::Null && self.text[span.range()] != *value;
                let text = if is_omitted { "" } else { &value };
                let weight = Weight {
                    nodes: 1,
                    bytes: text.len(),
                    depth: 0,
                };
                self.grow(weight, span)?;
                let span = if is_omitted {
                    self.after_previous(span)
                } else {
                    span.trimmed(self.text)
                };
                self.finish(
                    Node {
                        value: Value::Scalar {
                            text: text.into(),
                            kind,
                            style,
                        },
                        span,
                    },
                    anchor_id,
                    weight,
                )?;
            }
            Event::Alias { anchor_id, .. } if self.is_tolerant && !self.has_room_for(anchor_id) => {
                self.has_runaway_alias = true;
                self.finish(
                    Node {
                        value: Value::List(Vec::new()),
                        span,
                    },
                    0,
                    Weight::default(),
                )?;
            }
            Event::Alias { anchor_id, .. } => {
                let Some(&(_, weight)) = self.anchors.get(&anchor_id) else {
                    return Err(YamlError::new(
                        span,
                        "this alias stands inside the value that it names",
                        "write the value out",
                    ));
                };
                self.grow(weight, span)?;
                let value = self.anchors[&anchor_id].0.value.clone();
                self.finish(Node { value, span }, 0, weight)?;
            }
            Event::SequenceStart {
                style, anchor_id, ..
            } => self.start(false, style, anchor_id, span)?,
            Event::MappingStart {
                style, anchor_id, ..
            } => self.start(true, style, anchor_id, span)?,
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(span)?,
            _ => {}
        }
        Ok(())
    }

    fn has_room_for(&self, anchor: usize) -> bool {
        self.anchors.get(&anchor).is_some_and(|(_, weight)| {
            self.total.nodes + weight.nodes <= MAX_NODES
                && self.open.len() + weight.depth <= MAX_DEPTH
        })
    }

    fn after_previous(&self, fallback: Span) -> Span {
        let key = self
            .open
            .last()
            .filter(|open| open.is_map && open.children.len() % 2 == 1)
            .and_then(|open| open.children.last());
        Span::empty(key.map_or(fallback.start, |key| {
            key.span.end + usize::from(self.text[key.span.end..].starts_with(':'))
        }))
    }

    fn start(
        &mut self,
        is_map: bool,
        style: StructureStyle,
        anchor: usize,
        span: Span,
    ) -> Result<(), YamlError> {
        let total_before = self.total;
        self.grow(
            Weight {
                nodes: 1,
                bytes: 0,
                depth: 1,
            },
            span,
        )?;
        let is_flow = style == StructureStyle::Flow;
        self.open.push(Open {
            is_map,
            is_flow,
            start: span.start,
            anchor,
            children: Vec::new(),
            total_before,
            deepest_child: 0,
        });
        Ok(())
    }

    fn close(&mut self, closing: Span) -> Result<(), YamlError> {
        let Some(open) = self.open.pop() else {
            return Ok(());
        };
        let end = if open.is_flow && !closing.is_empty() {
            // The parser's span for a closing bracket can take in a comment after it.
            self.text.ceil_char_boundary(closing.start + 1)
        } else {
            open.children
                .last()
                .map_or(open.start, |last| last.span.end)
        };
        let weight = Weight {
            nodes: self.total.nodes - open.total_before.nodes,
            bytes: self.total.bytes - open.total_before.bytes,
            depth: open.deepest_child + 1,
        };
        if open.is_map && !self.is_tolerant {
            reject_repeated_keys(&open.children)?;
        }
        let value = if open.is_map {
            Value::Map(into_pairs(open.children))
        } else {
            Value::List(open.children)
        };
        self.finish(
            Node {
                value,
                span: Span::new(open.start, end.max(open.start)),
            },
            open.anchor,
            weight,
        )
    }

    fn grow(&mut self, by: Weight, span: Span) -> Result<(), YamlError> {
        self.total.nodes += by.nodes;
        self.total.bytes += by.bytes;
        let help = "remove the aliases, or move the data into a separate file";
        if self.is_tolerant {
            Ok(())
        } else if self.open.len() + by.depth > MAX_DEPTH {
            Err(too_deep(span))
        } else if self.total.nodes > MAX_NODES {
            Err(YamlError::new(
                span,
                "YAML has more than 10,000 nodes once aliases are expanded, which is the limit",
                help,
            ))
        } else if self.total.bytes > MAX_TEXT_BYTES {
            Err(YamlError::new(
                span,
                "YAML has more than 4 MiB of text once aliases are expanded, which is the limit",
                help,
            ))
        } else {
            Ok(())
        }
    }

    fn finish(&mut self, node: Node, anchor: usize, weight: Weight) -> Result<(), YamlError> {
        if anchor != 0 && weight.nodes <= MAX_NODES {
            self.anchors.insert(anchor, (node.clone(), weight));
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.deepest_child = parent.deepest_child.max(weight.depth);
                parent.children.push(node);
            }
            None if self.root.is_some() => {
                return Err(YamlError::new(
                    node.span,
                    "a second YAML document starts here",
                    "remove the `...` or `---` above",
                ));
            }
            None => self.root = Some(node).filter(|root| root.text() != Some("")),
        }
        Ok(())
    }
}

fn reject_repeated_keys(children: &[Node]) -> Result<(), YamlError> {
    let mut first_uses: FxHashMap<&str, Span> = FxHashMap::default();
    for key in children.iter().step_by(2) {
        if let Some(name) = key.text()
            && let Some(first) = first_uses.insert(name, key.span)
        {
            let error = YamlError::new(
                key.span,
                format!("the key `{name}` appears twice"),
                "keep one of the two",
            );
            return Err(YamlError {
                first_use: Some(first),
                ..error
            });
        }
    }
    Ok(())
}

fn into_pairs(children: Vec<Node>) -> Vec<Pair> {
    let mut nodes = children.into_iter();
    std::iter::from_fn(|| {
        Some(Pair {
            key: nodes.next()?,
            value: nodes.next()?,
        })
    })
    .collect()
}

fn too_deep(span: Span) -> YamlError {
    YamlError::new(
        span,
        format!("YAML is nested more than {MAX_DEPTH} levels deep, which is the limit"),
        "flatten the value",
    )
}

/// libyaml and its ports refuse these outright, though our parser would let some through.
pub fn is_forbidden(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}'))
        || matches!(c, '\u{FFFE}' | '\u{FFFF}')
}

fn reject_control_characters(text: &str, span: Span) -> Result<(), YamlError> {
    match text[span.range()]
        .char_indices()
        .find(|&(_, c)| is_forbidden(c))
    {
        Some((at, c)) => Err(YamlError::new(
            Span::sized(span.start + at, c.len_utf8()),
            format!(
                "YAML does not allow the control character U+{:04X}",
                u32::from(c)
            ),
            "delete it",
        )),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_all(text: &str) -> Result<Parsed, YamlError> {
        parse(text, Span::new(0, text.len()))
    }

    #[test]
    fn spans_cover_values_exactly() {
        let text = "é: \"quoted\" # note\nflow: [a, b] # note\nnone:\nlist:\n  - one\n  - two\nblock: >\n  folded\n  text\n\nlast: x\n";
        let parsed = parse_all(text).unwrap();
        let root = parsed.root.unwrap();
        let values: Vec<_> = root
            .pairs()
            .iter()
            .map(|pair| &text[pair.value.span.range()])
            .collect();
        assert_eq!(
            values,
            [
                "\"quoted\"",
                "[a, b]",
                "",
                "- one\n  - two",
                "folded\n  text",
                "x"
            ]
        );
        assert_eq!(&text[parsed.comments[0].range()], "# note");
    }

    #[test]
    fn a_repeated_key_points_at_both_uses() {
        let error = parse_all("a: 1\nb:\n  a: 2\n\"a\": 3\n").unwrap_err();
        assert_eq!(
            (error.first_use, error.span.start),
            (Some(Span::new(0, 1)), 15)
        );
    }

    #[test]
    fn aliases_expand_until_a_limit() {
        let root = parse_all("a: &x [1]\nb: *x\n").unwrap().root.unwrap();
        assert_eq!(root.get("b").unwrap().value.items().len(), 1);

        let mut bomb = String::from("a0: &a0 [x, x]\n");
        for level in 1..40 {
            bomb += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
        }
        assert!(
            parse_all(&bomb)
                .unwrap_err()
                .message
                .contains("10,000 nodes")
        );
        assert!(
            parse_all(&format!("a: {}", "[".repeat(20_000)))
                .unwrap_err()
                .message
                .contains("64 levels")
        );
    }
}
