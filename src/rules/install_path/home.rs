//! How a bundled file may come to lie in the user's home folder, though no install puts it there.

use std::path::Path;

use crate::{
    catalog::{
        Catalog, Page, Skill,
        references::{Base, WrittenPath},
    },
    source::paths,
    text::{lists, words},
};

const BUILD_FILES: &str = "package.json pyproject.toml Cargo.toml go.mod pom.xml";
const STARTUP_FILES: &str = ".bashrc .zshrc .profile NTUSER.DAT";

/// Whether the plugin at `root` may copy its `file` to a folder that goes by one of `names`.
pub fn may_copy(root: &Path, file: &Path, names: &[&str], catalog: &Catalog) -> bool {
    // The path of another file in that folder is not where this one goes.
    let is_destination = |rest: &str| {
        let below = rest
            .split([' ', '\'', '`', '\r', '\n'])
            .next()
            .unwrap_or_default();
        !below.contains('.') || below.contains(&*paths::name(file))
    };
    let is_copying = |word: &str| {
        let word = word.to_lowercase();
        lists("cp ln rsync", &word) || word.starts_with("copy") || word.starts_with("symlink")
    };
    let copies_there = |text: &str| {
        names
            .iter()
            .any(|name| text.split(name).skip(1).any(is_destination))
            && words(text).any(is_copying)
    };
    let files = catalog.inventory.within(root);
    let mut sources = files.filter_map(|other| catalog.text_of(&other.path));
    // A script may name the folder far from where it copies.
    sources.any(|source| match paths::is_markdown(&source.path) {
        true => source.text.lines().any(copies_there),
        false => copies_there(&source.text),
    })
}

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
