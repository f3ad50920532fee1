mod questions;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Console, Status, sync::save_records};
use crate::{
    author::{self, NewSkill, ReachStep, Scaffold},
    catalog::LayoutName,
    config::{Flags, Profile, Severity},
    report, ship,
    source::paths,
    text::phrasing::counted,
};

/// Start a skill: SKILL.md, README.md and its prompt file, valid as they are
#[derive(clap::Args)]
pub struct NewArguments {
    /// Lowercase letters, digits and hyphens; without it, `new` asks its questions on a terminal
    name: Option<String>,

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

    /// Something that the skill cannot do; may be repeated
    #[arg(long = "limitation", value_name = "TEXT", allow_hyphen_values = true)]
    limitations: Vec<String>,

    /// A platform that it supports; repeat it, or separate with commas [default: all]
    #[arg(long = "platform", value_name = "P", value_delimiter = ',')]
    platforms: Vec<String>,

    /// A further key of the frontmatter; may be repeated, and may be nested, as in metadata.owner=platform
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key_and_value)]
    keys: Vec<(String, String)>,

    /// A skill's folder to copy, with {{name}} and {{description}} filled in [default: the `template` setting]
    #[arg(long, value_name = "DIR", conflicts_with = "from")]
    template: Option<PathBuf>,

    /// A prompt file whose text and keys the skill takes over
    #[arg(long, value_name = "PROMPT_FILE")]
    from: Option<PathBuf>,

    /// Where the skill goes [default: where most skills are, or `skills`]
    #[arg(long)]
    layout: Option<LayoutName>,

    /// `standard` writes SKILL.md alone [default: from skillkit.toml, or by where the skill goes]
    #[arg(long)]
    profile: Option<Profile>,

    /// Print the changes and write nothing
    #[arg(long)]
    diff: bool,
}

pub fn run(arguments: NewArguments, console: &Console) -> Result<Status> {
    let flags = Flags {
        profile: arguments.profile,
        ..Flags::default()
    };
    let mut skill = NewSkill {
        name: arguments.name.clone().unwrap_or_default(),
        category: arguments.category,
        tier: arguments.tier,
        description: arguments.description,
        triggers: arguments.triggers,
        limitations: arguments.limitations,
        platforms: arguments.platforms,
        keys: arguments.keys,
        layout: arguments.layout,
        from: arguments.from,
        template: arguments.template,
    };
    if arguments.name.is_none() {
        questions::ask(&mut skill, &flags, console)?;
    }
    let mut scaffold = author::scaffold(&skill, &flags)?;
    scaffold
        .notes
        .extend(ship::keep_current(&mut scaffold.plan, Path::new(".")));
    console.carry_out(&scaffold.plan, arguments.diff)?;

    for line in
        report::diagnostics(&scaffold.findings, report::ReportStyle { color: false }).lines()
    {
        console.note(line);
    }
    for warning in &scaffold.warnings {
        console.note(&format!("warning: {warning}"));
    }
    for note in &scaffold.notes {
        console.note(&format!("note: {note}"));
    }
    if !arguments.diff {
        save_records(
            scaffold.record.as_ref(),
            scaffold.index_record.as_ref(),
            console,
        );
        console.print_text(&next_steps(&scaffold))?;
    }
    Ok(Status::Passed)
}

/// The command stands alone on the last line, to be copied.
pub fn reach_lines(skills: &str, ReachStep { hosts, command }: &ReachStep) -> String {
    format!("To put {skills} within reach of {hosts}, run:\n  {command}\n")
}

/// At most four lines.
fn next_steps(scaffold: &Scaffold) -> String {
    let then = match scaffold.profile {
        Profile::Catalog => ", then run `skillkit sync` to update its README and prompt file",
        Profile::Standard => "",
    };
    let mut lines = format!(
        "Next: write {}{then}.\n",
        paths::display(&scaffold.definition)
    );
    let errors = scaffold
        .findings
        .iter()
        .filter(|found| found.severity == Severity::Error)
        .count();
    if errors > 0 {
        lines += &format!(
            "The catalog's own rules ask for more: mend the {} above.\n",
            counted(errors, "error")
        );
    }
    lines
        + &scaffold
            .reach
            .step()
            .map(|step| reach_lines("it", &step))
            .unwrap_or_default()
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}
