//! What skills take up in a model's context.

use std::collections::BTreeMap;

use super::{Catalog, SKILL_FILE, Skill, plugin::Plugin};
use crate::hosts::Host;

/// The mean over public skills. Tokenisers differ, so every count is an estimate.
const BYTES_PER_TOKEN: f64 = 4.3;

/// The names and descriptions that a host puts before its model in every session.
#[derive(Debug)]
pub struct Listing<'a> {
    pub host: Host,
    /// `None` for the skills that are in no plugin.
    pub plugin: Option<&'a Plugin>,
    pub characters: usize,
    /// `None` where the host's is not known.
    pub budget: Option<usize>,
    /// Each listed skill and its characters, the costliest first.
    pub entries: Vec<(&'a Skill, usize)>,
}

impl Listing<'_> {
    /// By how many characters it is over the budget, if it is.
    pub fn excess(&self) -> Option<usize> {
        self.characters
            .checked_sub(self.budget?)
            .filter(|&excess| excess > 0)
    }
}

impl Skill {
    /// An estimate for SKILL.md, which is read whole each time the skill is used.
    pub fn tokens(&self) -> usize {
        self.definition.page().map_or(0, |page| {
            (page.file.text.len() as f64 / BYTES_PER_TOKEN).ceil() as usize
        })
    }

    /// What the skill adds to the listing of `host`, unless that leaves it out.
    pub fn listed_characters(&self, host: Host) -> Option<usize> {
        let (facts, name) = (host.facts(), self.name.chars().count());
        let description = self.description()?.value.trim().chars().count();
        if facts.reads("disable-model-invocation") && self.is_manual_only() {
            return None;
        }
        let when = self
            .when_to_use()
            .filter(|_| facts.reads("when_to_use"))
            .map_or(0, |text| text.chars().count());
        let path = if facts.listing.has_path {
            facts.folders[0].len() + name + SKILL_FILE.len() + 2
        } else {
            0
        };
        Some(
            name + (description + when)
                .min(facts.listing.longest_description.unwrap_or(usize::MAX))
                + path
                + facts.listing.markup,
        )
    }
}

impl Catalog {
    /// The costliest listing in each of the chosen hosts.
    pub fn listings(&self) -> Vec<Listing<'_>> {
        let costliest = |&host: &Host| {
            self.listings_in(host)
                .into_iter()
                .rev()
                .max_by_key(|listing| listing.characters)
        };
        self.config.hosts().iter().filter_map(costliest).collect()
    }

    /// The listing of the selected skills that are in no plugin, then each plugin's, since people install those singly.
    pub fn listings_in(&self, host: Host) -> Vec<Listing<'_>> {
        let mut groups = BTreeMap::from([(None, (None, Vec::new()))]);
        for (_, skill) in self.distinct() {
            let plugin = self.plugin_of(skill);
            let key = plugin.map(|plugin| (plugin.folder(), &plugin.name));
            let (_, entries) = groups.entry(key).or_insert((plugin, Vec::new()));
            entries.extend(
                skill
                    .listed_characters(host)
                    .map(|characters| (skill, characters)),
            );
        }
        let budget = self
            .config
            .settings
            .listing_budgets
            .get(&host)
            .copied()
            .or(host.facts().listing.budget);
        let listings = groups.into_values().map(|(plugin, mut entries)| {
            entries.sort_by_key(|&(_, characters)| std::cmp::Reverse(characters));
            Listing {
                host,
                plugin,
                characters: entries.iter().map(|(_, characters)| characters).sum(),
                budget,
                entries,
            }
        });
        listings.collect()
    }
}
