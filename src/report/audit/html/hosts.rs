//! What each host does with the skills: its totals, then why it drops or misreads some.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    filter::Filter,
    links::Links,
    markup::{Html, html, message},
    parts::section,
};
use crate::{
    audit::{Audit, Row},
    catalog::Skill,
    hosts::{Fate, Host, Listed, Omission},
    report::audit::{
        host_grid::{self, HostGrid, HostNote, Reception},
        model_view,
    },
    text::phrasing::{counted, thousands},
};

/// The rest of the skills that share a reason are folded away.
const MAX_SKILLS_IN_VIEW: usize = 12;

/// A column of the table of totals.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HostCount {
    Found,
    NotFound,
    Listed(Listed),
    Fate(Fate),
}

const COLUMNS: [HostCount; 7] = [
    HostCount::Found,
    HostCount::NotFound,
    HostCount::Listed(Listed::Described),
    HostCount::Listed(Listed::Named),
    HostCount::Listed(Listed::Absent),
    HostCount::Fate(Fate::Misread),
    HostCount::Fate(Fate::Dropped),
];

impl HostCount {
    /// Its name in the address, its title, and its colour.
    fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Found => ("found", "Finds", "passed"),
            Self::NotFound => ("not-found", "Cannot find", "none"),
            Self::Listed(listed @ Listed::Described) => (listed.name(), "Describes", "passed"),
            Self::Listed(listed @ Listed::Named) => (listed.name(), "Only names", "warning"),
            Self::Listed(listed @ Listed::Absent) => (listed.name(), "Leaves out", "warning"),
            Self::Fate(fate @ Fate::Misread) => (fate.name(), "Misreads", "warning"),
            Self::Fate(fate) => (fate.name(), "Drops", "error"),
        }
    }

    fn filter(self, host: Host) -> Filter {
        let (name, title, _) = self.names();
        Filter {
            tag: format!("host:{}/{name}", host.name()),
            label: format!("{} {}", host.facts().title, title.to_lowercase()),
        }
    }
}

/// Counts the skills for each host, and gives each row the filters that lead from those counts.
pub struct HostCounts {
    /// For each host, whether it finds any skill. If not, what it would tell its model is counted.
    finds_any: Vec<bool>,
}

impl HostCounts {
    pub fn of(audit: &Audit<'_>) -> Self {
        let views = audit.catalog.host_views().iter();
        Self {
            finds_any: views
                .map(|view| view.skills.values().any(|skill| skill.is_in_reach))
                .collect(),
        }
    }

    /// `at` is the host's position among the chosen ones.
    fn includes(&self, count: HostCount, row: &Row<'_>, at: usize) -> bool {
        let view = row.views[at].1;
        match count {
            HostCount::Found => view.is_in_reach,
            HostCount::NotFound => !view.is_in_reach,
            HostCount::Listed(listed) => {
                view.listed == listed && view.is_in_reach == self.finds_any[at]
            }
            HostCount::Fate(fate) => row.hosts[at].1.fate == fate,
        }
    }

    pub fn filters_of(&self, row: &Row<'_>) -> Vec<Filter> {
        let mut filters = Vec::new();
        for (at, &(host, view)) in row.views.iter().enumerate() {
            let counts = COLUMNS
                .into_iter()
                .filter(|&count| self.includes(count, row, at));
            filters.extend(counts.map(|count| count.filter(host)));
            let is_missed = !view.is_in_reach && self.finds_any[at];
            let is_crowded_out =
                matches!(view.omission, Some(Omission::NoRoom | Omission::SameName));
            if row.hosts[at].1.fate != Fate::Loads
                || is_missed
                || (is_crowded_out && view.is_in_reach)
            {
                filters.push(Filter::host(host));
            }
        }
        filters
    }

    fn table(&self, audit: &Audit<'_>) -> Html {
        let heading =
            |count: HostCount| html!("<th scope=col>{title}</th>", title = count.names().1);
        let mut rows = Html::default();
        for (at, &host) in audit.catalog.config.hosts().iter().enumerate() {
            rows += html!(
                "<tr><th scope=row>{host}</th>{cells}</tr>\n",
                host = host.facts().title,
                cells = Html::from_iter(COLUMNS.map(|count| self.cell(count, host, at, audit))),
            );
        }
        html!(
            "<table class=host-totals><thead><tr><th scope=col>Host</th>{headings}</tr></thead>\n\
             <tbody>{rows}</tbody></table>\n",
            headings = Html::from_iter(COLUMNS.map(heading)),
            rows
        )
    }

