//! What `install`, `uninstall` and `pack` did.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{abilities, inert, json};
use crate::{
    ship::{Abilities, Shipment, Shipped, ShippedChange},
    source::paths,
    text::phrasing::{counted, thousands},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Install,
    Link,
    Uninstall,
    Pack,
}

const CHANGES: [(ShippedChange, &str); 5] = [
    (ShippedChange::Created, "created"),
    (ShippedChange::Updated, "updated"),
    (ShippedChange::Removed, "removed"),
    (ShippedChange::Unchanged, "unchanged"),
    (ShippedChange::InPlace, "already in place"),
];

/// A line for each skill that changed, one for each folder that counts them, and the notes.
pub fn human(shipment: &Shipment, job: Job) -> String {
    let (mut lines, mut totals) = (Vec::new(), Vec::new());
    for folder in &shipment.folders {
        let here: Vec<&Shipped> = shipment
            .skills
            .iter()
            .filter(|skill| paths::parent(&skill.path) == folder)
            .collect();
        let mut counts = Vec::new();
        for (change, word) in CHANGES {
            let skills: Vec<_> = here.iter().filter(|skill| skill.change == change).collect();
            if !matches!(change, ShippedChange::Unchanged | ShippedChange::InPlace) {
                lines.extend(skills.iter().map(|skill| {
                    let formerly = skill
                        .replaces
                        .as_ref()
                        .map_or_else(String::new, |old| format!(" (was {old})"));
                    format!("{word} {}{formerly}", paths::display(&skill.path))
                }));
            }
            counts.extend(
                (!skills.is_empty()).then(|| format!("{} {word}", thousands(skills.len()))),
            );
        }
        let present = counted(
            here.iter()
                .filter(|skill| skill.change != ShippedChange::Removed)
                .count(),
            "skill",
        );
        let (folder, counts) = (paths::display(folder), counts.join(", "));
        totals.push(match job {
            _ if here.is_empty() => format!("Nothing changed in `{folder}`."),
            Job::Install => format!("Installed {present} into `{folder}`: {counts}."),
            Job::Link => format!("Linked {present} into `{folder}`: {counts}."),
            Job::Pack => format!("Packed {present} into `{folder}`: {counts}."),
            Job::Uninstall => format!(
                "Uninstalled {} from `{folder}`.",
                counted(here.len(), "skill")
            ),
        });
    }
    // The skills of a bundle have one path.
    lines.dedup();
    lines
        .iter()
        .chain(&what_they_can_do(shipment))
        .chain(&totals)
        .chain(notes(shipment))
        .map(|line| format!("{}\n", inert::line(line)))
        .collect()
}

/// What each skill from outside the project can do, once however many folders it goes into.
pub fn what_they_can_do(shipment: &Shipment) -> Vec<String> {
    let (mut lines, mut told) = (Vec::new(), FxHashSet::default());
    for skill in &shipment.skills {
        let listed = skill
            .abilities
            .as_ref()
            .map(abilities::lines)
            .unwrap_or_default();
        if listed.is_empty() || !told.insert((&skill.name, listed.clone())) {
            continue;
        }
        lines.push(
            if skill.change == ShippedChange::Created && skill.replaces.is_none() {
                format!("What `{}` can do:", skill.name)
            } else {
                format!("What is new in `{}`:", skill.name)
            },
        );
        lines.extend(listed);
    }
    lines
}

pub fn as_json(shipment: &Shipment) -> String {
    #[derive(Serialize)]
    struct ShippedReport<'a> {
        folder: String,
        folders: &'a [String],
        skills: Vec<ShippedRow<'a>>,
        errors: &'a [String],
        warnings: Vec<&'a String>,
        notes: Vec<&'a String>,
    }
    #[derive(Serialize)]
    struct ShippedRow<'a> {
        name: &'a str,
        path: String,
        change: ShippedChange,
        #[serde(skip_serializing_if = "Option::is_none")]
        replaces: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        can: Option<&'a Abilities>,
    }
    let skills = shipment.skills.iter().map(|skill| ShippedRow {
        name: &skill.name,
        path: paths::display(&skill.path),
        change: skill.change,
        replaces: skill.replaces.as_deref(),
        can: skill.abilities.as_ref(),
    });
    let folders: Vec<String> = shipment
        .folders
        .iter()
        .map(|folder| paths::display(folder))
        .collect();
    json::render(&ShippedReport {
        folder: folders.first().cloned().unwrap_or_default(),
        folders: &folders,
        skills: skills.collect(),
        errors: &shipment.remarks.errors,
        warnings: once_each(&shipment.remarks.warnings).collect(),
        notes: notes(shipment).collect(),
    })
}

/// The lines for stderr.
pub fn faults(shipment: &Shipment) -> Vec<String> {
    let warnings =
        once_each(&shipment.remarks.warnings).map(|warning| format!("warning: {warning}"));
    warnings
        .chain(
            shipment
                .remarks
                .errors
                .iter()
                .map(|error| format!("error: {error}")),
        )
        .collect()
}

pub fn notes(shipment: &Shipment) -> impl Iterator<Item = &String> {
    once_each(&shipment.remarks.notes)
}

/// What is true of a skill is true of it in each host's folder.
fn once_each(remarks: &[String]) -> impl Iterator<Item = &String> {
    let mut seen = FxHashSet::default();
    remarks.iter().filter(move |remark| seen.insert(*remark))
}
