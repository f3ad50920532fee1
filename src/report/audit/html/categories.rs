//! The grid of category by tier.

use std::{cmp::Reverse, fmt::Write};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{escape::text, filter::Filter, parts::section};
use crate::{
    audit::{Audit, Row},
    text::phrasing::{counted, thousands},
};

const MOST_CATEGORIES: usize = 16;
const MOST_TIERS: usize = 6;
const MOST_PLATFORMS: usize = 12;

/// A key gets room when more than one skill in this many has it. Among plain skills, a stray one or two do.
const RAREST_IN_USE: usize = 20;

/// The shade of the emptiest cell, and what the fullest adds to it, in percent.
const LEAST_HEAT: usize = 12;
const HEAT_RANGE: usize = 33;

const OTHER: &str = "(other)";
const NONE: &str = "(none)";
/// The one place on an axis that is not in use.
const ANY: &str = "(any)";

pub struct Axis<'a> {
    key: &'static str,
    /// The values that have a row or a column of their own. Empty if the key is not in use.
    shown: Vec<&'a str>,
}

impl<'a> Axis<'a> {
    fn of(
        key: &'static str,
        counts: &'a [(String, usize)],
        most: usize,
        audit: &Audit<'_>,
    ) -> Self {
        let is_in_use =
            counts.iter().map(|(_, count)| count).sum::<usize>() * RAREST_IN_USE > audit.rows.len();
        let mut largest: Vec<&(String, usize)> = counts.iter().filter(|_| is_in_use).collect();
        largest.sort_by_key(|(_, count)| Reverse(*count));
        Self {
            key,
            shown: largest
                .into_iter()
                .take(most)
                .map(|(value, _)| value.as_str())
                .collect(),
        }
    }

    pub fn is_in_use(&self) -> bool {
        !self.shown.is_empty()
    }

    fn place(&self, value: Option<&str>) -> &'a str {
        match value {
            _ if !self.is_in_use() => ANY,
            Some(value) => self
                .shown
                .iter()
                .copied()
                .find(|&own| own == value)
                .unwrap_or(OTHER),
            None => NONE,
        }
    }

    /// In order, those of its places that have a skill.
    fn places(&self, used: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut used: FxHashSet<&str> = used.collect();
        self.shown
            .iter()
            .copied()
            .chain([OTHER, NONE, ANY])
            .filter(|place| used.remove(place))
            .collect()
    }

    fn filter(&self, place: &str) -> Option<Filter> {
        self.is_in_use().then(|| Filter::value(self.key, place))
    }
}

pub struct Axes<'a> {
    pub categories: Axis<'a>,
    pub tiers: Axis<'a>,
}

impl<'a> Axes<'a> {
    pub fn of(audit: &'a Audit<'_>) -> Self {
        let mut tiers = Axis::of("tier", &audit.tallies.tiers, MOST_TIERS, audit);
        // Tiers have an order of their own.
        tiers
            .shown
            .sort_by_key(|tier| audit.tallies.tiers.iter().position(|(own, _)| own == tier));
        Self {
            categories: Axis::of(
                "category",
                &audit.tallies.categories,
                MOST_CATEGORIES,
                audit,
            ),
            tiers,
        }
    }

    /// Those that keep the skills of the row's cell.
    pub fn filters_of(&self, row: &Row<'_>) -> impl Iterator<Item = Filter> {
        self.filters(self.cell(row))
    }

    fn filters(&self, (category, tier): (&str, &str)) -> std::vec::IntoIter<Filter> {
        Vec::from_iter(
            self.categories
                .filter(category)
                .into_iter()
                .chain(self.tiers.filter(tier)),
        )
        .into_iter()
    }

    fn cell(&self, row: &Row<'_>) -> (&'a str, &'a str) {
        (
            self.categories.place(row.category),
            self.tiers.place(row.tier),
        )
    }
}

pub fn grid(audit: &Audit<'_>, axes: &Axes<'_>) -> String {
    let title = match (axes.categories.is_in_use(), axes.tiers.is_in_use()) {
        (true, true) => "Category by tier",
        (true, false) => "Categories",
        (false, true) => "Tiers",
        (false, false) => return String::new(),
    };
    let mut counts: FxHashMap<(&str, &str), usize> = FxHashMap::default();
    audit
        .rows
        .iter()
        .for_each(|row| *counts.entry(axes.cell(row)).or_default() += 1);
    // The skills that are left over may outnumber any category, and would leave them all pale.
    let named = counts
        .iter()
        .filter(|((category, _), _)| ![OTHER, NONE].contains(category));
    let most = named.map(|(_, &count)| count).max().unwrap_or(1);
    let button = |cell: (&str, &str), count: usize| {
        let filter = axes
            .filters(cell)
            .reduce(|category, tier| category.and(&tier))?;
        let (label, heat) = (
            text(&filter.label),
            LEAST_HEAT + HEAT_RANGE * count.min(most) / most,
        );
        let attributes = format!(
            "aria-label=\"{label}: {}\" style=\"--heat:{heat}%\"",
            counted(count, "skill")
        );
        Some(filter.button(&attributes, &thousands(count)))
    };
    let heading = |place: &str| {
        if place == ANY {
            "skills".to_owned()
        } else {
            text(place)
        }
    };

    let tiers = axes.tiers.places(counts.keys().map(|cell| cell.1));
    let mut table = "<thead><tr><td></td>".to_owned();
    table.extend(
        tiers
            .iter()
            .map(|tier| format!("<th scope=col>{}</th>", heading(tier))),
    );
    table += "</tr></thead>\n";
    for category in axes.categories.places(counts.keys().map(|cell| cell.0)) {
        _ = write!(table, "<tr><th scope=row>{}</th>", heading(category));
        for &tier in &tiers {
            let cell = counts
                .get(&(category, tier))
                .and_then(|&count| button((category, tier), count));
            _ = write!(table, "<td>{}</td>", cell.unwrap_or_default());
        }
        table += "</tr>\n";
    }
    let note = match audit.tallies.categories.len() {
        all if all > MOST_CATEGORIES && axes.categories.is_in_use() => {
            format!(
                "<p class=note>The {MOST_CATEGORIES} largest of {} categories.</p>",
                thousands(all)
            )
        }
        _ => String::new(),
    };
    let body = format!(
        "{note}<div class=scroll><table class=grid>{table}</table></div>{}",
        platforms(audit)
    );
    section("inventory", title, &body)
}

fn platforms(audit: &Audit<'_>) -> String {
    let all = &audit.tallies.platforms;
    let chip = |(name, count): &(String, usize)| {
        format!("<li>{} <b>{}</b></li>", text(name), thousands(*count))
    };
    let rest = (all.len() > MOST_PLATFORMS)
        .then(|| format!("<li>and {} more</li>", all.len() - MOST_PLATFORMS));
    format!(
        "<ul class=chips>{}</ul>",
        all.iter()
            .take(MOST_PLATFORMS)
            .map(chip)
            .chain(rest)
            .collect::<String>()
    )
}
