//! `skillkit install`: which skills of which sources go into which folders.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::{
    budget,
    delivery::{Delivery, Order, Wanted},
    home::{Home, project_folder},
    lineage::{Lineage, trace},
    linking,
    origin::{Origin, root_of},
    requests::{self, InstallRequest},
};
use crate::{
    catalog::Skill,
    hosts::Host,
    ship::{
        choice::{Choice, require_distinct},
        shipment::Shipment,
        source::Source,
        update::first_few,
    },
    source::paths,
    text::phrasing::counted,
};

const DEFAULT_HOST: Host = Host::Vscode;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Supply {
    /// The catalogs that paths name, or else the one that the working folder is in; where that has no skills, as `Recorded`.
    Here,
    Bundled,
    /// The sources of the copies that the project has.
    Recorded,
}

pub struct Destination {
    pub hosts: Vec<Host>,
    /// The project's folder; by default, that of the project that the working folder is in.
    pub project: Option<PathBuf>,
    pub is_forced: bool,
    /// Whether to make symlinks in place of copies.
    pub is_linked: bool,
}

pub fn install(supply: Supply, choice: &Choice, destination: &Destination) -> Result<Shipment> {
    let project = project_folder(destination.project.as_deref())?;
    let requests = match supply {
        Supply::Here => requests::by_catalog(choice)?,
        Supply::Bundled => vec![InstallRequest {
            source: Source::bundled()?,
            choice: choice.clone(),
            is_here: false,
        }],
        Supply::Recorded => return from_records(choice, destination, &project),
    };
    // What makes a later command with only a skill's name find the same source.
    let supply_flag = match (supply, requests.iter().all(|request| request.is_here)) {
        (Supply::Bundled, _) => " --bundled",
        (_, false) => " --update",
        (_, true) => "",
    };
    let sources: Vec<(Origin, Choice)> = requests
        .into_iter()
        .map(|request| (Origin::new(request.source, &project), request.choice))
        .collect();
    if let [(origin, choice)] = &sources[..]
        && supply_flag.is_empty()
        && !destination.is_linked
        && only_consumes(origin, choice, &destination.hosts, &project)?
    {
        return from_records(choice, destination, &project);
    }
    from_sources(&sources, supply_flag, destination, &project)
}

/// Whether the project has copies from elsewhere, and `origin` has nothing to give it.
fn only_consumes(origin: &Origin, choice: &Choice, hosts: &[Host], project: &Path) -> Result<bool> {
    // Skills that other tools, or people, have put straight into the hosts' folders make no catalog.
    let is_placed = |skill: &&Skill| {
        let is_read_by = |host: &Host| {
            host.facts()
                .folders
                .iter()
                .any(|folder| skill.folder.starts_with(project.join(folder)))
        };
        Host::ALL.iter().any(is_read_by)
            && hosts.iter().all(|host| {
                skill
                    .folder
                    .starts_with(project.join(host.facts().folders[0]))
            })
    };
    let own = origin.source.skills();
    if !(own.is_empty() || (choice.is_everything() && own.iter().all(is_placed))) {
        return Ok(false);
    }
    let homes = Home::all(project, &[])?;
    let mut copies = homes
        .iter()
        .flat_map(|home| home.record.skills.values())
        .peekable();
    Ok(copies.peek().is_some()
        && (own.is_empty() || !copies.any(|copy| origin.has_supplied(project, copy))))
}

