//! Tells the skills and files that a catalog offers from those that it keeps as copies, test data or templates.

use std::path::Path;

use crate::{
    catalog::{Catalog, Skill},
    text::{lists, words},
};

const TEST_FOLDERS: &str = "test tests testdata fixture fixtures eval evals";
const TEMPLATE_FOLDERS: &str = "template templates";
const VENDORED_FOLDERS: &str = "vendor vendored external third_party third-party upstream dist";

/// Whether anyone here would edit `skill` to improve it. An installer's or a vendored copy is mended at its source,
/// and a test's input or a template has its faults on purpose.
pub fn is_maintained_here(skill: &Skill, catalog: &Catalog) -> bool {
    // Whoever names a folder of samples wants to hear about them.
    let mut named = catalog.scope.named.iter();
    let below = named
        .find_map(|named| skill.folder.strip_prefix(named).ok())
        .unwrap_or(Path::new(""));
    let is_below = |folders| {
        below
            .iter()
            .any(|folder| lists(folders, &folder.to_string_lossy()))
    };
    !skill.is_copy()
        && !is_below(VENDORED_FOLDERS)
        && !is_below(TEMPLATE_FOLDERS)
        && !is_in_test_folder(below)
}

/// Whether the skill keeps its README as the `catalog` profile means it. A stranger to that profile writes one for
/// people, in any form and with sample requests that no host was meant to match.
pub fn keeps_convention(skill: &Skill, catalog: &Catalog) -> bool {
    catalog.config.settings.profile.is_some() || skill.declared_shortcut().is_some()
}

/// Whether a folder of the relative `path` is one for tests: `tests/a.md`, `__fixtures__/a.md`.
fn is_in_test_folder(path: &Path) -> bool {
    let mut folders = path.parent().into_iter().flatten();
    folders.any(|folder| {
        lists(
            TEST_FOLDERS,
            folder.to_string_lossy().to_lowercase().trim_matches('_'),
        )
    })
}

/// Whether the file at the relative `path` is a test or a test's input: `tests/a.md`, `test_a.py`, `a.test.ts`.
pub fn is_test_file(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
        .replace('_', " ");
    // A page such as `writing-tests.md` is about tests, and one in `references/` is for the model whatever its name.
    let is_named_so = if name.ends_with(".md") {
        name.starts_with("test-") && path.parent() == Some(Path::new(""))
    } else {
        words(&name).any(|word| lists(TEST_FOLDERS, word))
    };
    is_named_so || is_in_test_folder(path)
}
