//! Edits to one key of a frontmatter, in the style that the file already has.
//! Each returns `None` where the YAML has a shape that it cannot edit safely.

use super::Edit;
use crate::{
    source::{SourceFile, Span},
    syntax::{
        Document, Frontmatter,
        yaml::{self, Node, Pair, ScalarKind, Style, Value},
    },
};

const METADATA: &str = "metadata";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyLevel {
    Top,
    /// Under `metadata:`, where every value is a string and a list has one item a line.
    Metadata,
}

#[derive(Clone, Copy, Debug)]
pub enum NewValue<'a> {
    Text(&'a str),
    /// A number or a boolean, written bare at the top level. Anything else is text.
    Typed(&'a str),
    List(&'a [String]),
}

/// The keys at one level of a document's frontmatter.
#[derive(Clone, Copy)]
pub struct Keys<'a> {
    file: &'a SourceFile,
    frontmatter: &'a Frontmatter,
    level: KeyLevel,
}

impl<'a> Keys<'a> {
    pub fn at(document: &'a Document, level: KeyLevel) -> Option<Self> {
        Some(Self {
            file: &document.file,
            frontmatter: document.frontmatter.as_ref().ok()?,
            level,
        })
    }

    /// The level that has `key`, looking at the top first.
    pub fn holding(document: &'a Document, key: &str) -> Option<Self> {
        let levels = [KeyLevel::Top, KeyLevel::Metadata].into_iter();
        levels
            .filter_map(|level| Self::at(document, level))
            .find(|keys| keys.get(key).is_some())
    }

    pub fn get(&self, key: &str) -> Option<&'a Pair> {
        self.pairs().iter().find(|pair| pair.name() == key)
    }

    /// Gives `key` this value, and adds it last if it is not there.
    pub fn set(&self, key: &str, value: NewValue<'_>) -> Option<Edit> {
        let Some(pair) = self.get(key) else {
            return self.add(&[(key, value)], None);
        };
        self.has_own_text()
            .then(|| self.replace_value(pair, &self.written(value, self.column())))
    }

    /// Like [`Self::set`], but a new key goes above the others.
    pub fn set_first(&self, key: &str, value: NewValue<'_>) -> Option<Edit> {
        if self.level != KeyLevel::Top || self.is_flow() || self.get(key).is_some() {
            return self.set(key, value);
        }
        Some(insert(
            self.frontmatter.span.start,
            format!("{}\n", self.entries(&[(key, value)], self.column())),
        ))
    }

    /// Adds keys that are not there yet, below the key `after` or else last. It makes `metadata:` if need be.
    pub fn add(&self, entries: &[(&str, NewValue<'_>)], after: Option<&str>) -> Option<Edit> {
        let Some(last) = after.and_then(|key| self.get(key)).or(self.pairs().last()) else {
            return self.add_first(entries);
        };
        self.has_own_text()
            .then(|| self.insert_after(last, &self.entries(entries, self.column())))
    }

    /// Adds an item at the end of the list `key`.
    pub fn push(&self, key: &str, item: &str) -> Option<Edit> {
        let list = &self.get(key).filter(|_| self.has_own_text())?.value;
        let typed = self.file.slice(list.span);
        let end = self.line_end(list.span.end);
        match (&list.value, list.items().last()) {
            _ if typed.starts_with('*') => None,
            (_, Some(last)) if typed.starts_with('[') => {
                Some(insert(last.span.end, format!(", {}", in_flow(item))))
            }
            (_, Some(_)) => {
                let indent = self.indent_at(list.span.start);
                Some(insert(
                    end,
                    format!("\n{indent}- {}", yaml::quote_if_needed(item)),
                ))
            }
            (
                Value::Scalar {
                    text,
                    style: Style::Block,
                    ..
                },
                _,
            ) if fits_a_block(item)
                && text.lines().count() == typed.lines().count()
                && self.is_literal(key) =>
            {
                Some(insert(
                    end,
                    format!("\n{}{item}", self.indent_at(list.span.start)),
                ))
            }
            _ => {
                let old = list
                    .as_str()
                    .unwrap_or_default()
                    .lines()
                    .filter(|line| !line.trim().is_empty());
                self.set(
                    key,
                    NewValue::List(&old.chain([item]).map(str::to_owned).collect::<Vec<_>>()),
                )
            }
        }
    }

    /// Removes `key`, with the comments on its own lines. The last key under `metadata:` takes that along.
    pub fn remove(&self, key: &str) -> Option<Edit> {
        let pairs = self.pairs();
        let index = pairs
            .iter()
            .position(|pair| pair.name() == key)
            .filter(|_| self.has_own_text())?;
        if self.level == KeyLevel::Metadata && pairs.len() == 1 {
            return self.top().remove(METADATA);
        }
        let pair = &pairs[index];
        let span = match (self.is_flow(), pairs.get(index + 1), index.checked_sub(1)) {
            (false, ..) => {
                let first = self.file.line_at(pair.key.span.start);
                Span::new(
                    first.start,
                    self.file.line_span(self.last_line(pair) + 1).start,
                )
            }
            (true, Some(next), _) => Span::new(pair.key.span.start, next.key.span.start),
            (true, None, Some(before)) => Span::new(end_of(&pairs[before]), end_of(pair)),
            (true, None, None) => pair.span(),
        };
        Some(Edit::replace(span, ""))
    }

    fn top(&self) -> Self {
        Self {
            level: KeyLevel::Top,
            ..*self
        }
    }

    fn parent(&self) -> Option<&'a Pair> {
        self.frontmatter
            .get(METADATA)
            .filter(|_| self.level == KeyLevel::Metadata)
    }

    pub fn pairs(&self) -> &'a [Pair] {
        match self.level {
            KeyLevel::Top => &self.frontmatter.pairs,
            KeyLevel::Metadata => self.parent().map_or(&[], |parent| parent.value.pairs()),
        }
    }

    /// False for `metadata: *alias`, whose keys are written somewhere else.
    fn has_own_text(&self) -> bool {
        self.parent()
            .is_none_or(|parent| !self.file.slice(parent.value.span).starts_with('*'))
    }

    fn is_flow(&self) -> bool {
        let mut lines = self
            .file
            .slice(self.frontmatter.span)
            .split(['\r', '\n'])
            .map(str::trim);
        lines
            .find(|line| !line.is_empty() && !line.starts_with('#'))
            .is_some_and(|line| line.starts_with('{'))
            || self
                .parent()
                .is_some_and(|parent| self.file.slice(parent.value.span).starts_with('{'))
    }

    fn is_literal(&self, key: &str) -> bool {
        let header = |pair: &Pair| {
            self.file
                .slice(Span::new(pair.key.span.end, pair.value.span.start))
        };
        self.get(key)
            .is_some_and(|pair| header(pair).trim_start_matches([':', ' ']).starts_with('|'))
    }

    fn column(&self) -> usize {
        self.pairs()
            .first()
            .map_or(0, |pair| self.indent_at(pair.key.span.start).len())
    }

    fn indent_at(&self, offset: usize) -> &'a str {
        let line = self.file.slice(self.file.line_at(offset));
        &line[..line.len() - line.trim_start_matches(' ').len()]
    }

    fn line_end(&self, offset: usize) -> usize {
        self.file.line_at(offset).end
    }

    /// How far the file indents a list's items from their key.
    fn list_step(&self) -> usize {
        let is_block_list = |pair: &&Pair| {
            !pair.value.items().is_empty()
                && pair.value.span.start > self.line_end(pair.key.span.end)
        };
        let step = |pair: &Pair| {
            self.indent_at(pair.value.span.start)
                .len()
                .saturating_sub(self.column())
        };
        self.pairs().iter().find(is_block_list).map_or(2, step)
    }

    /// The last line of a block pair, counting comments indented under it and blank lines that its value keeps.
    fn last_line(&self, pair: &Pair) -> usize {
        let column = self.indent_at(pair.key.span.start).len();
        let keeps_blanks = last_scalar(&pair.value).is_some_and(|text| text.ends_with("\n\n"));
        let belongs = |line: &usize| {
            let span = self.file.line_span(*line);
            let is_blank = self.file.slice(span).trim().is_empty();
            span.start < self.frontmatter.span.end
                && if is_blank {
                    keeps_blanks
                } else {
                    self.indent_at(span.start).len() > column
                }
        };
        let own = self.file.line_of(end_of(pair));
        (own + 1..).take_while(belongs).last().unwrap_or(own)
    }

    fn insert_after(&self, pair: &Pair, entries: &str) -> Edit {
        if self.is_flow() {
            insert(end_of(pair), format!(", {entries}"))
        } else {
            insert(
                self.file.line_span(self.last_line(pair) + 1).start,
                format!("{entries}\n"),
            )
        }
    }

    fn add_first(&self, entries: &[(&str, NewValue<'_>)]) -> Option<Edit> {
        let top = self.top();
        if self.level == KeyLevel::Top {
            let at = self.frontmatter.span.end;
            return (!self.is_flow())
                .then(|| insert(at, format!("{}\n", self.entries(entries, 0))));
        }
        let entries = self.entries(entries, top.column() + 2);
        let map = if self.is_flow() {
            format!(" {{{entries}}}")
        } else {
            format!("\n{entries}")
        };
        match (self.parent(), top.pairs().last()) {
            (Some(parent), _) => {
                let is_empty = matches!(
                    parent.value.value,
                    Value::Map(_)
                        | Value::Scalar {
                            kind: ScalarKind::Null,
                            ..
                        }
                );
                is_empty.then(|| top.replace_value(parent, &map))
            }
            (None, Some(last)) => {
                let indent = if top.is_flow() { 0 } else { top.column() };
                Some(top.insert_after(last, &format!("{:indent$}{METADATA}:{map}", "")))
            }
            (None, None) => (!top.is_flow())
                .then(|| insert(self.frontmatter.span.end, format!("{METADATA}:{map}\n"))),
        }
    }

    /// `written` is all that follows the colon. A comment after the old value stays a comment.
    fn replace_value(&self, pair: &Pair, written: &str) -> Edit {
        let (old, key_line_end) = (pair.value.span, self.line_end(pair.key.span.end));
        let is_block = matches!(
            pair.value.value,
            Value::Scalar {
                style: Style::Block,
                ..
            }
        );
        if !written.contains('\n')
            && !old.is_empty()
            && !is_block
            && (old.start < key_line_end || self.is_flow())
        {
            return Edit::replace(old, written.trim_start());
        }
        if self.is_flow() {
            return Edit::replace(
                Span::new(pair.key.span.end, pair.span().end),
                format!(":{written}"),
            );
        }
        let whole = Span::new(pair.key.span.end, self.line_end(end_of(pair)));
        let comments = self
            .frontmatter
            .comments
            .iter()
            .filter(|comment| whole.contains(comment.start));
        let comments: String = comments
            .map(|&comment| format!(" {}", self.file.slice(comment).trim_end()))
            .collect();
        let (first, rest) = written.split_at(written.find('\n').unwrap_or(written.len()));
        Edit::replace(whole, format!(":{first}{comments}{rest}"))
    }

    fn entries(&self, entries: &[(&str, NewValue<'_>)], column: usize) -> String {
        let (indent, separator) = if self.is_flow() {
            (0, ", ")
        } else {
            (column, "\n")
        };
        let entry = |&(key, value): &(&str, NewValue<'_>)| {
            format!(
                "{:indent$}{}:{}",
                "",
                yaml::quote_if_needed(key),
                self.written(value, column)
            )
        };
        entries
            .iter()
            .map(entry)
            .collect::<Vec<_>>()
            .join(separator)
    }

    /// What follows the colon of a key at `column`.
    fn written(&self, value: NewValue<'_>, column: usize) -> String {
        let is_flow = self.is_flow();
        let scalar = |text: &str| {
            format!(
                " {}",
                if is_flow {
                    in_flow(text)
                } else {
                    yaml::quote_if_needed(text)
                }
            )
        };
        match (value, self.level) {
            (NewValue::Typed(text), KeyLevel::Top)
                if matches!(
                    ScalarKind::of_plain(text),
                    ScalarKind::Number | ScalarKind::Bool
                ) =>
            {
                format!(" {text}")
            }
            (NewValue::Text(text) | NewValue::Typed(text), _) => scalar(text),
            (NewValue::List(items), KeyLevel::Top) if is_flow || items.is_empty() => {
                format!(
                    " [{}]",
                    items
                        .iter()
                        .map(|item| in_flow(item))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            (NewValue::List(items), KeyLevel::Top) => {
                let indent = column + self.list_step();
                items
                    .iter()
                    .map(|item| format!("\n{:indent$}-{}", "", scalar(item)))
                    .collect()
            }
            (NewValue::List(items), KeyLevel::Metadata) if is_flow => scalar(&items.join("\n")),
            (NewValue::List(items), KeyLevel::Metadata) => one_item_a_line(items, column),
        }
    }
}

/// `items` as one string: what follows the colon of a key at `column` in a block map.
pub fn one_item_a_line(items: &[String], column: usize) -> String {
    if items.len() < 2 || !items.iter().all(|item| fits_a_block(item)) {
        return format!(" {}", yaml::quote_if_needed(&items.join("\n")));
    }
    let indent = column + 2;
    items.iter().fold(" |-".to_owned(), |block, item| {
        format!("{block}\n{:indent$}{item}", "")
    })
}

fn insert(at: usize, text: String) -> Edit {
    Edit::replace(Span::empty(at), text)
}

/// The parser puts an empty block scalar on the line below its key.
fn end_of(pair: &Pair) -> usize {
    let is_block = matches!(
        pair.value.value,
        Value::Scalar {
            style: Style::Block,
            ..
        }
    );
    if is_block && pair.value.span.is_empty() {
        pair.key.span.end
    } else {
        pair.span().end
    }
}

fn last_scalar(node: &Node) -> Option<&str> {
    match &node.value {
        Value::Scalar { text, .. } => Some(text),
        Value::List(items) => last_scalar(items.last()?),
        Value::Map(pairs) => last_scalar(&pairs.last()?.value),
    }
}

fn in_flow(text: &str) -> String {
    if text.contains([',', '[', ']', '{', '}', ':', '?']) {
        yaml::quote(text)
    } else {
        yaml::quote_if_needed(text)
    }
}

/// Whether `line` can stand in a block scalar, which has no escapes.
fn fits_a_block(line: &str) -> bool {
    let quoted = yaml::quote(&line.replace(['"', '\\'], ""));
    !line.is_empty() && line == line.trim() && !quoted.contains('\\')
}

#[cfg(test)]
mod tests;
