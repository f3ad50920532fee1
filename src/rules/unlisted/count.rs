//! A README's count of all the skills.

use std::{path::Path, sync::LazyLock};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::readme::is_kept_back;
use crate::{
    catalog::{Catalog, Page, Skill, is_put_aside},
    rules::{Finding, Fix},
    source::{Span, paths},
    syntax::markdown::BlockKind,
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
    let in_heading = r"^#+ (?u:[^a-z0-9])*(?:all |available )?skills \(([0-9]{1,4})\)";
    // A space may be a no-break space, or the end of a wrapped line.
    Regex::new(
        &format!("(?i-u){after_verb}|{in_words}|{in_heading}|{in_badge}|{in_chinese}")
            .replace(' ', "(?u:\\s)+"),
    )
    .expect("the pattern is valid")
});

/// A number of skills in any language, and the mark that ends its clause, if one does.
static ANY_COUNT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:^|\s)\**([0-9]{1,4})\**\s(?:agent\s)?skills\b\**(\s*(?:[.,·|。]|$))?")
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
    let mut counts = counts(page);
    if counts.is_empty() {
        // "More than 40 skills" is still true of 43, in any language.
        let is_rounded = |stated: usize| stated < total && stated.is_multiple_of(5);
        counts.extend(lone_count(page).filter(|&(_, stated)| !is_rounded(stated)));
    }
    for (span, stated) in counts {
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

/// Each number of skills that the page gives for the whole catalog. Below the introduction, only a main heading speaks of that.
fn counts(page: &Page) -> Vec<(Span, usize)> {
    let (mut counts, mut is_introduction) = (Vec::new(), true);
    for block in &page.markdown().blocks {
        is_introduction &= block.heading_level().is_none_or(|level| level == 1);
        let is_text = matches!(block.kind, BlockKind::Heading(_) | BlockKind::Paragraph);
        if !(is_introduction && is_text) && block.heading_level() != Some(2) {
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

/// A count that its place shows to be of all the skills, whatever words lead to it. It ends a clause of the
/// introduction or is a table's sum, and the page has no other number of skills, of which it could be a part.
fn lone_count(page: &Page) -> Option<(Span, usize)> {
    let mut all = ANY_COUNT.captures_iter(page.body());
    let first = all.next()?;
    let number = first.get(1)?;
    let span = Span::from(number.range()).shifted(page.body_start);
    let blocks = &page.markdown().blocks;
    let above = &blocks[..blocks.partition_point(|block| block.span.start <= span.start)];
    let (own, above) = above.split_last()?;
    let lead = page.file.slice(Span::new(own.span.start, span.start));
    let is_introduction = above
        .iter()
        .all(|block| block.heading_level().is_none_or(|level| level == 1));
    let is_sum = above.last().is_some_and(|row| row.kind == BlockKind::Row)
        && lead.split_whitespace().count() <= 2
        && lead.contains(':');
    let ends_clause = ANY_COUNT
        .captures(page.file.slice(own.span).trim_end())?
        .get(2)
        .is_some();
    let is_alone = all.all(|other| other[1] == first[1]);
    (own.kind == BlockKind::Paragraph && (is_introduction || is_sum) && ends_clause && is_alone)
        .then_some((span, number.as_str().parse().ok()?))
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
