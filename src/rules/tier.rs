use super::{Finding, choice::required_choice, repair};
use crate::catalog::{Catalog, Skill};

rule! {
    /// `tier` is missing or not one of the catalog's.
    ///
    /// The tiers are `1` to `4`, and `existing` for a skill that is older than
    /// the scheme. `1` and `"1"` are the same. `tiers` in `skillkit.toml` sets
    /// the list.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// tier: high
    /// ```
    /// Good:
    /// ```yaml
    /// tier: 1
    /// ```
    code: Some("V-10"), name: "tier", severity: Error, each_skill: check,
    fix_stage: FixStage::Frontmatter, task: TaskKind::Metadata
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some((page, metadata)) = skill.parsed() else {
        return Vec::new();
    };
    let settings = &catalog.config.settings;
    let finding = required_choice(page, "tier", &metadata.tier, &settings.tier_names());
    Vec::from_iter(finding.map(|finding| finding.or_fix(|| repair::keys::tier(skill, settings))))
}
