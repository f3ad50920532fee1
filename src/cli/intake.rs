use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Console, Format, Status};
use crate::{
    config::Severity,
    report,
    source::{Files, paths},
    workflows::{
        intake,
        stack::{Workspace, require_folder},
    },
};

/// Write .azure/requirements.json from a workspace's manifests, or check one
#[derive(clap::Args)]
pub struct Arguments {
    /// The workspace; with `--check`, the file itself will also do
    #[arg(default_value = ".")]
    path: PathBuf,

    /// What the user wants to build, in their own words
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,

    /// Replace a file that holds confirmed answers
    #[arg(long)]
    force: bool,

    /// Check the existing file against the form's contract, and write nothing
    #[arg(long, conflicts_with_all = ["prompt", "force", "diff"])]
    check: bool,

    /// Print the changes and write nothing
    #[arg(long, conflicts_with = "format")]
    diff: bool,

    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

pub fn run(arguments: Arguments, console: &Console) -> Result<Status> {
    let Arguments {
        path,
        prompt,
        force,
        check: is_check,
        diff,
        format,
    } = arguments;
    let (files, root) = (Files::default(), paths::absolute(&path));
    if is_check {
        return check(&files, &root, format, console);
    }
    require_folder(&files, &root)?;
    let workspace = Workspace::scan(&files, &root);
    workspace
        .warnings
        .iter()
        .for_each(|warning| console.note(&format!("warning: {warning}")));
    let intake = intake::gather(
        &workspace,
        prompt.as_deref().unwrap_or_default(),
        jiff::Timestamp::now(),
    )?;
    intake
        .warnings
        .iter()
        .for_each(|warning| console.note(&format!("warning: {warning}")));
    let plan = intake::write(&files, &root, &intake.requirements, force)?;
    if diff {
        return console.carry_out(&plan, true).map(|()| Status::Passed);
    }
    let replaced = intake::replacement_warning(&files, &root, &intake.requirements);
    plan.apply()?;
    let written = root.join(intake::FILE);
    replaced
        .iter()
        .for_each(|warning| console.note(&format!("warning: {warning}")));
    console.print(&match format {
        Format::Human => report::intake::human(&intake, &written),
        Format::Json => report::intake::as_json(&intake, &written),
    })?;
    Ok(Status::Passed)
}

fn check(files: &Files, path: &Path, format: Format, console: &Console) -> Result<Status> {
    let (workspace, file) = intake::locate(files, path);
    let outcome = intake::check(files, workspace, &file)?;
    console.print(&match format {
        Format::Human => report::intake::verdict(&outcome, &file, console.style),
        Format::Json => report::render(&outcome, report::Format::Json, console.style),
    })?;
    Ok(if outcome.count(Severity::Error) > 0 {
        Status::Failed
    } else {
        Status::Passed
    })
}
