//! The table of skills. Each is a `tbody` of two rows: its summary, and its details.

use std::{cmp::Reverse, collections::BTreeSet, fmt::Write};

use super::{
    categories::Axes,
    escape::text,
    filter::Filter,
    links::Links,
    parts::{badge, finding, finding_in_row, is_shared, section},
};
use crate::{
    audit::{Audit, Row, Verdict, coded_rules},
    check::Diagnostic,
    config::{Profile, Severity},
    report::audit::wording,
    source::paths,
    text::phrasing::{counted, thousands},
};

/// More findings of one severity than this do not move a skill further up.
const MOST_WEIGHED: usize = 999;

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
}

struct Table<'a> {
    audit: &'a Audit<'a>,
    axes: &'a Axes<'a>,
    links: &'a Links<'a>,
    /// Those that the catalog has anything to put in.
    columns: Vec<Column>,
    /// For each finding, the tags of the filters that keep it.
    tags: Vec<Vec<String>>,
    /// Each finding's list item, made once since many rows may have it.
    items: Vec<String>,
}

pub fn table(audit: &Audit<'_>, axes: &Axes<'_>, links: &Links<'_>) -> String {
    let table = Table::new(audit, axes, links);
    let heading = |&column: &Column| {
        let (class, title) = column.names();
        let sorted = if column == Column::Findings {
            " aria-sort=descending"
        } else {
            ""
        };
        format!("<th scope=col class={class}{sorted}><button>{title}</button></th>")
    };
    let mut rows: Vec<&Row<'_>> = audit.rows.iter().collect();
    rows.sort_by_cached_key(|row| Reverse(table.urgency(row)));
    let rows: String = rows
        .into_iter()
        .enumerate()
        .map(|(at, row)| table.skill(at, row))
        .collect();
    let legend = table
        .columns
        .contains(&Column::Checks)
        .then(|| format!("V-01 to V-10: {}", wording::legend()));
    let body = format!(
        "<div class=tools><input id=search type=search autocomplete=off aria-label=\"Search skills\" \
         placeholder=\"Search skills and findings (press /)\">\
         <output id=count>{}</output><button id=filter class=action hidden></button></div>\n\
         <p class=\"note legend\">{}</p><table class=skills>\n<thead><tr>{}</tr></thead>\n{rows}</table>\n\
         <p id=no-match class=note hidden>No skill matches. Escape shows them all.</p>\n{}",
        counted(audit.rows.len(), "skill"),
        legend.unwrap_or_default(),
        table.columns.iter().map(heading).collect::<String>(),
        table.findings_outside(),
    );
    section("skills", "Skills", &body)
}

impl<'a> Table<'a> {
    fn new(audit: &'a Audit<'a>, axes: &'a Axes<'a>, links: &'a Links<'a>) -> Self {
        let all = &audit.outcome.diagnostics;
        let own_tags = |found: &Diagnostic| {
            vec![
                Filter::severity(found.severity).tag,
                Filter::rule(found.rule).tag,
            ]
        };
        let mut tags: Vec<Vec<String>> = all.iter().map(own_tags).collect();
        for task in &audit.tasks {
            task.findings
                .iter()
                .for_each(|&at| tags[at].push(Filter::task(task).tag));
        }
        let columns = [
            (Column::Skill, true),
            (
                Column::Plugin,
                audit
                    .rows
                    .iter()
                    .any(|row| row.plugin != audit.rows[0].plugin),
            ),
            (Column::Category, axes.categories.is_in_use()),
            (Column::Tier, axes.tiers.is_in_use()),
            (
                Column::Checks,
                audit.catalog.config.profile() == Profile::Catalog,
            ),
            (Column::Tokens, true),
            (Column::Findings, true),
        ];
        let columns = columns
            .into_iter()
            .filter_map(|(column, is_shown)| is_shown.then_some(column))
            .collect();
        let items = all
            .iter()
            .map(|found| format!("<li>{}</li>\n", finding_in_row(found, audit)))
            .collect();
        Self {
            audit,
            axes,
            links,
            columns,
            tags,
            items,
        }
    }

    /// What no row holds, such as a plugin's manifest. A filter must not seem to have lost those findings.
    fn findings_outside(&self) -> String {
        let outside = self
            .audit
            .findings_in_rows()
            .into_iter()
            .enumerate()
            .filter(|&(_, is_in_row)| !is_in_row);
        let item = |(at, _): (usize, bool)| {
            let content = finding(&self.audit.outcome.diagnostics[at], self.audit);
            format!(
                "<li data-tags=\"{}\">{content}</li>\n",
                self.tags[at].join(" ")
            )
        };
        let items: String = outside.map(item).collect();
        format!(
            "<div id=outside hidden><h3>Outside the skills</h3><ul class=findings>{items}</ul></div>"
        )
    }

    fn counts(&self, row: &Row<'_>) -> [(Severity, usize); 3] {
        let severities = || {
            row.findings
                .iter()
                .map(|&at| self.audit.outcome.diagnostics[at].severity)
        };
        [Severity::Error, Severity::Warning, Severity::Advice].map(|level| {
            (
                level,
                severities().filter(|&severity| severity == level).count(),
            )
        })
    }

