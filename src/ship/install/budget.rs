//! Says so when an install crowds the list of skills that a host shows its model.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
};

use anyhow::Result;

use super::{delivery::Delivery, home::Home, origin::Origin};
use crate::{
    catalog::{Skill, reached_skills},
    config::{Config, Flags},
    hosts::{Host, HostListing, ListingEntry},
    ship::{
        choice::{CATEGORY, Facet, TIER},
        shipment::ShippedChange,
    },
    source::paths,
    text::phrasing::{counted, thousands},
};

/// The budget is shared with the user's own skills and plugins, which cannot be seen from here.
const CROWDED_PERCENT: usize = 75;

pub fn note_crowding(delivery: &mut Delivery, origins: &[&Origin], homes: &[Home]) -> Result<()> {
    for home in homes {
        let changed = |wanted: &[ShippedChange]| -> BTreeSet<&String> {
            let here = delivery
                .skills
                .iter()
                .filter(|skill| paths::parent(&skill.path) == home.folder);
            here.filter(|skill| wanted.contains(&skill.change))
                .map(|skill| &skill.name)
                .collect()
        };
        let hosts_by_name = home.record.hosts_by_name();
        let hosts: BTreeSet<Host> = changed(&[ShippedChange::Created])
            .iter()
            .flat_map(|&name| hosts_by_name[name].clone())
            .collect();
        if hosts.is_empty() {
            continue;
        }
        let (written, removed) = (
            changed(&[
                ShippedChange::Created,
                ShippedChange::Updated,
                ShippedChange::Unchanged,
            ]),
            changed(&[ShippedChange::Removed]),
        );
        let is_written = |origin: &Origin, skill: &Skill| {
            let copy = home.record.skills.get(&skill.name);
            written.contains(&skill.name)
                && copy.is_none_or(|copy| copy.path == Some(origin.path_of(skill)))
        };
        let mut ours = Vec::new();
        for origin in origins {
            let skills = origin
                .source
                .skills()
                .into_iter()
                .filter(|skill| is_written(origin, skill));
            ours.extend(skills.map(|skill| (&origin.source.catalog, skill)));
        }
        let config = Config::load(&delivery.update.disk, &home.project, &Flags::default())?;
        let mut notes = Vec::new();
        for host in hosts {
            let mut others = reached_skills(&delivery.update.disk, &home.project, host);
            others.retain(|other| {
                let name = paths::name(&other.folder).into_owned();
                !written.contains(&name) && !removed.contains(&name)
            });
            let crowd = Crowd {
                host,
                config: &config,
                others: others
                    .iter()
                    .map(|other| other.entry(&delivery.update.disk, host))
                    .collect(),
            };
            let arrivals: Vec<Arrival<'_>> = ours
                .iter()
                .map(|&(catalog, skill)| {
                    (skill, catalog.entry_if_copied(skill, host, &home.project))
                })
                .collect();
            notes.extend(crowd.note(&arrivals));
        }
        delivery.remarks.notes.append(&mut notes);
    }
    Ok(())
}

/// A skill that is being installed, and the entry that it will have.
type Arrival<'a> = (&'a Skill, ListingEntry);

struct Crowd<'a> {
    host: Host,
    config: &'a Config,
    /// The entries of the skills that the host finds in the project anyway.
    others: Vec<ListingEntry>,
}

impl Crowd<'_> {
    fn listing_with(&self, arrivals: &[Arrival<'_>]) -> HostListing {
        let entries = arrivals.iter().map(|(_, entry)| entry).chain(&self.others);
        self.config.listing(self.host, entries.cloned().collect())
    }

    fn note(&self, arrivals: &[Arrival<'_>]) -> Option<String> {
        let listing = self.listing_with(arrivals);
        let percent = listing
            .percent()
            .filter(|&percent| percent >= CROWDED_PERCENT)?;
        let outcome = match listing.loss() {
            Some(loss) => format!(", so it {loss}"),
            None => ", which your personal skills and plugins share".to_owned(),
        };
        let choice = self
            .smaller_choice(arrivals)
            .unwrap_or_else(|| "name only the skills that you need".to_owned());
        let skills = listing.entries.iter().filter(|entry| entry.characters > 0);
        Some(format!(
            "With {}, {}'s listing is at {}% of its budget of {} characters{outcome}. \
             For more room, {choice}; `skillkit uninstall` takes the others out.",
            counted(skills.count(), "skill"),
            self.host.facts().title,
            thousands(percent),
            thousands(listing.budget?),
        ))
    }

    /// The first tier that leaves room, or else the largest such category.
    fn smaller_choice(&self, arrivals: &[Arrival<'_>]) -> Option<String> {
        let tier = self.roomy_groups(arrivals, TIER).into_iter().next();
        let (flag, (value, skills, percent)) = match tier {
            Some(tier) => ("tier", tier),
            None => {
                let categories = self.roomy_groups(arrivals, CATEGORY).into_iter();
                ("category", categories.max_by_key(|&(_, skills, _)| skills)?)
            }
        };
        let value = if value.contains(' ') {
            format!("\"{value}\"")
        } else {
            value.into_owned()
        };
        Some(format!(
            "choose `--{flag} {value}` ({}, {percent}%)",
            counted(skills, "skill")
        ))
    }

    /// Each value of a key whose skills alone leave room, with their number and their share of the budget.
    fn roomy_groups<'a>(
        &self,
        arrivals: &[Arrival<'a>],
        value_of: Facet,
    ) -> Vec<(Cow<'a, str>, usize, usize)> {
        let mut groups: BTreeMap<Cow<'a, str>, Vec<Arrival<'_>>> = BTreeMap::new();
        for arrival in arrivals {
            if let Some(value) = value_of(arrival.0) {
                groups.entry(value).or_default().push(arrival.clone());
            }
        }
        let mut roomy = Vec::new();
        for (value, group) in groups {
            let percent = self.listing_with(&group).percent().unwrap_or_default();
            if percent < CROWDED_PERCENT {
                roomy.push((value, group.len(), percent));
            }
        }
        roomy
    }
}
