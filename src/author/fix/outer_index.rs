//! The index that lies outside the paths that were named. No rule looks at it, but it must lose a deleted skill's row
//! when that skill loses its prompt file.

use std::path::PathBuf;

use anyhow::Result;

use super::Attempt;
use crate::{
    author::index::IndexUpdate,
    catalog::{Catalog, index},
    change::Plan,
    check::Checker,
    config::Flags,
    rules::RuleId,
    source::{boundary, paths},
    sync::index::refresh_title,
};

/// The folders of the chosen skills of which only the prompt file is left.
pub fn deleted_skills(catalog: &Catalog) -> Vec<PathBuf> {
    catalog
        .selected()
        .filter(|skill| catalog.is_deleted(skill))
        .map(|skill| skill.folder.clone())
        .collect()
}

/// Adds the refresh to `plan`, which leaves the catalog as `mended`.
pub fn refresh(mended: &Catalog, flags: &Flags, plan: &mut Plan) -> Result<Vec<Attempt>> {
    let root = paths::real(mended.root());
    let mut outer = Vec::from_iter(
        index::readmes(&mended.files, mended.root())
            .into_iter()
            .flatten(),
    );
    outer.retain(|path| {
        let real = paths::real(path);
        !mended.scope.covers(path)
            && real.starts_with(&root)
            && boundary::trespass(&root, &real, &plan.named).is_none()
    });
    if outer.is_empty() {
        return Ok(Vec::new());
    }
    let whole = Catalog::load(&mended.files, mended.scope.clone().whole(), flags)?;
    // Settings or a comment may have turned the rule off there.
    let (rule, checker) = (RuleId::StaleIndex.rule(), Checker::validating(&whole)?);
    let raised = (rule.whole_catalog)(&whole).into_iter();
    let reported =
        Vec::from_iter(raised.flat_map(|finding| checker.report(rule, finding).diagnostics));
    outer.retain(|path| {
        reported
            .iter()
            .any(|found| found.finding.place.file.path == *path)
    });
    let mut update = IndexUpdate::of(&whole, &whole);
    update
        .pages
        .retain(|(page, _)| outer.iter().any(|path| path == page.path()));
    update.add_to(plan);
    let title = refresh_title(&update.replaced);
    let attempts = update.pages.iter().map(|(page, _)| Attempt {
        rule: rule.id(),
        path: page.path().to_owned(),
        title: title.clone(),
        is_safe: true,
        objection: None,
    });
    Ok(attempts.collect())
}