    fn cell(&self, count: HostCount, host: Host, at: usize, audit: &Audit<'_>) -> Html {
        let (_, title, tone) = count.names();
        let skills = audit
            .rows
            .iter()
            .filter(|row| self.includes(count, row, at))
            .count();
        if skills == 0 {
            return html!("<td class=none data-title=\"{title}\">0</td>", title);
        }
        let shown = match count {
            HostCount::Listed(_) if !self.finds_any[at] => format!("({})", thousands(skills)),
            _ => thousands(skills),
        };
        let filter = count.filter(host);
        let attributes = html!(
            "class=\"badge {tone}\" aria-label=\"{label} {shown}\"",
            tone,
            label = filter.label,
            shown
        );
        html!(
            "<td data-title=\"{title}\">{button}</td>",
            title,
            button = filter.button(attributes, shown)
        )
    }
}

pub fn render(audit: &Audit<'_>, links: &Links<'_>) -> Html {
    let mut remarks = Html::default();
    for remark in model_view::remarks(audit) {
        remarks += html!("<p class=remark>{remark}</p>\n", remark = message(&remark));
    }
    let body = html!(
        "{totals}{remarks}{failing}",
        totals = HostCounts::of(audit).table(audit),
        remarks,
        failing = failing(&HostGrid::of(audit), links)
    );
    section("hosts", host_grid::TITLE, body)
}

/// Each different reason once, with the skills that it holds for.
fn failing(grid: &HostGrid<'_>, links: &Links<'_>) -> Option<Html> {
    let mut skills_by_note: BTreeMap<HostNote<'_>, Vec<&Skill>> = BTreeMap::new();
    for row in &grid.failing {
        for note in host_grid::faults(row) {
            skills_by_note.entry(note).or_default().push(row.skill);
        }
    }
    let mut groups = Vec::from_iter(skills_by_note);
    groups.sort_by_key(|(note, skills)| (note.reception, Reverse(skills.len())));
    let mut items = Html::default();
    for (note, skills) in &groups {
        let (first, rest) = skills.split_at(skills.len().min(MAX_SKILLS_IN_VIEW));
        let rest = (!rest.is_empty()).then(|| {
            html!(
                "<details class=more><summary>{count}</summary>{names}</details>",
                count = counted(rest.len(), "more skill"),
                names = names(rest, links)
            )
        });
        items += item(
            note,
            html!("{first}{rest}", first = names(first, links), rest),
        );
    }
    (!items.is_empty()).then(|| {
        html!(
            "<h3>Why <small>{skills} dropped or misread</small></h3>\
             <ul class=\"reasons failing\" tabindex=0>\n{items}</ul>",
            skills = counted(grid.failing.len(), "skill"),
            items
        )
    })
}

fn names(skills: &[&Skill], links: &Links<'_>) -> Html {
    let mut names = Html::default();
    for skill in skills {
        names += html!("<span>{link}</span>", link = links.to(skill));
    }
    html!("<p class=names>{names}</p>", names)
}

/// What each host does with one skill, and why.
pub fn in_skill(row: &Row<'_>) -> Html {
    let mut items = Html::default();
    for note in host_grid::notes(row) {
        let help = note
            .help
            .map(|help| html!("<p class=help>{help}</p>", help = message(help)));
        items += item(&note, help.unwrap_or_default());
    }
    html!("<ul class=reasons>{items}</ul>", items)
}

fn item(note: &HostNote<'_>, below: Html) -> Html {
    let tone = match note.reception {
        Reception::Dropped => "error",
        Reception::Misread | Reception::LeftOut | Reception::OnlyNamed => "warning",
        Reception::NotFound => "none",
        Reception::Loads => "passed",
    };
    html!(
        "<li><span class=\"badge {tone}\">{reception}</span> <div><b>{hosts}:</b> {reason}{below}</div></li>\n",
        tone,
        reception = note.reception.name(),
        hosts = note.host_titles(),
        reason = message(&note.reason),
        below
    )
}