    /// One error outweighs any number of warnings, and so on down.
    fn urgency(&self, row: &Row<'_>) -> usize {
        self.counts(row).into_iter().fold(0, |sum, (_, count)| {
            sum * (MOST_WEIGHED + 1) + count.min(MOST_WEIGHED)
        })
    }

    fn skill(&self, at: usize, row: &Row<'_>) -> String {
        let cells: String = self
            .columns
            .iter()
            .map(|&column| self.cell(column, at, row))
            .collect();
        let mut findings = row.findings.clone();
        let all = &self.audit.outcome.diagnostics;
        findings.sort_by_key(|&at| (Reverse(all[at].severity), is_shared(&all[at])));
        format!(
            "<tbody id=\"{}\" data-tags=\"{}\"><tr>{cells}</tr>\n<tr class=detail id=d{at} hidden><td colspan={}>\
             <ul class=chips>{}</ul><ul class=findings>{}</ul></td></tr></tbody>\n",
            self.links.id(row.skill),
            self.tags_of(row),
            self.columns.len(),
            self.facts(row),
            findings
                .into_iter()
                .map(|at| self.items[at].as_str())
                .collect::<String>(),
        )
    }

    fn cell(&self, column: Column, at: usize, row: &Row<'_>) -> String {
        let class = column.names().0;
        let words = |value: Option<&str>| {
            format!("<td class={class}>{}</td>", text(value.unwrap_or_default()))
        };
        let ranked = |number: usize, content: String| {
            format!("<td class={class} data-number={number}>{content}</td>")
        };
        match column {
            Column::Skill => format!(
                "<th scope=row class={class}><button aria-expanded=false aria-controls=d{at}>{}</button>{}\
                 <p class=description>{}</p></th>",
                text(&row.skill.name),
                self.links.qualifier(row.skill),
                text(
                    row.skill
                        .description()
                        .map_or("", |description| &description.value)
                ),
            ),
            Column::Plugin => words(row.plugin),
            Column::Category => words(row.category),
            Column::Tier => words(row.tier),
            Column::Checks => ranked(
                row.verdicts
                    .iter()
                    .filter(|&&own| own == Verdict::Fail)
                    .count(),
                matrix(row),
            ),
            Column::Tokens => ranked(row.skill.tokens(), thousands(row.skill.tokens())),
            Column::Findings => ranked(self.urgency(row), self.badges(row)),
        }
    }

    fn facts(&self, row: &Row<'_>) -> String {
        let mut facts = vec![text(&paths::display(&row.skill.folder))];
        let plugin = row.plugin.map(|name| Filter::value("plugin", name));
        facts.extend(plugin.map(|filter| filter.button("class=link", &text(&filter.label))));
        facts.extend(row.platforms.iter().map(|platform| text(platform)));
        // The findings name the rules that failed, but only a tooltip would name these.
        let unchecked = coded_rules()
            .zip(&row.verdicts)
            .filter(|(_, verdict)| **verdict == Verdict::Unchecked);
        let unchecked: Vec<&str> = unchecked.map(|(rule, _)| rule.id()).collect();
        if !unchecked.is_empty() && self.columns.contains(&Column::Checks) {
            facts.push(format!("not checked: {}", unchecked.join(", ")));
        }
        facts
            .into_iter()
            .map(|fact| format!("<li>{fact}</li>"))
            .collect()
    }

    fn tags_of(&self, row: &Row<'_>) -> String {
        let plugin = row.plugin.map(|name| Filter::value("plugin", name));
        let own = self
            .axes
            .filters_of(row)
            .chain(plugin)
            .chain(row.is_valid.then(Filter::valid));
        let of_findings = row
            .findings
            .iter()
            .flat_map(|&at| self.tags[at].iter().cloned());
        Vec::from_iter(
            own.map(|filter| filter.tag)
                .chain(of_findings)
                .collect::<BTreeSet<_>>(),
        )
        .join(" ")
    }

    fn badges(&self, row: &Row<'_>) -> String {
        if row.findings.is_empty() {
            let is_since = self.audit.changes.is_some();
            return if is_since {
                "<small>none new</small>"
            } else {
                "<span class=clear>none</span>"
            }
            .to_owned();
        }
        let label = |severity, count| match severity {
            Severity::Advice => format!("{} advice", thousands(count)),
            _ => wording::amount(count, severity),
        };
        let found = self.counts(row).into_iter().filter(|&(_, count)| count > 0);
        found
            .map(|(severity, count)| badge(severity, &label(severity, count)))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

fn matrix(row: &Row<'_>) -> String {
    let mut marks = String::new();
    for (rule, &verdict) in coded_rules().zip(&row.verdicts) {
        let (sign, meaning) = wording::verdict(verdict);
        let class = meaning.replace(' ', "-");
        _ = write!(
            marks,
            "<abbr class={class} title=\"{} {}: {meaning}\">{sign}</abbr>",
            rule.id(),
            rule.name
        );
    }
    marks
}
