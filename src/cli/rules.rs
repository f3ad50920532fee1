use std::path::Path;

use anyhow::{Error, Result};
use clap::ValueEnum;

use super::{Console, Status};
use crate::{
    catalog::Scope,
    check::{all_rules, find_rule},
    config::{Config, Flags},
    report::manual,
    source::Files,
};

/// List the rules, or explain one
#[derive(clap::Args)]
pub struct RulesArguments {
    /// A code such as V-06, or a name such as broken-link
    rule: Option<String>,

    #[arg(long, value_enum, default_value_t = ManualFormat::Human)]
    format: ManualFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum ManualFormat {
    Human,
    Markdown,
    Json,
}

pub fn run(arguments: RulesArguments, console: &Console) -> Result<Status> {
    let config = settings_here(console)?;
    let all = all_rules(&config);
    let find = |name| find_rule(name, &config).map_err(Error::msg);
    let chosen = arguments.rule.as_deref().map(find).transpose()?;
    console.print(&match (arguments.format, chosen) {
        (ManualFormat::Json, Some(rule)) => manual::as_json(&[rule]),
        (ManualFormat::Json, None) => manual::as_json(&all),
        (_, Some(rule)) => manual::page(rule),
        (ManualFormat::Human, None) => manual::list(&all),
        (ManualFormat::Markdown, None) => manual::reference(&all),
    })?;
    Ok(Status::Passed)
}

/// Settings that are broken must not hide the manual, which is where one looks to mend them.
fn settings_here(console: &Console) -> Result<Config> {
    let files = Files::default();
    let root = Scope::of(&files, Path::new("."))?.root;
    Config::load(&files, &root, &Flags::default()).or_else(|error| {
        console.note(&format!("The catalog's own checks are left out: {error}"));
        let without_settings = Flags {
            is_isolated: true,
            ..Flags::default()
        };
        Config::load(&files, &root, &without_settings)
    })
}
