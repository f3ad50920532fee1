use super::Finding;
use crate::catalog::{Catalog, LinkStatus, LocalLink, Skill, plugin::Plugin};

rule! {
    /// A link in SKILL.md breaks once the skill is installed alone.
    ///
    /// Hosts and installers copy a skill's folder and nothing else, so a file
    /// outside it is there only in this repository. A plugin is copied whole, so its skills
    /// may link to anything in it.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Follow [the style notes](../../../README.md).
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Follow [the style notes](references/style.md).
    /// ```
    name: "link-leaves-skill", profiles: Both, each_skill: check
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = skill
        .definition
        .page()
        .filter(|page| !page.links.is_empty())
    else {
        return Vec::new();
    };
    // A nested skill travels with the one around it.
    let unit = std::iter::successors(Some(skill), |inner| catalog.enclosing_skill(inner))
        .last()
        .unwrap_or(skill);
    let unit = catalog
        .plugin_of(unit)
        .map_or(unit.folder.as_path(), Plugin::folder);
    let leaves = |link: &&LocalLink| {
        !matches!(link.status, LinkStatus::Missing { .. }) && !link.path.starts_with(unit)
    };
    let describe = |link: &LocalLink| {
        let help = match link
            .path
            .ancestors()
            .find_map(|folder| catalog.skill_in(folder))
        {
            Some(other) => {
                format!(
                    "name the skill `{}` instead of linking to it, or copy the file into this skill",
                    other.name
                )
            }
            None => "copy the file into the skill's folder, or link to it by URL".to_owned(),
        };
        let message = format!(
            "`{}` is outside the skill, so the link breaks when the skill is installed alone",
            page.file.slice(link.path_span)
        );
        Finding::new(page.at(link.path_span), message, help).about_its_text()
    };
    page.links.iter().filter(leaves).map(describe).collect()
}
