//! The grid of category by tier.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    filter::Filter,
    markup::{Html, html},
    parts::{chips, section},
};
use crate::{
    audit::{Audit, Row},
    text::phrasing::counted,
};

const MAX_CATEGORIES: usize = 16;
const MAX_TIERS: usize = 6;
const MAX_PLATFORMS: usize = 12;

/// A key gets room when more than one skill in this many has it. Among plain skills, a stray one or two do.
const RAREST_IN_USE: usize = 20;

/// The shade of the emptiest cell, and what the fullest adds to it, in percent.
const MIN_HEAT: usize = 12;
const HEAT_RANGE: usize = 33;

const OTHER: &str = "(other)";
const NONE: &str = "(none)";
/// The heading of the one row or column on an axis that is not in use.
const ANY: &str = "skills";

/// A category and a tier.
type GridCell<'a> = (&'a str, &'a str);

pub struct Axis<'a> {
    key: &'static str,
    /// The values that have a row or a column of their own. Empty if the key is not in use.
    shown: Vec<&'a str>,
}

impl<'a> Axis<'a> {
    fn of(key: &'static str, counts: &'a [(String, usize)], limit: usize, skills: usize) -> Self {
        let with_key: usize = counts.iter().map(|(_, count)| count).sum();
        let mut largest = Vec::new();
        if with_key * RAREST_IN_USE > skills {
            largest.extend(counts);
        }
        largest.sort_by_key(|(_, count)| Reverse(*count));
        largest.truncate(limit);
        let shown = largest.iter().map(|(value, _)| value.as_str()).collect();
        Self { key, shown }
    }

    pub fn is_in_use(&self) -> bool {
        !self.shown.is_empty()
    }

    /// The heading under which a skill with `value` is counted.
    fn heading(&self, value: Option<&str>) -> &'a str {
        match value {
            _ if !self.is_in_use() => ANY,
            Some(value) => self
                .shown
                .iter()
                .find(|&&own| own == value)
                .unwrap_or(&OTHER),
            None => NONE,
        }
    }

    /// In order, those of its headings that have a skill.
    fn headings(&self, used: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut used: FxHashSet<&str> = used.collect();
        let mut headings = [&self.shown[..], &[OTHER, NONE, ANY]].concat();
        headings.retain(|heading| used.remove(heading));
        headings
    }

    fn filter(&self, heading: &str) -> Option<Filter> {
        self.is_in_use().then(|| Filter::value(self.key, heading))
    }
}

pub struct Axes<'a> {
    pub categories: Axis<'a>,
    pub tiers: Axis<'a>,
}

impl<'a> Axes<'a> {
    pub fn of(audit: &'a Audit<'_>) -> Self {
        let (tallies, skills) = (&audit.tallies, audit.rows.len());
        let categories = Axis::of("category", &tallies.categories, MAX_CATEGORIES, skills);
        let mut tiers = Axis::of("tier", &tallies.tiers, MAX_TIERS, skills);
        // Tiers have an order of their own.
        tiers
            .shown
            .sort_by_key(|tier| tallies.tiers.iter().position(|(own, _)| own == tier));
        Self { categories, tiers }
    }

    /// Those that keep the skills of the row's cell.
    pub fn filters_of(&self, row: &Row<'_>) -> Vec<Filter> {
        self.filters(self.cell(row))
    }

    fn filters(&self, (category, tier): GridCell<'_>) -> Vec<Filter> {
        let both = [self.categories.filter(category), self.tiers.filter(tier)];
        both.into_iter().flatten().collect()
    }

    fn cell(&self, row: &Row<'_>) -> GridCell<'a> {
        (
            self.categories.heading(row.category),
            self.tiers.heading(row.tier),
        )
    }

    /// `fullest` is the count that gets the darkest shade.
    fn button(&self, cell: GridCell<'_>, count: usize, fullest: usize) -> Option<Html> {
        let filters = self.filters(cell).into_iter();
        let filter = filters.reduce(|category, tier| category.and(&tier))?;
        let attributes = html!(
            "aria-label=\"{label}: {skills}\" style=\"--heat:{heat}%\"",
            label = filter.label,
            skills = counted(count, "skill"),
            heat = MIN_HEAT + HEAT_RANGE * count.min(fullest) / fullest,
        );
        Some(filter.button(attributes, count))
    }
}

pub fn render(audit: &Audit<'_>, axes: &Axes<'_>) -> Option<Html> {
    let title = match (axes.categories.is_in_use(), axes.tiers.is_in_use()) {
        (true, true) => "Category by tier",
        (true, false) => "Categories",
        (false, true) => "Tiers",
        (false, false) => return None,
    };
    let all = audit.tallies.categories.len();
    let note = (all > MAX_CATEGORIES && axes.categories.is_in_use()).then(|| {
        html!(
            "<p class=note>The {MAX_CATEGORIES} largest of {all} categories.</p>",
            MAX_CATEGORIES,
            all
        )
    });
    let body = html!(
        "{note}<div class=scroll><table class=grid>{grid}</table></div>{platforms}",
        note,
        grid = grid(audit, axes),
        platforms = platforms(audit),
    );
    Some(section("inventory", title, body))
}

fn grid(audit: &Audit<'_>, axes: &Axes<'_>) -> Html {
    let mut counts: FxHashMap<GridCell<'_>, usize> = FxHashMap::default();
    for row in &audit.rows {
        *counts.entry(axes.cell(row)).or_default() += 1;
    }
    // The skills that are left over may outnumber any category, and would leave them all pale.
    let named = counts
        .iter()
        .filter(|((category, _), _)| ![OTHER, NONE].contains(category));
    let fullest = named.map(|(_, &count)| count).max().unwrap_or(1);

    let tiers = axes.tiers.headings(counts.keys().map(|cell| cell.1));
    let headings: Html = tiers
        .iter()
        .map(|tier| html!("<th scope=col>{tier}</th>", tier))
        .collect();
    let mut table = html!("<thead><tr><td></td>{headings}</tr></thead>\n", headings);
    for category in axes.categories.headings(counts.keys().map(|cell| cell.0)) {
        let mut cells = Html::default();
        for &tier in &tiers {
            let count = counts.get(&(category, tier));
            let button = count.and_then(|&count| axes.button((category, tier), count, fullest));
            cells += html!("<td>{button}</td>", button);
        }
        table += html!(
            "<tr><th scope=row>{category}</th>{cells}</tr>\n",
            category,
            cells
        );
    }
    table
}

fn platforms(audit: &Audit<'_>) -> Html {
    let all = &audit.tallies.platforms;
    let mut items = Vec::new();
    for (name, count) in all.iter().take(MAX_PLATFORMS) {
        items.push(html!("{name} <b>{count}</b>", name, count));
    }
    if all.len() > MAX_PLATFORMS {
        items.push(html!("and {rest} more", rest = all.len() - MAX_PLATFORMS));
    }
    chips(items)
}
