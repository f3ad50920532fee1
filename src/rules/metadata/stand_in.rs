//! What lies where a SKILL.md should be: the text of a symlink, or an archive.

use std::{path::Path, sync::Arc};

use crate::{
    catalog::Catalog,
    rules::Finding,
    source::{Place, SourceFile, paths},
    text::phrasing::clip,
};

/// Where Git may not make symlinks, as on most Windows machines, it writes each as a file that holds its target.
pub fn symlink_as_text(file: &Arc<SourceFile>) -> Option<Finding> {
    let target = file.text.trim();
    let is_path = Path::new(target)
        .extension()?
        .eq_ignore_ascii_case(file.path.extension()?)
        && !target.contains(['\n', '\r'])
        && (target.starts_with("../") || !target.contains(' '));
    is_path.then(|| {
        let message = format!(
            "{} holds only the path `{}`, as if a symlink had been written out as text",
            paths::name(&file.path),
            clip(target, 120)
        );
        let help =
            "put the real file or a symlink in its place; if Git holds it as a symlink, set `git config core.symlinks true` and check it out again";
        Finding::new(file.at(file.line_span(1)), message, help)
    })
}

pub(super) fn packed_skills(catalog: &Catalog) -> Vec<Finding> {
    let report = |archive: &Path| {
        let message = format!(
            "`{}` has an archive and no SKILL.md, so hosts find no skill",
            paths::name(paths::parent(archive))
        );
        Finding::new(
            Place::whole_file(archive.to_owned()),
            message,
            unpack(archive),
        )
        .minor()
    };
    catalog
        .packed_skills()
        .iter()
        .map(|archive| report(archive))
        .collect()
}

pub(super) fn unpack(archive: &Path) -> String {
    format!(
        "unpack `{}`, a zip file, so that its SKILL.md lies in this folder",
        paths::name(archive)
    )
}
