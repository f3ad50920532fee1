use crate::{
    catalog::{Catalog, Skill},
    rules::Finding,
    source::{Revision, paths},
};

rule! {
    /// Git shows that the body of SKILL.md changed after the README last did.
    ///
    /// Changes to the frontmatter or to white space do not count, and neither does moving the skill. A merged branch
    /// counts as one commit. Any edit to the README clears the finding, committed or not. Without Git, or in a shallow
    /// clone, the report says that this check was skipped.
    ///
    /// Bad, as commits:
    /// ```text
    /// SKILL.md README.md
    /// SKILL.md
    /// ```
    /// Good:
    /// ```text
    /// SKILL.md README.md
    /// SKILL.md README.md
    /// ```
    name: "stale-readme", severity: Advice, each_skill: check, needs_history: true,
    task: TaskKind::StaleReadmes
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let report = |Revision { commit, date, .. }: &Revision| {
        Finding::new(
            skill.readme.top(),
            format!("the body of SKILL.md has changed since the README last did, on {date}"),
            format!(
                "bring the README in line with `git diff {commit} -- {}`",
                paths::display(skill.definition.path())
            ),
        )
        .fact_if(!super::samples::keeps_convention(skill, catalog))
    };
    Vec::from_iter(catalog.lagging_readme(skill).map(report))
}
