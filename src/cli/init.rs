use anyhow::Result;

use super::{Console, Status, new::reach_lines, sync::save_records};
use crate::{
    author::{self, HookSetup},
    config::{Flags, Profile},
    hosts::Host,
};

/// Write a skillkit.toml that suits this project, and add an index of skills to its README
#[derive(clap::Args)]
pub struct InitArguments {
    /// The profile to put in skillkit.toml [default: the one that the skills follow]
    #[arg(long)]
    profile: Option<Profile>,

    /// A host to put in skillkit.toml; repeat it, or separate with commas [default: those that the project uses]
    #[arg(long = "host", value_name = "HOST", value_delimiter = ',')]
    hosts: Vec<Host>,

    /// Leave the README alone
    #[arg(long)]
    no_index: bool,

    /// Also write a Git pre-commit hook that runs `validate --staged`; another hook is never replaced
    #[arg(long)]
    hook: bool,

    /// Print the changes and write nothing
    #[arg(long)]
    diff: bool,
}

pub fn run(arguments: InitArguments, console: &Console) -> Result<Status> {
    let setup = author::init(
        &Flags {
            profile: arguments.profile,
            hosts: arguments.hosts,
            ..Flags::default()
        },
        !arguments.no_index,
    )?;
    let hook = arguments
        .hook
        .then(|| author::plan_hook(&setup.plan.root))
        .transpose()?;
    console.carry_out(&setup.plan, arguments.diff)?;

    let (mut notes, mut status) = (setup.notes, Status::Passed);
    match hook {
        Some(HookSetup::Planned(plan)) => console.carry_out(&plan, arguments.diff)?,
        Some(HookSetup::AlreadyThere(note)) => notes.push(note),
        Some(HookSetup::LeftAlone(note)) => {
            notes.push(note);
            status = Status::Failed;
        }
        None => {}
    }
    for note in notes {
        console.note(&format!("note: {note}"));
    }
    if !arguments.diff {
        save_records(None, setup.index_record.as_ref(), console);
        console.print_text(&match &setup.reach {
            Some(reach) => reach.step().map(|step| reach_lines("the skills", &step)).unwrap_or_default(),
            None => "Next: `skillkit new` starts a skill, and says how to put it within your hosts' reach.\n".to_owned(),
        })?;
    }
    Ok(status)
}
