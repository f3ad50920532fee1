use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Console, Status};
use crate::{
    author::{self, NewSkill},
    catalog::LayoutName,
    config::{Flags, Profile},
    report, ship,
};

/// Start a skill: SKILL.md, README.md and its prompt file, valid as they are
#[derive(clap::Args)]
pub struct Arguments {
    /// Lowercase letters, digits and hyphens
    name: String,

    /// One of the catalog's categories [default: system]
    #[arg(long)]
    category: Option<String>,

    /// 1, 2, 3, 4 or existing [default: 4]
    #[arg(long)]
    tier: Option<String>,

    /// What the skill does and when to use it; hosts choose skills by this
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,

    /// A phrase that people would type; may be repeated
    #[arg(long = "trigger", value_name = "TEXT", allow_hyphen_values = true)]
    triggers: Vec<String>,

    /// A prompt file whose text and keys the skill takes over
    #[arg(long, value_name = "PROMPT_FILE")]
    from: Option<PathBuf>,

    /// Where the skill goes [default: where most skills are, or `skills`]
    #[arg(long)]
    layout: Option<LayoutName>,

    /// `standard` writes SKILL.md alone [default: catalog]
    #[arg(long)]
    profile: Option<Profile>,

    /// Print the changes and write nothing
    #[arg(long)]
    diff: bool,
}

pub fn run(arguments: Arguments, console: &Console) -> Result<Status> {
    let Arguments {
        name,
        category,
        tier,
        description,
        triggers,
        from,
        layout,
        profile,
        diff,
    } = arguments;
    let mut scaffold = author::scaffold(
        &NewSkill {
            name,
            category,
            tier,
            description,
            triggers,
            layout,
            from,
        },
        &Flags {
            profile,
            ..Flags::default()
        },
    )?;
    scaffold
        .notes
        .extend(ship::keep_current(&mut scaffold.plan, Path::new(".")));
    console.carry_out(&scaffold.plan, diff)?;
    if let Some(record) = scaffold.record.as_ref().filter(|_| !diff) {
        super::sync::save_record(record, console);
    }
    report::diagnostics(&scaffold.warnings, report::Style { color: false })
        .lines()
        .for_each(|line| console.note(line));
    scaffold
        .notes
        .iter()
        .for_each(|note| console.note(&format!("note: {note}")));
    Ok(Status::Passed)
}
