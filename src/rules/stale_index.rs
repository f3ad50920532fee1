use super::{Finding, Fix};
use crate::catalog::{Catalog, Page, Slot, index};

rule! {
    /// The index of skills is out of date.
    ///
    /// The index is the table between `<!-- skillkit:index -->` and `<!-- /skillkit:index -->` in the root README or
    /// `skills/README.md`. Without the markers there is no index and no finding. Padding the cells changes nothing.
    /// A refresh keeps what you have added: text around the table, columns, rows, and further sentences in a cell. A skill
    /// that Git ignores is not listed.
    ///
    /// Bad, in the root README:
    /// ```markdown
    /// <!-- skillkit:index -->
    /// <!-- /skillkit:index -->
    /// ```
    /// Good:
    /// ```markdown
    /// <!-- skillkit:index -->
    ///
    /// | Category | Skill | Purpose |
    /// |---|---|---|
    /// | review | [diff-summary](skills/review/diff-summary) | Summarises a diff for its reviewers. |
    /// | testing | [flaky-tests](skills/testing/flaky-tests) | Finds out why a test passes only some of the time. |
    ///
    /// <!-- /skillkit:index -->
    /// ```
    name: "stale-index", whole_catalog: check, task: TaskKind::Layout
}

fn check(catalog: &Catalog) -> Vec<Finding> {
    // A skill that cannot be read has no row to compare, and its own finding.
    if catalog.own_skills().any(|skill| skill.metadata.is_none()) {
        return Vec::new();
    }
    catalog
        .pages
        .iter()
        .filter_map(Slot::page)
        .filter_map(|page| check_page(page, catalog))
        .collect()
}

fn check_page(page: &Page, catalog: &Catalog) -> Option<Finding> {
    let markers = index::markers(page)?;
    let Some(between) = markers.between else {
        return Some(Finding::new(
            page.at(markers.start),
            "the index has no closing marker",
            format!("add `{}` after the table", index::END),
        ));
    };
    let current = index::render(catalog, page);
    (!index::reads_the_same(page.file.slice(between), &current)).then(|| {
        let replaced = index::replaced_purposes(page.file.slice(between), &current);
        let mut title = "refresh the index".to_owned();
        if !replaced.is_empty() {
            title += &format!(", in place of {}", index::quoted(&replaced));
        }
        let fix = Fix::replace(title, &page.at(between), current);
        Finding::new(
            page.at(markers.start),
            "the index is out of date",
            "run `skillkit validate --fix`",
        )
        .fix(fix)
    })
}
