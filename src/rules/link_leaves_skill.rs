use super::Finding;
use crate::catalog::{
    Catalog, LinkStatus, LocalLink, README_FILE, SKILL_FILE, Skill, references::Mention,
};

rule! {
    /// A link in SKILL.md breaks once the skill is installed alone.
    ///
    /// Hosts and installers copy a skill's folder and nothing else, so a file
    /// outside it is there only in this repository. A plugin is copied whole, so its skills
    /// may link to anything in it. A skill in the project's own host folder, such as
    /// `.claude/skills/`, is used where it lies, and may link to the project's files.
    ///
    /// A link to another skill as a whole, by its folder or its SKILL.md, is pedantic: the model still learns its name.
    /// So is one to a folder, a README or any page of a plugin's repository, in a sentence that gives no order or only
    /// says "see". So is any link of a stray that the project's `AGENTS.md` or `CLAUDE.md` names by its path.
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
    name: "link-leaves-skill", profiles: Both, each_skill: check, task: TaskKind::Links
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = skill
        .definition
        .page()
        .filter(|page| !page.links.is_empty())
    else {
        return Vec::new();
    };
    let Some(unit) = catalog.shipped_folder(skill) else {
        return Vec::new();
    };
    let leaves = |link: &&LocalLink| {
        !matches!(link.status, LinkStatus::Missing { .. }) && !link.path.starts_with(unit)
    };
    let describe = |link: &LocalLink| {
        let help = match catalog
            .skill_around(&link.path)
            // A skill around this one, such as the repository's own, holds files that are not about it.
            .filter(|other| !skill.folder.starts_with(&other.folder))
        {
            Some(other) => {
                format!(
                    "name the skill `{}` instead of linking to it, or copy the file into this skill",
                    other.name
                )
            }
            None => "copy the file into the skill's folder, or link to it by URL".to_owned(),
        };
        let whole = if catalog.plugin_of(skill).is_some() {
            "plugin"
        } else {
            "skill"
        };
        let message = format!(
            "`{}` is outside the {whole}, so the link breaks when the {whole} is installed alone",
            page.file.slice(link.path_span)
        );
        let context = Mention::new(page, link.span).context();
        let is_followed = context.follows_an_order() && !context.has("see");
        let is_signpost = link.path.ends_with(SKILL_FILE)
            || catalog.skill_in(&link.path).is_some()
            || (!is_followed
                && (catalog.is_folder(&link.path) || link.path.ends_with(README_FILE)));
        let is_citation = unit != skill.folder && !is_followed;
        Finding::new(page.at(link.path_span), message, help)
            .about_its_text()
            .pedantic_if(is_signpost || is_citation || catalog.is_stray_in_use(skill))
    };
    page.links.iter().filter(leaves).map(describe).collect()
}
