use crate::{
    catalog::{Catalog, Page, Slot, index},
    change::{Edit, Plan, apply_edits},
};

/// Adds to `plan` whatever brings the indexes of `catalog` up to date. Returns the purposes that this replaces.
pub fn refresh(catalog: &Catalog, plan: &mut Plan) -> Vec<String> {
    let mut purposes = Vec::new();
    for (page, text, replaced) in refreshed(catalog) {
        plan.replace(&page.file, &text);
        purposes.extend(replaced);
    }
    purposes
}

/// Quotes the `replaced` purposes, since a person may have typed in one.
pub fn note_on(replaced: &[String]) -> Option<String> {
    (!replaced.is_empty()).then(|| {
        format!(
            "the index follows each skill's `description`, and no longer says {}",
            index::quoted(replaced)
        )
    })
}

/// Each page whose index is out of date, its text with a current one, and the purposes that this replaces.
pub fn refreshed(catalog: &Catalog) -> impl Iterator<Item = (&Page, String, Vec<String>)> {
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
                let replaced = index::replaced_purposes(page.file.slice(between), &current);
                let text = apply_edits(&page.file, vec![Edit::replace(between, current)]);
                (page, text, replaced)
            })
        })
}
