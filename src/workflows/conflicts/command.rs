use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use super::{Analysis, ConflictType, report, saving::plan_saving, sources::SpecSelection};
use crate::{
    report::inert,
    source::{Files, paths},
    text::{Terms, phrasing::counted},
    workflows::Printout,
};

/// Find requirements that clash or repeat, across and within feature specs
#[derive(clap::Args)]
pub struct ConflictsArguments {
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

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: ConflictsFormat,

    /// Print the change to REQUIREMENT_DUPLICATES.md and write nothing
    #[arg(long, conflicts_with = "format")]
    diff: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum ConflictsFormat {
    /// The conflict report
    #[default]
    #[value(alias = "human")]
    Markdown,
    /// One JSON object; no file is written
    Json,
}

/// None is `Duplicate`. Duplicates have a report of their own, so it selects no conflict.
#[derive(Clone, Copy, PartialEq)]
struct ChosenType(Option<ConflictType>);

fn parse_type(text: &str) -> Result<ChosenType, String> {
    let name = text.replace([' ', '-', '_'], "");
    let mut types = ConflictType::ALL.into_iter();
    match types.find(|kind| kind.name().eq_ignore_ascii_case(&name)) {
        None if !name.eq_ignore_ascii_case("Duplicate") => {
            let names = ConflictType::ALL.map(ConflictType::name);
            Err(format!("choose from {} or Duplicate", names.join(", ")))
        }
        found => Ok(ChosenType(found)),
    }
}

fn parse_subject(text: &str) -> Result<String, &'static str> {
    if Terms::of(text).is_empty() {
        Err("name a subject, such as \"refund approval\"")
    } else {
        Ok(text.to_owned())
    }
}

pub fn run(arguments: ConflictsArguments, out: &mut Printout) -> Result<()> {
    let selection = SpecSelection {
        path: paths::absolute(&arguments.path),
        features: arguments.features,
        decisions: arguments.decisions.as_deref().map(paths::absolute),
    };
    let files = Files::default();
    let mut analysis = Analysis::of(&files, &selection)?;
    out.warn(&analysis.warnings);
    let shown = paths::display(&selection.path);
    anyhow::ensure!(
        analysis.spec_count > 0,
        "no spec in `{shown}` could be read"
    );
    let types = &arguments.types;
    if !types.is_empty() {
        analysis
            .conflicts
            .retain(|conflict| types.contains(&ChosenType(Some(conflict.kind))));
    }
    let about = arguments.about.as_deref();
    let found = about.map(|subject| analysis.narrow_to(subject));
    if arguments.format == ConflictsFormat::Json {
        out.result = report::json(&analysis, found.as_deref());
    } else if let Some((subject, found)) = about.zip(found) {
        out.result = report::about(&analysis, subject, &found);
    } else {
        let folder = selection.folder(&files);
        report_and_save(&analysis, &files, folder, arguments.diff, out)?;
    }
    Ok(())
}

fn report_and_save(
    analysis: &Analysis,
    files: &Files,
    folder: &Path,
    is_preview: bool,
    out: &mut Printout,
) -> Result<()> {
    if !is_preview {
        out.result = report::markdown(analysis);
    }
    let saving = plan_saving(files, folder, report::duplicates(analysis, folder))?;
    let target = paths::display(&saving.target);
    if is_preview {
        out.result = inert::lines(&saving.plan.diff());
    } else {
        saving.plan.apply()?;
        let duplicates = counted(analysis.duplicates.len(), "duplicate");
        out.notes.push(format!("{duplicates} listed in {target}"));
    }
    if let Some(backup) = saving.backup.as_deref().map(paths::display) {
        let verb = if is_preview { "would be" } else { "is" };
        out.notes.push(format!(
            "`{target}` was edited, or was not written by skillkit; its content {verb} kept as `{backup}`"
        ));
    }
    Ok(())
}
