//! The page's three pictures: context cost, category by tier, and overlapping pairs.

use std::{cmp::Reverse, fmt::Write};

use rustc_hash::FxHashMap;

use super::{escape::text, section, skills, wording};
use crate::{
    audit::{Audit, Row},
    catalog::{Overlap, Skill},
    text::phrasing::{clip, counted, thousands},
};

const LARGEST_SHOWN: usize = 6;
const OVERLAPS_IN_VIEW: usize = 10;

/// One bar of a chart, and the mark that it should stay short of.
struct Bar {
    /// Already HTML.
    label: String,
    value: usize,
    limit: Option<usize>,
    caption: String,
}

pub fn cost(audit: &Audit<'_>) -> String {
    let listings = audit.listings.iter().map(|listing| Bar {
        label: listing.host.facts().title.to_owned(),
        value: listing.characters,
        limit: listing.budget,
        caption: format!("{} <small>{}</small>", thousands(listing.characters), wording::budget_share(listing)),
    });
    let limit = audit.catalog.config.thresholds(audit.catalog.root()).skill_tokens.most;
    let mut largest: Vec<&Skill> = audit.rows.iter().map(|row| row.skill).collect();
    largest.sort_by_key(|skill| Reverse(skill.tokens()));
    let largest = largest.into_iter().take(LARGEST_SHOWN).map(|skill| Bar {
        label: skills::link(skill, audit),
        value: skill.tokens(),
        limit: Some(limit),
        caption: thousands(skill.tokens()),
    });
    let body = format!(
        "<h3>In every session <small>characters of the skill listing; the mark is the host’s budget</small></h3>\n{}\
         <h3>On each use <small>tokens of the largest SKILL.md files; the mark is {}</small></h3>\n{}",
        chart(&listings.collect::<Vec<_>>()),
        thousands(limit),
        chart(&largest.collect::<Vec<_>>()),
    );
    section("cost", "Context cost", &body)
}

fn chart(bars: &[Bar]) -> String {
    let scale = bars.iter().map(|bar| bar.value.max(bar.limit.unwrap_or(0))).max().unwrap_or(0).max(1);
    let percent = |value: usize| value as f64 * 100.0 / scale as f64;
    let draw = |Bar { label, value, limit, caption }: &Bar| {
        let within = limit.map_or(*value, |limit| limit.min(*value));
        let mark = limit.map(|limit| format!("<i class=mark style=\"left:{:.1}%\"></i>", percent(limit)));
        format!(
            "<li><span class=label>{label}</span><span class=track aria-hidden=true>\
             <i class=over style=\"width:{:.1}%\"></i><i class=within style=\"width:{:.1}%\"></i>{}</span>\
             <span class=value>{caption}</span></li>\n",
            if *value > within { percent(*value) } else { 0.0 },
            percent(within),
            mark.unwrap_or_default(),
        )
    };
    format!("<ul class=chart>\n{}</ul>\n", bars.iter().map(draw).collect::<String>())
}

/// Where a skill falls in the grid. Values past the most that it can show share its last row or column with none at all.
pub struct Axes<'a> {
    categories: Vec<&'a str>,
    tiers: Vec<&'a str>,
}

impl<'a> Axes<'a> {
    pub fn of(audit: &'a Audit<'_>) -> Self {
        let first = |counts: &'a [(String, usize)], most| counts.iter().take(most).map(|(value, _)| &**value).collect();
        Self { categories: first(&audit.inventory.categories, 40), tiers: first(&audit.inventory.tiers, 8) }
    }

    pub fn cell(&self, row: &Row<'_>) -> (usize, usize) {
        let position = |axis: &[&str], value| axis.iter().position(|&known| Some(known) == value).unwrap_or(axis.len());
        (position(&self.categories, row.category), position(&self.tiers, row.tier))
    }
}

/// Whether enough skills have a key to give it room. Among plain skills, a stray one or two do.
pub fn is_in_use(counts: &[(String, usize)], audit: &Audit<'_>) -> bool {
    counts.iter().map(|(_, count)| count).sum::<usize>() * 20 > audit.rows.len()
}

pub fn grid(audit: &Audit<'_>) -> String {
    let axes = Axes::of(audit);
    if !is_in_use(&audit.inventory.categories, audit) && !is_in_use(&audit.inventory.tiers, audit) {
        return String::new();
    }
    let mut counts: FxHashMap<(usize, usize), usize> = FxHashMap::default();
    audit.rows.iter().for_each(|row| *counts.entry(axes.cell(row)).or_default() += 1);
    let most = counts.values().copied().max().unwrap_or(1);
    let rows = counts.keys().map(|cell| cell.0 + 1).max().unwrap_or(0);
    let columns = counts.keys().map(|cell| cell.1 + 1).max().unwrap_or(0);
    let name = |axis: &[&str], at: usize| text(axis.get(at).unwrap_or(&"(other)"));

    let mut table = "<thead><tr><td></td>".to_owned();
    table.extend((0..columns).map(|tier| format!("<th scope=col>{}</th>", name(&axes.tiers, tier))));
    table += "</tr></thead>\n";
    for category in 0..rows {
        _ = write!(table, "<tr><th scope=row>{}</th>", name(&axes.categories, category));
        for tier in 0..columns {
            let label = format!("{}, tier {}", name(&axes.categories, category), name(&axes.tiers, tier));
            _ = match counts.get(&(category, tier)) {
                None => write!(table, "<td></td>"),
                Some(&count) => write!(
                    table,
                    "<td><button data-filter=c{category}-{tier} data-label=\"{label}\" aria-label=\"{label}: {}\" \
                     style=\"--heat:{}%\">{}</button></td>",
                    counted(count, "skill"),
                    12 + 33 * count / most,
                    thousands(count),
                ),
            };
        }
        table += "</tr>\n";
    }
    let platforms = audit.inventory.platforms.iter().take(12);
    let platforms: String =
        platforms.map(|(name, count)| format!("<li>{} <b>{}</b></li>", text(name), thousands(*count))).collect();
    let body = format!("<div class=scroll><table class=grid>{table}</table></div><ul class=chips>{platforms}</ul>");
    section("inventory", "Category by tier", &body)
}

pub fn overlaps(audit: &Audit<'_>) -> String {
    let pair = |overlap: &&Overlap| {
        let [a, b] = overlap.skills.map(|skill| skills::link(&audit.catalog.skills[skill], audit));
        let (percent, shared) = (overlap.percent, text(&clip(&wording::shared(overlap), 110)));
        let strength = if overlap.phrases.is_empty() {
            format!(
                "<span class=track aria-hidden=true><i class=within style=\"width:{percent}%\"></i></span>\
                 <span class=value>{percent}% <small>alike</small></span>"
            )
        } else {
            "<span class=\"badge advice\">same phrase</span>".to_owned()
        };
        format!("<li><span>{a} <small>and</small> {b}</span><span class=shared>{shared}</span>{strength}</li>\n")
    };
    let list = |pairs: &[&Overlap]| format!("<ul class=pairs>\n{}</ul>", pairs.iter().map(pair).collect::<String>());
    let body = match audit.overlaps.split_at(audit.overlaps.len().min(OVERLAPS_IN_VIEW)) {
        ([], _) => "<p class=clear>No two skills were found to compete for a request.</p>".to_owned(),
        (first, []) => list(first),
        (first, rest) => format!(
            "{}<details class=more><summary>{}</summary>{}</details>",
            list(first),
            counted(rest.len(), "more pair"),
            list(rest)
        ),
    };
    section("overlaps", "Skills that compete", &body)
}
