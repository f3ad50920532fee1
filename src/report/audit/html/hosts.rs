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
    hosts::{Fate, Host},
    report::audit::host_grid::{self, HostGrid, Trouble},
    text::phrasing::counted,
};

/// The rest of the skills that share a reason are folded away.
const MAX_SKILLS_IN_VIEW: usize = 12;

pub fn render(audit: &Audit<'_>, links: &Links<'_>) -> Html {
    let body = html!(
        "{totals}{failing}",
        totals = totals(audit),
        failing = failing(&HostGrid::of(audit), links)
    );
    section("hosts", host_grid::TITLE, body)
}

fn totals(audit: &Audit<'_>) -> Html {
    let mut rows = Html::default();
    for (column, &host) in audit.catalog.config.hosts().iter().enumerate() {
        let mut cells = Html::default();
        for fate in [Fate::Loads, Fate::Misread, Fate::Dropped] {
            let skills = audit.rows.iter();
            let count = skills
                .filter(|row| row.hosts[column].1.fate == fate)
                .count();
            cells += total(host, fate, count);
        }
        rows += html!(
            "<tr><th scope=row>{host}</th>{cells}</tr>\n",
            host = host.facts().title,
            cells
        );
    }
    html!(
        "<table class=host-totals><thead><tr><th scope=col>Host</th><th scope=col>Loads</th>\
         <th scope=col>Misreads</th><th scope=col>Drops</th></tr></thead>\n<tbody>{rows}</tbody></table>\n",
        rows
    )
}

fn total(host: Host, fate: Fate, count: usize) -> Html {
    if count == 0 {
        return html!("<td class=none>0</td>");
    }
    let filter = Filter::fate(host, fate);
    let attributes = html!(
        "class=\"badge {tone}\" aria-label=\"{label}, {count}\"",
        tone = tone(fate),
        label = filter.label,
        count
    );
    html!(
        "<td>{button}</td>",
        button = filter.button(attributes, count)
    )
}

/// Each different reason once, with the skills that it holds for.
fn failing(grid: &HostGrid<'_>, links: &Links<'_>) -> Option<Html> {
    let mut skills_by_trouble: BTreeMap<Trouble<'_>, Vec<&Skill>> = BTreeMap::new();
    for row in &grid.failing {
        for trouble in host_grid::troubles(row) {
            skills_by_trouble
                .entry(trouble)
                .or_default()
                .push(row.skill);
        }
    }
    let mut groups = Vec::from_iter(skills_by_trouble);
    groups.sort_by_key(|(trouble, skills)| Reverse((trouble.fate, skills.len())));
    let mut items = Html::default();
    for (trouble, skills) in &groups {
        let (first, rest) = skills.split_at(skills.len().min(MAX_SKILLS_IN_VIEW));
        let rest = (!rest.is_empty()).then(|| {
            html!(
                "<details class=more><summary>{count}</summary>{names}</details>",
                count = counted(rest.len(), "more skill"),
                names = names(rest, links)
            )
        });
        items += reason(
            trouble,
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
    let names: Html = skills
        .iter()
        .map(|skill| html!("<span>{link}</span>", link = links.to(skill)))
        .collect();
    html!("<p class=names>{names}</p>", names)
}

/// Which hosts drop or misread the skill, and why.
pub fn reasons(row: &Row<'_>) -> Option<Html> {
    let mut items = Html::default();
    for trouble in host_grid::troubles(row) {
        items += reason(
            &trouble,
            html!("<p class=help>{help}</p>", help = message(trouble.help)),
        );
    }
    (!items.is_empty()).then(|| html!("<ul class=reasons>{items}</ul>", items))
}

fn reason(trouble: &Trouble<'_>, below: Html) -> Html {
    html!(
        "<li><span class=\"badge {tone}\">{fate}</span> <div><b>{hosts}:</b> {reason}{below}</div></li>\n",
        tone = tone(trouble.fate),
        fate = trouble.fate.name(),
        hosts = trouble.host_titles(),
        reason = message(trouble.reason),
        below
    )
}

/// The filters by host that keep `row`.
pub fn filters_of(row: &Row<'_>) -> Vec<Filter> {
    let mut filters = Vec::new();
    for (host, verdict) in &row.hosts {
        filters.push(Filter::fate(*host, verdict.fate));
        if verdict.fate != Fate::Loads {
            filters.push(Filter::host(*host));
        }
    }
    filters
}

fn tone(fate: Fate) -> &'static str {
    match fate {
        Fate::Loads => "passed",
        Fate::Misread => "warning",
        Fate::Dropped => "error",
    }
}
