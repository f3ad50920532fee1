use std::path::PathBuf;

use anyhow::Result;

use super::{Console, Status};
use crate::{
    author,
    catalog::Catalog,
    config::{Flags, Profile},
    report,
    source::Files,
    text::phrasing::counted,
};

/// Carry an edit of the purpose, shortcut, category, tier or limitations to a skill's other files
#[derive(clap::Args)]
#[command(
    after_help = "Exit codes: 0 all in step; 1 something is left for you to settle; 2 could not do the job."
)]
pub struct Arguments {
    /// Catalogs, skills, or any of a skill's three files [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Look for the edit since this Git revision, as when it is committed already [default: HEAD]
    #[arg(long, value_name = "REF")]
    since: Option<String>,

    /// Print the changes and write nothing
    #[arg(long)]
    diff: bool,
}

pub fn run(arguments: Arguments, console: &Console) -> Result<Status> {
    let flags = Flags::default();
    let catalogs = Catalog::load_all(&Files::default(), &arguments.paths, &flags)?;
    let plans = catalogs
        .iter()
        .map(|catalog| author::plan_sync(catalog, &flags, arguments.since.as_deref()));
    let plans = plans.collect::<Result<Vec<_>>>()?;
    // A preview's stdout is the diff alone.
    let tell = |text: &str| {
        if arguments.diff {
            text.lines().for_each(|line| console.note(line));
            return Ok(());
        }
        console.print(text)
    };
    for planned in &plans {
        console.carry_out(&planned.plan, arguments.diff)?;
        let verb = if arguments.diff {
            "Would carry"
        } else {
            "Carried"
        };
        tell(
            &planned
                .carried
                .iter()
                .map(|what| format!("{verb} {}.\n", report::inert::line(what)))
                .collect::<String>(),
        )?;
        planned
            .notes
            .iter()
            .for_each(|note| console.note(&format!("note: {note}")));
    }
    let left: Vec<_> = plans.iter().flat_map(|planned| &planned.left).collect();
    if !left.is_empty() {
        let style = report::Style {
            color: console.style.color && !arguments.diff,
        };
        tell(&format!(
            "{}Left {} for you to settle.\n",
            report::diagnostics(left.iter().copied(), style),
            counted(left.len(), "difference")
        ))?;
    } else if catalogs
        .iter()
        .all(|catalog| catalog.config.profile() == Profile::Standard)
    {
        console.note("Under the `standard` profile, a skill has no copies to keep in step.");
    } else if plans.iter().all(|planned| planned.plan.steps.is_empty()) {
        console.note("nothing to change");
    }
    let has_crashed = catalogs
        .iter()
        .filter(|catalog| console.note_crashes(&catalog.crashes))
        .count()
        > 0;
    Ok(
        match (
            has_crashed,
            left.is_empty() && plans.iter().all(|planned| planned.is_complete),
        ) {
            (true, _) => Status::CouldNotRun,
            (false, true) => Status::Passed,
            (false, false) => Status::Failed,
        },
    )
}
