//! A README's own table of all the skills.

use std::{cmp::Reverse, path::Path, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    catalog::{Catalog, Page, Skill, Whereabouts, index, is_put_aside},
    rules::Finding,
    source::{SourceFile, Span, paths},
    syntax::markdown::{Block, BlockKind},
    text::{lists, phrasing::some_as_code},
};

/// Fewer are as likely to be examples.
const MIN_LISTED: usize = 3;
pub(super) const MAX_NAMES_SHOWN: usize = 5;

/// A heading with one of these words is over a selection.
const SELECTIVE_WORDS: &str = "featured highlights highlighted popular recommended start started starter quick top \
    example examples selected key core main new recent favorites essential";

pub fn check(page: &Page, catalog: &Catalog) -> Vec<Finding> {
    let folder = paths::parent(page.path());
    let skills: Vec<&Skill> = catalog
        .skills_below(folder)
        .filter(|skill| skill.is_own() && catalog.enclosing_skill(skill).is_none())
        .collect();
    if skills.len() < 2 || index::markers(page).is_some() {
        return Vec::new();
    }
    let mut findings = super::count::check(page, &skills, catalog);
    findings.extend(incomplete_table(page, &skills, catalog));
    findings.extend(super::leftover_rows::check(page, &skills, catalog));
    findings
}

fn incomplete_table<'a>(page: &Page, skills: &[&'a Skill], catalog: &Catalog) -> Option<Finding> {
    let markdown = page.markdown();
    let by_name: FxHashMap<&str, &Skill> = skills
        .iter()
        .map(|skill| (skill.name.as_str(), *skill))
        .collect();
    let mut listed: FxHashMap<&str, &Skill> = FxHashMap::default();
    let (mut heading, mut claims_all) = (String::new(), false);
    let mut rows_by_section: Vec<Vec<Span>> = vec![Vec::new()];
    for block in &markdown.blocks {
        let has_word = |words: &str| {
            heading
                .split(|c: char| !c.is_alphanumeric())
                .any(|word| lists(words, word))
        };
        let entries = skills_of_block(page, block, &by_name);
        if entries.is_empty() && block.heading_level().is_some() {
            heading = markdown.text(block).to_lowercase();
            rows_by_section.push(Vec::new());
        } else if !entries.is_empty() && !has_word(SELECTIVE_WORDS) {
            claims_all |= block.heading_level().is_none() && has_word("all every complete full");
            for skill in entries {
                listed.insert(&skill.name, skill);
                rows_by_section.last_mut()?.push(block.span);
            }
        }
    }

    // Skills in another tree, such as a template or the maintainers' own, are not what the table is about.
    // A name that two plugins have says nothing about which.
    let is_unique = |skill: &&&Skill| catalog.named(&skill.name).nth(1).is_none();
    let home = |skill: &&'a Skill| paths::parent(&skill.folder);
    let tree = common_folder(listed.values().filter(is_unique).map(home))
        .or_else(|| common_folder(listed.values().map(home)))?;
    let text = page.file.text.to_lowercase();
    let is_separator = |c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c);
    let words: FxHashSet<&str> = text
        .split(is_separator)
        .map(|word| word.trim_matches('_'))
        .collect();
    let is_named = |name: &str| {
        let name = name.to_lowercase();
        words.contains(name.trim_matches('_'))
            // `git-push` may be shown as the command `/git:push`.
            || (name.contains('-') && text.contains(&format!("/{}", name.replacen('-', ":", 1))))
            || (name.contains(is_separator) && text.contains(&name))
    };
    let lists_internal = listed.values().any(|skill| is_internal(skill));
    // In a marketplace, a skill that no plugin holds is not on offer.
    let lists_strays = listed
        .values()
        .any(|skill| skill.whereabouts == Whereabouts::Stray);
    let is_missing = |skill: &&&Skill| {
        skill.folder.starts_with(tree)
            && (lists_strays || skill.whereabouts != Whereabouts::Stray)
            && !is_kept_back(skill, tree)
            && !is_named(&skill.name)
            && !declared_name(skill).is_some_and(is_named)
            && (lists_internal || !is_internal(skill))
    };
    let mut missing: Vec<&str> = skills
        .iter()
        .filter(is_missing)
        .map(|skill| skill.name.as_str())
        .collect();
    if !missing.is_empty() && listed.len() >= MIN_LISTED {
        let hooks = hook_files(paths::parent(page.path()), catalog);
        missing.retain(|name| {
            !hooks
                .iter()
                .any(|file| file.text.contains(&format!("/{name}/")))
        });
    }
    missing.sort_unstable();
    missing.dedup();
    let most_missing = if claims_all {
        listed.len()
    } else {
        listed.len() / 3
    };
    if listed.len() < MIN_LISTED || missing.is_empty() || missing.len() > most_missing {
        return None;
    }
    let names = some_as_code(&missing, MAX_NAMES_SHOWN);
    let message = format!("the README's list of skills leaves out {names}");
    // A few skills may be shown in other tables, above the one that lists them all.
    let longest = rows_by_section
        .iter()
        .min_by_key(|rows| Reverse(rows.len()))?;
    let help = "add what is missing, or let `skillkit init` and `skillkit sync` keep an index here";
    Some(
        Finding::new(page.at(Span::empty(longest.first()?.start)), message, help)
            .about(missing.join(" ")),
    )
}

