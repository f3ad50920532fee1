//! The table of skills. Each is a `tbody` of two rows: its summary, and its details.
//!
//! The details stand in `noscript`. With the script on they are one string until the skill is opened, which makes
//! a large page several times quicker to load and to sort.

use std::{cmp::Reverse, collections::BTreeSet};

use rayon::prelude::*;

use super::{
    categories::Axes,
    details::Details,
    filter::Filter,
    findings,
    hosts::HostCounts,
    links::Links,
    markup::{Html, html},
    parts::{badge, section},
    tools,
};
use crate::{
    audit::{Audit, Row, RuleVerdict, coded_rules},
    config::{Profile, Severity},
    report::audit::wording,
    text::phrasing::thousands,
};

/// More findings of one severity than this do not move a skill further up.
const MAX_WEIGHED: usize = 999;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Skill,
    Plugin,
    Category,
    Tier,
    Checks,
    Tokens,
    Findings,
}

impl Column {
    /// Those that the catalog has anything to put in.
    fn in_use(audit: &Audit<'_>, axes: &Axes<'_>) -> Vec<Self> {
        let rows = &audit.rows;
        let has_plugins = rows.iter().any(|row| row.plugin != rows[0].plugin);
        let has_checks = audit.catalog.config.profile() == Profile::Catalog;
        let mut columns = vec![Self::Skill];
        columns.extend(has_plugins.then_some(Self::Plugin));
        columns.extend(axes.categories.is_in_use().then_some(Self::Category));
        columns.extend(axes.tiers.is_in_use().then_some(Self::Tier));
        columns.extend(has_checks.then_some(Self::Checks));
        columns.extend([Self::Tokens, Self::Findings]);
        columns
    }

    /// Its class, which is also its name in the address, and its title.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Skill => ("name", "Skill"),
            Self::Plugin => ("plugin", "Plugin"),
            Self::Category => ("category", "Category"),
            Self::Tier => ("tier", "Tier"),
            Self::Checks => ("matrix", "V-01 to V-10"),
            Self::Tokens => ("tokens", "Tokens"),
            Self::Findings => ("urgency", "Findings"),
        }
    }

    fn heading(self) -> Html {
        let (class, title) = self.names();
        html!(
            "<th scope=col class={class}{sorted}><button>{title}</button></th>",
            class,
            sorted = (self == Self::Findings).then(|| html!(" aria-sort=descending")),
            title
        )
    }
}

struct SkillTable<'a> {
    audit: &'a Audit<'a>,
    axes: &'a Axes<'a>,
    links: &'a Links<'a>,
    details: Details<'a>,
    host_counts: HostCounts,
    columns: Vec<Column>,
    /// For each finding, the tags of the filters that keep it.
    finding_tags: Vec<Vec<String>>,
}

pub fn render(audit: &Audit<'_>, axes: &Axes<'_>, links: &Links<'_>) -> Html {
    let table = SkillTable {
        audit,
        axes,
        links,
        details: Details::of(audit),
        host_counts: HostCounts::of(audit),
        columns: Column::in_use(audit, axes),
        finding_tags: finding_tags(audit),
    };
    let mut rows: Vec<&Row<'_>> = audit.rows.iter().collect();
    rows.sort_by_cached_key(|row| Reverse(table.urgency(row)));
    let tags: Vec<_> = rows.par_iter().map(|row| table.tags_of(row)).collect();
    let skills: Vec<Html> = rows
        .par_iter()
        .enumerate()
        .map(|(at, row)| table.skill(at, row, &tags[at]))
        .collect();
    let has_checks = table.columns.contains(&Column::Checks);
    let body = html!(
        "{tools}<p class=\"note legend\">{legend}</p>\
         <table class=skills>\n<thead><tr>{headings}</tr></thead>\n{skills}</table>\n\
         <p id=no-match class=note hidden>No skill matches. Escape shows them all.</p>\n{outside}",
        tools = tools::render(audit, &tags),
        legend = has_checks.then(|| format!("V-01 to V-10: {}", wording::legend())),
        headings = Html::from_iter(table.columns.iter().map(|column| column.heading())),
        skills = Html::from_iter(skills),
        outside = table.findings_outside(),
    );
    section("skills", "Skills", body)
}

fn finding_tags(audit: &Audit<'_>) -> Vec<Vec<String>> {
    let mut tags = Vec::new();
    for found in &audit.outcome.diagnostics {
        tags.push(vec![
            Filter::severity(found.severity).tag,
            Filter::rule(found.rule.id()).tag,
        ]);
    }
    for task in &audit.tasks {
        let tag = Filter::task(task).tag;
        for &at in &task.findings {
            tags[at].push(tag.clone());
        }
    }
    tags
}

