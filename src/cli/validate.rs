use std::path::PathBuf;

use anyhow::Result;

use super::{
    Console, Status, baseline, discard,
    fix::{self, Checked},
    target::Target,
};
use crate::{
    catalog::Catalog,
    check::{Checker, Outcome, Past},
    config::{Flags, Severity},
    report::{
        self, Format,
        repair::{self, Repairs},
    },
    source::Files,
};

/// Check that skills are valid, load in their hosts and agree with themselves
#[derive(clap::Args)]
pub struct Arguments {
    /// Catalogs, skills, plugins, or any of their files [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    target: Target,

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Report only the findings that are new since this Git revision
    #[arg(long, value_name = "REF", conflicts_with = "write_baseline")]
    since: Option<String>,

    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    fixing: fix::Arguments,

    #[command(flatten)]
    baseline: baseline::Arguments,
}

pub fn run(arguments: Arguments, console: &Console) -> Result<Status> {
    let flags = Flags::from(arguments.target);
    let files = Files::default();
    let catalogs = Catalog::load_all(&files, &arguments.paths, &flags)?;
    let mut chosen = arguments.baseline.open(&catalogs)?;
    let mut pasts = Vec::new();
    if let Some(revision) = &arguments.since {
        for catalog in &catalogs {
            pasts.push(Past::of(catalog, revision, &flags, Severity::Warning)?);
        }
    }

    let Checked {
        catalogs,
        mut outcome,
        mut repairs,
    } = fix::check(
        &arguments.fixing,
        chosen.is_written,
        catalogs,
        &flags,
        console,
    )?;
    outcome.is_strict = arguments.strict;
    if let Some(plan) = chosen.settle(&catalogs, &mut outcome, console)? {
        match repairs.as_mut().and_then(|repairs| repairs.diff.as_mut()) {
            Some(preview) => preview.push_str(&plan.diff()),
            None => baseline::write(&plan, console)?,
        }
    }
    for (catalog, past) in catalogs.iter().zip(&pasts) {
        past.keep_new(&Checker::validating(catalog)?, &mut outcome);
    }

    outcome.conclude(&catalogs);

    print(&outcome, repairs.as_ref(), arguments.format, console)?;
    for skipped in &outcome.skipped {
        console.note(&skipped.to_string());
    }
    discard((files, catalogs, pasts));
    Ok(if console.note_crashes(&outcome.crashes) {
        Status::CouldNotRun
    } else if outcome.has_failed() {
        Status::Failed
    } else {
        Status::Passed
    })
}

fn print(
    outcome: &Outcome,
    repairs: Option<&Repairs>,
    format: Format,
    console: &Console,
) -> Result<()> {
    let is_human = format == Format::Human;
    match repairs {
        Some(repairs) if format == Format::Json => {
            return console.print(&repair::json(outcome, repairs));
        }
        Some(
            repairs @ Repairs {
                diff: Some(diff), ..
            },
        ) => {
            console.print_text(diff)?;
            return aside(&repair::text(repairs), false, console);
        }
        Some(repairs) => aside(&repair::text(repairs), is_human, console)?,
        None => {}
    }
    console.print(&report::render(outcome, format, console.style))?;
    aside(&report::beside(outcome, format), false, console)?;
    if format == Format::Json {
        Ok(())
    } else {
        aside(
            &(repair::mendable(outcome) + &repair::profile_hint(outcome)),
            is_human,
            console,
        )
    }
}

/// Lines for people: part of a report that is for them, and otherwise kept off stdout.
fn aside(text: &str, is_in_report: bool, console: &Console) -> Result<()> {
    if is_in_report {
        return console.print(text);
    }
    text.lines().for_each(|line| console.note(line));
    Ok(())
}
