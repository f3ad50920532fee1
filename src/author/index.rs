//! The index, as one more part of a command's plan.

use crate::{
    catalog::{
        Catalog, Page, Slot,
        index::{self, OldCell},
    },
    change::{Edit, Plan, apply_edits},
    sync::index::{IndexRecord, IndexRefresh, fault_of, quoted},
    text::secrets,
};

/// What brings the indexes of a catalog up to date.
#[derive(Default)]
pub struct IndexUpdate<'a> {
    /// Each page whose index is out of date, and its text with a current one.
    pub pages: Vec<(&'a Page, String)>,
    /// The earlier purposes that this replaces.
    pub replaced: Vec<String>,
    pub kept: Vec<OldCell>,
    /// To be saved once the plan is written.
    pub record: Option<IndexRecord>,
}

impl<'a> IndexUpdate<'a> {
    /// `planned` is the catalog `before`, as the rest of the plan leaves it.
    pub fn of(planned: &'a Catalog, before: &Catalog) -> Self {
        let mut update = Self::default();
        for page in planned.pages.iter().filter_map(Slot::page) {
            let between = index::markers(page).and_then(|markers| markers.between);
            let Some(between) = between.filter(|_| page.conflict_markers().next().is_none()) else {
                continue;
            };
            let refresh = IndexRefresh::of(planned, before, page, between);
            if let Some(text) = refresh.text {
                let edits = vec![Edit::replace(between, text)];
                update.pages.push((page, apply_edits(&page.file, edits)));
            }
            update.replaced.extend(refresh.replaced);
            update.kept.extend(refresh.kept);
        }
        update.record = (!update.pages.is_empty()).then(|| IndexRecord::of(planned));
        update
    }

    pub fn add_to(&self, plan: &mut Plan) {
        for (page, text) in &self.pages {
            plan.replace(&page.file, text);
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.replaced.is_empty() {
            notes.push(format!(
                "the index follows each skill's `description`, and no longer says {}",
                quoted(&self.replaced)
            ));
        }
        for (fault, help) in self.kept.iter().map(fault_of) {
            notes.push(format!("{fault} (left as it is); {help}"));
        }
        notes
            .iter()
            .map(|note| secrets::mask(note).into_owned())
            .collect()
    }
}
