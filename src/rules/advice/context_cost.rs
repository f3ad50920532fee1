use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    catalog::{Catalog, Page, Skill, SkillListing},
    hosts::{Host, Listed},
    rules::Finding,
    syntax::lines,
    text::phrasing::{counted, series, thousands},
};

rule! {
    /// A SKILL.md is oversized, or the list of all skills exceeds a host's budget.
    ///
    /// SKILL.md is read whole each time the skill is used. The Agent Skills specification advises at most 500 lines and
    /// 5,000 tokens. Up to 10% more passes, and a larger skill is noted as a fact. It gets advice only if it is twice
    /// that size and among the catalog's five largest. If you set `max-skill-lines` or `max-skill-tokens`, every skill
    /// over your limit gets advice. Tokens are estimated, at 4.3 bytes each.
    ///
    /// A host also lists every skill for its model in every session. Past its budget, Claude Code sends names without
    /// descriptions, Codex leaves skills out, and Copilot CLI and VS Code do both. The budgets are in `docs/hosts.md`,
    /// and `listing-budgets` sets your own for a host. Each plugin is counted separately. Unless you have chosen hosts
    /// or budgets, the advice is only about the host that loses most, and only about skills that it already finds. The
    /// rest is noted as facts.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Error codes
    /// <1,200 lines of them>
    /// ```
    /// Good:
    /// ```markdown
    /// ## Error codes
    /// Look the code up in `references/style.md`.
    /// ```
    name: "context-cost", severity: Advice, profiles: Both, each_skill: check_size, whole_catalog: check_listings,
    task: TaskKind::ContextCost
}

const MAX_COSTLIEST_NAMED: usize = 5;

/// Where many skills are long, that is the catalog's way, and a maintainer would start with the largest.
const MAX_SIZES_ADVISED: usize = 5;

fn check_size(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = skill.definition.page() else {
        return Vec::new();
    };
    let (limits, tokens, lines) = (
        catalog.config.thresholds(page.path()),
        skill.tokens(),
        lines(&page.file.text).count(),
    );
    let is_far_too_large = limits.skill_tokens.is_far_passed_by(tokens);
    let is_far_too_long = limits.skill_lines.is_far_passed_by(lines);
    let (size, limit) =
        if is_far_too_large || (limits.skill_tokens.is_passed_by(tokens) && !is_far_too_long) {
            (
                format!("about {}", counted(tokens, "token")),
                limits.skill_tokens.most,
            )
        } else if limits.skill_lines.is_passed_by(lines) {
            (counted(lines, "line"), limits.skill_lines.most)
        } else {
            return Vec::new();
        };
    let message = format!(
        "SKILL.md has {size}; the advised limit is {}",
        thousands(limit)
    );
    let mut help =
        "move what is not needed every time into linked files under `references/`".to_owned();
    let is_own_limit = limits.skill_tokens.is_own() || limits.skill_lines.is_own();
    let is_fact = !((is_far_too_large || is_far_too_long)
        && (is_own_limit || is_among_largest(skill, catalog)));
    // A fact is not worth parsing a large page for.
    if !is_fact && let Some((heading, percent)) = largest_section(page) {
        help += &format!(", starting with `{heading}` ({percent}% of the file)");
    }
    vec![Finding::new(page.top(), message, help).fact_if(is_fact)]
}

fn is_among_largest(skill: &Skill, catalog: &Catalog) -> bool {
    let mut larger = catalog
        .selected()
        .filter(|other| other.is_own() && other.tokens() > skill.tokens());
    larger.nth(MAX_SIZES_ADVISED - 1).is_none()
}

/// Its heading, and how much of the file it takes.
fn largest_section(page: &Page) -> Option<(String, usize)> {
    let markdown = page.markdown();
    let headings =
        (0..markdown.blocks.len()).filter(|&at| markdown.blocks[at].heading_level() == Some(2));
    let largest = headings
        .map(|at| markdown.section_at(at))
        .max_by_key(|section| section.span().len())?;
    Some((
        markdown.text(largest.heading),
        largest.span().len() * 100 / page.file.text.len(),
    ))
}

