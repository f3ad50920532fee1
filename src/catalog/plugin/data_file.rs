//! A file of JSON or TOML, as a host reads it.

use std::sync::Arc;

use crate::{
    hosts::DataSyntax,
    source::{SourceFile, Span, Spanned},
    syntax::{
        json, toml,
        yaml::{Node, Value},
    },
};

#[derive(Debug)]
pub struct DataFile {
    pub source: Arc<SourceFile>,
    pub root: Result<Node, Spanned>,
    /// Keys that count for nothing, as the same object gives them again.
    pub overridden: Vec<Spanned>,
}

impl DataFile {
    pub fn parse(source: Arc<SourceFile>, syntax: DataSyntax) -> Self {
        let text = &source.text;
        let mut root = match syntax {
            DataSyntax::OptionalJson | DataSyntax::Jsonc if text.trim().is_empty() => Ok(Node {
                value: Value::Map(Vec::new()),
                span: Span::empty(0),
            }),
            DataSyntax::Json | DataSyntax::MarkedJson | DataSyntax::OptionalJson => {
                json::parse(text)
            }
            DataSyntax::CommentedJson => json::parse(&json::without_comments(text)),
            DataSyntax::Jsonc => json::parse_jsonc(text),
            DataSyntax::Toml => toml::parse(text),
        };
        let overridden = root.as_mut().map(json::drop_overridden).unwrap_or_default();
        Self {
            source,
            root,
            overridden,
        }
    }
}
