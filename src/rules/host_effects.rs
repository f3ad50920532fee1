//! What the chosen hosts do about a skill's faults, so that the one finding for each fault can say so.

use crate::{
    catalog::{Catalog, Skill},
    hosts::{Fate, Fault, Host, Subject},
    text::phrasing::series,
};

use super::{Finding, Rule};

/// One host's trouble with one fault.
pub struct HostEffect {
    pub host: Host,
    pub fate: Fate,
    pub fault: Fault,
}

/// The effects that none of one rule's findings has named yet. The loaders are asked when the first is wanted.
pub struct Effects<'a> {
    skill: &'a Skill,
    catalog: &'a Catalog,
    unnamed: Option<Vec<HostEffect>>,
}

impl<'a> Effects<'a> {
    pub fn of(skill: &'a Skill, catalog: &'a Catalog) -> Self {
        Self {
            skill,
            catalog,
            unnamed: None,
        }
    }

    pub fn unnamed(&mut self) -> &mut Vec<HostEffect> {
        self.unnamed.get_or_insert_with(|| {
            let verdicts = self
                .catalog
                .verdicts(self.skill, self.catalog.hosts_of(self.skill));
            let effects = verdicts.into_iter().flat_map(|(host, verdict)| {
                verdict.faults.into_iter().map(move |fault| HostEffect {
                    host,
                    fate: verdict.fate,
                    fault,
                })
            });
            effects.collect()
        })
    }

    pub fn take(&mut self, is_wanted: impl Fn(&Fault) -> bool) -> Vec<HostEffect> {
        self.unnamed()
            .extract_if(.., |effect| is_wanted(&effect.fault))
            .collect()
    }

    /// `finding`, which is about the subjects that it `covers`, with the hosts that fail because of them.
    pub fn name_in(&mut self, finding: Finding, covers: impl Fn(Subject) -> bool) -> Finding {
        let effects = self.take(|fault| covers(fault.subject));
        let explains = effects.iter().map(|effect| effect.fault.subject).collect();
        with_effects(
            Finding {
                explains,
                ..finding
            },
            &effects,
        )
    }
}

/// One cause gives one finding: of those on one skill, this drops each that gives way to another.
pub fn drop_explained(findings: &mut Vec<(&Rule, Box<Finding>)>) {
    let explained: Vec<Subject> = findings
        .iter()
        .flat_map(|(_, finding)| &finding.explains)
        .copied()
        .collect();
    findings.retain(|(_, finding)| {
        finding
            .gives_way_for
            .is_none_or(|fault| !explained.contains(&fault))
    });
}

/// Adds ", so Codex drops the skill".
pub fn with_effects(mut finding: Finding, effects: &[HostEffect]) -> Finding {
    let mut clauses = Vec::new();
    for (fate, verb) in [(Fate::Dropped, "drop"), (Fate::Misread, "misread")] {
        let mut hosts: Vec<Host> = effects
            .iter()
            .filter(|own| own.fate == fate)
            .map(|own| own.host)
            .collect();
        hosts.dedup();
        if !hosts.is_empty() {
            let ending = if hosts.len() == 1 { "s" } else { "" };
            let object = if clauses.is_empty() {
                "the skill"
            } else {
                "it"
            };
            clauses.push(format!("{} {verb}{ending} {object}", titles(hosts)));
        }
    }
    if !clauses.is_empty() {
        finding.message = format!("{}, so {}", finding.message, clauses.join(", and "));
    }
    finding
}

pub fn titles(hosts: impl IntoIterator<Item = Host>) -> String {
    series(hosts.into_iter().map(|host| host.facts().title), "and")
}
