//! What `new` and `move` ask of a name.

use anyhow::{Result, bail};

use crate::{
    catalog::{Catalog, Skill, name},
    source::paths,
};

pub fn check_legal(text: &str) -> Result<()> {
    let has_stray_space = text != text.trim();
    let Some(fault) = name::fault(text)
        .or_else(|| has_stray_space.then(|| "starts or ends with a space".to_owned()))
    else {
        return Ok(());
    };
    match name::suggest(text) {
        Some(valid) => bail!("the name `{text}` {fault}; try `{valid}`"),
        None => bail!("the name `{text}` {fault}"),
    }
}

/// Fails if a skill that `is_rival` has `name`, as its folder's or in its frontmatter.
pub fn check_name_is_free(
    catalog: &Catalog,
    name: &str,
    is_rival: impl Fn(&&Skill) -> bool,
) -> Result<()> {
    let in_folder = catalog
        .skills
        .iter()
        .filter(|skill| skill.name.eq_ignore_ascii_case(name));
    match in_folder
        .chain(catalog.named(name))
        .find(is_rival)
        .map(|taken| paths::display(&taken.folder))
    {
        Some(folder) => {
            bail!("a skill called `{name}` already exists in `{folder}`; choose another name")
        }
        None => Ok(()),
    }
}

/// Fails if a skill that `is_rival` declares `shortcut`.
pub fn check_shortcut_is_free(
    catalog: &Catalog,
    shortcut: &str,
    is_rival: impl Fn(&&Skill) -> bool,
) -> Result<()> {
    match catalog
        .with_shortcut(shortcut)
        .find(is_rival)
        .map(|taken| paths::display(&taken.folder))
    {
        Some(folder) => {
            bail!("the shortcut `{shortcut}` is already used by `{folder}`; choose another name")
        }
        None => Ok(()),
    }
}
