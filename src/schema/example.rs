//! A value that passes, for `new` to write.

use regex_syntax::hir::{Class, Hir, HirKind};

use super::{
    Constraints, Placeholders,
    constraints::{Literal, TypeName},
};
use crate::{
    source::Span,
    syntax::{json, yaml},
};

/// Tried first, as they read better than what a pattern yields.
const STAND_INS: [&str; 3] = ["TODO", "todo", "0.1.0"];
const MAX_EXAMPLE_LENGTH: usize = 1024;

impl Constraints {
    /// A value that passes, as one line of YAML. `None` if none is found.
    pub fn legal_value(&self, names: &Placeholders) -> Option<String> {
        let least = self.min_length.unwrap_or(1).clamp(1, MAX_EXAMPLE_LENGTH);
        let scalars = self.candidates(least, names);
        let mut written = scalars.into_iter().map(|scalar| match self.type_name {
            Some(TypeName::List) => {
                // What is plain on a line of its own may end an item between brackets.
                let is_safe =
                    scalar.starts_with('"') || !scalar.contains([',', '[', ']', '{', '}']);
                let item = if is_safe {
                    scalar
                } else {
                    json::quote(&scalar)
                };
                format!("[{}]", vec![item; least].join(", "))
            }
            Some(TypeName::Map) => {
                let pairs: Vec<String> = (1..=least)
                    .map(|number| format!("key{number}: TODO"))
                    .collect();
                format!("{{ {} }}", pairs.join(", "))
            }
            _ => scalar,
        });
        written.find(|text| self.accepts(text, names))
    }

    /// Scalars as YAML writes them, the likeliest first.
    fn candidates(&self, least: usize, names: &Placeholders) -> Vec<String> {
        let quoted = |text: &str| match self.type_name {
            Some(TypeName::Number | TypeName::Bool) => text.to_owned(),
            _ => yaml::quote_if_needed(text).to_string(),
        };
        if let Some(literals) = self.literals() {
            let written = |literal: &Literal| match literal {
                Literal::Text(text) => quoted(&names.fill(text)),
                _ => literal.to_string(),
            };
            return literals.iter().map(written).collect();
        }
        let mut texts: Vec<String> = match self.type_name {
            Some(TypeName::Bool) => vec!["false".to_owned(), "true".to_owned()],
            Some(TypeName::Number) => vec!["1".repeat(least)],
            _ => {
                let filler = format!("{:.<least$.least$}", STAND_INS[0]);
                STAND_INS
                    .into_iter()
                    .map(str::to_owned)
                    .chain([filler])
                    .collect()
            }
        };
        let regex = self
            .pattern
            .as_ref()
            .and_then(|pattern| pattern.regex(names));
        if let Some(tree) = regex.and_then(|regex| regex_syntax::parse(regex.as_str()).ok()) {
            let shortest = text_matching(&tree, &mut 0);
            let mut lacking = least.saturating_sub(shortest.chars().count());
            texts.extend([shortest, text_matching(&tree, &mut lacking)]);
        }
        texts.iter().map(|text| quoted(text)).collect()
    }

    /// Whether `text`, one line of YAML, passes.
    pub fn accepts(&self, text: &str, names: &Placeholders) -> bool {
        let root = yaml::parse(text, Span::new(0, text.len()))
            .ok()
            .and_then(|parsed| parsed.root);
        root.is_some_and(|value| {
            !value.is_blank() && self.check_value(&value, "", names).is_empty()
        })
    }
}

/// A short text that `tree` matches. Repetitions go beyond their least count until `lacking` characters are made up.
fn text_matching(tree: &Hir, lacking: &mut usize) -> String {
    match tree.kind() {
        HirKind::Empty | HirKind::Look(_) => String::new(),
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(class) => readable_member(class).map(String::from).unwrap_or_default(),
        HirKind::Capture(group) => text_matching(&group.sub, lacking),
        HirKind::Concat(parts) => parts
            .iter()
            .map(|part| text_matching(part, lacking))
            .collect(),
        HirKind::Alternation(choices) => text_matching(&choices[0], lacking),
        HirKind::Repetition(repetition) => {
            let once = text_matching(&repetition.sub, &mut 0);
            let width = once.chars().count().max(1);
            let spare = repetition
                .max
                .map_or(usize::MAX, |most| (most - repetition.min) as usize);
            let extra = lacking.div_ceil(width).min(spare);
            *lacking = lacking.saturating_sub(extra * width);
            once.repeat(repetition.min as usize + extra)
        }
    }
}

fn readable_member(class: &Class) -> Option<char> {
    let ranges: Vec<(char, char)> = match class {
        Class::Unicode(class) => class
            .iter()
            .map(|range| (range.start(), range.end()))
            .collect(),
        Class::Bytes(class) => class
            .iter()
            .map(|range| (range.start().into(), range.end().into()))
            .collect(),
    };
    let is_member = |c: &char| {
        ranges
            .iter()
            .any(|(first, last)| (first..=last).contains(&c))
    };
    let mut preferred = ['x', 'X', '1'].into_iter().chain(' '..='~');
    preferred
        .find(is_member)
        .or(ranges.first().map(|&(first, _)| first))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn each_kind_of_constraint_gets_a_value_that_passes() {
        let names = Placeholders::new(Path::new("skills/a.b"), Path::new("SKILL.md"));
        for (table, expected) in [
            ("", Some("TODO")),
            ("values = ['low', 'high']", Some("low")),
            ("values = ['1.0']", Some("\"1.0\"")),
            ("equals = '{folder}/{file}'", Some("a.b/SKILL")),
            ("type = 'bool'", Some("false")),
            ("type = 'number'", Some("1")),
            ("type = 'map'", Some("{ key1: TODO }")),
            (
                "type = 'list'\nvalues = ['a, b']\nmin-length = 2",
                Some("[\"a, b\", \"a, b\"]"),
            ),
            ("min-length = 6", Some("TODO..")),
            ("max-length = 2", Some("T")),
            (r"pattern = '^\d+\.\d+\.\d+$'", Some("\"0.1.0\"")),
            (r"pattern = '^@[a-z]+/{folder}$'", Some("\"@x/a.b\"")),
            ("pattern = '^T-[0-9]+$'\nmin-length = 5", Some("T-111")),
            ("pattern = '^abc$'\nmax-length = 2", None),
        ] {
            let constraints: Constraints = toml::from_str(table).unwrap();
            assert_eq!(
                constraints.legal_value(&names).as_deref(),
                expected,
                "{table}"
            );
        }
    }
}
