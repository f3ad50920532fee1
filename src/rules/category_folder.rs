use super::Finding;
use crate::{
    catalog::{Catalog, Skill},
    source::paths,
};

rule! {
    /// The skill is in the folder of another category than its own.
    ///
    /// People who browse by folder and people who read the index then look for it in
    /// different places. A folder whose name is not a category contradicts nothing.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// # in skills/review/
    /// category: testing
    /// ```
    /// Good:
    /// ```yaml
    /// # in skills/review/
    /// category: review
    /// ```
    name: "category-folder", each_skill: check, task: TaskKind::Layout
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let mismatch = || {
        let (page, metadata) = skill.parsed()?;
        let category = metadata
            .category
            .get()
            .filter(|found| catalog.config.settings.categories.contains(&found.value))?;
        let folder = Some(paths::name(catalog.category_folder(skill)?))
            .filter(|folder| *folder != category.value)?;
        let help = format!(
            "write `category: {folder}`, or run `skillkit move {} --category {}`",
            skill.name, category.value
        );
        Some(
            Finding::new(
                page.at(category.span),
                format!(
                    "the category is `{}`, but the skill is filed under `{folder}`",
                    category.value
                ),
                help,
            )
            .about(&category.value),
        )
    };
    Vec::from_iter(mismatch())
}