fn declared_name(skill: &Skill) -> Option<&str> {
    skill.metadata.as_ref()?.name.text()
}

/// Whether the frontmatter hides the skill from users: from the slash menu, or from installers.
fn is_internal(skill: &Skill) -> bool {
    let Some(keys) = skill
        .definition
        .page()
        .and_then(|page| page.frontmatter.as_ref().ok())
    else {
        return false;
    };
    let internal = keys
        .get("metadata")
        .and_then(|pair| pair.value.get("internal"));
    keys.shuts_out_users() || internal.is_some_and(|pair| pair.value.meant_bool() == Some(true))
}

/// The files in the `hooks` folder beside the README. A skill that they load is no skill for users to choose.
fn hook_files(folder: &Path, catalog: &Catalog) -> Vec<Arc<SourceFile>> {
    let hooks = folder.join("hooks");
    let files = catalog.inventory.within(&hooks);
    files
        .filter_map(|file| catalog.text_of(&file.path))
        .collect()
}

/// The skills that `block` is an entry for: the one that it starts with, or else those that it links to.
fn skills_of_block<'a>(
    page: &Page,
    block: &Block,
    by_name: &FxHashMap<&str, &'a Skill>,
) -> Vec<&'a Skill> {
    let named = match block.kind {
        // Each skill may have a heading of its own, below the one that is over them all.
        BlockKind::Row | BlockKind::Item | BlockKind::Heading(3..) => {
            skill_of_row(&page.markdown().cells(block), by_name)
        }
        BlockKind::Html => None,
        _ => return Vec::new(),
    };
    // An item that is a sentence only mentions the skills that it links to.
    let most_links = match block.kind {
        BlockKind::Item => {
            let lead = page
                .file
                .slice(block.span)
                .split('[')
                .next()
                .unwrap_or_default();
            usize::from(!lead.contains(char::is_alphabetic))
        }
        _ => usize::MAX,
    };
    let first = page
        .links
        .partition_point(|link| link.span.start < block.span.start);
    let linked = page.links[first..]
        .iter()
        .take_while(|link| block.span.contains(link.span.start))
        .take(most_links)
        .filter_map(|link| {
            let mut folders = link.path.ancestors().take(2);
            folders.find_map(|folder| {
                let skill = *by_name.get(&*paths::name(folder))?;
                (skill.folder == folder).then_some(skill)
            })
        });
    named.map_or_else(|| linked.collect(), |skill| vec![skill])
}

/// The skill whose name starts one of the first two cells. An item of a list is one cell.
fn skill_of_row<'a>(cells: &[String], by_name: &FxHashMap<&str, &'a Skill>) -> Option<&'a Skill> {
    cells.iter().take(2).find_map(|cell| {
        let first_word = cell
            .split_whitespace()
            .find(|word| word.contains(char::is_alphanumeric))?;
        let name = first_word
            .trim_matches(|c: char| !c.is_alphanumeric())
            .rsplit([':', '/'])
            .next()?;
        by_name.get(name).copied()
    })
}

fn common_folder<'a>(mut folders: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
    let mut common = folders.next()?;
    for folder in folders {
        common = common.ancestors().find(|above| folder.starts_with(above))?;
    }
    Some(common)
}

pub(super) fn is_kept_back(skill: &Skill, tree: &Path) -> bool {
    let way = paths::relative(tree, &skill.folder);
    is_put_aside(&skill.folder, tree) || way.to_lowercase().contains("template")
}
