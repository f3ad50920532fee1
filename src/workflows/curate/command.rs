use std::path::PathBuf;

use anyhow::Result;

use super::{Curation, report};
use crate::{
    change::Plan,
    report::{HumanOrJson, inert},
    source::{Files, paths},
    workflows::{Printout, stack::require_folder},
};

/// Rank the installed skills, agents, commands and plugins for this project
#[derive(clap::Args)]
pub struct CurateArguments {
    /// The project's top folder
    #[arg(default_value = ".")]
    path: PathBuf,

    /// Also rank what is installed in the home folder
    #[arg(long)]
    user: bool,

    /// Print the overlay and write nothing
    #[arg(long, conflicts_with = "format")]
    diff: bool,

    /// Print a summary, or one JSON object
    #[arg(long, value_enum, default_value_t = HumanOrJson::Human)]
    format: HumanOrJson,
}

pub fn run(arguments: CurateArguments, out: &mut Printout) -> Result<()> {
    let (files, root) = (Files::default(), paths::absolute(&arguments.path));
    require_folder(&files, &root)?;
    let home = std::env::home_dir().filter(|_| arguments.user);
    let home = home.map(|home| paths::absolute(&home));
    if arguments.user && home.is_none() {
        out.warn([&"there is no home folder, so `--user` adds nothing".to_owned()]);
    }
    let now = jiff::ZonedDateTime::now();
    let curation = Curation::new(&files, &root, home.as_deref(), now.date());
    out.warn(&curation.warnings);
    let mut plan = Plan::new(&root);
    plan.create(curation.overlay.clone(), report::overlay(&curation, &now));
    if arguments.diff {
        out.result = inert::lines(&plan.diff());
        return Ok(());
    }
    plan.apply()?;
    out.result = match arguments.format {
        HumanOrJson::Human => report::human(&curation),
        HumanOrJson::Json => report::as_json(&curation),
    };
    Ok(())
}
