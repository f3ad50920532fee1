//! Which profile and hosts a run used, and why.

use rustc_hash::FxHashMap;

use crate::{
    catalog::{Catalog, Convention, Skill, SkillId, Whereabouts},
    config::Profile,
    hosts::Host,
};

/// Some skills that were judged alike.
#[derive(Debug)]
pub struct Grounds {
    pub skills: usize,
    pub profile: Profile,
    pub hosts: Vec<Host>,
    /// Where they lie, if that and not the user's choice gave the profile or the hosts.
    pub whereabouts: Option<Whereabouts>,
    /// What makes a skill in a host's folder or a plugin part of a catalog.
    pub convention: Option<Convention>,
    /// Whether nothing but their place speaks for the `catalog` profile.
    pub may_want_standard: bool,
}

impl Grounds {
    pub(super) fn of(catalogs: &[Catalog]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for catalog in catalogs {
            let repeats = repeats_by_original(catalog);
            for (_, skill) in catalog.distinct() {
                let hosts = hosts_with(skill, repeats.get(&skill.id).map_or(&[], Vec::as_slice));
                let whereabouts = deciding_whereabouts(skill, catalog);
                let is_alike = |known: &&mut Self| {
                    known.profile == skill.profile
                        && known.hosts == hosts
                        && known.whereabouts.as_ref() == whereabouts
                };
                if let Some(known) = all.iter_mut().find(is_alike) {
                    known.skills += 1;
                    continue;
                }
                let is_catalog = skill.profile == Profile::Catalog;
                let needs_convention = is_catalog && skill.whereabouts != Whereabouts::Elsewhere;
                all.push(Self {
                    skills: 1,
                    profile: skill.profile,
                    hosts,
                    whereabouts: whereabouts.cloned(),
                    convention: catalog.convention.clone().filter(|_| needs_convention),
                    may_want_standard: is_catalog && catalog.may_want_standard(),
                });
            }
        }
        all
    }
}

fn repeats_by_original(catalog: &Catalog) -> FxHashMap<&SkillId, Vec<&Skill>> {
    let mut repeats: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for copy in catalog.selected() {
        if let Some(original) = &copy.original {
            repeats.entry(original).or_default().push(copy);
        }
    }
    repeats
}

/// A copy that differs is checked for its own hosts, though it counts as `skill`.
fn hosts_with(skill: &Skill, repeats: &[&Skill]) -> Vec<Host> {
    let mut hosts = skill.hosts.clone();
    let alike = repeats.iter().filter(|copy| copy.profile == skill.profile);
    for host in alike.flat_map(|copy| &copy.hosts) {
        if !hosts.contains(host) {
            hosts.push(*host);
            hosts.sort();
        }
    }
    hosts
}

fn deciding_whereabouts<'a>(skill: &'a Skill, catalog: &Catalog) -> Option<&'a Whereabouts> {
    let settings = &catalog.config.settings;
    let has_decided = match skill.whereabouts {
        Whereabouts::Installed => true,
        Whereabouts::Elsewhere | Whereabouts::Stray => settings.profile.is_none(),
        Whereabouts::HostsFolder(_) | Whereabouts::Plugin => {
            settings.profile.is_none() || settings.hosts.is_none()
        }
    };
    has_decided.then_some(&skill.whereabouts)
}
