//! Which skill each copy is a copy of, now that the source's skills may have been moved, renamed or removed.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{
    home::Home,
    origin::{Origin, root_of},
};
use crate::{
    catalog::{SKILL_FILE, Skill, installed::Installed},
    ship::item::short_digest,
    source::{Files, paths},
    syntax::Document,
    text::{Likeness, find_renames},
};

/// The share of their word pairs that a copy and a skill of another name must have in common to be one skill.
const LIKENESS_OF_A_RENAME: f64 = 0.5;
/// The same, where the record does not tell which skills are new, so that a sibling could be taken for it.
const LIKENESS_AMONG_SIBLINGS: f64 = 0.8;

/// The copies that came from one source, by name. `None` is for one whose skill is gone.
pub type Lineage<'a> = BTreeMap<String, Option<&'a Skill>>;

pub fn trace<'a>(origin: &'a Origin, home: &Home) -> Lineage<'a> {
    let mut lineage = Lineage::new();
    for (name, copy) in &home.record.skills {
        let is_from_here = origin.has_supplied(&home.project, copy);
        // The same skill may have been installed from a folder further up or down.
        let root = if is_from_here {
            origin.root.clone()
        } else {
            root_of(&home.project, &copy.source)
        };
        let in_place = copy.path.as_ref().and_then(|path| {
            origin
                .source
                .catalog
                .skill_in(&paths::normalize(&root.join(path)))
        });
        let in_place = in_place.filter(|skill| {
            !skill.is_copy() && skill.name == *name && !origin.source.catalog.is_deleted(skill)
        });
        if is_from_here || in_place.is_some() {
            lineage.insert(name.clone(), in_place);
        }
    }
    if lineage.values().any(Option::is_none) {
        find_successors(origin, home, &mut lineage);
    }
    lineage
}

fn find_successors<'a>(origin: &'a Origin, home: &Home, lineage: &mut Lineage<'a>) {
    let passed_over = home.record.passed_over.get(&origin.label);
    let known: FxHashSet<&str> = passed_over
        .iter()
        .flat_map(|marks| marks.split(' '))
        .collect();
    let mut newcomers = origin.source.skills();
    newcomers.retain(|skill| !known.contains(mark(origin, skill).as_str()));
    let least = if passed_over.is_some() {
        LIKENESS_OF_A_RENAME
    } else {
        LIKENESS_AMONG_SIBLINGS
    };
    let is_free = |skill: &Skill| {
        !home.record.skills.contains_key(&skill.name)
            && !home
                .record
                .uninstalled
                .iter()
                .any(|gone| gone.name == skill.name)
    };
    let (mut lost_names, mut lost) = (Vec::new(), Vec::new());
    for (name, successor) in lineage.iter_mut().filter(|(_, skill)| skill.is_none()) {
        let namesakes: Vec<&Skill> = newcomers
            .iter()
            .copied()
            .filter(|skill| skill.name == *name)
            .collect();
        if let [moved] = namesakes[..] {
            *successor = Some(moved);
            continue;
        }
        let copy = Document::read(&Files::default(), &home.folder.join(name).join(SKILL_FILE));
        let copy = likeness(name, copy.ok().as_ref());
        let share = |skill: &Skill| copy.share(&likeness_of(skill));
        *successor = namesakes
            .into_iter()
            .max_by(|a, b| share(a).total_cmp(&share(b)));
        if successor.is_none() {
            lost_names.push(name.clone());
            lost.push(copy);
        }
    }
    newcomers.retain(|skill| !lost.is_empty() && is_free(skill));
    let free: Vec<Likeness> = newcomers.iter().map(|skill| likeness_of(skill)).collect();
    let mut taken = FxHashSet::default();
    for (old, new) in find_renames(&lost, &free, least) {
        if taken.insert(&newcomers[new].name) {
            lineage.insert(lost_names[old].clone(), Some(newcomers[new]));
        }
    }
}

/// What the record keeps of the skills of `origin` that have no copy in `home`.
pub fn passed_over(origin: &Origin, home: &Home) -> String {
    let has_copy = |skill: &Skill| {
        let is_of_it = |copy: &Installed| {
            copy.source == origin.label
                && copy
                    .path
                    .as_ref()
                    .is_none_or(|path| *path == origin.path_of(skill))
        };
        home.record.skills.get(&skill.name).is_some_and(is_of_it)
    };
    let others = origin
        .source
        .skills()
        .into_iter()
        .filter(|skill| !has_copy(skill));
    others
        .map(|skill| mark(origin, skill))
        .collect::<Vec<_>>()
        .join(" ")
}

/// A digest, since a project's record should not publish the contents of a private catalog.
fn mark(origin: &Origin, skill: &Skill) -> String {
    short_digest(&origin.path_of(skill))
}

fn likeness_of(skill: &Skill) -> Likeness {
    likeness(
        &skill.name,
        skill.definition.page().map(|page| &page.document),
    )
}

/// By the description and the body, which are what a copy is sure to have.
fn likeness(name: &str, definition: Option<&Document>) -> Likeness {
    let text = definition.map(|document| {
        let description = document.string("description").map_or("", |(text, _)| text);
        format!("{description} {}", document.body())
    });
    Likeness::new(name, &text.unwrap_or_default())
}
