use anyhow::{Error, Result};
use clap::ValueEnum;

use super::{Console, Status};
use crate::{
    report::manual,
    rules::{self, RULES},
};

/// List the rules, or explain one
#[derive(clap::Args)]
pub struct Arguments {
    /// A code such as V-06, or a name such as broken-link
    rule: Option<String>,

    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Human,
    Markdown,
    Json,
}

pub fn run(arguments: Arguments, console: &Console) -> Result<Status> {
    let chosen = arguments
        .rule
        .as_deref()
        .map(rules::find)
        .transpose()
        .map_err(Error::msg)?;
    console.print(&match (arguments.format, chosen) {
        (Format::Json, _) => manual::as_json(chosen.as_ref().map_or(RULES, std::slice::from_ref)),
        (_, Some(rule)) => manual::page(rule),
        (Format::Human, None) => manual::list(RULES),
        (Format::Markdown, None) => manual::reference(RULES),
    })?;
    Ok(Status::Passed)
}
