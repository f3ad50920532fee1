//! Holds a skill to `[keys]`.

use crate::{
    catalog::Page,
    config::{DeclaredKey, KeyType},
    rules::Finding,
    syntax::{
        Frontmatter,
        yaml::{Node, Pair, ScalarKind, Value},
    },
    text::{
        nearest,
        phrasing::{clip, code_series},
    },
};

pub fn check(
    page: &Page,
    frontmatter: &Frontmatter,
    key: &str,
    declared: &DeclaredKey,
) -> Vec<Finding> {
    let at_top = frontmatter.get(key);
    let pair = frontmatter.get_or_in_metadata(key);
    let Some(pair) = pair.filter(|pair| !pair.value.is_blank()) else {
        let (place, state) = pair.map_or((page.top(), "missing"), |pair| {
            (page.at(pair.key.span), "empty")
        });
        let help = declared
            .values
            .as_ref()
            .map_or("give it a value".to_owned(), |_| one_of(&allowed(declared)));
        let finding = Finding::new(
            place,
            format!("`{key}` is {state}, and `[keys]` requires it"),
            help,
        )
        .about(key);
        return declared.required.then_some(finding).into_iter().collect();
    };
    // The specification allows only strings under `metadata:`, so a list or a boolean is written as one there.
    let is_portable = at_top.is_none() && pair.value.as_str().is_some();
    match wrong_type(page, pair, declared).filter(|_| !is_portable) {
        Some(finding) => vec![finding],
        None => wrong_values(page, pair, declared),
    }
}

fn wrong_type(page: &Page, pair: &Pair, declared: &DeclaredKey) -> Option<Finding> {
    let value = &pair.value;
    let (is_right, expected) = match declared.value_type {
        Some(KeyType::Text) => (value.text().is_some(), "text"),
        Some(KeyType::List) => (matches!(value.value, Value::List(_)), "a list"),
        Some(KeyType::Bool) => (value.kind() == Some(ScalarKind::Bool), "`true` or `false`"),
        Some(KeyType::Map) => (value.is_map(), "a map"),
        None => (
            declared.values.is_none() || !value.is_map(),
            "one of its `values`",
        ),
    };
    let message = format!(
        "`{}` is {}, but `[keys]` asks for {expected}",
        pair.name(),
        value.describe()
    );
    (!is_right).then(|| {
        Finding::new(
            page.at(pair.value.span),
            message,
            format!("write it as {expected}"),
        )
        .about(pair.name())
    })
}

fn wrong_values(page: &Page, pair: &Pair, declared: &DeclaredKey) -> Vec<Finding> {
    let allowed = allowed(declared);
    let nodes = std::iter::once(&pair.value)
        .chain(pair.value.items())
        .filter(|_| !allowed.is_empty());
    let typed = nodes.flat_map(|node| {
        node.text()
            .unwrap_or_default()
            .lines()
            .map(move |line| (node, line.trim()))
    });
    let report = |(node, typed): (&Node, &str)| {
        let help = nearest(typed, &allowed).map_or_else(
            || one_of(&allowed),
            |meant| format!("did you mean `{meant}`?"),
        );
        Finding::new(
            page.at(node.span),
            format!("`{}` is not a value of `{}`", clip(typed, 60), pair.name()),
            help,
        )
        .about(format!("{}: {typed}", pair.name()))
    };
    typed
        .filter(|(_, typed)| !allowed.iter().any(|known| known == typed))
        .map(report)
        .collect()
}

fn allowed(declared: &DeclaredKey) -> Vec<String> {
    declared
        .values
        .iter()
        .flatten()
        .map(ToString::to_string)
        .collect()
}

fn one_of(allowed: &[String]) -> String {
    format!("write {}", code_series(allowed, "or"))
}
