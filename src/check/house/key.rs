//! A check's `key`, in whichever of JSON, YAML, TOML and frontmatter its file has.

use std::sync::Arc;

use crate::{
    catalog::{FileKind, OpenFile},
    rules::Finding,
    schema::{Constraints, Departure, Placeholders, opening},
    source::{SourceFile, Span, Spanned},
    syntax::{
        Document, FrontmatterError, json, toml,
        yaml::{self, Node, Value},
    },
};

pub fn check(
    file: OpenFile<'_>,
    source: &Arc<SourceFile>,
    key: &str,
    constraints: &Constraints,
    names: &Placeholders,
) -> Vec<Finding> {
    let key = KeyCheck {
        key,
        constraints,
        names,
        top: source.line_span(1),
    };
    let extension = file
        .path
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let departures = match extension.to_str() {
        Some("json" | "jsonc") => key.in_json(&source.text),
        Some("yaml" | "yml") => key.in_yaml(&source.text),
        Some("toml") => toml::parse(&source.text).map(|root| key.in_root(Some(&root))),
        _ => key.in_frontmatter(file, source),
    };
    match departures {
        Ok(departures) => departures
            .into_iter()
            .map(|departure| Finding::of_departure(source, departure))
            .collect(),
        // A rule of ours says what is wrong with these, and each check would say it again.
        Err(_)
            if matches!(
                file.kind,
                FileKind::Skill | FileKind::PluginManifest | FileKind::Marketplace
            ) =>
        {
            Vec::new()
        }
        Err(fault) => {
            let message = format!("`{}` cannot be checked: {}", key.key, fault.value);
            vec![Finding::new(
                source.at(fault.span),
                message,
                "mend the file's syntax",
            )]
        }
    }
}

struct KeyCheck<'a> {
    key: &'a str,
    constraints: &'a Constraints,
    names: &'a Placeholders,
    /// Where a key that is missing is reported.
    top: Span,
}

/// Or else why the file does not parse.
type Departures = Result<Vec<Departure>, Spanned>;

impl KeyCheck<'_> {
    fn in_json(&self, text: &str) -> Departures {
        let mut root = json::parse(&json::without_comments(text))?;
        json::drop_overridden(&mut root);
        Ok(self.in_root(Some(&root)))
    }

    fn in_yaml(&self, text: &str) -> Departures {
        let parsed = yaml::parse(text, Span::new(0, text.len()))
            .map_err(|error| Spanned::new(error.message, error.span))?;
        Ok(self.in_root(parsed.root.as_ref()))
    }

    fn in_frontmatter(&self, file: OpenFile<'_>, source: &Arc<SourceFile>) -> Departures {
        let parsed = match file.page {
            Some(page) => page.frontmatter.clone(),
            None => {
                Document::parse(Arc::clone(source))
                    .map_err(|error| Spanned::new(format!("the file {error}"), self.top))?
                    .frontmatter
            }
        };
        match parsed {
            Ok(frontmatter) => {
                Ok(self
                    .constraints
                    .check_key(&frontmatter.pairs, self.top, self.key, self.names))
            }
            Err(FrontmatterError::Absent) if file.kind != FileKind::Skill => Ok(self.in_root(None)),
            Err(FrontmatterError::Invalid(error)) => Err(Spanned::new(error.message, error.span)),
            Err(_) => Err(Spanned::new(
                "the file does not start with frontmatter between two `---` lines".to_owned(),
                self.top,
            )),
        }
    }

    /// In a file that is a list, each item has the key.
    fn in_root(&self, root: Option<&Node>) -> Vec<Departure> {
        let check = |node: Option<&Node>, top| {
            self.constraints
                .check_key(node.map_or(&[], Node::pairs), top, self.key, self.names)
        };
        match root.map(|root| &root.value) {
            Some(Value::List(items)) => items
                .iter()
                .flat_map(|item| check(Some(item), opening(item)))
                .collect(),
            _ => check(root, self.top),
        }
    }
}
