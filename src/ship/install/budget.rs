//! Says so when an install crowds the list of skills that a host shows its model.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::{delivery::Delivery, home::Home, origin::Origin};
use crate::{
    catalog::{Skill, installed::skills_in},
    config::{Config, Flags},
    hosts::Host,
    ship::{
        choice::{CATEGORY, TIER},
        shipment::Change,
    },
    source::paths,
    text::phrasing::{counted, thousands},
};

/// The budget is shared with the user's own skills and plugins, which cannot be seen from here.
const CROWDED_PERCENT: usize = 75;

pub fn note_crowding(delivery: &mut Delivery, origins: &[&Origin], homes: &[Home]) -> Result<()> {
    for home in homes {
        let changed = |wanted: &[Change]| -> BTreeSet<&String> {
            let here = delivery
                .skills
                .iter()
                .filter(|skill| paths::parent(&skill.path) == home.folder);
            here.filter(|skill| wanted.contains(&skill.change))
                .map(|skill| &skill.name)
                .collect()
        };
        let hosts: BTreeSet<Host> = changed(&[Change::Created])
            .iter()
            .flat_map(|&name| home.record.skills[name].hosts())
            .collect();
        if hosts.is_empty() {
            continue;
        }
        let (written, removed) = (
            changed(&[Change::Created, Change::Updated, Change::Unchanged]),
            changed(&[Change::Removed]),
        );
        let is_written = |origin: &Origin, skill: &Skill| {
            written.contains(&skill.name)
                && home.record.skills[&skill.name].path == Some(origin.path_of(skill))
        };
        let ours: Vec<&Skill> = origins
            .iter()
            .flat_map(|origin| {
                origin
                    .source
                    .skills()
                    .into_iter()
                    .filter(|skill| is_written(origin, skill))
            })
            .collect();
        let config = Config::load(&delivery.update.disk, &home.project, &Flags::default())?;
        let mut notes = Vec::new();
        for host in hosts {
            let Some(budget) = config
                .settings
                .listing_budgets
                .get(&host)
                .copied()
                .or(host.facts().listing.budget)
            else {
                continue;
            };
            let folders = host
                .facts()
                .folders
                .iter()
                .map(|folder| paths::normalize(&home.project.join(folder)));
            let mut others: Vec<Skill> = folders
                .flat_map(|folder| skills_in(&delivery.update.disk, &config, &folder))
                .collect();
            let mut names: BTreeSet<String> = written
                .iter()
                .chain(&removed)
                .map(|&name| name.clone())
                .collect();
            others.retain(|skill| names.insert(skill.name.clone()));
            let listing = Crowd {
                host,
                budget: budget.max(1),
                others: others.iter().collect(),
            };
            notes.extend(listing.note(&ours));
        }
        delivery.remarks.notes.append(&mut notes);
    }
    Ok(())
}

struct Crowd<'a> {
    host: Host,
    budget: usize,
    /// The skills that the host finds in the project anyway.
    others: Vec<&'a Skill>,
}

impl Crowd<'_> {
    fn percent_with(&self, skills: &[&Skill]) -> usize {
        let characters: usize = self
            .others
            .iter()
            .chain(skills)
            .filter_map(|skill| skill.listed_characters(self.host))
            .sum();
        (characters * 100 + self.budget / 2) / self.budget
    }

    fn note(&self, ours: &[&Skill]) -> Option<String> {
        let percent =
            Some(self.percent_with(ours)).filter(|&percent| percent >= CROWDED_PERCENT)?;
        let choice = self
            .smaller_choice(ours)
            .unwrap_or_else(|| "name only the skills that you need".to_owned());
        Some(format!(
            "With {}, {}'s listing is at {}% of its budget of {} characters; past that, it cuts descriptions. \
             For more room, {choice}; `skillkit uninstall` takes the others out.",
            counted(ours.len() + self.others.len(), "skill"),
            self.host.facts().title,
            thousands(percent),
            thousands(self.budget),
        ))
    }

    /// The first tier that leaves room, or else the largest such category.
    fn smaller_choice(&self, ours: &[&Skill]) -> Option<String> {
        [("tier", TIER), ("category", CATEGORY)]
            .into_iter()
            .find_map(|(flag, read)| {
                let mut groups: BTreeMap<_, Vec<&Skill>> = BTreeMap::new();
                for &skill in ours {
                    read(skill)
                        .into_iter()
                        .for_each(|value| groups.entry(value).or_default().push(skill));
                }
                let mut roomy = groups
                    .iter()
                    .filter(|(_, skills)| self.percent_with(skills) < CROWDED_PERCENT);
                let (value, skills) = if flag == "tier" {
                    roomy.next()
                } else {
                    roomy.max_by_key(|(_, skills)| skills.len())
                }?;
                let value = if value.contains(' ') {
                    format!("\"{value}\"")
                } else {
                    value.to_string()
                };
                Some(format!(
                    "choose `--{flag} {value}` ({}, {}%)",
                    counted(skills.len(), "skill"),
                    self.percent_with(skills)
                ))
            })
    }
}
