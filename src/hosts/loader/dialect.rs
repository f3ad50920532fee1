//! The three YAML parsers that hosts use, told by where they differ from ours.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::{Fault, SkillFile, Subject, refusals};
use crate::{
    hosts::MAX_DESCRIPTION,
    source::Span,
    syntax::{
        lines,
        yaml::{self, Node, Pair, Parsed, Style, Value, is_forbidden},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Copilot CLI and Codex, through serde_yaml.
    Libyaml,
    /// Gemini CLI and OpenCode.
    JsYaml,
    /// Claude Code.
    Bun,
}

/// The frontmatter's first line, below the opening `---`.
const FIRST_LINE: usize = 2;

/// Each costs another parse.
const MAX_TIGHT_COMMENTS: usize = 8;

const MISTAGGED: &str = "a value is tagged as a number, and is not one";

const STANDARD_TAGS: [&str; 13] = [
    "str",
    "int",
    "float",
    "bool",
    "null",
    "seq",
    "map",
    "set",
    "omap",
    "pairs",
    "binary",
    "timestamp",
    "merge",
];

/// The top-level keys, repeats included. There are none where the frontmatter is not a map.
pub struct ParsedKeys<'a> {
    pairs: Cow<'a, [Pair]>,
    has_runaway_alias: bool,
    has_mistagged_number: bool,
}

impl ParsedKeys<'_> {
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// The last value given for `key`.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.pairs
            .iter()
            .rfind(|pair| pair.name() == key)
            .map(|pair| &pair.value)
    }

    /// Like [`Self::get`], for a parser that honours the merge key `<<`.
    pub fn get_merged(&self, key: &str) -> Option<&Node> {
        self.get(key).or_else(|| self.get("<<")?.inherited(key))
    }

    /// The fault that a host finds if it expands every alias.
    pub fn runaway_alias(&self) -> Option<Fault> {
        let reason = "YAML aliases expand without end, or nearly so";
        self.has_runaway_alias
            .then(|| Fault::new(Subject::Frontmatter, reason, "write the values out"))
    }

    /// The fault that a host finds if it gives every value its type, also those of keys that it does not know.
    pub fn untypable_value(&self) -> Option<Fault> {
        let fault = |reason, help| Fault::new(Subject::Frontmatter, reason, help);
        if self.has_mistagged_number {
            return Some(fault(MISTAGGED, "delete the tag"));
        }
        let reason = "a number has more than 64 bits, or a value is nested too deeply";
        refusals::oversized_value(&self.pairs).map(|_| fault(reason, "put the value in quotes"))
    }

    /// Fails if any map, however deep, gives a key twice.
    pub fn without_repeats(self) -> Result<Self, Fault> {
        fn in_pairs(pairs: &[Pair]) -> Option<Fault> {
            repeated(pairs, |_| true).or_else(|| pairs.iter().find_map(|pair| in_node(&pair.value)))
        }
        fn in_node(node: &Node) -> Option<Fault> {
            in_pairs(node.pairs()).or_else(|| node.items().iter().find_map(in_node))
        }
        in_pairs(&self.pairs).map_or(Ok(self), Err)
    }
}

/// The fault of the first key that `counts` and that `pairs` give twice.
pub fn repeated(pairs: &[Pair], counts: impl Fn(&str) -> bool) -> Option<Fault> {
    let mut seen = FxHashSet::with_capacity_and_hasher(pairs.len(), Default::default());
    let key = pairs
        .iter()
        .filter_map(|pair| pair.key.text())
        .find(|key| counts(key) && !seen.insert(*key))?;
    Some(Fault::new(
        Subject::Frontmatter,
        format!("the key `{key}` appears twice"),
        "keep one of the two",
    ))
}

impl Dialect {
    /// Parses the part `span` of the file.
    pub fn read<'a>(self, file: &'a SkillFile<'_>, span: Span) -> Result<ParsedKeys<'a>, Fault> {
        let source = &file.text[span.range()];
        let known = file.frontmatter.filter(|known| {
            known.span.start == span.start
                && file.text[known.span.range()].trim_end() == source.trim_end()
        });
        match known.filter(|known| is_ordinary(source) && !ends_in_block(&known.pairs)) {
            Some(known) => {
                self.check_layout(&file.text, span, &known.pairs)?;
                Ok(ParsedKeys {
                    pairs: Cow::Borrowed(&known.pairs),
                    has_runaway_alias: false,
                    has_mistagged_number: false,
                })
            }
            None => self.parse(source),
        }
    }

