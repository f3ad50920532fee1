use std::path::PathBuf;

use anyhow::Result;

use super::{Console, Status};
use crate::{
    author::{self, SyncPlan, SyncRequest},
    catalog::Catalog,
    config::{Flags, Profile},
    report, ship,
    source::Files,
    sync::{BaseRecord, Side, index::IndexRecord},
    text::phrasing::counted,
};

/// Copy an edit in one of a skill's three files to the other two
///
/// It covers the purpose, shortcut, category, tier, platforms and limitations.
#[derive(clap::Args)]
#[command(
    after_help = "Exit codes: 0 all in step; 1 something is left for you to settle; 2 could not do the job."
)]
pub struct SyncArguments {
    /// Catalogs, skills, or any of a skill's three files [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The file whose text to keep, where skillkit cannot tell which one was edited
    #[arg(long, value_name = "SIDE")]
    from: Option<Winner>,

    /// Look for edits since this Git revision only [default: since the files last agreed]
    #[arg(long, value_name = "REF")]
    since: Option<String>,

    /// Print the changes and write nothing
    #[arg(long)]
    diff: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Winner {
    /// SKILL.md's frontmatter
    Skill,
    /// The skill's README.md
    Readme,
    /// The skill's prompt file
    Prompt,
}

pub fn run(arguments: SyncArguments, console: &Console) -> Result<Status> {
    let flags = Flags::default();
    let request = SyncRequest {
        since: arguments.since.as_deref(),
        from: arguments.from.map(|winner| match winner {
            Winner::Skill => Side::Frontmatter,
            Winner::Readme => Side::Readme,
            Winner::Prompt => Side::Prompt,
        }),
    };
    let catalogs = Catalog::load_all(&Files::default(), &arguments.paths, &flags)?;
    let plans = catalogs
        .iter()
        .map(|catalog| author::plan_sync(catalog, &flags, request));
    let mut plans = plans.collect::<Result<Vec<_>>>()?;
    for planned in &mut plans {
        let root = planned.plan.root.clone();
        planned
            .notes
            .extend(ship::keep_current(&mut planned.plan, &root));
        carry_out(planned, arguments.diff, console)?;
    }

    let left: Vec<_> = plans.iter().flat_map(|planned| &planned.left).collect();
    let is_complete = plans.iter().all(|planned| planned.is_complete);
    let has_copies = |catalog: &Catalog| {
        catalog
            .selected()
            .any(|skill| skill.profile == Profile::Catalog)
    };
    if !left.is_empty() {
        let style = report::ReportStyle {
            color: console.style.color && !arguments.diff,
        };
        let findings = report::diagnostics(left.iter().copied(), style);
        let count = counted(left.len(), "difference");
        console.aside(
            &format!("{findings}Left {count} for you to settle.\n"),
            !arguments.diff,
        )?;
    } else if !catalogs.iter().any(has_copies)
        && catalogs.iter().any(|catalog| !catalog.skills.is_empty())
    {
        console.note("Under the `standard` profile, a skill has no copies to keep in step.");
    } else if is_complete && plans.iter().all(|planned| planned.plan.steps.is_empty()) {
        console.note("nothing to change");
    }

    let crashed = catalogs
        .iter()
        .filter(|catalog| console.note_crashes(&catalog.crashes));
    Ok(if crashed.count() > 0 {
        Status::CouldNotRun
    } else if left.is_empty() && is_complete {
        Status::Passed
    } else {
        Status::Failed
    })
}

/// The files are written by now, so a record that cannot be saved is no failure of the command.
pub fn save_records(bases: Option<&BaseRecord>, index: Option<&IndexRecord>, console: &Console) {
    let saved = bases.map_or(Ok(()), BaseRecord::save);
    if let Err(cause) = saved.and(index.map_or(Ok(()), IndexRecord::save)) {
        console.note(&format!(
            "note: {cause}; the next `sync` will have only Git's history to go by"
        ));
    }
}

fn carry_out(planned: &SyncPlan, is_preview: bool, console: &Console) -> Result<()> {
    console.carry_out(&planned.plan, is_preview)?;
    if !is_preview {
        save_records(
            Some(&planned.record),
            planned.index_record.as_ref(),
            console,
        );
    }
    console.aside(
        &report::sync::replacements(&planned.synced, is_preview),
        !is_preview,
    )?;
    for note in &planned.notes {
        console.note(&format!("note: {note}"));
    }
    Ok(())
}
