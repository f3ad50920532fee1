//! Which skills a test means.

use std::path::Path;

use rustc_hash::FxHashMap;

use crate::{catalog::Catalog, text::nearest};

pub struct Names<'a> {
    catalog: &'a Catalog,
    /// Positions, by the folder's name, the declared one and `plugin:name`, in lowercase.
    positions: FxHashMap<String, Vec<usize>>,
}

impl<'a> Names<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        let mut positions: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (position, skill) in catalog.distinct() {
            let declared = skill
                .metadata
                .as_ref()
                .and_then(|metadata| metadata.name.text());
            for name in declared.into_iter().chain([skill.name.as_str()]) {
                let in_plugin = catalog
                    .plugin_of(skill)
                    .map(|plugin| format!("{}:{name}", plugin.name));
                for name in in_plugin.into_iter().chain([name.to_owned()]) {
                    positions
                        .entry(name.to_lowercase())
                        .or_default()
                        .push(position);
                }
            }
        }
        positions.values_mut().for_each(Vec::dedup);
        Self { catalog, positions }
    }

    fn called(&self, name: &str) -> Option<Vec<usize>> {
        self.positions.get(&name.to_lowercase()).cloned()
    }

    /// The skills called `name`; or else a message that suggests one.
    pub fn find(&self, name: &str) -> Result<Vec<usize>, String> {
        self.called(name).ok_or_else(|| {
            let hint = nearest(name, self.positions.keys())
                .map(|meant| format!("; did you mean `{meant}`?"));
            format!("there is no skill `{name}`{}", hint.unwrap_or_default())
        })
    }

    /// The skill of a file that names none: the one that it lies in or that its folder is named for, or the only one.
    pub fn around(&self, path: &Path) -> Option<Vec<usize>> {
        let folders = || {
            path.ancestors()
                .skip(1)
                .take_while(|folder| !self.catalog.root().starts_with(folder))
        };
        let named_for = |folder: &Path| {
            let (name, outer) = (
                folder.file_name()?.to_str()?,
                folder.parent()?.file_name().unwrap_or_default(),
            );
            self.called(&format!("{}:{name}", outer.to_string_lossy()))
                .or_else(|| self.called(name))
        };
        let position_of = |folder: &Path| {
            self.catalog
                .distinct()
                .find(|(_, skill)| skill.folder == folder)
        };
        let only = || {
            let mut all = self.catalog.distinct();
            all.next().filter(|_| all.next().is_none())
        };
        let alone = |(position, _)| vec![position];
        folders()
            .find_map(position_of)
            .map(alone)
            .or_else(|| folders().find_map(named_for))
            .or_else(|| only().map(alone))
    }
}
