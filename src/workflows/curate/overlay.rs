//! The overlay file: where it goes, and what came before it.

use std::path::{Path, PathBuf};

use jiff::civil::Date;

use crate::{
    source::{Files, PathKind as DiskKind, paths},
    text::phrasing::code_series,
};

const FOLDER: &str = "97-AI-Reference";
const KIT_FOLDER: &str = "_00-Project-Management";
const MAX_OLDER_FILES_NAMED: usize = 3;
const PREFIX: &str = "curate-toolkit-";

pub struct OverlayPlace {
    pub path: PathBuf,
    /// Earlier overlays in either folder, oldest first.
    pub earlier: Vec<(Date, PathBuf)>,
    /// The folder that the dashboard reads, where the project has the kit but not that folder.
    pub unread_by_dashboard: Option<PathBuf>,
}

impl OverlayPlace {
    pub fn choose(files: &Files, root: &Path, today: Date) -> Self {
        let (at_root, in_kit) = (root.join(FOLDER), root.join(KIT_FOLDER).join(FOLDER));
        let is_folder = |path: &Path| files.kind(path) == Some(DiskKind::Folder);
        let folder = if is_folder(&in_kit) {
            &in_kit
        } else {
            &at_root
        };
        let mut earlier: Vec<(Date, u32, PathBuf)> = Vec::new();
        for place in [&at_root, &in_kit] {
            for entry in files.list(place).unwrap_or_default().entries() {
                if let Some((date, number)) = entry.name.to_str().and_then(run_of) {
                    earlier.push((date, number, place.join(&entry.name)));
                }
            }
        }
        earlier.sort();
        let of_today = earlier
            .iter()
            .filter(|it| it.0 == today && it.2.starts_with(folder));
        let last_today = of_today.map(|(_, number, _)| *number).max();
        let suffix = last_today.map_or(String::new(), |number| {
            format!("-{}", u64::from(number) + 1)
        });
        Self {
            path: folder.join(format!("{PREFIX}{}{suffix}.md", today.strftime("%Y%m%d"))),
            earlier: earlier
                .into_iter()
                .map(|(date, _, path)| (date, path))
                .collect(),
            unread_by_dashboard: (is_folder(&root.join(KIT_FOLDER)) && *folder == at_root)
                .then_some(in_kit),
        }
    }
}

/// The date and the number within that day, from an overlay's file name.
fn run_of(name: &str) -> Option<(Date, u32)> {
    let stem = name.strip_prefix(PREFIX)?.strip_suffix(".md")?;
    let (day, number) = stem.split_once('-').unwrap_or((stem, "1"));
    Some((Date::strptime("%Y%m%d", day).ok()?, number.parse().ok()?))
}

pub fn dashboard_warnings(destination: &OverlayPlace) -> Vec<String> {
    let beside = destination
        .earlier
        .iter()
        .map(|(_, path)| path)
        .filter(|path| path.parent() == destination.path.parent());
    let mut older: Vec<String> = beside.map(|path| paths::display(path)).collect();
    let more = older
        .drain(..older.len().saturating_sub(MAX_OLDER_FILES_NAMED))
        .count();
    let shadowed = (!older.is_empty()).then(|| {
        let more = if more == 0 { String::new() } else { format!(" and {more} more") };
        format!(
            "the dashboard keeps the first record that it finds, so it prefers an older overlay; remove {}{more}",
            code_series(older, "and")
        )
    });
    let unread = destination.unread_by_dashboard.as_ref().map(|folder| {
        format!(
            "the dashboard reads only `{}`; create that folder to have the overlay written there",
            paths::display(folder)
        )
    });
    shadowed.into_iter().chain(unread).collect()
}