fn from_sources(
    sources: &[(Origin, Choice)],
    supply_flag: &str,
    destination: &Destination,
    project: &Path,
) -> Result<Shipment> {
    let hosts = if destination.hosts.is_empty() {
        &[DEFAULT_HOST][..]
    } else {
        &destination.hosts
    };
    let mut homes = Home::all(project, hosts)?;
    let mut delivery = Delivery::new(
        Home::start_update(project, &homes),
        destination.flags(supply_flag),
    );
    let mut chosen = Vec::new();
    for (origin, choice) in sources {
        chosen.push(origin.source.choose(choice)?);
    }
    if sources.len() > 1 {
        require_distinct(chosen.iter().flatten().copied())?;
    }
    for ((origin, choice), chosen) in sources.iter().zip(&chosen) {
        for home in &mut homes {
            let mut here = hosts.to_vec();
            here.retain(|host| home.hosts.contains(host));
            let order = Order {
                origin,
                lineage: trace(origin, home),
                wanted: wanted(origin, chosen, choice, &here, home, &mut delivery),
                removes_orphans: choice.is_everything(),
            };
            if destination.is_linked {
                linking::link(order, home, &mut delivery)?;
            } else {
                delivery.deliver(order, home)?;
            }
        }
        if choice.is_everything() && origin.label == "." && !destination.is_linked {
            note_other_sources(origin, destination, project, &mut delivery);
        }
    }
    let origins: Vec<&Origin> = sources.iter().map(|(origin, _)| origin).collect();
    budget::note_crowding(&mut delivery, &origins, &homes)?;
    delivery.finish(&mut homes, destination.is_forced)
}

fn note_other_sources(
    origin: &Origin,
    destination: &Destination,
    project: &Path,
    delivery: &mut Delivery,
) {
    // A damaged record in a folder that this run does not write is no reason to stop it.
    let everywhere = Home::all(project, &destination.hosts).unwrap_or_default();
    let others = everywhere
        .iter()
        .flat_map(|home| home.record.skills.values())
        .filter(|copy| !origin.has_supplied(project, copy))
        .count();
    if others > 0 {
        let update = delivery.command("--update");
        delivery.remarks.notes.push(format!(
            "To update the {} from other sources too, run `{update}`.",
            counted(others, "skill")
        ));
    }
}

fn from_records(choice: &Choice, destination: &Destination, project: &Path) -> Result<Shipment> {
    let mut homes = Home::all(project, &[])?;
    let mut delivery = Delivery::new(
        Home::start_update(project, &homes),
        destination.flags(" --update"),
    );
    let origins = open_recorded(project, &homes, &mut delivery)?;
    if !origins.is_empty() {
        choice.check(
            &origins
                .iter()
                .flat_map(|origin| origin.source.skills())
                .collect::<Vec<_>>(),
            "skill",
        )?;
    }
    let served: BTreeSet<Host> = homes
        .iter()
        .flat_map(|home| home.record.skills.values())
        .flat_map(|copy| copy.hosts())
        .collect();
    for origin in &origins {
        let lineages: Vec<Lineage<'_>> = homes.iter().map(|home| trace(origin, home)).collect();
        let installed = lineages
            .iter()
            .flat_map(|lineage| lineage.values().flatten().copied());
        let mut chosen: Vec<&Skill> = installed.filter(|skill| choice.includes(skill)).collect();
        if !choice.is_everything() {
            // A name means the skill that is installed under it, if there is one.
            let is_new = |skill: &Skill| {
                !homes
                    .iter()
                    .any(|home| home.record.skills.contains_key(&skill.name))
                    || (choice.names(skill) && !choice.names.contains(&skill.name))
            };
            chosen.extend(
                origin
                    .source
                    .skills()
                    .into_iter()
                    .filter(|skill| choice.includes(skill) && is_new(skill)),
            );
        }
        chosen.sort_by_key(|skill| &skill.folder);
        chosen.dedup_by_key(|skill| &skill.folder);
        for (home, lineage) in homes.iter_mut().zip(lineages) {
            let asked: Vec<Host> = destination
                .hosts
                .iter()
                .copied()
                .filter(|host| home.hosts.contains(host))
                .collect();
            if asked.is_empty() && !destination.hosts.is_empty() {
                continue;
            }
            let present: BTreeSet<Host> = lineage
                .keys()
                .flat_map(|name| home.record.skills[name].hosts())
                .collect();
            // A plain update adds nothing, but a host that has no copies yet gets what the others have.
            let hosts: Vec<Host> = match (choice.is_everything(), asked.is_empty()) {
                (true, _) => asked
                    .into_iter()
                    .filter(|host| !served.contains(host))
                    .collect(),
                (false, true) => present.into_iter().collect(),
                (false, false) => asked,
            };
            let mut wanted = wanted(origin, &chosen, choice, &hosts, home, &mut delivery);
            let added: BTreeSet<&PathBuf> = wanted.iter().map(|one| &one.skill.folder).collect();
            let others = lineage
                .values()
                .flatten()
                .filter(|skill| choice.includes(skill) && !added.contains(&skill.folder));
            wanted.extend(others.map(|&skill| Wanted {
                skill,
                hosts: Vec::new(),
            }));
            delivery.deliver(
                Order {
                    origin,
                    lineage,
                    wanted,
                    removes_orphans: choice.is_everything(),
                },
                home,
            )?;
        }
    }
    budget::note_crowding(&mut delivery, &origins.iter().collect::<Vec<_>>(), &homes)?;
    delivery.finish(&mut homes, destination.is_forced)
}