impl SkillTable<'_> {
    /// What no row holds, such as a plugin's manifest. A filter must not seem to have lost those findings.
    fn findings_outside(&self) -> Html {
        let mut items = Html::default();
        for (at, is_in_row) in self.audit.findings_in_rows().into_iter().enumerate() {
            if !is_in_row {
                items += html!(
                    "<li data-tags=\"{tags}\">{finding}</li>\n",
                    tags = self.finding_tags[at].join(" "),
                    finding = findings::in_full(&self.audit.outcome.diagnostics[at], self.audit),
                );
            }
        }
        html!(
            "<div id=outside hidden><h3>Outside the skills</h3><ul class=findings>{items}</ul></div>",
            items
        )
    }

    /// One error outweighs any number of warnings, and so on down.
    fn urgency(&self, row: &Row<'_>) -> usize {
        let mut urgency = 0;
        for severity in wording::WORST_FIRST {
            let count = self.audit.count(&row.findings, severity);
            urgency = urgency * (MAX_WEIGHED + 1) + count.min(MAX_WEIGHED);
        }
        urgency
    }

    fn tags_of(&self, row: &Row<'_>) -> BTreeSet<String> {
        let mut filters = self.axes.filters_of(row);
        filters.extend(row.plugin.map(|name| Filter::value("plugin", name)));
        filters.extend(row.is_valid.then(Filter::valid));
        filters.extend(self.host_counts.filters_of(row));
        let mut tags: BTreeSet<String> = filters.into_iter().map(|filter| filter.tag).collect();
        for &at in &row.findings {
            tags.extend(self.finding_tags[at].iter().cloned());
        }
        tags
    }

    fn skill(&self, at: usize, row: &Row<'_>, tags: &BTreeSet<String>) -> Html {
        let details_id = format!("d{at}");
        let cells = self.columns.iter();
        html!(
            "<tbody id=\"{id}\" data-tags=\"{tags}\"><tr>{cells}</tr>\n\
             <tr class=detail id={details_id} hidden><td colspan={columns}><noscript>{details}</noscript></td></tr>\
             </tbody>\n",
            id = self.links.id(row.skill),
            tags = Vec::from_iter(tags.iter().map(String::as_str)).join(" "),
            cells = Html::from_iter(cells.map(|&column| self.cell(column, &details_id, row))),
            details_id,
            columns = self.columns.len(),
            details = self.details.render(row),
        )
    }

    fn cell(&self, column: Column, details_id: &str, row: &Row<'_>) -> Html {
        let class = column.names().0;
        let words = |value: Option<&str>| html!("<td class={class}>{value}</td>", class, value);
        let ranked = |number: usize, content: Html| {
            html!(
                "<td class={class} data-number={number}>{content}</td>",
                class,
                number = number.to_string(),
                content
            )
        };
        match column {
            Column::Skill => html!(
                "<th scope=row class={class}><button aria-expanded=false aria-controls={details_id}>{name}</button>\
                 {qualifier}<p class=description>{description}</p></th>",
                class,
                details_id,
                name = row.skill.name,
                qualifier = self.links.qualifier(row.skill),
                description = row
                    .skill
                    .description()
                    .map(|description| &description.value),
            ),
            Column::Plugin => words(row.plugin),
            Column::Category => words(row.category),
            Column::Tier => words(row.tier),
            Column::Checks => {
                let failed = row.verdicts.iter().filter(|&&own| own == RuleVerdict::Fail);
                ranked(failed.count(), matrix(row))
            }
            Column::Tokens => {
                let tokens = row.skill.tokens();
                ranked(tokens, html!("{tokens}", tokens))
            }
            Column::Findings => ranked(self.urgency(row), self.badges(row)),
        }
    }

    fn badges(&self, row: &Row<'_>) -> Html {
        if row.findings.is_empty() {
            return match self.audit.changes {
                Some(_) => html!("<small>none new</small>"),
                None => html!("<span class=clear>none</span>"),
            };
        }
        let mut badges = Html::default();
        for severity in wording::WORST_FIRST {
            let label = match (self.audit.count(&row.findings, severity), severity) {
                (0, _) => continue,
                (count, Severity::Advice) => format!("{} advice", thousands(count)),
                (count, _) => wording::amount(count, severity),
            };
            badges += html!("{badge} ", badge = badge(severity, &label));
        }
        badges
    }
}

fn matrix(row: &Row<'_>) -> Html {
    let mut marks = Html::default();
    for (rule, &verdict) in coded_rules().zip(&row.verdicts) {
        let (sign, meaning) = wording::verdict(verdict);
        marks += html!(
            "<abbr class={class} title=\"{id} {name}: {meaning}\">{sign}</abbr>",
            class = meaning.replace(' ', "-"),
            id = rule.id(),
            name = rule.name,
            meaning,
            sign
        );
    }
    marks
}
