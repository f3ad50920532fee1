mod count;
mod leftover_rows;
mod marketplace;
mod readme;

use super::Finding;
use crate::catalog::{Catalog, FileKind, OpenFile, Skill};

rule! {
    /// A marketplace omits a plugin, or a README's table or count of all the skills is out of date.
    ///
    /// A plugin is reported if it has a manifest for the marketplace's host and lies beside the plugins that are listed.
    /// Where the listed plugins share a folder and have no manifest, so is a skill or a folder with `skills` that is like them.
    /// A folder whose name starts with `.` or `_`, or has `template` or `example` in it, may be left out.
    ///
    /// In the catalog's README and in each plugin's, the tables, lists and subheadings are taken to be meant as complete if they
    /// name or link to three quarters of the skills, or half of them under a heading such as "All skills". A skill that the
    /// README names anywhere is not missing.
    /// A selection, such as "Where to start", is left alone, and so is the index that `sync` writes.
    ///
    /// In a table whose other rows are skills, a row is reported whose name is that of nothing in the project. A count is
    /// read from the README's introduction, its badge, its main headings and a line such as "Total: 12 skills".
    ///
    /// A skill with `user-invocable: false`, or with `internal: true` under `metadata`, may be left out unless the README
    /// lists others like it. So may a skill that a file in the `hooks` folder beside the README loads.
    ///
    /// Bad, in the root README:
    /// ```markdown
    /// ## All 3 skills
    /// ```
    /// Good:
    /// ```markdown
    /// ## All 2 skills
    /// ```
    name: "unlisted", profiles: Both, each_file: check,
    reads: |kind| matches!(kind, FileKind::Marketplace | FileKind::Readme), task: TaskKind::Lists
}

fn check(file: OpenFile<'_>, owner: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    match (file.kind, file.page) {
        (FileKind::Marketplace, _) => marketplace::check(file.path, catalog).unwrap_or_default(),
        (_, Some(page)) if owner.is_none() => readme::check(page, catalog),
        _ => Vec::new(),
    }
}
