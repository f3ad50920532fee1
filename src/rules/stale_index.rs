use super::{Finding, Fix};
use crate::{
    catalog::{Catalog, Page, Skill, Slot, index},
    sync::index::{IndexRefresh, fault_of, refresh_title},
};

rule! {
    /// The index of skills is out of date.
    ///
    /// The index is the table between `<!-- skillkit:index -->` and `<!-- /skillkit:index -->` in the root README or
    /// `skills/README.md`. Without the markers there is no index and no finding. Padding the cells changes nothing.
    /// A refresh keeps what you have added: text around the table, columns, rows, and further sentences in a cell. A skill
    /// that Git ignores is not listed.
    ///
    /// A category or purpose is replaced only if skillkit's record, Git's history or the skill's other files show that
    /// a skill once said it. Any other may have been typed into the index, so it stays and gets a finding of its own.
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
    // A skill that cannot be read has no row to compare, and its own finding. One that was deleted needs no row.
    let is_unread = |skill: &Skill| skill.metadata.is_none() && !catalog.is_deleted(skill);
    if catalog.own_skills().any(is_unread) {
        return Vec::new();
    }
    catalog
        .pages
        .iter()
        .filter_map(Slot::page)
        .flat_map(|page| check_page(page, catalog))
        .collect()
}

fn check_page(page: &Page, catalog: &Catalog) -> Vec<Finding> {
    let Some(markers) = index::markers(page) else {
        return Vec::new();
    };
    let Some(between) = markers.between else {
        return vec![Finding::new(
            page.at(markers.start),
            "the index has no closing marker",
            format!("add `{}` after the table", index::END),
        )];
    };
    let refresh = IndexRefresh::of(catalog, catalog, page, between);
    let mut findings = Vec::new();
    if let Some(text) = refresh.text {
        let title = refresh_title(&refresh.replaced);
        let finding = Finding::new(
            page.at(markers.start),
            "the index is out of date",
            "run `skillkit validate --fix`",
        );
        findings.push(finding.fix(Fix::replace(title, &page.at(between), text)));
    }
    for cell in &refresh.kept {
        let (message, help) = fault_of(cell);
        let finding = Finding::new(page.at(cell.row), message, help).about(&cell.skill);
        findings.push(finding.also_at([page.at(markers.start)]));
    }
    findings
}
