//! The purposes and categories that skills had in Git's history.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::drop_known;
use crate::{
    catalog::{Catalog, SKILL_FILE, index::OldCell},
    source::{BlobTexts, ChangeLog, Encoding, NoHistory, SourceFile, paths},
    syntax::Document,
    text::first_sentence,
};

/// Takes out of `cells` those that a commit's SKILL.md would have given. It runs Git three times at most.
pub fn drop_committed(cells: &mut Vec<&OldCell>, catalog: &Catalog) -> Result<(), NoHistory> {
    let root = catalog.root();
    paths::repository_top(&paths::real(root)).ok_or(NoHistory::NoRepository)?;
    let log = ChangeLog::read(root, &[SKILL_FILE])?;
    let names: FxHashSet<String> = cells.iter().map(|cell| cell.skill.clone()).collect();
    let has_the_name = |path: &Path| names.contains(&*paths::name(paths::parent(path)));
    let may_be_renamed = |path: &Path| !has_the_name(path) && catalog.files.kind(path).is_none();
    for is_wanted in [&has_the_name as &dyn Fn(&Path) -> bool, &may_be_renamed] {
        if cells.is_empty() {
            break;
        }
        let blobs: Vec<&str> = log.blobs_of(is_wanted).collect();
        let texts = BlobTexts::read(root, blobs.iter().copied())?;
        let definitions = blobs.iter().filter_map(|blob| texts.get(blob));
        drop_known(cells, definitions.flat_map(purpose_and_category));
    }
    Ok(())
}

fn purpose_and_category(definition: &str) -> Vec<String> {
    let file = SourceFile::new(PathBuf::new(), definition.to_owned(), Encoding::Utf8);
    let document = Document::parse(file).ok();
    let value = |key: &str| {
        let frontmatter = document.as_ref()?.frontmatter.as_ref().ok()?;
        frontmatter.get_or_in_metadata(key)?.value.as_str()
    };
    let values = [value("description").map(first_sentence), value("category")];
    values.into_iter().flatten().map(str::to_owned).collect()
}
