use anyhow::Result;

use super::{Console, Status};
use crate::{
    author,
    config::{Flags, Profile},
    hosts::Host,
};

/// Write a skillkit.toml that suits this project, and add an index of skills to its README
#[derive(clap::Args)]
pub struct Arguments {
    /// The profile to write [default: the one that the skills follow]
    #[arg(long)]
    profile: Option<Profile>,

    /// A host to write; repeat it, or separate with commas [default: those that the project uses]
    #[arg(long = "host", value_name = "HOST", value_delimiter = ',')]
    hosts: Vec<Host>,

    /// Leave the README alone
    #[arg(long)]
    no_index: bool,

    /// Print the changes and write nothing
    #[arg(long)]
    diff: bool,
}

pub fn run(arguments: Arguments, console: &Console) -> Result<Status> {
    let setup = author::init(
        &Flags {
            profile: arguments.profile,
            hosts: arguments.hosts,
            ..Flags::default()
        },
        !arguments.no_index,
    )?;
    console.carry_out(&setup.plan, arguments.diff)?;
    setup
        .notes
        .iter()
        .for_each(|note| console.note(&format!("note: {note}")));
    Ok(Status::Passed)
}
