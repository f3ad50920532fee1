use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Console, Status, discard, target::TargetFlags};
use crate::{
    audit::{Audit, Commands},
    catalog::{Catalog, Scope, Slot},
    change::{Plan, Step, is_unchanged_report, with_checksum},
    check::Past,
    config::Flags,
    report::{
        ReportStyle,
        audit::{AuditFormat, listings, render},
    },
    ship::StaleCopies,
    source::{Files, ReadError, paths},
};

/// Report on a catalog's health, overlaps and context cost, and what to fix first
#[derive(clap::Args)]
pub struct AuditArguments {
    /// A catalog, or a part of one
    #[arg(default_value = ".")]
    path: PathBuf,

    #[command(flatten)]
    target: TargetFlags,

    /// Start with what has changed since this Git revision, and list only new findings
    #[arg(long, value_name = "REF")]
    since: Option<String>,

    /// Print each host's list of skills as its model gets it, in place of the report
    #[arg(long, conflicts_with_all = ["since", "format", "output"])]
    listing: bool,

    /// [default: by the extension of --output, or else human]
    #[arg(long, value_enum)]
    format: Option<AuditFormat>,

    /// Write the report to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Let --output replace a file that is not an earlier report
    #[arg(long, requires = "output")]
    force: bool,

    /// Print what --output would change, and write nothing
    #[arg(long, requires = "output")]
    diff: bool,
}

pub fn run(arguments: AuditArguments, console: &Console) -> Result<Status> {
    let (files, flags) = (Files::default(), Flags::from(arguments.target));
    let catalog = Catalog::load(
        &files,
        Scope::within_project(&files, &arguments.path)?,
        &flags,
    )?
    .with_content()?;
    let mut copies = StaleCopies::of(&catalog);
    let catalog = copies.add_edited_to(catalog);
    if arguments.listing {
        console.print(&listings(&catalog))?;
        return Ok(Status::Passed);
    }
    let commands = Commands::new(&arguments.path, &flags, arguments.since.as_deref());
    let audit = match &arguments.since {
        Some(revision) => {
            let past = Past::load(&catalog, revision, &flags)?;
            copies.keep_changed(&past.changed_files);
            Audit::since(&catalog, &copies, commands, past)?
        }
        None => Audit::of(&catalog, &copies, commands)?,
    };
    let format = arguments
        .format
        .or_else(|| format_of(arguments.output.as_ref()?))
        .unwrap_or(AuditFormat::Human);
    match &arguments.output {
        None => console.print(&render(&audit, format, console.style))?,
        Some(output) => {
            let report = render(&audit, format, ReportStyle { color: false });
            let plan = plan(
                &files,
                &catalog,
                &paths::absolute(output),
                report,
                arguments.force,
            )?;
            console.carry_out(&plan, arguments.diff)?;
        }
    }
    if catalog.files.is_sparse() {
        console.note(crate::report::SPARSE_CHECKOUT);
    }
    if catalog.is_profile_presumed() {
        console.note("With `--profile catalog`, the report also counts the keys and files that `--fix` can add.");
    }
    if catalog.may_want_standard() {
        console.note("No skill here uses the catalog's keys. For plain Agent Skills, pass `--profile standard`.");
    }
    let has_crashed = console.note_crashes(&audit.outcome.crashes);
    drop(audit);
    discard((files, catalog));
    Ok(if has_crashed {
        Status::CouldNotRun
    } else {
        Status::Passed
    })
}

fn format_of(output: &Path) -> Option<AuditFormat> {
    match output.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "html" | "htm" => Some(AuditFormat::Html),
        "md" | "markdown" => Some(AuditFormat::Markdown),
        "json" => Some(AuditFormat::Json),
        _ => None,
    }
}

fn plan(
    files: &Files,
    catalog: &Catalog,
    path: &Path,
    report: String,
    is_forced: bool,
) -> Result<Plan> {
    let real = paths::real(path);
    let mut inputs = catalog
        .skills
        .iter()
        .flat_map(|skill| skill.slots())
        .chain(&catalog.pages)
        .map(Slot::path);
    if inputs.any(|input| input == path || input == real) {
        bail!(
            "`{}` is one of the catalog's own files; give --output another",
            paths::display(path)
        );
    }
    let report = with_checksum(&report);
    let mut plan = Plan::new(paths::parent(&real));
    match files.read_bytes(path) {
        Ok(before) if !is_forced && !is_unchanged_report(&before) => bail!(
            "`{}` was not written by skillkit or has been edited since, so nothing was changed; name another file, or pass `--force`",
            paths::display(path)
        ),
        Ok(before) => plan.steps.push(Step::Replace {
            path: path.to_owned(),
            before,
            after: report.into_bytes(),
        }),
        Err(ReadError::Missing) => plan.create(path.to_owned(), report),
        Err(error) => bail!(
            "cannot write the report: `{}` {error}",
            paths::display(path)
        ),
    }
    Ok(plan)
}
