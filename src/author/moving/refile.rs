//! A new category, in each of a skill's files that states one.

use anyhow::Result;

use super::{draft_of, rename::set_key};
use crate::{
    author::relink::RelinkedPage,
    catalog::{Catalog, Skill, stated},
    change::Edit,
    config::Profile,
};

const KEY: &str = "category";

pub fn edit(
    skill: &Skill,
    category: &str,
    catalog: &Catalog,
    drafts: &mut [RelinkedPage],
) -> Result<()> {
    let is_undeclared = skill
        .metadata
        .as_ref()
        .is_some_and(|metadata| metadata.category.is_missing());
    // Plain Agent Skills that are filed by category need no key to say so.
    if !(is_undeclared
        && skill.profile == Profile::Standard
        && catalog.category_folder(skill).is_some())
    {
        set_key(skill, KEY, category, catalog, drafts)?;
    }
    for page in [&skill.readme, &skill.prompt]
        .into_iter()
        .filter_map(|slot| slot.page())
    {
        let outdated = stated(page, KEY)
            .into_iter()
            .filter(|found| !found.value.eq_ignore_ascii_case(category));
        let edits: Vec<Edit> = outdated
            .filter_map(|found| {
                let written = page.file.slice(found.span);
                let is_bare = written.trim_matches(['"', '\'']) == found.value;
                is_bare.then(|| {
                    Edit::replace(
                        found.span,
                        written.replace(&found.value, &cased_like(&found.value, category)),
                    )
                })
            })
            .collect();
        if !edits.is_empty() {
            draft_of(drafts, page.path(), catalog)?.edit(edits);
        }
    }
    Ok(())
}

/// `word`, with a capital if `model` has one.
fn cased_like(model: &str, word: &str) -> String {
    let mut letters = word.chars();
    match letters
        .next()
        .filter(|_| model.starts_with(char::is_uppercase))
    {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => word.to_owned(),
    }
}
