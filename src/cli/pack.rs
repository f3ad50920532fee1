use std::path::PathBuf;

use anyhow::Result;

use super::{
    Console, Format, Status,
    shipping::{ShippingOutput, Skills},
};
use crate::{
    config::{Flags, Profile},
    report::{self, shipped::Job},
    ship::{self, Packing, Source},
};

/// Write a zip archive for each skill, or one for all, and a manifest of checksums
#[derive(clap::Args)]
pub struct PackArguments {
    #[command(flatten)]
    skills: Skills,

    /// The folder for the archives and manifest.json
    #[arg(long = "output", value_name = "DIR")]
    folder: PathBuf,

    /// Write one archive, NAME.zip, with all chosen skills
    #[arg(long, value_name = "NAME")]
    bundle: Option<String>,

    /// Which rules the skills must pass [default: as in `validate`]
    #[arg(long)]
    profile: Option<Profile>,

    /// Overwrite files that skillkit did not write; pack a skill even if it holds a credential
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    output: ShippingOutput,
}

pub fn run(arguments: PackArguments, console: &Console) -> Result<Status> {
    let PackArguments {
        skills,
        folder,
        bundle,
        profile,
        force,
        output,
    } = arguments;
    let choice = skills.into();
    let source = Source::here(
        &choice,
        &Flags {
            profile,
            ..Flags::default()
        },
    )?;
    let errors = match ship::pack(
        &source,
        &choice,
        &ship::Output {
            folder,
            bundle,
            is_forced: force,
        },
    )? {
        Packing::Planned(shipment) => return output.carry_out(&shipment, Job::Pack, console),
        Packing::Refused(errors) => errors,
    };
    let format = if output.format == Format::Json {
        report::Format::Json
    } else {
        report::Format::Human
    };
    console.print(&report::render(&errors, format, console.style))?;
    console.note("error: nothing was packed; mend the errors, or name the skills that have none");
    if source.catalog.may_want_standard() {
        console.note("For plain Agent Skills, pass `--profile standard`.");
    }
    Ok(Status::Failed)
}
