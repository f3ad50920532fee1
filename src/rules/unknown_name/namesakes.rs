//! A command and a skill of one name, of which Claude Code loads only one.

use rustc_hash::FxHashSet;

use crate::{
    catalog::{Catalog, Page, Skill, plugin::PluginFolder},
    rules::Finding,
    source::paths,
};

const MAX_LINES_OF_STUB: usize = 20;
/// A command this short may send the model to the skill in words that we cannot read.
const MAX_LINES_OF_POINTER: usize = 10;

/// The skill that `command` takes the place of, since both are `plugin:name`.
pub fn in_plugin(command: &Page, plugin: &PluginFolder, catalog: &Catalog) -> Option<Finding> {
    let name = command.path().file_stem()?.to_str()?;
    // A folder below a home of commands is part of the command's name.
    let mut homes = command.path().ancestors().take(2);
    homes.find(|home| plugin.command_homes.contains(*home))?;
    let skill = catalog.skill_in(&plugin.folder().join("skills").join(name))?;
    let prefix = &catalog.plugin_of(skill)?.name;
    // The model's call passes over a command that is for users only.
    let keys = command.frontmatter.as_ref().ok();
    let switch = keys.and_then(|keys| keys.get("disable-model-invocation"));
    if switch.is_some_and(|pair| pair.value.meant_bool() == Some(true)) {
        return None;
    }
    // A command that sends the model to the skill's file gets it there without the host.
    if command.body().contains(&format!("{name}/SKILL.md")) {
        return None;
    }
    // A skill that only stands in for the command, in hosts that have no commands, loses nothing.
    let page = skill.definition.page();
    if page.is_some_and(|page| page.body().contains(&format!("commands/{name}.md"))) {
        return None;
    }
    // A plugin for several hosts may say the same twice: in a command, and in a skill for those that have no commands.
    let body = command.body().to_lowercase();
    // In a few lines, "the skill" can only be this one.
    let is_stub = body.lines().count() <= MAX_LINES_OF_STUB;
    let calls_it = body
        .lines()
        .any(|line| line.contains("skill") && (is_stub || line.contains(name)));
    // Only Codex calls a skill with `$`.
    let is_for_codex =
        || page.is_some_and(|page| page.spans_of(&format!("${name}")).next().is_some());
    let has_other_host = plugin.manifests().count() > 1
        || catalog.has_entry(plugin.folder(), ".codex")
        || is_for_codex();
    let is_twin = has_other_host && !calls_it;
    let finding = Finding::new(
        command.top(),
        format!(
            "this command and a skill are both `{prefix}:{name}`, so Claude Code hides the skill from the model"
        ),
        "rename one of the two, or merge the command into the skill, which is a slash command too",
    );
    Some(
        finding
            .related(skill.definition.top(), "the skill")
            .about(name)
            .pedantic_if(is_twin),
    )
}

/// The skill that takes the place of a project's `command`, if the two say different things.
pub fn in_project(command: &Page, catalog: &Catalog) -> Option<Finding> {
    let folder =
        Some(paths::parent(command.path())).filter(|it| it.ends_with(".claude/commands"))?;
    let name = command.path().file_stem()?.to_str()?;
    let skill = catalog.skill_in(&folder.with_file_name("skills").join(name))?;
    let leads_to_it = filled_lines(command).count() <= MAX_LINES_OF_POINTER
        || filled_lines(command)
            .any(|line| line.contains(name) && line.to_lowercase().contains("skill"));
    let finding = Finding::new(
        command.top(),
        format!(
            "this command and a skill are both `/{name}`, so Claude Code never loads the command"
        ),
        "rename one of the two, or merge the command into the skill",
    );
    (!leads_to_it && !repeats(command, skill)).then(|| {
        finding
            .related(skill.definition.top(), "the skill")
            .about(name)
    })
}

fn filled_lines(page: &Page) -> impl Iterator<Item = &str> {
    page.body()
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
}

/// Whether the two have most of their lines in common, so that it hardly matters which the model gets.
fn repeats(command: &Page, skill: &Skill) -> bool {
    let of_skill: FxHashSet<&str> = skill
        .definition
        .page()
        .into_iter()
        .flat_map(filled_lines)
        .collect();
    let of_command: FxHashSet<&str> = filled_lines(command).collect();
    of_command.intersection(&of_skill).count() * 2 > of_command.len().max(of_skill.len())
}
