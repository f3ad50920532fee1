//! The pairs of skills that compete for a request.

use super::{
    links::Links,
    markup::{Html, html},
    parts::section,
};
use crate::{
    audit::Audit,
    catalog::Overlap,
    report::audit::wording,
    text::phrasing::{clip, counted},
};

/// The rest are folded away.
const MAX_PAIRS_IN_VIEW: usize = 10;
const MAX_SHARED_CHARACTERS: usize = 110;

pub fn render(audit: &Audit<'_>, links: &Links<'_>) -> Html {
    let in_view = audit.overlaps.len().min(MAX_PAIRS_IN_VIEW);
    let body = match audit.overlaps.split_at(in_view) {
        ([], _) => html!("<p class=clear>No two skills were found to compete for a request.</p>"),
        (first, []) => list(first, audit, links),
        (first, rest) => html!(
            "{first}<details class=more><summary>{more}</summary>{rest}</details>",
            first = list(first, audit, links),
            more = counted(rest.len(), "more pair"),
            rest = list(rest, audit, links),
        ),
    };
    section("overlaps", "Skills that compete", body)
}

fn list(overlaps: &[&Overlap], audit: &Audit<'_>, links: &Links<'_>) -> Html {
    let mut pairs = Html::default();
    for overlap in overlaps {
        let [first, second] = overlap
            .skills
            .map(|skill| links.to(&audit.catalog.skills[skill]));
        pairs += html!(
            "<li><span>{first} <small>and</small> {second}</span>\
             <span class=shared>{shared}</span>{strength}</li>\n",
            first,
            second,
            shared = &*clip(&wording::shared(overlap), MAX_SHARED_CHARACTERS),
            strength = strength(overlap),
        );
    }
    html!("<ul class=pairs>\n{pairs}</ul>", pairs)
}

fn strength(overlap: &Overlap) -> Html {
    if !overlap.phrases.is_empty() {
        return html!("<span class=\"badge advice\">same phrase</span>");
    }
    html!(
        "<span class=track aria-hidden=true><i class=within style=\"width:{percent}%\"></i></span>\
         <span class=value>{percent}% <small>alike</small></span>",
        percent = overlap.percent
    )
}
