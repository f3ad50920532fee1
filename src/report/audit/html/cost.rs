//! Bar charts of what skills take up in a model's context.

use std::cmp::Reverse;

use super::{
    links::Links,
    markup::{Html, html},
    parts::section,
};
use crate::{audit::Audit, catalog::Skill, report::audit::model_view};

const MAX_SKILLS_CHARTED: usize = 6;

/// One bar of a chart, and the mark that it should stay short of.
struct Bar {
    label: Html,
    value: usize,
    /// `None` where it is not known.
    limit: Option<usize>,
    note: String,
}

pub fn render(audit: &Audit<'_>, links: &Links<'_>) -> Html {
    let body = html!(
        "{listings}{sizes}",
        listings = listings(audit),
        sizes = sizes(audit, links)
    );
    section("cost", "Context cost", body)
}

fn listings(audit: &Audit<'_>) -> Html {
    let mut bars = Vec::new();
    for listing in &audit.listings {
        bars.push(Bar {
            label: html!("{host}", host = listing.sent.host.facts().title),
            value: listing.sent.needed(),
            limit: listing.sent.budget,
            note: model_view::budget_share(listing, &audit.catalog.config),
        });
    }
    html!(
        "<h3>In every session <small>characters of the skill listing; the mark is the host’s budget</small></h3>\n\
         {chart}",
        chart = chart(&bars)
    )
}

fn sizes(audit: &Audit<'_>, links: &Links<'_>) -> Html {
    let catalog = audit.catalog;
    let limit = catalog.config.thresholds(catalog.root()).skill_tokens.most;
    let mut skills: Vec<&Skill> = audit.rows.iter().map(|row| row.skill).collect();
    skills.sort_by_key(|skill| Reverse(skill.tokens()));
    let mut bars = Vec::new();
    for skill in skills.iter().take(MAX_SKILLS_CHARTED) {
        bars.push(Bar {
            label: links.to(skill),
            value: skill.tokens(),
            limit: Some(limit),
            note: String::new(),
        });
    }
    let rest = (skills.len() > MAX_SKILLS_CHARTED).then(|| {
        html!(
            "<p class=rest><span class=note>{over} of {all} are over the mark.</span> \
             <button class=action data-sort=-tokens>Show all by size</button></p>",
            over = skills.partition_point(|skill| skill.tokens() > limit),
            all = skills.len(),
        )
    });
    html!(
        "<h3>On each use <small>tokens of the largest SKILL.md files; the mark is {limit}</small></h3>\n\
         {chart}{rest}",
        limit,
        chart = chart(&bars),
        rest
    )
}

fn chart(bars: &[Bar]) -> Html {
    let ends = bars.iter().map(|bar| bar.value.max(bar.limit.unwrap_or(0)));
    let scale = ends.max().unwrap_or(0).max(1);
    let bars: Html = bars.iter().map(|bar| bar.draw(scale)).collect();
    html!("<ul class=chart>\n{bars}</ul>\n", bars)
}

impl Bar {
    /// `scale` is the value that fills the track.
    fn draw(&self, scale: usize) -> Html {
        let percent = |value: usize| format!("{:.1}%", value as f64 * 100.0 / scale as f64);
        let fill = |class: &'static str, value: usize| {
            html!(
                "<i class={class} style=\"width:{width}\"></i>",
                class,
                width = percent(value)
            )
        };
        let is_over = self.limit.is_some_and(|limit| self.value > limit);
        let track = match self.limit {
            None => fill("unknown", self.value),
            Some(limit) => html!(
                "{over}{within}<i class=mark style=\"left:{mark}\"></i>",
                over = is_over.then(|| fill("over", self.value)),
                within = fill("within", self.value.min(limit)),
                mark = percent(limit),
            ),
        };
        html!(
            "<li><span class=label>{label}</span><span class=track aria-hidden=true>{track}</span>\
             <span class=value>{value}{over} <small>{note}</small></span></li>\n",
            label = self.label,
            track,
            value = self.value,
            over = is_over.then(|| html!(" <b>over</b>")),
            note = self.note,
        )
    }
}
