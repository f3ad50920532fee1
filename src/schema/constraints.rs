//! What `skillkit.toml` asks of the value of one key.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Departure, Placeholders, Schema, key::below, opening, pattern::Pattern};
use crate::{
    source::Span,
    syntax::yaml::{Node, Pair, Value},
};

/// What a key must hold. An empty table only makes the key known.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "kebab-case",
    expecting = "a table, such as `{}` or `{ required = true }`"
)]
pub struct Constraints {
    /// Whether the key must be there, with a value.
    pub required: bool,
    /// The type of its value.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<TypeName>,
    /// The values that it may have; in a list, that each item may have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<Literal>>,
    /// A regular expression that must find a match in the value; in a list, in each item.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub pattern: Option<Pattern>,
    /// The fewest characters that the value may have; for a list, the fewest items.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<usize>,
    /// The most characters that the value may have; for a list, the most items.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<usize>,
    /// The one value that it may have. `{folder}` and `{file}` stand for the names of the folder and the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub equals: Option<Literal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum TypeName {
    Text,
    Number,
    Bool,
    List,
    Map,
}

impl TypeName {
    fn schema(self) -> Schema<'static> {
        match self {
            Self::Text => Schema::Scalar,
            Self::Number => Schema::Number,
            Self::Bool => Schema::Bool,
            Self::List => Schema::ListOf(&Schema::Any),
            Self::Map => Schema::Map,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "a value is a string, a whole number, `true` or `false`"
)]
pub enum Literal {
    Text(String),
    Number(i64),
    Bool(bool),
}

impl fmt::Display for Literal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(out),
            Self::Number(number) => number.fmt(out),
            Self::Bool(truth) => truth.fmt(out),
        }
    }
}

impl Constraints {
    /// Where the value of `key` among `pairs` departs from these. A missing key is reported at `top`.
    ///
    /// Dots go down into maps, and into every item of a list on the way. A key whose own name has dots comes first.
    pub fn check_key(
        &self,
        pairs: &[Pair],
        top: Span,
        key: &str,
        names: &Placeholders,
    ) -> Vec<Departure> {
        self.check_below(pairs, top, "", key, names)
    }

    fn check_below(
        &self,
        pairs: &[Pair],
        top: Span,
        above: &str,
        key: &str,
        names: &Placeholders,
    ) -> Vec<Departure> {
        let find = |name: &str| pairs.iter().find(|pair| pair.name() == name);
        if let Some(pair) = find(key) {
            return self.check_pair(pair, &below(above, key), names);
        }
        let step = key
            .match_indices('.')
            .find_map(|(dot, _)| Some((find(&key[..dot])?, &key[dot + 1..])));
        let Some((parent, rest)) = step else {
            let missing = || Departure::missing(top, &below(above, key), self.help(names));
            return self.required.then(missing).into_iter().collect();
        };
        let above = below(above, parent.name());
        let Value::List(items) = &parent.value.value else {
            return self.check_below(parent.value.pairs(), parent.key.span, &above, rest, names);
        };
        let mut found = Vec::new();
        for item in items {
            found.extend(self.check_below(item.pairs(), opening(item), &above, rest, names));
        }
        found
    }

    /// Where the value of `pair` departs from these. A blank value mostly counts as none.
    pub fn check_pair(&self, pair: &Pair, label: &str, names: &Placeholders) -> Vec<Departure> {
        // Someone who asks for a length or a form does not mean `""` to pass.
        let has_form = self.min_length.is_some() || self.pattern.is_some() || self.equals.is_some();
        if !pair.value.is_blank() || (has_form && !self.required && pair.value.as_str().is_some()) {
            return self.check_value(&pair.value, label, names);
        }
        let empty = || Departure::empty(pair.key.span, label, self.help(names));
        self.required.then(empty).into_iter().collect()
    }

    pub(super) fn check_value(
        &self,
        value: &Node,
        label: &str,
        names: &Placeholders,
    ) -> Vec<Departure> {
        if let Some(type_name) = self.type_name
            && !type_name.schema().has_type_of(value)
        {
            return type_name.schema().departures(value, label);
        }
        let mut found = Vec::new();
        let lengths = [
            self.min_length.map(Schema::MinLength),
            self.max_length.map(Schema::MaxLength),
        ];
        for schema in lengths.into_iter().flatten() {
            found.extend(schema.departures(value, label));
        }

        let allowed = self.allowed(names);
        let regex = self
            .pattern
            .as_ref()
            .and_then(|pattern| pattern.regex(names));
        let of_each_item = [
            allowed.as_deref().map(Schema::Among),
            regex.as_deref().map(Schema::Matching),
        ];
        let items = match &value.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(value),
        };
        for item in items {
            let mut departures = of_each_item
                .iter()
                .flatten()
                .flat_map(|schema| schema.departures(item, label));
            found.extend(departures.next());
        }
        found
    }

    /// The only values that pass, if `equals` or `values` names them.
    pub fn allowed(&self, names: &Placeholders) -> Option<Vec<String>> {
        let filled = self
            .literals()?
            .iter()
            .map(|value| names.fill(&value.to_string()));
        Some(filled.collect())
    }

    pub(super) fn literals(&self) -> Option<&[Literal]> {
        self.equals
            .as_ref()
            .map(std::slice::from_ref)
            .or(self.values.as_deref())
    }

    fn help(&self, names: &Placeholders) -> String {
        let regex = self
            .pattern
            .as_ref()
            .and_then(|pattern| pattern.regex(names));
        let wanted = match (self.allowed(names), regex, self.type_name) {
            (Some(allowed), ..) => Schema::Among(&allowed).describe(),
            (None, Some(regex), _) => Schema::Matching(&regex).describe(),
            (None, None, type_name) => type_name.map_or(Schema::Any, TypeName::schema).describe(),
        };
        format!("set it to {wanted}")
    }

    /// Whether any value could fail.
    pub fn asks_anything(&self) -> bool {
        self.required
            || self.type_name.is_some()
            || self.literals().is_some()
            || self.pattern.is_some()
            || self.min_length.or(self.max_length).is_some()
    }

    /// Why no value could pass, as the rest of a sentence that starts with the key.
    pub fn contradiction(&self) -> Option<&'static str> {
        let is_map = self.type_name == Some(TypeName::Map);
        if self.values.as_ref().is_some_and(Vec::is_empty) {
            Some("has no `values`, so nothing could pass")
        } else if self.values.is_some() && self.equals.is_some() {
            Some("has both `values` and `equals`; remove one of the two")
        } else if is_map && self.values.is_some() {
            Some("is a map, which cannot be one of `values`; remove one of the two")
        } else if is_map && (self.equals.is_some() || self.pattern.is_some()) {
            Some("is a map, which has no text for `equals` or `pattern`; remove one of the two")
        } else if self
            .min_length
            .zip(self.max_length)
            .is_some_and(|(least, most)| least > most)
        {
            Some("has a `min-length` above its `max-length`, so nothing could pass")
        } else {
            None
        }
    }

    /// The same for a value that can only be a string, as those under a skill's `metadata:` are.
    pub fn without_type(&self) -> Self {
        Self {
            type_name: None,
            ..self.clone()
        }
    }

    pub fn is_for_list(&self) -> bool {
        self.type_name == Some(TypeName::List)
    }
}