    pub fn parse(self, source: &str) -> Result<ParsedKeys<'static>, Fault> {
        let mut source = self.in_our_terms(source)?;
        let parsed = self.parse_forgivingly(&mut source).map_err(|at| {
            let help = "check the indentation here, and put values that hold punctuation in quotes";
            fault_at(&source, at, "the frontmatter is not valid YAML", help)
        })?;
        let is_standard = |tag: &str| {
            tag.strip_prefix("!!")
                .is_some_and(|name| STANDARD_TAGS.contains(&name))
        };
        if self == Self::JsYaml
            && let Some((at, tag)) = parsed
                .tags
                .iter()
                .find(|(_, tag)| tag != "!" && !is_standard(tag))
        {
            let reason = format!("`{tag}` at the start of a value is a YAML tag");
            return Err(fault_at(
                &source,
                *at,
                reason,
                "put the whole value in quotes",
            ));
        }
        let mistagged = refusals::mistagged_number(&source, &parsed);
        if let Some(at) = mistagged.filter(|_| self == Self::JsYaml) {
            return Err(fault_at(&source, at, MISTAGGED, "delete the tag"));
        }
        let pairs = match parsed.root {
            Some(Node {
                value: Value::Map(pairs),
                ..
            }) => pairs,
            _ => Vec::new(),
        };
        self.check_layout(&source, Span::new(0, source.len()), &pairs)?;
        Ok(ParsedKeys {
            pairs: Cow::Owned(pairs),
            has_runaway_alias: parsed.has_runaway_alias,
            has_mistagged_number: mistagged.is_some(),
        })
    }

    /// Forgives what this parser takes and ours does not: a comment with no space before it, a tab inside brackets.
    fn parse_forgivingly(self, source: &mut Cow<'_, str>) -> Result<Parsed, usize> {
        let mut mended = 0;
        loop {
            // `check_layout` refuses the tabs that are anywhere else.
            let parsed = match self {
                Self::Libyaml if source.contains("\n\t") => {
                    yaml::parse_tolerantly(&source.replace("\n\t", "\n "))
                }
                _ => yaml::parse_tolerantly(source),
            };
            match parsed {
                Err(at)
                    if self != Self::Bun
                        && mended < MAX_TIGHT_COMMENTS
                        && source[at..].starts_with('#') =>
                {
                    source.to_mut().insert(at, ' ');
                    mended += 1;
                }
                parsed => return parsed,
            }
        }
    }

    /// `source`, changed where this parser reads a character otherwise than ours does.
    fn in_our_terms(self, source: &str) -> Result<Cow<'_, str>, Fault> {
        if is_ordinary(source) {
            return Ok(Cow::Borrowed(source));
        }
        if let Some((at, c)) = source
            .char_indices()
            .find(|&(_, c)| c == '\0' || self == Self::Libyaml && is_forbidden(c))
        {
            return Err(control_character(source, at, c));
        }
        Ok(Cow::Owned(match self {
            Self::Libyaml => source.replace(['\u{85}', '\u{2028}', '\u{2029}'], "\n"),
            Self::Bun => source.replace(|c| is_forbidden(c) || c == '\u{FEFF}', "\u{FFFD}"),
            Self::JsYaml => as_js_yaml_sees(source),
        }))
    }

    /// The refusals that depend on what a character is part of.
    fn check_layout(self, text: &str, span: Span, pairs: &[Pair]) -> Result<(), Fault> {
        let source = &text[span.range()];
        let fault = |at: usize, reason: &str, help: &str| {
            Err(fault_at(source, at - span.start, reason, help))
        };
        if self == Self::Bun
            && let Some(at) = pairs
                .iter()
                .find_map(|pair| unindented(text, &pair.value, column(text, pair.key.span)))
        {
            let reason = "a value in quotes or brackets goes on in a line that is not indented";
            return fault(
                at,
                reason,
                "indent the line with spaces, further than its key",
            );
        }
        if self != Self::Bun
            && let Some(pair) = pairs
                .iter()
                .find(|pair| pair.key.is_plain() && pair.name().is_empty())
        {
            return fault(
                pair.key.span.start,
                "a colon has no key before it",
                "write the key",
            );
        }
        let refused = match self {
            Self::Libyaml => refusals::colon_at_bracket(text, pairs)
                .or_else(|| refusals::odd_anchor(text, pairs)),
            Self::JsYaml => refusals::merged_scalar(pairs),
            Self::Bun => None,
        };
        if let Some(at) = refused {
            let reason = "the frontmatter uses a rare form of YAML that not every parser takes";
            return fault(at, reason, "put this key and its value in quotes");
        }
        if is_ordinary(source) {
            return Ok(());
        }
        let mut values = Vec::new();
        pairs
            .iter()
            .for_each(|pair| collect_values(text, &pair.value, &mut values));
        let value_at = |at: usize| {
            let before = values[..values.partition_point(|node| node.span.start <= at)].last();
            before.filter(|node| node.span.contains(at))
        };
        let is_quoted = |node: &&Node| {
            matches!(
                node.value,
                Value::Scalar {
                    style: Style::Quoted,
                    ..
                }
            )
        };
        if self == Self::JsYaml {
            let is_refused = |&(at, c): &(usize, char)| {
                matches!(c, C0_STAND_IN | C1_STAND_IN)
                    && value_at(span.start + at)
                        .is_some_and(|node| c == C0_STAND_IN || !is_quoted(node))
            };
            return match source.char_indices().find(is_refused) {
                Some((at, _)) => fault(
                    span.start + at,
                    "a value holds a control character",
                    "delete it",
                ),
                None => Ok(()),
            };
        }
        let mut tabs = lines(source).filter_map(|(line_span, line)| {
            let lead: &[char] = if self == Self::Libyaml {
                &[' ', '-']
            } else {
                &[' ']
            };
            let rest = line.trim_start_matches(lead).strip_prefix('\t')?;
            let is_blank = rest.trim().is_empty() && line.starts_with(' ');
            let is_spared = is_blank
                || self == Self::Bun && (rest.trim().is_empty() || rest.trim().starts_with('#'));
            (!is_spared).then_some(span.start + line_span.end - rest.len() - 1)
        });
        let is_in_block_start =
            |at: usize| self == Self::Bun && follows_block_header(&text[span.start..at]);
        let is_in_value = |at: usize| {
            value_at(at).is_some_and(|node| {
                is_quoted(node) || is_flow(text, node) || text[..at].ends_with([' ', '-'])
            })
        };
        if let Some(at) = tabs.find(|&at| !is_in_value(at) && !is_in_block_start(at)) {
            return fault(
                at,
                "a tab stands where YAML wants spaces",
                "replace the tab with spaces",
            );
        }
        let is_escape = |&at: &usize| {
            value_at(at).is_some_and(|node| text[node.span.range()].starts_with(['"', '[', '{']))
        };
        match surrogate_escapes(source)
            .map(|at| span.start + at)
            .find(is_escape)
            .filter(|_| self == Self::Libyaml)
        {
            Some(at) => fault(
                at,
                "a character is escaped as a UTF-16 surrogate pair",
                "write the character itself",
            ),
            None => Ok(()),
        }
    }
}