/// The sources that can be read. Each of the others is an error, which does not hold up the rest.
fn open_recorded(project: &Path, homes: &[Home], delivery: &mut Delivery) -> Result<Vec<Origin>> {
    let recorded = Origin::recorded(project, homes);
    if recorded.is_empty() {
        bail!(
            "no skills are installed in `{}`, so there is none to update",
            paths::display(project)
        );
    }
    let mut origins: Vec<Origin> = Vec::new();
    for (label, origin) in recorded {
        match origin {
            Ok(origin) if origins.iter().any(|known| known.label == origin.label) => {}
            Ok(origin) => origins.push(origin),
            Err(cause) => {
                let copies = homes
                    .iter()
                    .flat_map(|home| &home.record.skills)
                    .filter(|(_, copy)| copy.source == label);
                delivery.remarks.errors.push(format!(
                    "cannot update {} from the source `{}`: {cause:#}; install from where it is now, or uninstall",
                    first_few(copies.map(|(name, _)| format!("`{name}`")).collect()),
                    paths::display(&root_of(project, &label))
                ));
            }
        }
    }
    Ok(origins)
}

/// Those of `chosen` that go into `home` for `hosts`. An uninstalled or nested skill goes only if it is named.
fn wanted<'a>(
    origin: &Origin,
    chosen: &[&'a Skill],
    choice: &Choice,
    hosts: &[Host],
    home: &Home,
    delivery: &mut Delivery,
) -> Vec<Wanted<'a>> {
    let (mut wanted, mut left_out) = (Vec::new(), Vec::new());
    for &skill in chosen.iter().filter(|_| !hosts.is_empty()) {
        let mut hosts = hosts.to_vec();
        if !choice.names(skill) {
            // A nested skill travels inside the one around it.
            if origin
                .source
                .catalog
                .enclosing_skill(skill)
                .is_some_and(|outer| choice.includes(outer))
            {
                continue;
            }
            let has_copy = home.record.skills.contains_key(&skill.name);
            for gone in home
                .record
                .uninstalled
                .iter()
                .filter(|gone| gone.name == skill.name)
            {
                if root_of(&home.project, &gone.source) == root_of(&home.project, &origin.label) {
                    hosts.retain(|&host| has_copy && host != gone.host);
                }
            }
        }
        if hosts.is_empty() {
            left_out.push(&skill.name);
        } else {
            wanted.push(Wanted { skill, hosts });
        }
    }
    if let Some(first) = left_out.first() {
        let names = first_few(left_out.iter().map(|name| format!("`{name}`")).collect());
        let command = delivery.command(first);
        delivery.remarks.notes.push(format!(
            "Left out what was uninstalled: {names}. `{command}` brings one back."
        ));
    }
    wanted
}

impl Destination {
    /// The flags that say where to, after those of `supply`.
    fn flags(&self, supply: &str) -> String {
        let hosts: Vec<String> = self.hosts.iter().map(|host| host.name()).collect();
        let hosts = if hosts.is_empty() {
            String::new()
        } else {
            format!(" --host {}", hosts.join(","))
        };
        let into = self.project.as_ref().map_or_else(String::new, |project| {
            match project.display().to_string() {
                typed if typed.contains(' ') => format!(" --into \"{typed}\""),
                typed => format!(" --into {typed}"),
            }
        });
        let link = if self.is_linked { " --link" } else { "" };
        format!("{supply}{link}{hosts}{into}")
    }
}
