//! The page's bar charts: context cost, and overlapping pairs.

use std::cmp::Reverse;

use super::{escape::text, links::Links, parts::section};
use crate::{
    audit::Audit,
    catalog::{Overlap, Skill},
    report::audit::wording,
    text::phrasing::{clip, counted, thousands},
};

const LARGEST_SHOWN: usize = 6;
const OVERLAPS_IN_VIEW: usize = 10;
const LONGEST_SHARED_WORDS: usize = 110;

/// One bar of a chart, and the mark that it should stay short of.
struct Bar {
    /// Already HTML.
    label: String,
    value: usize,
    /// `None` where it is not known.
    limit: Option<usize>,
    note: String,
}

pub fn cost(audit: &Audit<'_>, links: &Links<'_>) -> String {
    let listings = audit.listings.iter().map(|listing| Bar {
        label: listing.host.facts().title.to_owned(),
        value: listing.characters,
        limit: listing.budget,
        note: wording::budget_share(listing),
    });
    let limit = audit
        .catalog
        .config
        .thresholds(audit.catalog.root())
        .skill_tokens
        .most;
    let mut largest: Vec<&Skill> = audit.rows.iter().map(|row| row.skill).collect();
    largest.sort_by_key(|skill| Reverse(skill.tokens()));
    let largest = largest.into_iter().take(LARGEST_SHOWN).map(|skill| Bar {
        label: links.to(skill),
        value: skill.tokens(),
        limit: Some(limit),
        note: String::new(),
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
    let scale = bars
        .iter()
        .map(|bar| bar.value.max(bar.limit.unwrap_or(0)))
        .max()
        .unwrap_or(0)
        .max(1);
    let percent = |value: usize| value as f64 * 100.0 / scale as f64;
    let fill = |class: &str, value: usize| {
        format!(
            "<i class={class} style=\"width:{:.1}%\"></i>",
            percent(value)
        )
    };
    let mark = |limit: usize| format!("<i class=mark style=\"left:{:.1}%\"></i>", percent(limit));
    let draw = |&Bar {
                    ref label,
                    value,
                    limit,
                    ref note,
                }: &Bar| {
        let (track, verdict) = match limit {
            None => (fill("unknown", value), ""),
            Some(limit) if value <= limit => (fill("within", value) + &mark(limit), ""),
            Some(limit) => (
                fill("over", value) + &fill("within", limit) + &mark(limit),
                " <b>over</b>",
            ),
        };
        format!(
            "<li><span class=label>{label}</span><span class=track aria-hidden=true>{track}</span>\
             <span class=value>{}{verdict} <small>{note}</small></span></li>\n",
            thousands(value),
        )
    };
    format!(
        "<ul class=chart>\n{}</ul>\n",
        bars.iter().map(draw).collect::<String>()
    )
}

pub fn overlaps(audit: &Audit<'_>, links: &Links<'_>) -> String {
    let pair = |overlap: &&Overlap| {
        let [a, b] = overlap
            .skills
            .map(|skill| links.to(&audit.catalog.skills[skill]));
        let (percent, shared) = (
            overlap.percent,
            text(&clip(&wording::shared(overlap), LONGEST_SHARED_WORDS)),
        );
        let strength = if overlap.phrases.is_empty() {
            format!(
                "<span class=track aria-hidden=true><i class=within style=\"width:{percent}%\"></i></span>\
                 <span class=value>{percent}% <small>alike</small></span>"
            )
        } else {
            "<span class=\"badge advice\">same phrase</span>".to_owned()
        };
        format!(
            "<li><span>{a} <small>and</small> {b}</span><span class=shared>{shared}</span>{strength}</li>\n"
        )
    };
    let list = |pairs: &[&Overlap]| {
        format!(
            "<ul class=pairs>\n{}</ul>",
            pairs.iter().map(pair).collect::<String>()
        )
    };
    let body = match audit
        .overlaps
        .split_at(audit.overlaps.len().min(OVERLAPS_IN_VIEW))
    {
        ([], _) => {
            "<p class=clear>No two skills were found to compete for a request.</p>".to_owned()
        }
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
