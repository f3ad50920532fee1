use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::{
    Console, Status, baseline, discard,
    fix::{self, Checked},
    target::TargetFlags,
};
use crate::{
    catalog::{Catalog, Scope},
    check::{Checker, Outcome, Past},
    config::Flags,
    report::{
        self, Format,
        repair::{self, Repairs},
    },
    ship::StaleCopies,
    source::{Files, Snapshot},
};

/// Check that skills are valid, load in their hosts and agree with themselves
#[derive(clap::Args)]
pub struct ValidateArguments {
    /// Catalogs, skills, plugins, or any of their files [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    target: TargetFlags,

    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Report only the findings that are new since this Git revision
    #[arg(long, value_name = "REF", conflicts_with = "write_baseline")]
    since: Option<String>,

    /// Check what the next commit will hold, not the working tree
    #[arg(long, conflicts_with_all = ["fix", "unsafe_fixes", "diff", "write_baseline"])]
    staged: bool,

    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    fixing: fix::FixArguments,

    #[command(flatten)]
    baseline: baseline::BaselineArguments,
}

pub fn run(arguments: ValidateArguments, console: &Console) -> Result<Status> {
    let flags = Flags::from(arguments.target);
    let staged = arguments
        .staged
        .then(|| Snapshot::of_staged(&arguments.paths))
        .transpose()?;
    let (catalogs, mut stale_copies) = load(&arguments.paths, staged.as_ref(), &flags)?;
    let files = || {
        staged
            .as_ref()
            .map_or_else(Files::default, |staged| staged.files.clone())
    };
    let mut baselines = arguments.baseline.open(&files(), &catalogs)?;
    let mut pasts = Vec::new();
    if let Some(revision) = &arguments.since {
        for catalog in &catalogs {
            pasts.push(Past::load(catalog, revision, &flags)?);
        }
    }

    let Checked {
        catalogs,
        mut outcome,
        mut repairs,
    } = arguments
        .fixing
        .mend_and_check(catalogs, &flags, baselines.is_written, console)?;
    if staged
        .as_ref()
        .is_some_and(|staged| !staged.changed.is_empty())
    {
        for catalog in &catalogs {
            outcome.advise_staging(catalog, &flags);
        }
    }
    if repairs.is_some() {
        stale_copies = catalogs.iter().map(StaleCopies::of).collect();
    }
    for (index, (catalog, copies)) in catalogs.iter().zip(&mut stale_copies).enumerate() {
        if let Some(past) = pasts.get(index) {
            copies.keep_changed(&past.changed_files);
        }
        let mut of_copies = copies.check(&Checker::validating(catalog)?);
        // What is still behind after a fix was left so on purpose.
        if repairs
            .as_ref()
            .is_some_and(|repairs| repairs.diff.is_none())
        {
            for diagnostic in &mut of_copies.diagnostics {
                diagnostic.finding.fix = None;
            }
        }
        outcome = Outcome::merge([outcome, of_copies]);
    }

    if let Some(plan) = baselines.settle(&files(), &catalogs, &mut outcome, console)? {
        match repairs.as_mut().and_then(|repairs| repairs.diff.as_mut()) {
            Some(preview) => preview.push_str(&plan.diff()),
            None => baseline::write(&plan, console)?,
        }
    }
    for (catalog, past) in catalogs.iter().zip(&mut pasts) {
        let checker = Checker::validating(catalog)?;
        past.check(&checker, &outcome)?;
        past.keep_new(&checker, &mut outcome);
    }
    outcome.is_strict = arguments.strict;
    outcome.conclude(&catalogs);

    print(&outcome, repairs.as_ref(), arguments.format, console)?;
    for skipped in &outcome.skipped {
        console.note(&skipped.to_string());
    }
    discard((catalogs, pasts));
    Ok(if console.note_crashes(&outcome.crashes) {
        Status::CouldNotRun
    } else if outcome.has_failed() {
        Status::Failed
    } else {
        Status::Passed
    })
}

/// The catalogs that `named` lead to, and for each its installed copies that have parted from their source.
fn load(
    named: &[PathBuf],
    staged: Option<&Snapshot>,
    flags: &Flags,
) -> Result<(Vec<Catalog>, Vec<StaleCopies>)> {
    let catalogs = match staged {
        None => Catalog::load_all(&Files::default(), named, flags)?,
        // A commit need hold no skill, as when it is the first or deletes the last.
        Some(Snapshot { files, .. }) => Scope::of_all(files, named)
            .map_err(|error| anyhow!("{error} in what is staged"))?
            .into_iter()
            .map(|scope| Catalog::load(files, scope, flags))
            .collect::<Result<_>>()?,
    };
    let with_copies = |catalog: Catalog| {
        let copies = match staged {
            Some(staged) => StaleCopies::of_staged(&catalog, &staged.changed),
            None => StaleCopies::of(&catalog),
        };
        (copies.add_edited_to(catalog), copies)
    };
    Ok(catalogs.into_iter().map(with_copies).unzip())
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
            return console.aside(&repair::text(repairs), false);
        }
        Some(repairs) => console.aside(&repair::text(repairs), is_human)?,
        None => {}
    }
    console.print(&report::render(outcome, format, console.style))?;
    console.aside(&report::beside(outcome, format), false)?;
    if format == Format::Json {
        Ok(())
    } else {
        console.aside(
            &(repair::mendable(outcome) + &repair::profile_hint(outcome)),
            is_human,
        )
    }
}
