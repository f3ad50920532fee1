use std::path::PathBuf;

use anyhow::Result;

use super::{Console, Status, shipping::ShippingOutput};
use crate::{
    hosts::Host,
    report::shipped::Job,
    ship::{self, Destination},
};

/// Remove the copies and links that `install` wrote
#[derive(clap::Args)]
pub struct UninstallArguments {
    /// The skills to remove
    #[arg(value_name = "NAME", required_unless_present = "all")]
    names: Vec<String>,

    /// Remove every installed skill
    #[arg(long, conflicts_with = "names")]
    all: bool,

    /// Only for these hosts [default: every host]
    #[arg(long = "host", value_name = "HOST", value_enum, value_delimiter = ',')]
    hosts: Vec<Host>,

    /// The project that has the copies [default: the one that you are in]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,

    /// Also remove files that have been edited
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    output: ShippingOutput,
}

pub fn run(arguments: UninstallArguments, console: &Console) -> Result<Status> {
    let UninstallArguments {
        names,
        hosts,
        into,
        force,
        output,
        ..
    } = arguments;
    let shipment = ship::uninstall(
        &names,
        &Destination {
            hosts,
            project: into,
            is_forced: force,
            is_linked: false,
        },
    )?;
    output.carry_out(&shipment, Job::Uninstall, console)
}
