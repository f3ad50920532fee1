//! The command that puts a catalog's skills where its hosts look for them.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use crate::{
    catalog::{Catalog, Skill, Whereabouts, reached_skills},
    hosts::Host,
    source::{Files, paths},
    text::phrasing::series,
};

/// Skills that hosts should find in a project.
pub struct WantedReach {
    project: PathBuf,
    names: Vec<String>,
    hosts: Vec<Host>,
    /// Whether the user has named the hosts. If not, any one that finds the skills shows which is in use.
    are_hosts_chosen: bool,
}

/// A command, and the hosts that find the skills after it.
pub struct ReachStep {
    pub hosts: String,
    pub command: String,
}

impl WantedReach {
    pub fn of<'a>(
        catalog: &Catalog,
        skills: impl Iterator<Item = &'a Skill>,
        chosen: Option<&[Host]>,
    ) -> Self {
        // A plugin reaches its hosts by being installed in them.
        let loose: Vec<&Skill> = skills
            .filter(|skill| {
                skill.whereabouts != Whereabouts::Plugin && skill.folder != catalog.root()
            })
            .collect();
        let is_usual =
            |host: &Host| Host::STANDARD.contains(host) || catalog.config.hosts().contains(host);
        let mut hosts = chosen.map_or_else(
            || Host::ALL.into_iter().filter(is_usual).collect(),
            <[Host]>::to_vec,
        );
        hosts.retain(|host| !host.facts().folders.is_empty());
        Self {
            project: loose
                .first()
                .map_or(catalog.root(), |skill| catalog.project_of(skill))
                .to_owned(),
            names: loose.iter().map(|skill| skill.name.clone()).collect(),
            hosts,
            are_hosts_chosen: chosen.is_some(),
        }
    }

    /// What is still to do, going by the disk as it is now.
    pub fn step(&self) -> Option<ReachStep> {
        let files = Files::default();
        let finds_all = |host: &Host| {
            let reached = reached_skills(&files, &self.project, *host);
            let found: FxHashSet<_> = reached
                .iter()
                .map(|skill| paths::name(&skill.folder))
                .collect();
            self.names.iter().all(|name| found.contains(name.as_str()))
        };
        let lacking: Vec<Host> = self
            .hosts
            .iter()
            .copied()
            .filter(|host| !finds_all(host))
            .collect();
        if lacking.is_empty() || (!self.are_hosts_chosen && lacking.len() < self.hosts.len()) {
            return None;
        }
        let names: Vec<String> = lacking.iter().map(|host| host.name()).collect();
        Some(ReachStep {
            hosts: series(lacking.iter().map(|host| host.facts().title), "and"),
            command: format!("skillkit install --link --host {}", names.join(",")),
        })
    }
}
