use crate::{
    catalog::{Catalog, Listing, Skill},
    rules::Finding,
    syntax::lines,
    text::phrasing::{counted, series, thousands},
};

rule! {
    /// A SKILL.md is oversized, or the list of all skills exceeds a host's budget.
    ///
    /// SKILL.md is read whole each time the skill is used. The Agent Skills specification advises
    /// at most 500 lines and 5,000 tokens, and a tenth more passes. A figure of your own (`max-skill-lines`,
    /// `max-skill-tokens`) is exact. Tokens are estimated, at 4.3 bytes each.
    ///
    /// Every name and description is also put before the model in every session. Past its budget,
    /// a host cuts descriptions, and those skills are no longer chosen. The budget is 15,000 characters
    /// in VS Code. Claude Code and Codex allow a share of the model's context and fall back on 8,000;
    /// `listing-budgets` sets your own figure for a host. Each plugin is reckoned by itself.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Error codes
    /// <600 lines of them>
    /// ```
    /// Good:
    /// ```markdown
    /// ## Error codes
    /// Look the code up in `references/style.md`.
    /// ```
    name: "context-cost", severity: Advice, profiles: Both, each_skill: check_size, whole_catalog: check_listings
}

const COSTLIEST_NAMED: usize = 5;

fn check_size(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = skill.definition.page() else {
        return Vec::new();
    };
    let (limits, tokens, lines) = (
        catalog.config.thresholds(page.path()),
        skill.tokens(),
        lines(&page.file.text).count(),
    );
    let (size, limit) = if limits.skill_tokens.is_passed_by(tokens) {
        (
            format!("about {}", counted(tokens, "token")),
            limits.skill_tokens.most,
        )
    } else if limits.skill_lines.is_passed_by(lines) {
        (counted(lines, "line"), limits.skill_lines.most)
    } else {
        return Vec::new();
    };
    let markdown = page.markdown();
    let sections =
        (0..markdown.blocks.len()).filter(|&at| markdown.blocks[at].heading_level() == Some(2));
    let largest = sections
        .map(|at| markdown.section_at(at))
        .max_by_key(|section| section.span().len());
    let start = largest.map_or_else(String::new, |section| {
        let share = section.span().len() * 100 / page.file.text.len();
        format!(
            ", starting with `{}` ({share}% of the file)",
            markdown.text(section.heading)
        )
    });
    vec![Finding::new(
        page.top(),
        format!(
            "SKILL.md has {size}; the advised limit is {}",
            thousands(limit)
        ),
        format!("move what is not needed every time into linked files under `references/`{start}"),
    )]
}

fn check_listings(catalog: &Catalog) -> Vec<Finding> {
    let report = |listing: &Listing<'_>| {
        let (excess, budget, facts) = (listing.excess()?, listing.budget?, listing.host.facts());
        let costliest = listing.entries.iter().take(COSTLIEST_NAMED);
        let costliest = costliest
            .map(|(skill, characters)| format!("`{}` ({})", skill.name, thousands(*characters)));
        let message = format!(
            "listing {}{} takes about {} characters in {}, whose budget is {}; the costliest: {}",
            counted(listing.entries.len(), "skill"),
            listing
                .plugin
                .map(|plugin| format!(" of the plugin `{}`", plugin.name))
                .unwrap_or_default(),
            thousands(listing.characters),
            facts.title,
            thousands(budget),
            series(costliest, "and"),
        );
        let help = format!(
            "cut {} by shortening descriptions, or install fewer skills",
            counted(excess, "character")
        );
        let named = listing
            .entries
            .iter()
            .take(COSTLIEST_NAMED)
            .map(|&(skill, _)| skill);
        Some(Finding::new(super::whole(catalog), message, help).concerning(named))
    };
    let listings = catalog
        .config
        .hosts()
        .iter()
        .flat_map(|&host| catalog.listings_in(host));
    listings.filter_map(|listing| report(&listing)).collect()
}
