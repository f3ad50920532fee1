//! Holds a skill to `[keys]`.

use crate::{
    catalog::{Page, Skill},
    rules::Finding,
    schema::{Constraints, Placeholders},
    syntax::{
        Frontmatter,
        yaml::{Node, Pair, ScalarKind, Style, Value},
    },
};

pub fn check(
    skill: &Skill,
    page: &Page,
    frontmatter: &Frontmatter,
    key: &str,
    declared: &Constraints,
) -> Vec<Finding> {
    let names = Placeholders::new(&skill.folder, page.path());
    let departures = match frontmatter.get_or_in_metadata(key) {
        // The specification allows only strings under `metadata:`, so any other type is written as one there.
        Some(pair) if frontmatter.get(key).is_none() && pair.value.as_str().is_some() => {
            let is_list = declared.is_for_list()
                || (declared.type_name.is_none() && declared.values.is_some());
            let pair = if is_list && !pair.value.is_blank() {
                &one_item_a_line(pair)
            } else {
                pair
            };
            declared.without_type().check_pair(pair, key, &names)
        }
        Some(pair) => declared.check_pair(pair, key, &names),
        None => declared.check_key(&frontmatter.pairs, page.top().span, key, &names),
    };
    let mut findings = Vec::new();
    for mut departure in departures {
        departure.message.push_str(" (`[keys]` in skillkit.toml)");
        findings.push(Finding::of_departure(&page.file, departure));
    }
    findings
}

/// `pair` with the lines of its string as a list.
fn one_item_a_line(pair: &Pair) -> Pair {
    let span = pair.value.span;
    // Each item has the whole string's span, and no fix replaces a block.
    let item = |line: &str| Node {
        value: Value::Scalar {
            text: line.trim().into(),
            kind: ScalarKind::String,
            style: Style::Block,
        },
        span,
    };
    let lines = pair.value.text().unwrap_or_default().lines();
    let items = lines
        .filter(|line| !line.trim().is_empty())
        .map(item)
        .collect();
    Pair {
        key: pair.key.clone(),
        value: Node {
            value: Value::List(items),
            span,
        },
    }
}
