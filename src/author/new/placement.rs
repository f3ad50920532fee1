//! Where a new skill goes, and whether that place is free.

use std::path::Path;

use anyhow::{Result, bail};

use super::NewSkill;
use crate::{
    author::naming,
    catalog::{Catalog, Layout, Placement, Scope, Skill, plugin::PluginFolder},
    source::{Files, paths},
};

/// The catalog of `folder`, which takes in the whole of a plugin or a project around it.
pub fn scope_around(files: &Files, folder: &Path) -> Result<Scope> {
    let Some(plugin) = Placement::of(files, folder).plugin else {
        return Ok(Scope::within_project(files, folder)?.whole());
    };
    let scope = Scope::of(files, folder)?.whole();
    if scope.is_marked || scope.covers(plugin.folder()) {
        return Ok(scope);
    }
    Ok(Scope::of(files, plugin.folder())?.whole())
}

/// The layout for `skill`, within the plugin that `working_folder` is in.
pub fn layout_for(
    skill: &NewSkill,
    catalog: &Catalog,
    working_folder: &Path,
    has_category: bool,
) -> Layout {
    let top = catalog
        .plugin_around(working_folder)
        .map(PluginFolder::folder)
        .filter(|top| top.starts_with(catalog.root()));
    match (skill.layout, top) {
        (Some(name), _) => Layout::named(name, top.unwrap_or(catalog.root())),
        (None, None) if catalog.scope.is_marked || working_folder == catalog.root() => {
            catalog.layout(has_category)
        }
        // Where nothing marks the root, a skill that is started in a part of the project stays in that part.
        (None, None) => {
            let is_here = |skill: &&Skill| skill.folder.starts_with(working_folder);
            let top = if working_folder.ends_with("skills") {
                paths::parent(working_folder)
            } else {
                working_folder
            };
            catalog.layout_among(catalog.own_skills().filter(is_here), top, has_category)
        }
        (None, Some(top)) => {
            let is_shipped = |skill: &&Skill| {
                catalog
                    .plugin_of(skill)
                    .is_some_and(|plugin| plugin.folder() == top)
            };
            catalog.layout_among(catalog.own_skills().filter(is_shipped), top, has_category)
        }
    }
}

/// Whether `layout` puts a skill among those of `plugin`, rather than beside them, as in `.claude/skills`.
pub fn ships_from(catalog: &Catalog, plugin: &PluginFolder, layout: &Layout) -> bool {
    layout.home.starts_with(plugin.folder().join("skills"))
        || layout.home == plugin.folder()
        || catalog
            .skills_below(&layout.home)
            .any(|skill| catalog.plugin_of(skill).is_some())
}

pub fn check_free(
    files: &Files,
    catalog: &Catalog,
    name: &str,
    folder: &Path,
    takes_over_prompt: bool,
) -> Result<()> {
    // A prompt file may already link to the skill that it is to become.
    let is_there = |skill: &&Skill| !takes_over_prompt || files.kind(&skill.folder).is_some();
    let plugin_at = |folder: &Path| catalog.plugin_around(folder).map(PluginFolder::folder);
    naming::check_name_is_free(catalog, name, |skill| {
        is_there(skill) && plugin_at(&skill.folder) == plugin_at(folder)
    })?;
    if files.kind(folder).is_some()
        && !files
            .list(folder)
            .is_ok_and(|listing| listing.entries().is_empty())
    {
        bail!(
            "`{}` already exists; remove it or choose another name",
            paths::display(folder)
        );
    }
    if let Some(outer) = folder
        .ancestors()
        .take_while(|above| *above != catalog.root())
        .skip(1)
        .find_map(|above| catalog.skill_in(above))
    {
        let [folder, outer] = [folder, &outer.folder].map(paths::display);
        bail!(
            "`{folder}` would be inside the skill `{outer}`; choose another layout, or restructure with `skillkit move --layout`"
        );
    }
    Ok(())
}
