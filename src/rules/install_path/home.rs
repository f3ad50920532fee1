//! How a project's skill may come to lie in the user's home folder, though no install puts it there.

use crate::{
    catalog::{
        Catalog, Page, Skill,
        references::{Base, WrittenPath},
    },
    source::paths,
};

const BUILD_FILES: &str = "package.json pyproject.toml Cargo.toml go.mod pom.xml";
const STARTUP_FILES: &str = ".bashrc .zshrc .profile NTUSER.DAT";

/// Whether a project's `skill` may be at `path`, which starts at the home folder. People keep that folder's files in
/// repositories, so only an application's skill is surely not there, and its page may give both places.
pub fn may_hold(skill: &Skill, page: &Page, path: &WrittenPath, catalog: &Catalog) -> bool {
    let has_any = |names: &str| {
        names
            .split(' ')
            .any(|name| catalog.has_entry(catalog.root(), name))
    };
    let is_at_root = paths::relative(catalog.root(), &skill.folder).starts_with('.');
    let is_other_way =
        |other: &WrittenPath| other.base != Base::Home && other.target == path.target;
    !(is_at_root && has_any(BUILD_FILES))
        || has_any(STARTUP_FILES)
        || page.body().contains("CLAUDE_SKILL_DIR")
        || !page.paths_where(is_other_way).is_empty()
}