/// Private-use characters, which our parser lets through so that `check_layout` can see where the real ones stood.
const C0_STAND_IN: char = '\u{10FFF0}';
const C1_STAND_IN: char = '\u{10FFF1}';

fn as_js_yaml_sees(source: &str) -> String {
    let mut text = String::with_capacity(source.len());
    let mut previous = "";
    for line in source.split_inclusive('\n') {
        // It counts only the spaces that start a line and passes over tabs, except where a map or a list begins.
        let (indent, rest) = line.split_at(line.len() - line.trim_start_matches(' ').len());
        let is_tabbed_item =
            |line: &str| line.starts_with('\t') && line.trim_start().starts_with("- ");
        let keeps_tabs = previous.is_empty() && rest.contains(':')
            || is_tabbed_item(previous) && is_tabbed_item(line);
        let rest = if keeps_tabs || rest.trim().is_empty() {
            rest
        } else {
            rest.trim_start_matches([' ', '\t'])
        };
        text.extend(indent.chars().chain(rest.chars()).map(|c| match c {
            '\u{FEFF}' => '\u{FFFD}',
            c if !is_forbidden(c) => c,
            c if c < ' ' => C0_STAND_IN,
            _ => C1_STAND_IN,
        }));
        previous = line;
    }
    // Half of a surrogate pair is a character like any other in JavaScript. `\uE800` is one here.
    for at in surrogate_escapes(&text).collect::<Vec<_>>() {
        text.replace_range(at + 2..at + 3, "E");
    }
    text
}

