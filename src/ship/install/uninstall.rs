//! `skillkit uninstall`: removes what the records say that `install` wrote, and remembers it.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use super::{
    home::{Home, project_folder},
    list::{ListedSkill, Standing, list},
    orders::Destination,
};
use crate::{
    catalog::{
        Slot,
        installed::{Installed, Uninstalled},
    },
    hosts::Host,
    ship::{
        choice::no_such,
        shipment::{Remarks, Shipment, Shipped, ShippedChange},
        update::Update,
    },
    source::paths,
    text::phrasing::series,
};

/// Plans to remove the copies called `names`, or all for none, for the given hosts or else for every host.
pub fn uninstall(names: &[String], destination: &Destination) -> Result<Shipment> {
    let project = project_folder(destination.project.as_deref())?;
    let mut homes = Home::all(&project, &destination.hosts)?;
    let is_asked = |host: &Host| destination.hosts.is_empty() || destination.hosts.contains(host);
    let is_meant = |home: &Home, name: &String, given: &String| {
        name == given || home.folder.join(name) == paths::absolute(given.as_ref())
    };
    let copies_in = |home: &Home| -> Vec<String> {
        let mut installed = home.record.hosts_by_name();
        installed.retain(|_, hosts| hosts.iter().any(is_asked));
        installed.into_keys().cloned().collect()
    };
    let installed: Vec<Vec<String>> = homes.iter().map(copies_in).collect();
    let is_known = |given: &&String| {
        homes
            .iter()
            .zip(&installed)
            .any(|(home, all)| all.iter().any(|name| is_meant(home, name, given)))
    };
    let titles = series(
        destination.hosts.iter().map(|host| host.facts().title),
        "or",
    );
    let whom = if titles.is_empty() {
        titles
    } else {
        format!(" for {titles}")
    };
    if let Some(unknown) = names.iter().find(|given| !is_known(given)) {
        refuse_unmanaged(&project, unknown, &destination.hosts)?;
        let help = "`skillkit list` shows the installed ones";
        return Err(no_such(
            &format!("installed skill{whom}"),
            unknown,
            installed.iter().flatten(),
            help,
        ));
    }
    if installed.iter().all(Vec::is_empty) {
        bail!(
            "no skills are installed{whom} in `{}` by skillkit, which removes only its own copies and links",
            paths::display(&project)
        );
    }

    let mut update = Home::start_update(&project, &homes);
    let (mut folders, mut skills, mut remarks) = (Vec::new(), Vec::new(), Remarks::default());
    for (home, mut chosen) in homes.iter_mut().zip(installed) {
        chosen.retain(|name| {
            names.is_empty() || names.iter().any(|given| is_meant(home, name, given))
        });
        folders.extend((!chosen.is_empty()).then(|| home.folder.clone()));
        let mut gone = BTreeSet::new();
        for name in chosen {
            let (hosts, source) = match home.record.links.get(&name) {
                Some(link) => (link.hosts.clone(), link.source.clone()),
                None => (
                    home.record.skills[&name].hosts(),
                    home.record.skills[&name].source.clone(),
                ),
            };
            let (leaving, staying): (BTreeSet<Host>, BTreeSet<Host>) =
                hosts.into_iter().partition(is_asked);
            let remember = |host| Uninstalled {
                name: name.clone(),
                host,
                source: source.clone(),
            };
            home.record
                .uninstalled
                .extend(leaving.into_iter().map(remember));
            let path = home.folder.join(&name);
            let was_link = home.record.links.contains_key(&name);
            let entry = update.disk.entry(&path);
            let change = if entry.is_some_and(|entry| entry.is_symlink != was_link) {
                remarks.notes.push(format!(
                    "`{}` stays, since it has taken the place of what skillkit put there.",
                    paths::display(&path)
                ));
                home.record.links.remove(&name);
                if let Some(copy) = home.record.skills.remove(&name) {
                    home.remove_prompt(&mut update, &name, copy.prompt.as_deref())?;
                }
                ShippedChange::Unchanged
            } else if staying.is_empty() && was_link {
                home.remove_link(&mut update, &name);
                ShippedChange::Removed
            } else if staying.is_empty() {
                home.remove(&mut update, &name, &mut remarks)?;
                gone.insert(path.clone());
                ShippedChange::Removed
            } else {
                let titles = series(staying.iter().map(|host| host.facts().title), "and");
                remarks.notes.push(format!(
                    "`{}` stays for {titles}, which shares the folder.",
                    paths::display(&path)
                ));
                keep_for(staying, &name, home, &mut update)?;
                ShippedChange::Updated
            };
            skills.push(Shipped::new(&name, path, change));
        }
        remarks.warnings.extend(links_into(&gone, home, &update));
        home.save(&mut update)?;
    }
    Ok(Shipment {
        plan: update.finish(destination.is_forced)?,
        folders,
        skills,
        remarks,
    })
}

/// Says whose it is, where `given` names a skill in the folders of `hosts` that skillkit did not put there.
fn refuse_unmanaged(project: &Path, given: &str, hosts: &[Host]) -> Result<()> {
    let is_meant = |skill: &ListedSkill| {
        (skill.name == given || skill.path == paths::absolute(given.as_ref()))
            && (hosts.is_empty() || hosts.iter().any(|host| skill.hosts.contains(host)))
            && matches!(skill.standing, Standing::Unmanaged)
    };
    let Some(skill) = list(Some(project))?.1.into_iter().find(is_meant) else {
        return Ok(());
    };
    let help = match skill.installer {
        Some(installer) => format!("remove it with `{}`, which did", installer.command()),
        None if skill.is_link => {
            "it is a symlink that was made by hand, so delete the link yourself".to_owned()
        }
        None => "it may be the only copy, so delete it yourself if you mean to".to_owned(),
    };
    bail!(
        "skillkit did not install `{}`; {help}",
        paths::display(&skill.path)
    )
}

/// Leaves a copy or a link to `hosts` alone.
fn keep_for(
    mut hosts: BTreeSet<Host>,
    name: &str,
    home: &mut Home,
    update: &mut Update,
) -> Result<()> {
    if let Some(link) = home.record.links.get_mut(name) {
        link.hosts = hosts;
        return Ok(());
    }
    let mut copy = home.record.skills[name].clone();
    if !hosts.iter().any(|host| host.facts().reads_prompt_files) {
        home.remove_prompt(update, name, copy.prompt.take().as_deref())?;
    }
    let host = hosts.pop_last().unwrap_or(copy.host);
    home.record.skills.insert(
        name.to_owned(),
        Installed {
            host,
            other_hosts: hosts,
            ..copy
        },
    );
    Ok(())
}

/// Warnings of the links from the copies that stay into those that are `gone`.
fn links_into(gone: &BTreeSet<PathBuf>, home: &Home, update: &Update) -> Vec<String> {
    let mut warnings = Vec::new();
    for (name, copy) in home.record.skills.iter().filter(|_| !gone.is_empty()) {
        for file in copy.files.keys().filter(|file| paths::is_markdown(file)) {
            let slot = Slot::load(
                &update.disk,
                &paths::normalize(&home.folder.join(name).join(file)),
            );
            let Some(page) = slot.page() else { continue };
            warnings.extend(page.links.iter().filter_map(|link| {
                let target = paths::name(link.path.ancestors().find(|above| gone.contains(*above))?);
                let (path, line) = (paths::display(page.path()), page.file.line_of(link.span.start));
                Some(format!(
                    "{path}:{line}: this links to `{target}`, which is gone; `skillkit install --update` unlinks it"
                ))
            }));
        }
    }
    warnings
}
