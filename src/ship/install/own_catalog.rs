//! Keeps a project's copies of its own catalog, and its links to it, current in the plan that changes the catalog.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::Result;

use super::{
    delivery::{Delivery, Order, Wanted},
    home::Home,
    lineage::{Lineage, trace},
    linking,
    origin::{Origin, plain_skills, root_of},
};
use crate::{
    catalog::{Scope, Skill},
    change::Plan,
    hosts::Host,
    ship::{source::Source, unfinished::unfinished},
    source::{Files, paths},
};

/// The old and the new path of each folder that a plan moves.
type Moves = BTreeMap<PathBuf, PathBuf>;

/// Adds to `plan` what keeps the installed skills of the catalog around `folder` current, and returns notes on what it
/// could not do. An edited copy is left alone, and nothing here stops the plan.
pub fn keep_current(plan: &mut Plan, folder: &Path) -> Vec<String> {
    extend(plan, folder).unwrap_or_else(|error| {
        vec![format!("the installed skills were left as they are, for `skillkit install` to update: {error:#}")]
    })
}

fn extend(plan: &mut Plan, folder: &Path) -> Result<Vec<String>> {
    let disk = Files::default();
    let scope = Scope::of(&disk, folder)?;
    let project = scope.project().to_owned();
    let mut homes = Home::all(&project, &[])?;
    let is_installed = |root: &&PathBuf| {
        let sources: BTreeSet<&String> = homes
            .iter()
            .flat_map(|home| home.record.sources())
            .collect();
        sources
            .iter()
            .any(|source| root_of(&project, source) == paths::real(root))
    };
    let Some(root) = [&project, &scope.root].into_iter().find(is_installed) else {
        return Ok(Vec::new());
    };
    let source = Source::of(
        &plan.preview()?,
        Scope::of(&disk, root)?,
        std::iter::empty(),
        &plain_skills(),
    )?;
    let (origin, moves) = (Origin::new(source, &project), plan.moves());
    let moved: BTreeSet<&Path> = moves.values().map(PathBuf::as_path).collect();
    let mut created = origin.source.skills();
    created.retain(|skill| {
        disk.kind(skill.definition.path()).is_none()
            && !skill.folder.ancestors().any(|above| moved.contains(above))
            && origin.source.catalog.enclosing_skill(skill).is_none()
    });

    let mut delivery = Delivery::new(Home::start_update(&project, &homes), String::new());
    let mut notes = Vec::new();
    for home in &mut homes {
        follow_links(&moves, home);
        let lineage = lineage_after(&moves, &origin, home);
        let mut copies = unedited(&lineage, &origin, home, &delivery, &mut notes);
        let (link_hosts, copy_hosts) = hosts_served(&origin, home);
        if link_hosts.is_empty() {
            copies.extend(for_hosts(&created, &copy_hosts));
        } else {
            let wanted = for_hosts(&created, &link_hosts);
            let order = Order {
                origin: &origin,
                lineage: Lineage::new(),
                wanted,
                removes_orphans: false,
            };
            linking::link(order, home, &mut delivery)?;
        }
        if !copies.is_empty() {
            delivery.deliver(
                Order {
                    origin: &origin,
                    lineage,
                    wanted: copies,
                    removes_orphans: false,
                },
                home,
            )?;
        }
    }
    let mut shipment = delivery.finish(&mut homes, false)?;
    notes.append(&mut shipment.remarks.errors);
    notes.append(&mut shipment.remarks.notes);
    plan.steps.append(&mut shipment.plan.steps);
    plan.named.append(&mut shipment.plan.named);
    if plan.root.starts_with(&project) {
        plan.root = project;
    }
    Ok(notes)
}

/// `move` renames a symlink along with its skill, which leaves only the record to mend.
fn follow_links(moves: &Moves, home: &mut Home) {
    for (name, link) in std::mem::take(&mut home.record.links) {
        let renamed = moves
            .get(&home.folder.join(&name))
            .map(|path| paths::name(path).into_owned());
        home.record.links.insert(renamed.unwrap_or(name), link);
    }
}

/// Which skill each copy is of. Where the plan moves a skill, there is no need to guess.
fn lineage_after<'a>(moves: &Moves, origin: &'a Origin, home: &Home) -> Lineage<'a> {
    let mut lineage = trace(origin, home);
    for (name, skill) in &mut lineage {
        let Some(path) = &home.record.skills[name].path else {
            continue;
        };
        let folder = paths::resolve(&origin.root, Path::new(path));
        if let Some((from, to)) = folder
            .ancestors()
            .find_map(|above| moves.get_key_value(above))
        {
            *skill = origin
                .source
                .catalog
                .skill_in(&paths::rebase(&folder, from, to));
        }
    }
    lineage
}

/// The skills whose copies may be written again.
fn unedited<'a>(
    lineage: &Lineage<'a>,
    origin: &Origin,
    home: &Home,
    delivery: &Delivery,
    notes: &mut Vec<String>,
) -> Vec<Wanted<'a>> {
    let mut wanted = Vec::new();
    for (name, skill) in lineage {
        let Some(skill) = *skill else { continue };
        if let Some(reason) = unfinished(skill, &origin.source.catalog) {
            notes.push(format!(
                "`{}` was not updated, since {reason}",
                paths::display(&home.folder.join(name))
            ));
        } else if home
            .edited_files(&delivery.update, name, &home.record.skills[name])
            .is_empty()
        {
            wanted.push(Wanted {
                skill,
                hosts: Vec::new(),
            });
        } else {
            notes.push(format!(
                "`{}` has been edited, so it was not updated; take the edit to `{}`, then run `skillkit install --update --force`",
                paths::display(&home.folder.join(name)),
                paths::display(&skill.folder)
            ));
        }
    }
    wanted
}

/// The hosts for which `home` has links to the skills of `origin`, and those for which it has copies.
fn hosts_served(origin: &Origin, home: &Home) -> (BTreeSet<Host>, BTreeSet<Host>) {
    let links = home
        .record
        .links
        .values()
        .filter(|link| linking::is_from(origin, home, link));
    let copies = home
        .record
        .skills
        .values()
        .filter(|copy| origin.has_supplied(&home.project, copy));
    (
        links.flat_map(|link| link.hosts.clone()).collect(),
        copies.flat_map(|copy| copy.hosts()).collect(),
    )
}

fn for_hosts<'a>(skills: &[&'a Skill], hosts: &BTreeSet<Host>) -> Vec<Wanted<'a>> {
    if hosts.is_empty() {
        return Vec::new();
    }
    let hosts = Vec::from_iter(hosts.iter().copied());
    skills
        .iter()
        .map(|&skill| Wanted {
            skill,
            hosts: hosts.clone(),
        })
        .collect()
}
