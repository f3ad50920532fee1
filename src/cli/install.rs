use std::path::PathBuf;

use anyhow::Result;

use super::{
    Console, Status,
    shipping::{ShippingOutput, Skills},
};
use crate::{
    hosts::Host,
    report::shipped::Job,
    ship::{self, Destination, Supply},
};

/// Copy or link skills to where hosts find them, or update earlier copies
#[derive(clap::Args)]
pub struct InstallArguments {
    #[command(flatten)]
    skills: Skills,

    /// Install skillkit's own skills, not this catalog's
    #[arg(long)]
    bundled: bool,

    /// Update the installed copies from where they came; the default in a project with no skills of its own
    #[arg(long, conflicts_with = "bundled")]
    update: bool,

    /// Make relative symlinks in place of copies, so that hosts see each edit at once
    #[arg(long, conflicts_with_all = ["bundled", "update"])]
    link: bool,

    /// The hosts that will load them [default: vscode; in an update, those that have copies]
    #[arg(long = "host", value_name = "HOST", value_enum, value_delimiter = ',')]
    hosts: Vec<Host>,

    /// The project that gets the hosts' folders [default: the one that you are in]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,

    /// Overwrite files that were edited or that skillkit did not write; install a skill even if it holds a credential or its host drops it
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    output: ShippingOutput,
}

pub fn run(arguments: InstallArguments, console: &Console) -> Result<Status> {
    let InstallArguments {
        skills,
        bundled,
        update,
        link,
        hosts,
        into,
        force,
        output,
    } = arguments;
    let supply = match (bundled, update) {
        (true, _) => Supply::Bundled,
        (_, true) => Supply::Recorded,
        _ => Supply::Here,
    };
    let shipment = ship::install(
        supply,
        &skills.into(),
        &Destination {
            hosts,
            project: into,
            is_forced: force,
            is_linked: link,
        },
    )?;
    let job = if link { Job::Link } else { Job::Install };
    output.carry_out(&shipment, job, console)
}
