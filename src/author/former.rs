//! Finds where a skill was before a move that is not committed yet, so that it keeps its history.

use std::{path::Path, sync::Arc};

use similar::TextDiff;

use crate::{
    catalog::{README_FILE, SKILL_FILE, Skill, prompt_path},
    source::{Files, Snapshot, SourceFile, paths},
};

/// The share of their lines that two SKILL.md files have in common if they are one skill under two names.
const LIKENESS_OF_A_RENAME: f32 = 0.7;
/// Each is compared with each new skill, so among more removed skills than this only the name tells.
const MAX_COMPARED: usize = 100;

/// The files of those of `skills` that have moved, each with its text at `snapshot` and its path of today.
pub fn former_files(root: &Path, snapshot: &Snapshot, skills: &[&Skill]) -> Vec<Arc<SourceFile>> {
    let disk = Files::default();
    let gone = snapshot
        .changed
        .iter()
        .filter(|path| path.ends_with(SKILL_FILE) && disk.kind(path).is_none());
    let gone: Vec<Arc<SourceFile>> = gone
        .filter_map(|path| snapshot.files.read(path).ok())
        .collect();
    let mut files = Vec::new();
    for skill in skills
        .iter()
        .filter(|skill| snapshot.files.kind(skill.definition.path()).is_none())
    {
        let Some(former) = former_definition(skill, &gone) else {
            continue;
        };
        let folder = paths::parent(&former.path);
        let places = [
            former.path.clone(),
            folder.join(README_FILE),
            prompt_path(root, &paths::name(folder)),
        ];
        for (slot, place) in skill.slots().into_iter().zip(places) {
            if let (Some(page), Ok(old)) = (slot.page(), snapshot.files.read(&place)) {
                files.push(SourceFile::new(
                    page.path().to_owned(),
                    old.text.clone(),
                    old.encoding,
                ));
            }
        }
    }
    files
}

fn former_definition<'a>(
    skill: &Skill,
    gone: &'a [Arc<SourceFile>],
) -> Option<&'a Arc<SourceFile>> {
    let text = skill.definition.page()?.file.text.replace('\r', "");
    let is_namesake =
        |old: &SourceFile| paths::parent(&old.path).file_name() == skill.folder.file_name();
    // Git may store other line ends than it checks out.
    let likeness = |old: &SourceFile| {
        TextDiff::from_lines(old.text.replace('\r', "").as_str(), text.as_str()).ratio()
    };
    let candidates = gone
        .iter()
        .filter(|old| gone.len() <= MAX_COMPARED || is_namesake(old));
    let scored = candidates
        .map(|old| (likeness(old), old))
        .filter(|&(score, _)| score >= LIKENESS_OF_A_RENAME);
    scored
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, old)| old)
}
