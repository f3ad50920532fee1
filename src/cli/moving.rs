use std::path::Path;

use anyhow::Result;

use super::{Console, Status, sync::save_records};
use crate::{
    author::{self, MoveRequest},
    catalog::LayoutName,
    report, ship,
};

/// Rename a skill, or change its category or the catalog's layout, and mend the links
#[derive(clap::Args)]
#[command(
    override_usage = "skillkit move <NAME> <NEW_NAME>\n       skillkit move <NAME> --category <CATEGORY>\n       skillkit move --layout <LAYOUT>",
    group = clap::ArgGroup::new("change").args(["new_name", "category", "layout"]).required(true).multiple(true),
)]
pub struct MoveArguments {
    /// The skill's name, or the path of its folder
    name: Option<String>,

    /// Its new name: lowercase letters, digits and hyphens
    new_name: Option<String>,

    /// Its new category
    #[arg(long, requires = "name")]
    category: Option<String>,

    /// Move every skill into this layout
    #[arg(long, conflicts_with_all = ["name", "category"])]
    layout: Option<LayoutName>,

    /// Print the changes and write nothing
    #[arg(long)]
    diff: bool,
}

pub fn run(arguments: MoveArguments, console: &Console) -> Result<Status> {
    let MoveArguments {
        name,
        new_name,
        category,
        layout,
        diff,
    } = arguments;
    let of_skill = MoveRequest::Skill {
        name: name.unwrap_or_default(),
        new_name,
        category,
    };
    let mut planned = author::plan_move(&layout.map_or(of_skill, MoveRequest::Layout))?;
    planned
        .notes
        .extend(ship::keep_current(&mut planned.plan, Path::new(".")));
    console.carry_out(&planned.plan, diff)?;
    if planned.plan.steps.is_empty() {
        console.note("nothing to change");
    }
    let mentions = report::mentions(&planned.mentions);
    if !diff {
        save_records(None, planned.index_record.as_ref(), console);
    }
    console.aside(&mentions, !diff)?;
    planned
        .notes
        .iter()
        .for_each(|note| console.note(&format!("note: {note}")));
    Ok(Status::Passed)
}