/// Whether `source` has none of the characters, escapes and tags that parsers disagree about.
fn is_ordinary(source: &str) -> bool {
    let is_plain_ascii =
        |byte: u8| matches!(byte, b'\n' | b'\r' | b' '..=b'~') && !matches!(byte, b'!' | b'\\');
    let is_odd = |c: char| {
        is_forbidden(c)
            || matches!(
                c,
                '\t' | '\u{85}' | '\u{2028}' | '\u{2029}' | '\u{FEFF}' | C0_STAND_IN | C1_STAND_IN
            )
    };
    source
        .bytes()
        .fold(true, |all, byte| all & is_plain_ascii(byte))
        || !(source.contains(is_odd)
            || source.contains(" !")
            || surrogate_escapes(source).next().is_some())
}

/// Where `\uD800` to `\uDFFF` are written.
fn surrogate_escapes(source: &str) -> impl Iterator<Item = usize> {
    let is_surrogate = |&at: &usize| {
        matches!(
            source.as_bytes()[at..],
            [
                _,
                b'u',
                b'd' | b'D',
                b'8' | b'9' | b'a'..=b'f' | b'A'..=b'F',
                ..,
            ]
        ) && source[..at]
            .bytes()
            .rev()
            .take_while(|&byte| byte == b'\\')
            .count()
            % 2
            == 0
    };
    memchr::memchr_iter(b'\\', source.as_bytes()).filter(is_surrogate)
}

/// Whether the last value is a long block scalar. A host that cuts the last line end off sees one character fewer.
fn ends_in_block(pairs: &[Pair]) -> bool {
    pairs.last().is_some_and(|last| {
        matches!(&last.value.value, Value::Scalar { text, style: Style::Block, .. } if text.len() > MAX_DESCRIPTION)
    })
}

fn follows_block_header(before: &str) -> bool {
    before.ends_with(' ')
        && before
            .trim_end()
            .trim_end_matches(['+', '-'])
            .ends_with(['|', '>'])
}

fn is_flow(text: &str, node: &Node) -> bool {
    node.text().is_none() && text[node.span.range()].starts_with(['[', '{'])
}

/// The scalars and bracketed collections, in order.
fn collect_values<'a>(text: &str, node: &'a Node, values: &mut Vec<&'a Node>) {
    if node.text().is_some() || is_flow(text, node) {
        values.push(node);
    } else if !is_alias(text, node) {
        let children = node
            .items()
            .iter()
            .chain(node.pairs().iter().map(|pair| &pair.value));
        children.for_each(|child| collect_values(text, child, values));
    }
}

fn is_alias(text: &str, node: &Node) -> bool {
    text[node.span.range()].starts_with('*')
}

fn column(text: &str, span: Span) -> usize {
    // A key that is further right than this is on a line of many, where its column does not matter.
    const WIDEST_INDENT: usize = 200;
    let before = text.as_bytes()[..span.start]
        .iter()
        .rev()
        .take(WIDEST_INDENT);
    before
        .take_while(|&&byte| byte != b'\n' && byte != b'\r')
        .count()
}

/// The first line of a quoted or bracketed value that is not indented beyond `parent`, the column of its key or dash.
fn unindented(text: &str, node: &Node, parent: usize) -> Option<usize> {
    let is_flow = is_flow(text, node);
    match &node.value {
        Value::Scalar {
            style: Style::Plain | Style::Block,
            ..
        } => None,
        _ if is_alias(text, node) => None,
        Value::List(items) if !is_flow => items
            .iter()
            .find_map(|item| unindented(text, item, column(text, node.span))),
        Value::Map(pairs) if !is_flow => pairs
            .iter()
            .find_map(|pair| unindented(text, &pair.value, column(text, pair.key.span))),
        _ => lines(&text[node.span.range()])
            .skip(1)
            .find_map(|(span, line)| {
                let content = line.trim_start_matches(' ');
                let is_free =
                    content.trim().is_empty() || is_flow && content.starts_with([']', '}', '#']);
                (line.len() - content.len() <= parent && !is_free)
                    .then_some(node.span.start + span.start)
            }),
    }
}

fn control_character(source: &str, at: usize, c: char) -> Fault {
    fault_at(
        source,
        at,
        format!(
            "YAML does not allow the control character U+{:04X}",
            u32::from(c)
        ),
        "delete it",
    )
}

fn fault_at(source: &str, at: usize, reason: impl Into<String>, help: &str) -> Fault {
    let above = memchr::memchr_iter(b'\n', &source.as_bytes()[..at.min(source.len())]).count();
    Fault::new(Subject::Frontmatter, reason, help).on_line(FIRST_LINE + above)
}
