//! A skill whose SKILL.md is gone, and the prompt file that it leaves behind.

use super::stand_in;
use crate::{
    catalog::{Catalog, Page, Skill},
    rules::{Change, Finding, Fix},
    source::paths,
    text::Terms,
};

/// A skill is taken for the gone one renamed if its description has this share of the words in the prompt file's.
const SHARE_OF_A_RENAME: f32 = 0.6;

pub fn missing(skill: &Skill, catalog: &Catalog) -> Finding {
    let prompt = skill.prompt.page().filter(|_| is_gone(skill, catalog));
    let successor = prompt.and_then(|prompt| successor(skill, prompt, catalog));
    let help = match (successor, catalog.archive_in(&skill.folder)) {
        (Some(renamed), _) => format!(
            "if the skill is now `{}`, correct the link in its prompt file and keep that as `{}`",
            paths::display(&renamed.folder),
            paths::display(renamed.prompt.path())
        ),
        (None, Some(archive)) => stand_in::unpack(&archive),
        (None, None) => "restore SKILL.md, or delete what is left of the skill".to_owned(),
    };
    // Git can bring a committed file back.
    let removable = prompt.filter(|prompt| successor.is_none() && prompt.file.is_committed());
    let message = format!("`{}` has no SKILL.md", skill.name);
    let finding = Finding::new(skill.definition.top(), message, help)
        .fix(removable.map(|prompt| removal(skill, prompt)));
    match skill.pages().next() {
        Some(other) => finding.related(other.top(), "this file belongs to the skill"),
        None => finding,
    }
}

/// `git rm` leaves a folder that still has ignored files, such as `__pycache__`.
fn is_gone(skill: &Skill, catalog: &Catalog) -> bool {
    let tree = &catalog.inventory.tree;
    let is_walked = tree.folder(&skill.folder).is_some();
    let mut folders = tree.within(&skill.folder);
    (is_walked || catalog.files.kind(&skill.folder).is_none())
        && folders.all(|position| tree.folders[position].files().next().is_none())
}

/// The skill that `gone` has become, by a move or under a new name.
fn successor<'a>(gone: &Skill, prompt: &Page, catalog: &'a Catalog) -> Option<&'a Skill> {
    let purpose = Terms::of(prompt.string("description").map_or("", |(text, _)| text));
    let is_renamed = |other: &&Skill| {
        let is_alike =
            !purpose.is_empty() && purpose.covered_by(other.terms()) >= SHARE_OF_A_RENAME;
        // One whose prompt file has been committed was there beside the gone one.
        (is_alike || other.shortcut() == gone.shortcut())
            && other.metadata.is_some()
            && other
                .prompt
                .page()
                .is_none_or(|own| !own.file.is_committed())
    };
    let moved = catalog.named(&gone.name).find(|other| !other.is_copy());
    moved.or_else(|| catalog.own_skills().find(is_renamed))
}

fn removal(skill: &Skill, prompt: &Page) -> Fix {
    let title = format!(
        "remove the prompt file of the deleted skill `{}`",
        skill.name
    );
    let path = prompt.path().to_owned();
    Fix::new(title, [Change::Remove { path }]).guess_if(true)
}
