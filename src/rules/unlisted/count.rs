//! A README's count of all the skills.

use std::{path::Path, sync::LazyLock};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::readme::is_kept_back;
use crate::{
    catalog::{Catalog, Page, Skill, is_put_aside},
    rules::{Finding, Fix},
    source::{Span, paths},
    syntax::markdown::{Block, BlockKind},
    text::{number_word, phrasing::counted},
};

/// "holds twelve skills", "All 12 agent skills", "Skills (12)" or a badge, but not "12+ skills".
static COUNT: LazyLock<Regex> = LazyLock::new(|| {
    let verbs = "holds|has|contains|includes|ships|provides|(?:collection|set|total|library) of";
    let after_verb =
        format!(r"\b(?:all|{verbs}) \**([0-9]{{1,4}})\** (?:[a-z-]+ ){{0,2}}?skills\b");
    // Small numbers are written in words, and often count a part.
    let whole = "(?:it|this|this [a-z]+|the (?:plugin|repo|repository|catalog))";
    let in_words = format!(r"\b{whole} (?:{verbs}) \**([a-z]+)\** (?:agent )?skills\b");
    let in_badge = r"shields\.io/badge/skills-([0-9]{1,4})-";
    let in_chinese = r"(?u:(?:仓库|项目|插件)共?(?:包含|收录|有))\s*\**([0-9]{1,4})\**\s*(?u:个)\s*(?:(?u:技能)|skills?)";
    let beside_plugins = r"\b[0-9]+ plugins, \**([0-9]{1,4})\** skills\b";
    let in_total = r"^\**total\**:\** \**([0-9]{1,4})\** skills\b";
    let in_heading = r"^#+ (?u:[^a-z0-9])*(?:all |available )?skills \(([0-9]{1,4})\)";
    // A space may be a no-break space, or the end of a wrapped line.
    Regex::new(
        &format!("(?i-u){after_verb}|{in_words}|{in_heading}|{in_badge}|{in_chinese}|{beside_plugins}|{in_total}")
            .replace(' ', "(?u:\\s)+"),
    )
    .expect("the pattern is valid")
});

pub fn check(page: &Page, skills: &[&Skill], catalog: &Catalog) -> Vec<Finding> {
    let folder = paths::parent(page.path());
    let published: FxHashSet<&str> = skills
        .iter()
        .filter(|skill| !is_kept_back(skill, folder))
        .map(|skill| skill.name.as_str())
        .collect();
    // A skill such as `create-template` may be a real one, so either count may be the right one.
    let with_templates = skills
        .iter()
        .filter(|skill| !is_put_aside(&skill.folder, folder));
    let most = FxHashSet::from_iter(with_templates.map(|skill| skill.name.as_str())).len();
    let total = published.len();
    let mut findings = Vec::new();
    for (span, stated) in counts(page) {
        // A number far from the true one counts something else. What `exclude` hides may be counted too.
        let is_near = stated * 3 >= total * 2 && stated * 2 <= total * 3;
        let may_count_excluded = stated > total && !catalog.config.settings.exclude.is_empty();
        if !(total..=most).contains(&stated)
            && is_near
            && !may_count_excluded
            && !is_count_of_a_folder(stated, skills)
        {
            let place = page.at(span);
            // A badge's label may have the number too.
            let is_in_badge = page.file.text[..span.start].ends_with('-');
            let fix =
                Fix::replace(format!("write {total}"), &place, total.to_string()).guess_if(true);
            let actual = if total == most {
                total.to_string()
            } else {
                format!("{total}, or {most} with those that are named as templates")
            };
            let message = format!(
                "the README counts {}, and there are {actual}",
                counted(stated, "skill")
            );
            let help = format!("write {actual}, or leave the number out");
            findings.push(
                Finding::new(place, message, help)
                    .about("count")
                    .fix((total == most && !is_in_badge).then_some(fix)),
            );
        }
    }
    findings
}

/// Each number of skills that the page gives for the whole catalog. Below the introduction, only a main heading
/// or a total speaks of that.
fn counts(page: &Page) -> Vec<(Span, usize)> {
    let (mut counts, mut is_introduction) = (Vec::new(), true);
    let blocks = &page.markdown().blocks;
    let is_sum = |block: &Block| {
        page.file
            .slice(block.span)
            .trim_start_matches('*')
            .starts_with("Total")
    };
    // Where there are several, each is the sum of a part.
    let has_one_sum = blocks.iter().filter(|block| is_sum(block)).count() == 1;
    for block in blocks {
        is_introduction &= block.heading_level().is_none_or(|level| level == 1);
        let is_text = matches!(block.kind, BlockKind::Heading(_) | BlockKind::Paragraph);
        let speaks_of_all = (is_introduction && is_text)
            || block.heading_level() == Some(2)
            || (has_one_sum && is_sum(block));
        if !speaks_of_all {
            continue;
        }
        counts.extend(
            COUNT
                .captures_iter(page.file.slice(block.span))
                .filter_map(|found| {
                    let number = found.iter().skip(1).flatten().next()?;
                    let in_words =
                        || usize::try_from(number_word(&number.as_str().to_lowercase())?).ok();
                    let count = number.as_str().parse().ok().or_else(in_words)?;
                    Some((Span::from(number.range()).shifted(block.span.start), count))
                }),
        );
    }
    counts
}

/// Whether some folder holds exactly `count` of `skills`, as a plugin or a category may.
fn is_count_of_a_folder(count: usize, skills: &[&Skill]) -> bool {
    let mut counts: FxHashMap<&Path, usize> = FxHashMap::default();
    for above in skills
        .iter()
        .flat_map(|skill| skill.folder.ancestors().skip(1))
    {
        *counts.entry(above).or_default() += 1;
    }
    counts.values().any(|&held| held == count)
}
