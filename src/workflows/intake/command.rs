use std::path::PathBuf;

use anyhow::Result;

use super::{FILE, check, gather, report, write};
use crate::{
    config::Severity,
    report::{HumanOrJson, ReportStyle, inert, json},
    source::{Files, paths},
    workflows::{
        Printout,
        stack::{Codebase, require_folder},
    },
};

/// Write .azure/requirements.json from a workspace's manifests, or check one
#[derive(clap::Args)]
pub struct IntakeArguments {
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

    /// Print a summary, or one JSON object
    #[arg(long, value_enum, default_value_t = HumanOrJson::Human)]
    format: HumanOrJson,
}

pub fn run(arguments: IntakeArguments, style: ReportStyle, out: &mut Printout) -> Result<()> {
    let (files, root) = (Files::default(), paths::absolute(&arguments.path));
    if arguments.check {
        let (workspace, file) = check::locate(&files, &root);
        let outcome = check::check(&files, workspace, &file)?;
        out.has_errors = outcome.count(Severity::Error) > 0;
        out.result = match arguments.format {
            HumanOrJson::Human => report::verdict(&outcome, &file, style),
            HumanOrJson::Json => json::render(&json::Findings::of(&outcome)),
        };
        return Ok(());
    }
    require_folder(&files, &root)?;
    let workspace = Codebase::scan(&files, &root);
    out.warn(&workspace.warnings);
    let prompt = arguments.prompt.unwrap_or_default();
    let intake = gather(&workspace, &prompt, jiff::Timestamp::now())?;
    out.warn(&intake.warnings);
    let (plan, replaced) = write(&files, &root, &intake.requirements, arguments.force)?;
    if arguments.diff {
        out.result = inert::lines(&plan.diff());
        return Ok(());
    }
    plan.apply()?;
    out.warn(&replaced);
    out.result = match arguments.format {
        HumanOrJson::Human => report::human(&intake, &root.join(FILE)),
        HumanOrJson::Json => report::as_json(&intake, &root.join(FILE)),
    };
    Ok(())
}
