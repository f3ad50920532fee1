use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use super::{Console, Status};
use crate::{
    report,
    source::{Files, paths},
    text::{Terms, phrasing::counted, phrasing::series},
    workflows::conflicts::{self, Analysis, ConflictType, Scope},
};

/// Find requirements that clash or repeat, across and within feature specs
#[derive(clap::Args)]
pub struct Arguments {
    /// Where to look for `spec.md` in numbered feature folders; REQUIREMENT_DUPLICATES.md is written here
    #[arg(default_value = ".")]
    path: PathBuf,

    /// Only these features, by number or folder name, such as 001,004
    #[arg(long = "feature", value_name = "LIST", value_delimiter = ',')]
    features: Vec<String>,

    /// Only these types: Direct, Priority, DataModel, RBAC, Flow, Tenant, Retention, Versioning, Terminology, Duplicate
    #[arg(long = "type", value_name = "LIST", value_delimiter = ',', value_parser = parse_type)]
    types: Vec<ChosenType>,

    /// List the statements on one subject across all specs, best first, and write nothing
    #[arg(long, value_name = "TEXT", value_parser = parse_subject, conflicts_with = "diff")]
    about: Option<String>,

    /// The authoritative decisions [default: .github/copilot-instructions.md and a Spec Kit constitution]
    #[arg(long, value_name = "FILE")]
    decisions: Option<PathBuf>,

    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Print the change to REQUIREMENT_DUPLICATES.md and write nothing
    #[arg(long, conflicts_with = "format")]
    diff: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    /// The conflict report
    #[default]
    #[value(alias = "human")]
    Markdown,
    /// One JSON object; no file is written
    Json,
}

/// None is `Duplicate`. Duplicates have a report of their own, so it selects no conflict.
#[derive(Clone, Copy)]
struct ChosenType(Option<ConflictType>);

fn parse_type(text: &str) -> Result<ChosenType, String> {
    let name = text.replace([' ', '-', '_'], "");
    let known = ConflictType::all()
        .map(|kind| (kind.name(), Some(kind)))
        .into_iter()
        .chain([("Duplicate", None)]);
    let found = known
        .clone()
        .find(|(known, _)| known.eq_ignore_ascii_case(&name));
    let names = || series(known.map(|(name, _)| name), "or");
    found
        .map(|(_, kind)| ChosenType(kind))
        .ok_or_else(|| format!("choose from {}", names()))
}

fn parse_subject(text: &str) -> Result<String, &'static str> {
    if Terms::of(text).is_empty() {
        Err("name a subject, such as \"refund approval\"")
    } else {
        Ok(text.to_owned())
    }
}

pub fn run(arguments: Arguments, console: &Console) -> Result<Status> {
    let Arguments {
        path,
        features,
        types,
        about,
        decisions,
        format,
        diff,
    } = arguments;
    let scope = Scope {
        path: paths::absolute(&path),
        features,
        decisions: decisions.as_deref().map(paths::absolute),
    };
    let files = Files::default();
    let mut analysis = Analysis::of(&files, &scope)?;
    analysis
        .warnings
        .iter()
        .for_each(|warning| console.note(&format!("warning: {warning}")));
    anyhow::ensure!(
        analysis.spec_count > 0,
        "no spec in `{}` could be read",
        paths::display(&scope.path)
    );
    if !types.is_empty() {
        analysis.keep_kinds(
            &types
                .iter()
                .filter_map(|chosen| chosen.0)
                .collect::<Vec<_>>(),
        );
    }
    let found = about.as_deref().map(|subject| analysis.narrow_to(subject));
    match (format, about.zip(found.as_deref())) {
        (Format::Json, _) => {
            console.print(&report::conflicts::json(&analysis, found.as_deref()))?
        }
        (_, Some((subject, found))) => {
            console.print(&report::conflicts::about(&analysis, &subject, found))?
        }
        (_, None) => report_and_save(&analysis, &files, scope.folder(&files), diff, console)?,
    }
    Ok(Status::Passed)
}

fn report_and_save(
    analysis: &Analysis,
    files: &Files,
    folder: &Path,
    diff: bool,
    console: &Console,
) -> Result<()> {
    if !diff {
        console.print(&report::conflicts::markdown(analysis))?;
    }
    let saving = conflicts::plan_saving(
        files,
        folder,
        report::conflicts::duplicates(analysis, folder),
    )?;
    let target = paths::display(&saving.target);
    if diff {
        console.print_text(&saving.plan.diff())?;
    } else {
        saving.plan.apply()?;
    }
    if let Some(backup) = saving.backup.as_deref().map(paths::display) {
        let verb = if diff { "would be" } else { "is" };
        console.note(&format!(
            "`{target}` was not written by skillkit; its content {verb} kept as `{backup}`"
        ));
    }
    if !diff {
        console.note(&format!(
            "{} listed in {target}",
            counted(analysis.duplicates.len(), "duplicate")
        ));
    }
    Ok(())
}
