use std::path::PathBuf;

use anyhow::Result;

use super::{
    Console, Status, baseline, discard,
    fix::{self, Checked},
    target::Target,
};
use crate::{
    catalog::Catalog,
    check::{self, Checker, Outcome, Past},
    config::{Flags, Profile, Severity},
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
    let past = |(catalog, revision): (&Catalog, &String)| {
        Past::of(catalog, revision, &flags, Severity::Warning)
    };
    let pasts = catalogs
        .iter()
        .zip(arguments.since.iter().cycle())
        .map(past)
        .collect::<Result<Vec<_>>>()?;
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
    let mut preview = repairs.as_mut().and_then(|repairs| repairs.diff.as_mut());
    match (
        chosen.settle(&catalogs, &mut outcome, console)?,
        &mut preview,
    ) {
        (Some(plan), Some(diff)) => diff.push_str(&plan.diff()),
        (Some(plan), None) => baseline::write(&plan, console)?,
        (None, _) => {}
    }

    for (catalog, past) in catalogs.iter().zip(&pasts) {
        past.keep_new(&Checker::validating(catalog)?, &mut outcome);
    }

    let is_report_for_people = arguments.format == Format::Human && preview.is_none();
    outcome.fold_habits();
    let is_first_run = is_report_for_people
        && outcome.baselined == 0
        && outcome.since.is_none()
        && !outcome.diagnostics.is_empty()
        && catalogs.iter().all(Catalog::is_profile_foreign);
    if is_first_run {
        console.print(&repairs.as_ref().map(repair::text).unwrap_or_default())?;
        let standard = under_standard(&arguments.paths, flags)?;
        console.print(&report::first_run::render(
            &standard,
            &outcome,
            &arguments.paths,
            console.style,
        ))?;
    } else {
        print(&outcome, repairs.as_ref(), arguments.format, console)?;
        aside(
            &profile_hints(&outcome, &catalogs),
            is_report_for_people,
            console,
        )?;
    }
    for catalog in &catalogs {
        Checker::validating(catalog)?
            .skipped
            .iter()
            .for_each(|skipped| console.note(&skipped.to_string()));
    }
    discard((files, catalogs, pasts));
    let failures = outcome
        .diagnostics
        .iter()
        .filter(|diagnostic| outcome.is_failed_by(diagnostic))
        .count();
    Ok(match (console.note_crashes(&outcome.crashes), failures) {
        (true, _) => Status::CouldNotRun,
        (false, 0) => Status::Passed,
        (false, _) => Status::Failed,
    })
}

fn under_standard(paths: &[PathBuf], flags: Flags) -> Result<Outcome> {
    let catalogs = Catalog::load_all(
        &Files::default(),
        paths,
        &Flags {
            profile: Some(Profile::Standard),
            ..flags
        },
    )?;
    let mut outcome = check::validate(&catalogs)?;
    outcome.fold_habits();
    Ok(outcome)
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
    if !matches!(format, Format::Human | Format::Json) {
        console.note(&report::summary(outcome));
    }
    if format == Format::Json {
        Ok(())
    } else {
        aside(&repair::mendable(outcome), is_human, console)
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

fn profile_hints(outcome: &Outcome, catalogs: &[Catalog]) -> String {
    let mut hints = String::new();
    if outcome.diagnostics.is_empty() {
        return hints;
    }
    if catalogs.iter().any(Catalog::is_profile_presumed) {
        hints += "`--fix` adds the catalog's keys and files here only with `--profile catalog`.\n";
    }
    if catalogs.iter().all(Catalog::may_want_standard) {
        hints += "No skill here uses the catalog's keys. For plain Agent Skills, pass `--profile standard`, or put `profile = \"standard\"` in skillkit.toml.\n";
    }
    hints
}
