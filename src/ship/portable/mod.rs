//! The portable form of a skill: the keys that its reader knows at the top
//! level, the others as strings under `metadata:`, and links that still resolve.

mod frontmatter;
mod meaning;
mod openai_policy;
mod strict;
mod values;

use std::{
    ops::Bound,
    path::{Path, PathBuf},
};

pub use meaning::keep_meaning;

use super::{
    contents::Contents,
    item::Body,
    links::{self, LostLink},
    source::Source,
};
use crate::{
    catalog::{Skill, Slot},
    change::apply_edits,
    hosts::Host,
    source::paths,
};

/// Where a skill goes, and who reads it there.
pub struct PortableTarget<'a> {
    pub folder: &'a Path,
    /// None for any reader of the specification.
    pub readers: &'a [Host],
    /// Where the copy will find a file that is outside the skill, if anywhere.
    pub locate_outside: &'a (dyn Fn(&Path) -> Option<PathBuf> + Sync),
}

/// Turns the `contents` of `skill` into the portable form, and returns the links that this undid.
pub fn convert(
    source: &Source,
    skill: &Skill,
    contents: &mut Contents,
    target: &PortableTarget<'_>,
) -> Vec<LostLink> {
    let real_folder = paths::real(&skill.folder);
    let locate = |path: &Path| {
        let home = [&skill.folder, &real_folder]
            .into_iter()
            .find(|home| path.starts_with(home));
        match home.map(|home| paths::relative(home, path)) {
            Some(inside) => {
                holds(contents, &inside).then(|| paths::normalize(&target.folder.join(inside)))
            }
            None => (target.locate_outside)(path),
        }
    };
    let (mut converted, mut lost) = (Vec::new(), Vec::new());
    for name in contents.keys().filter(|name| paths::is_markdown(name)) {
        let path = paths::normalize(&skill.folder.join(name));
        let slot = Slot::load(&source.catalog.files, &path);
        let Some(page) = slot.page() else { continue };
        let mut edits = links::rewrite(
            page,
            &paths::normalize(&target.folder.join(name)),
            locate,
            &mut lost,
        );
        let is_definition = source
            .catalog
            .skill_in(paths::parent(&path))
            .is_some_and(|own| own.definition.path() == path);
        if is_definition {
            edits.extend(frontmatter::edits(page, target.readers));
            // Several hosts find no frontmatter behind a byte order mark, or in UTF-16.
            converted.push((name.clone(), apply_edits(&page.file, edits).into_bytes()));
        } else if !edits.is_empty() {
            converted.push((
                name.clone(),
                page.file.encoding.encode(&apply_edits(&page.file, edits)),
            ));
        }
    }
    for (name, bytes) in converted {
        contents
            .entry(name)
            .and_modify(|item| item.body = Body::Held(bytes));
    }
    // A reader without prompt files has no use for a link to one.
    lost.retain(|link| link.target != skill.prompt.path());
    lost
}

/// Whether `path` is one of the files, or a folder with some of them.
fn holds(contents: &Contents, path: &str) -> bool {
    let folder = format!("{path}/");
    let mut from_folder =
        contents.range::<str, _>((Bound::Included(folder.as_str()), Bound::Unbounded));
    path == "."
        || contents.contains_key(path)
        || from_folder
            .next()
            .is_some_and(|(name, _)| name.starts_with(&folder))
}

#[cfg(test)]
mod tests;
