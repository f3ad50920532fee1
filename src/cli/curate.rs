use std::path::PathBuf;

use anyhow::Result;

use super::{Console, Format, Status};
use crate::{
    report,
    source::{Files, paths},
    workflows::{curate::Curation, stack::require_folder},
};

/// Rank the installed skills, agents, commands and plugins for this project
#[derive(clap::Args)]
pub struct Arguments {
    /// The project's top folder
    #[arg(default_value = ".")]
    path: PathBuf,

    /// Also rank what is installed in the home folder
    #[arg(long)]
    user: bool,

    /// Print the overlay and write nothing
    #[arg(long, conflicts_with = "format")]
    diff: bool,

    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

pub fn run(arguments: Arguments, console: &Console) -> Result<Status> {
    let Arguments {
        path,
        user,
        diff,
        format,
    } = arguments;
    let (files, root, now) = (
        Files::default(),
        paths::absolute(&path),
        jiff::ZonedDateTime::now(),
    );
    require_folder(&files, &root)?;
    let home = std::env::home_dir()
        .filter(|_| user)
        .map(|home| paths::absolute(&home));
    if user && home.is_none() {
        console.note("warning: there is no home folder, so `--user` adds nothing");
    }
    let curation = Curation::new(&files, &root, home.as_deref(), now.date());
    curation
        .warnings
        .iter()
        .for_each(|warning| console.note(&format!("warning: {warning}")));
    let plan = curation.plan(&root, report::curate::overlay(&curation, &now));
    if diff {
        return console.carry_out(&plan, true).map(|()| Status::Passed);
    }
    plan.apply()?;
    console.print(&match format {
        Format::Human => report::curate::human(&curation),
        Format::Json => report::curate::as_json(&curation),
    })?;
    Ok(Status::Passed)
}
