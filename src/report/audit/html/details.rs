//! What a skill's row shows when it is opened.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{
    facts,
    filter::Filter,
    findings::{self, RowFinding},
    hosts,
    markup::{Html, html},
    parts::chips,
};
use crate::{
    audit::{Audit, Row, RuleVerdict, coded_rules},
    catalog::SkillId,
    config::Profile,
    ship::Abilities,
    source::paths,
};

pub struct Details<'a> {
    audit: &'a Audit<'a>,
    /// One for each of the audit's findings, made once since many rows may have it.
    findings: Vec<RowFinding>,
    facts: FxHashMap<&'a SkillId, Html>,
    abilities: FxHashMap<&'a SkillId, Abilities>,
}

impl<'a> Details<'a> {
    pub fn of(audit: &'a Audit<'a>) -> Self {
        let findings = audit
            .outcome
            .diagnostics
            .iter()
            .map(RowFinding::of)
            .collect();
        let mut facts: FxHashMap<&SkillId, Html> = FxHashMap::default();
        for fact in &audit.facts {
            if let Some(skill) = &fact.skill {
                *facts.entry(skill).or_default() += facts::in_skill(fact);
            }
        }
        let skills = audit.rows.iter().map(|row| &row.skill.id);
        Self {
            audit,
            findings,
            facts,
            abilities: skills.zip(audit.abilities()).collect(),
        }
    }

    pub fn render(&self, row: &Row<'_>) -> Html {
        html!(
            "{labels}{hosts}{abilities}<ul class=findings>{findings}{facts}</ul>",
            labels = self.labels(row),
            facts = self.facts.get(&row.skill.id),
            abilities = abilities(&self.abilities[&row.skill.id]),
            hosts = hosts::in_skill(row),
            findings = self.findings(row),
        )
    }

    fn labels(&self, row: &Row<'_>) -> Html {
        let mut labels = vec![html!(
            "{folder}",
            folder = paths::display(&row.skill.folder)
        )];
        if let Some(plugin) = row.plugin {
            let filter = Filter::value("plugin", plugin);
            labels.push(filter.link(&filter.label));
        }
        labels.extend(
            row.platforms
                .iter()
                .map(|platform| html!("{platform}", platform)),
        );
        // The findings name the rules that failed, but only a tooltip would name these.
        let unchecked: Vec<&str> = coded_rules()
            .zip(&row.verdicts)
            .filter(|(_, verdict)| **verdict == RuleVerdict::Unchecked)
            .map(|(rule, _)| rule.id())
            .collect();
        if !unchecked.is_empty() && self.audit.catalog.config.profile() == Profile::Catalog {
            labels.push(html!("not checked: {rules}", rules = unchecked.join(", ")));
        }
        chips(labels)
    }

    /// The worst first, and the skill's own before those that it shares.
    fn findings(&self, row: &Row<'_>) -> Html {
        let all = &self.audit.outcome.diagnostics;
        let mut own: Vec<_> = row.findings.iter().zip(&row.places).collect();
        own.sort_by_key(|&(&at, _)| (Reverse(all[at].severity), findings::is_shared(&all[at])));
        own.into_iter()
            .map(|(&at, place)| self.findings[at].at(place))
            .collect()
    }
}

fn abilities(abilities: &Abilities) -> Option<Html> {
    let mut lists = Html::default();
    for (label, items) in abilities.labelled() {
        let items: Html = items
            .iter()
            .map(|item| html!("<code>{item}</code> ", item))
            .collect();
        lists += html!("<dt>{label}</dt><dd>{items}</dd>", label, items);
    }
    (!lists.is_empty()).then(|| {
        html!(
            "<dl class=can aria-label=\"What it can do\">{lists}</dl>",
            lists
        )
    })
}
