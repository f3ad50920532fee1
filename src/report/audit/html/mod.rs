//! The audit as one page. It is whole without its script, which adds searching, filtering, sorting and opening.

mod categories;
mod charts;
mod escape;
mod filter;
mod hosts;
mod links;
mod parts;
mod skills;
mod to_do;

use categories::Axes;
use escape::{message, text};
use links::Links;
use parts::section;

use crate::{audit::Audit, source::paths};

/// Nothing may be fetched, whatever the page holds.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub fn render(audit: &Audit<'_>) -> String {
    let name = text(&paths::name(audit.catalog.root()));
    let (axes, links) = (Axes::of(audit), Links::of(audit));
    let notes: String = audit
        .skipped
        .iter()
        .map(|skipped| format!("<p class=note>{}</p>", message(&skipped.to_string())))
        .collect();
    format!(
        "<!doctype html>\n<html lang=en>\n<head>\n<meta charset=utf-8>\n\
         <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=Content-Security-Policy content=\"{POLICY}\">\n<link rel=icon href=\"data:,\">\n\
         <title>Skill audit: {name}</title>\n<style>\n{style}</style>\n\
         <noscript><style>.detail[hidden] {{ display: table-row !important }} .tools, .action {{ display: none }}</style></noscript>\n\
         </head>\n<body>\n<header>\n<div><p class=eyebrow>Skill audit</p><h1>{name}</h1></div>\n\
         <nav><a href=#to-do>To do</a><a href=#hosts>Hosts</a><a href=#cost>Context cost</a><a href=#overlaps>Overlaps</a>\
         <a href=#skills>Skills</a></nav>\n</header>\n<main>\n{changes}{totals}{notes}{to_do}{hosts}\
         <div class=columns>\n{cost}{grid}</div>\n{overlaps}{skills}</main>\n\
         <footer>Made by skillkit {version}. Tokens and listing sizes are estimates. \
         <code>skillkit rules RULE</code> explains a finding.</footer>\n<script>\n{script}</script>\n</body>\n</html>\n",
        style = include_str!("page.css"),
        changes = changes(audit),
        totals = to_do::totals(audit),
        to_do = to_do::tasks(audit),
        hosts = hosts::grid(audit, &links),
        cost = charts::cost(audit, &links),
        grid = categories::grid(audit, &axes),
        overlaps = charts::overlaps(audit, &links),
        skills = skills::table(audit, &axes, &links),
        version = env!("CARGO_PKG_VERSION"),
        script = include_str!("page.js"),
    )
}

fn changes(audit: &Audit<'_>) -> String {
    let Some(lead) = super::changes::lead(audit) else {
        return String::new();
    };
    let lines: String = lead
        .lines
        .iter()
        .map(|(label, text)| format!("<p><b>{label}:</b> {}</p>\n", message(text)))
        .collect();
    section("changes", &message(&lead.title), &lines)
}
