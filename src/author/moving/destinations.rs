//! Which skill a request means, and which folder each skill belongs in.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use crate::{
    catalog::{Catalog, Layout, LayoutName, Skill},
    hosts::Host,
    source::{Files, paths},
    text::{
        nearest,
        phrasing::{clip, code_series, counted},
    },
};

/// The skill with this folder name, this `name`, or this path.
pub fn find_skill<'a>(catalog: &'a Catalog, wanted: &str) -> Result<&'a Skill> {
    let mut found: Vec<&Skill> = catalog
        .skills
        .iter()
        .filter(|skill| skill.name == wanted)
        .collect();
    if found.len() > 1 {
        found.retain(|skill| !catalog.inventory.is_in_package(&skill.folder));
    }
    if found.iter().any(|skill| !skill.is_copy()) {
        found.retain(|skill| !skill.is_copy());
    }
    if found.is_empty() {
        found.extend(catalog.skill_in(&paths::absolute(Path::new(wanted))));
    }
    if found.is_empty() {
        found.extend(catalog.named(wanted));
    }
    let foreign = found
        .first()
        .and_then(|skill| catalog.foreign_installer(&skill.folder));
    if let Some(provenance) = foreign {
        bail!("`{wanted}` was not moved: {}", provenance.advice());
    }
    match found[..] {
        [skill] => Ok(skill),
        [] => match nearest(wanted, catalog.skills.iter().map(|skill| &skill.name)) {
            Some(meant) => bail!("there is no skill called `{wanted}`; did you mean `{meant}`?"),
            None => bail!(
                "there is no skill called `{wanted}` in `{}`",
                paths::display(catalog.root())
            ),
        },
        _ => bail!(
            "{} are called `{wanted}`; give the path of one: {}",
            counted(found.len(), "skill"),
            code_series(
                found
                    .iter()
                    .map(|skill| format!("./{}", paths::display(&skill.folder))),
                "or"
            )
        ),
    }
}

/// Where `skill` belongs once it has `category`. Only a catalog that files by category has a new folder for it.
pub fn in_category(catalog: &Catalog, skill: &Skill, category: &str) -> PathBuf {
    let is_fixed = skill.folder == catalog.root() || catalog.enclosing_skill(skill).is_some();
    let (own, usual) = (catalog.layout_of(skill), catalog.layout(true));
    let is_among_the_filed = usual.by_category && skill.folder.starts_with(&usual.home);
    match (own.by_category, is_among_the_filed) {
        _ if is_fixed => skill.folder.clone(),
        (true, _) => own.folder_for(&skill.name, category),
        (false, true) if !is_in_host_folder(catalog, skill) => {
            usual.folder_for(&skill.name, category)
        }
        (false, _) => skill.folder.clone(),
    }
}

/// Each skill's folder, and its folder in the layout `name`. A nested skill travels with the one around it.
pub fn in_layout(
    files: &Files,
    catalog: &Catalog,
    name: LayoutName,
    notes: &mut Vec<String>,
) -> Result<BTreeMap<PathBuf, PathBuf>> {
    let layout = Layout::named(name, catalog.root());
    // A prompt file may stand for a skill that has no folder yet.
    let has_folder =
        |skill: &&Skill| skill.folder != catalog.root() && files.kind(&skill.folder).is_some();
    let outermost = catalog
        .skills
        .iter()
        .filter(has_folder)
        .filter(|skill| catalog.enclosing_skill(skill).is_none());
    let outermost = outermost
        .filter(|skill| !skill.is_copy() && !catalog.inventory.is_in_package(&skill.folder));
    let is_in_inner_plugin = |skill: &&Skill| {
        catalog
            .plugin_of(skill)
            .is_some_and(|plugin| plugin.folder() != catalog.root())
    };
    let (packaged, outermost): (Vec<&Skill>, Vec<&Skill>) = outermost.partition(is_in_inner_plugin);
    if !packaged.is_empty() {
        notes.push(format!(
            "left {} where their plugins have them",
            counted(packaged.len(), "skill")
        ));
    }
    let (hosted, mut skills): (Vec<&Skill>, Vec<&Skill>) = outermost
        .into_iter()
        .partition(|skill| is_in_host_folder(catalog, skill));
    if skills.is_empty() && !hosted.is_empty() {
        notes.push(
            "hosts do not look for skills in the new folders; `skillkit install` copies them to where they do"
                .to_owned(),
        );
        skills = hosted;
    } else if !hosted.is_empty() {
        notes.push(format!(
            "left {} in the hosts' own folders, where hosts look for them",
            counted(hosted.len(), "skill")
        ));
    }

    let unfiled: Vec<&str> = (skills.iter())
        .filter(|skill| layout.by_category && category_of(catalog, skill).is_none())
        .map(|skill| skill.name.as_str())
        .collect();
    if !unfiled.is_empty() {
        bail!(
            "no valid category for {}: {}; set each with `skillkit move NAME --category CATEGORY`",
            counted(unfiled.len(), "skill"),
            clip(&code_series(&unfiled, "and"), 200)
        );
    }
    let folder_for = |skill: &Skill| {
        layout.folder_for(&skill.name, category_of(catalog, skill).unwrap_or_default())
    };
    Ok(skills
        .into_iter()
        .map(|skill| (skill.folder.clone(), folder_for(skill)))
        .collect())
}

/// The category that `skill` declares, or failing that the one that it is filed under.
fn category_of<'a>(catalog: &'a Catalog, skill: &'a Skill) -> Option<&'a str> {
    let declared = skill
        .metadata
        .as_ref()
        .and_then(|metadata| metadata.category.text());
    let category = declared.or_else(|| catalog.category_folder(skill)?.file_name()?.to_str())?;
    catalog
        .config
        .settings
        .categories
        .iter()
        .map(String::as_str)
        .find(|known| known.eq_ignore_ascii_case(category))
}

fn is_in_host_folder(catalog: &Catalog, skill: &Skill) -> bool {
    host_folders(catalog.root()).any(|folder| skill.folder.starts_with(folder))
}

pub fn host_folders(root: &Path) -> impl Iterator<Item = PathBuf> {
    Host::skills_folders().map(|folder| root.join(folder))
}
