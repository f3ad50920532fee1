use std::path::PathBuf;

use anyhow::Result;

use super::{Console, Format, Status};
use crate::{
    report::installed,
    ship::{self, ListedSkill},
};

/// List the skills in the hosts' folders: who installed each, from where, and whether it is current
#[derive(clap::Args)]
pub struct ListArguments {
    /// The project that has the copies [default: the one that you are in]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,

    /// Exit 1 if a copy is edited or behind its source
    #[arg(long)]
    check: bool,

    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

pub fn run(arguments: ListArguments, console: &Console) -> Result<Status> {
    let (project, copies) = ship::list(arguments.into.as_deref())?;
    console.print(&match arguments.format {
        Format::Human => installed::human(&project, &copies),
        Format::Json => installed::as_json(&copies),
    })?;
    if arguments.check
        && let Some(warning) = installed::not_compared(&copies)
    {
        console.note(&format!("warning: {warning}"));
    }
    if arguments.check && copies.iter().any(ListedSkill::is_edited_or_behind) {
        return Ok(Status::Failed);
    }
    Ok(Status::Passed)
}
