//! `install --link`: a relative symlink to each skill, in place of a copy.

use std::{
    collections::BTreeSet,
    path::{MAIN_SEPARATOR_STR, PathBuf},
};

use anyhow::{Result, ensure};

use super::{
    delivery::{Delivery, Order, Wanted},
    home::Home,
    origin::{Origin, root_of},
};
use crate::{
    catalog::{SKILL_FILE, Skill, installed::Linked},
    change::Step,
    hosts::Host,
    ship::{
        choice::require_distinct,
        contents::Contents,
        item::Item,
        loading::Loading,
        shipment::{Shipped, ShippedChange},
    },
    source::paths,
};

/// Links the skills of `order` into `home`. A copy of one of them gives way, unless it has been edited.
pub fn link(order: Order<'_>, home: &mut Home, delivery: &mut Delivery) -> Result<()> {
    let Order {
        origin,
        lineage,
        mut wanted,
        removes_orphans,
    } = order;
    delivery.leave_out_other_installers(&mut wanted, home);
    require_distinct(wanted.iter().map(|one| one.skill))?;
    let names: BTreeSet<&String> = wanted.iter().map(|one| &one.skill.name).collect();
    for (name, skill) in &lineage {
        let is_renamed =
            skill.is_some_and(|skill| skill.name != *name && names.contains(&skill.name));
        if is_renamed {
            home.remove(&mut delivery.update, name, &mut delivery.remarks)?;
            delivery.skills.push(Shipped::new(
                name,
                home.folder.join(name),
                ShippedChange::Removed,
            ));
        }
    }
    if removes_orphans {
        remove_orphans(origin, &names, home, delivery);
    }
    for Wanted { skill, hosts } in &wanted {
        let mut hosts = BTreeSet::from_iter(hosts.iter().copied());
        let place = home.folder.join(&skill.name);
        let is_copied = lineage.contains_key(&skill.name);
        if is_copied {
            hosts.extend(home.record.skills[&skill.name].hosts());
            home.remove(&mut delivery.update, &skill.name, &mut delivery.remarks)?;
            // Going on would leave the host with neither the copy nor a link.
            ensure!(
                !delivery.update.leaves_files_in(&place),
                "`{}` has files that skillkit did not write, so nothing was changed; move them out of it, and a link can take its place",
                paths::display(&place)
            );
        }
        let change = match place_link(origin, skill, home, is_copied, delivery) {
            Ok(change) => change,
            Err(obstacle) => {
                let error = format!("`{}` was not linked: {obstacle}", skill.name);
                delivery.remarks.errors.push(error);
                continue;
            }
        };
        if matches!(change, ShippedChange::Created | ShippedChange::Updated) {
            delivery.note_incoming(origin, skill, is_copied.then_some(&skill.name), home);
        }
        if change != ShippedChange::InPlace {
            let known = home
                .record
                .links
                .remove(&skill.name)
                .map(|known| known.hosts);
            if known.as_ref().is_none_or(|known| !hosts.is_subset(known)) {
                check_loading(
                    origin,
                    skill,
                    &Vec::from_iter(hosts.iter().copied()),
                    delivery,
                )?;
            }
            hosts.extend(known.into_iter().flatten());
            home.record
                .uninstalled
                .retain(|gone| gone.name != skill.name || !hosts.contains(&gone.host));
            let source = origin.label.clone();
            home.record
                .links
                .insert(skill.name.clone(), Linked { hosts, source });
        }
        delivery
            .skills
            .push(Shipped::new(&skill.name, place, change));
    }
    Ok(())
}

/// Plans the symlink for `skill`, or says what is in its way. `was_copied` if the plan has just removed a copy there.
fn place_link(
    origin: &Origin,
    skill: &Skill,
    home: &Home,
    was_copied: bool,
    delivery: &mut Delivery,
) -> Result<ShippedChange, String> {
    let (path, update) = (home.folder.join(&skill.name), &mut delivery.update);
    let (folder, real) = (paths::real(&home.folder), paths::real(&skill.folder));
    let target = PathBuf::from(paths::relative(&folder, &real).replace('/', MAIN_SEPARATOR_STR));
    let known = home.record.links.get(&skill.name);
    if paths::real(&path) == real {
        return Ok(if known.is_some() {
            ShippedChange::Unchanged
        } else {
            ShippedChange::InPlace
        });
    }
    if folder.starts_with(&real) {
        return Err(
            "the link would lie inside the skill; without `--link` it is copied".to_owned(),
        );
    }
    let is_ours = known.is_some_and(|known| is_from(origin, home, known));
    if let Some(before) = paths::link_target(&path).filter(|_| is_ours) {
        update.push(Step::Relink {
            path,
            before,
            after: target,
        });
        return Ok(ShippedChange::Updated);
    }
    if !was_copied && update.disk.entry(&path).is_some() {
        return Err(format!(
            "`{}` is in the way; uninstall or remove it",
            paths::display(&path)
        ));
    }
    update.push(Step::Link { path, target });
    Ok(ShippedChange::of(was_copied, true))
}

/// Removes the links of `origin` that lead to no skill, unless one of `names` is about to take their place.
fn remove_orphans(
    origin: &Origin,
    names: &BTreeSet<&String>,
    home: &mut Home,
    delivery: &mut Delivery,
) {
    let mut orphans = Vec::new();
    for (name, link) in &home.record.links {
        let definition = home.folder.join(name).join(SKILL_FILE);
        if is_from(origin, home, link)
            && !names.contains(name)
            && delivery.update.disk.kind(&definition).is_none()
        {
            orphans.push(name.clone());
        }
    }
    for name in orphans {
        home.remove_link(&mut delivery.update, &name);
        delivery.skills.push(Shipped::new(
            &name,
            home.folder.join(&name),
            ShippedChange::Removed,
        ));
    }
}

pub fn is_from(origin: &Origin, home: &Home, link: &Linked) -> bool {
    root_of(&home.project, &link.source) == root_of(&home.project, &origin.label)
}

/// A host reads a linked skill as its author wrote it, not in the portable form.
fn check_loading(
    origin: &Origin,
    skill: &Skill,
    hosts: &[Host],
    delivery: &mut Delivery,
) -> Result<()> {
    let path = skill.definition.path();
    let mut contents = Contents::new();
    if let Ok(item) = Item::read(&origin.source.catalog.files, path) {
        contents.insert(paths::name(path).into_owned(), item);
    }
    let Loading { drops, misreadings } = Loading::of(&origin.source, skill, &contents, hosts)?;
    delivery.drops.extend(drops);
    delivery.remarks.warnings.extend(misreadings);
    Ok(())
}
