//! A skill whose SKILL.md is gone, and the prompt file that it leaves behind.

use super::stand_in;
use crate::{
    catalog::{Catalog, Page, Skill, Slot},
    rules::{Change, Finding, Fix},
    source::paths,
    text::Terms,
};

/// A skill is taken for the gone one renamed if its description has this share of the words in the prompt file's.
const SHARE_OF_A_RENAME: f32 = 0.6;

pub fn missing(skill: &Skill, catalog: &Catalog) -> Finding {
    let prompt = skill.prompt.page().filter(|_| catalog.is_deleted(skill));
    let successor = prompt.and_then(|prompt| successor(skill, prompt, catalog));
    let mut help = match (successor, catalog.archive_in(&skill.folder)) {
        (Some(renamed), _) => format!(
            "if the skill is now `{}`, correct the link in its prompt file and keep that as `{}`",
            paths::display(&renamed.folder),
            paths::display(renamed.prompt.path())
        ),
        (None, Some(archive)) => stand_in::unpack(&archive),
        (None, None) => "restore SKILL.md, or delete what is left of the skill".to_owned(),
    };
    let mut removable = prompt.filter(|_| successor.is_none());
    if let Some(reason) = removable.and_then(|prompt| reason_to_keep(prompt, catalog)) {
        help += &format!("; `--unsafe-fixes` keeps its prompt file, since {reason}");
        removable = None;
    }
    let message = format!("`{}` has no SKILL.md", skill.name);
    let finding = Finding::new(skill.definition.top(), message, help)
        .fix(removable.map(|prompt| removal(skill, prompt)));
    match skill.pages().next() {
        Some(other) => finding.related(other.top(), "this file belongs to the skill"),
        None => finding,
    }
}

fn reason_to_keep(prompt: &Page, catalog: &Catalog) -> Option<String> {
    let is_unread =
        |other: &&Skill| other.metadata.is_none() && !matches!(other.definition, Slot::Missing(_));
    if let Some(unread) = catalog.own_skills().find(is_unread) {
        let folder = paths::display(&unread.folder);
        return Some(format!(
            "`{folder}` cannot be read and may be the skill renamed"
        ));
    }
    (!prompt.file.is_committed())
        .then(|| "that is not committed as it is, and Git could not bring it back".to_owned())
}

/// The prompt file that `skill` seems to have had before it was renamed.
pub fn former_prompt<'a>(skill: &Skill, catalog: &'a Catalog) -> Option<&'a Page> {
    let mut gone = catalog
        .skills
        .iter()
        .filter(|other| catalog.is_deleted(other));
    gone.find_map(|gone| {
        gone.prompt
            .page()
            .filter(|prompt| has_become(gone, prompt, skill))
    })
}

/// The skill that `gone` has become, by a move or under a new name.
fn successor<'a>(gone: &Skill, prompt: &Page, catalog: &'a Catalog) -> Option<&'a Skill> {
    let moved = catalog.named(&gone.name).find(|other| !other.is_copy());
    moved.or_else(|| {
        catalog
            .own_skills()
            .find(|other| has_become(gone, prompt, other))
    })
}

fn has_become(gone: &Skill, prompt: &Page, other: &Skill) -> bool {
    let purpose = Terms::of(prompt.string("description").map_or("", |(text, _)| text));
    let is_alike = !purpose.is_empty() && purpose.covered_by(other.terms()) >= SHARE_OF_A_RENAME;
    // One whose prompt file has been committed was there beside the gone one.
    (is_alike || other.shortcut() == gone.shortcut())
        && other.metadata.is_some()
        && other
            .prompt
            .page()
            .is_none_or(|own| !own.file.is_committed())
}

fn removal(skill: &Skill, prompt: &Page) -> Fix {
    let title = format!(
        "remove the prompt file of the deleted skill `{}`",
        skill.name
    );
    let path = prompt.path().to_owned();
    Fix::new(title, [Change::Remove { path }]).guess_if(true)
}
