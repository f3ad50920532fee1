mod imports;

use super::Finding;
use crate::catalog::{Catalog, FileKind, OpenFile, Skill};

rule! {
    /// A path works in the repository, and not where the host runs it.
    ///
    /// An install copies a skill's folder, or its plugin's, and nothing else. A script that imports a
    /// file from outside that folder fails once it is installed.
    ///
    /// Bad, in `skills/review/diff-summary/scripts/count.mjs`:
    /// ```js
    /// import notes from "../../../../README.md";
    /// ```
    /// Good:
    /// ```js
    /// import notes from "../references/style.md";
    /// ```
    name: "install-path", profiles: Both, each_file: check, kinds: &[FileKind::Script]
}

fn check(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    match (file.kind, file.source, skill) {
        (FileKind::Script, Some(script), Some(skill)) => imports::check(script, skill, catalog),
        _ => Vec::new(),
    }
}
