use crate::{
    catalog::{Catalog, Page, Slot, index},
    change::{Edit, Plan, apply_edits},
};

/// Adds to `plan` whatever brings the indexes of `catalog` up to date.
pub fn refresh(catalog: &Catalog, plan: &mut Plan) {
    refreshed(catalog).for_each(|(page, text)| plan.replace(&page.file, &text));
}

/// Each page whose index is out of date, and its text with a current one.
pub fn refreshed(catalog: &Catalog) -> impl Iterator<Item = (&Page, String)> {
    catalog
        .pages
        .iter()
        .filter_map(Slot::page)
        .filter(|page| page.conflict_markers().next().is_none())
        .filter_map(|page| {
            let between = index::markers(page)?.between?;
            let current = index::render(catalog, page);
            let is_stale = !index::reads_the_same(page.file.slice(between), &current);
            is_stale.then(|| {
                (
                    page,
                    apply_edits(&page.file, vec![Edit::replace(between, current)]),
                )
            })
        })
}