/// One finding for each project or plugin and each outcome, since VS Code and Copilot CLI have one listing.
fn check_listings(catalog: &Catalog) -> Vec<Finding> {
    let mut crowded: Vec<(&SkillListing, Vec<Host>)> = Vec::new();
    let mut reported = FxHashSet::default();
    let mut first_with_text = FxHashMap::default();
    for listing in catalog.host_views().iter().flat_map(|view| &view.listings) {
        let (sent, group) = (&listing.sent, (&listing.folder, &listing.plugin));
        // A project that is crowded as it is needs no word on how it would be with more skills.
        if sent.excess().is_none() || !reported.insert((sent.host, group)) {
            continue;
        }
        let at = *first_with_text
            .entry((group, sent.budget, &sent.text))
            .or_insert(crowded.len());
        match crowded.get_mut(at) {
            Some((_, hosts)) => hosts.push(sent.host),
            None => crowded.push((listing, vec![sent.host])),
        }
    }
    crowded.sort_by_key(|(listing, _)| {
        Reverse(listing.sent.crowded(Listed::Named) + listing.sent.crowded(Listed::Absent))
    });

    let settings = &catalog.config.settings;
    let mut advised = FxHashSet::default();
    let mut findings = Vec::new();
    for (listing, hosts) in crowded {
        let is_asked_for =
            settings.hosts.is_some() || settings.listing_budgets.contains_key(&listing.sent.host);
        let is_loss = !listing.is_supposed && listing.sent.loss().is_some();
        let is_advice =
            is_asked_for || (is_loss && advised.insert((&listing.folder, &listing.plugin)));
        findings.extend(
            over_budget(listing, &hosts, catalog).map(|finding| finding.fact_if(!is_advice)),
        );
    }
    findings
}

fn over_budget(listing: &SkillListing, hosts: &[Host], catalog: &Catalog) -> Option<Finding> {
    let sent = &listing.sent;
    let mut costliest: Vec<_> = sent.entries.iter().zip(&listing.skills).collect();
    costliest.retain(|(entry, _)| entry.characters > 0);
    costliest.sort_by_key(|(entry, _)| Reverse(entry.characters));
    let skills = counted(costliest.len(), "skill");
    costliest.truncate(MAX_COSTLIEST_NAMED);

    let of_plugin = listing
        .plugin
        .as_ref()
        .map(|name| format!(" of the plugin `{name}`"));
    let own = (sent.own_characters > 0).then(|| {
        format!(
            ", of which its own skills take {}",
            thousands(sent.own_characters)
        )
    });
    let loss = sent.loss().map(|loss| format!(", so it {loss}"));
    let message = format!(
        "listing {skills}{} {} {} characters in {}, whose budget is {}{}{}",
        of_plugin.unwrap_or_default(),
        if listing.is_supposed {
            "would take"
        } else {
            "takes"
        },
        thousands(sent.characters),
        series(hosts.iter().map(|host| host.facts().title), "and"),
        thousands(sent.budget?),
        own.unwrap_or_default(),
        loss.unwrap_or_default(),
    );
    let finding = if sent.has_descriptions() {
        let sizes = costliest
            .iter()
            .map(|(entry, _)| format!("`{}` ({})", entry.name, thousands(entry.characters)));
        let message = format!("{message}; the costliest: {}", series(sizes, "and"));
        let help = format!(
            "cut {} by shortening descriptions, or install fewer skills",
            counted(sent.excess()?, "character")
        );
        let named = costliest
            .iter()
            .filter_map(|&(_, position)| Some(&catalog.skills[(*position)?]));
        Finding::new(super::whole(catalog), message, help).concerning(named)
    } else {
        let help = "install fewer skills; shorter descriptions gain nothing, since it sends none";
        Finding::new(super::whole(catalog), message, help)
    };
    Some(
        finding.about(
            format!(
                "{} {}",
                sent.host.name(),
                listing.plugin.as_deref().unwrap_or_default()
            )
            .trim_end(),
        ),
    )
}
