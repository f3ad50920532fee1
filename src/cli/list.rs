use std::path::PathBuf;

use anyhow::Result;

use super::{Console, Format, Status};
use crate::{report::installed, ship};

/// List the installed skills: host, source, and whether each is edited or behind its source
#[derive(clap::Args)]
pub struct Arguments {
    /// The project that has the copies [default: the one that you are in]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,

    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

pub fn run(arguments: Arguments, console: &Console) -> Result<Status> {
    let (project, copies) = ship::list(arguments.into.as_deref())?;
    console.print(&match arguments.format {
        Format::Human => installed::human(&project, &copies),
        Format::Json => installed::as_json(&copies),
    })?;
    Ok(Status::Passed)
}
