use super::{Finding, choice::required_choice, repair};
use crate::catalog::{Catalog, Skill};

rule! {
    /// `category` is missing or not one of the catalog's.
    ///
    /// The index and the folder layout are built from it, so a misspelt category
    /// hides the skill from people who browse. `categories` in `skillkit.toml`
    /// sets the list.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// category: reveiw
    /// ```
    /// Good:
    /// ```yaml
    /// category: review
    /// ```
    code: Some("V-09"), name: "category", severity: Error, each_skill: check,
    fix_stage: FixStage::Frontmatter, task: TaskKind::Metadata
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    // Unreadable frontmatter belongs to V-01: one mistake, one finding.
    let Some((page, metadata)) = skill.parsed() else {
        return Vec::new();
    };
    let finding = required_choice(
        page,
        "category",
        &metadata.category,
        &catalog.config.settings.categories,
    );
    Vec::from_iter(finding.map(|finding| finding.or_fix(|| repair::category::fix(skill, catalog))))
}
