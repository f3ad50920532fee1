//! The audit as one page. It is whole without its script, which adds searching, filtering, sorting and opening.

mod categories;
mod cost;
mod details;
mod facts;
mod filter;
mod findings;
mod hosts;
mod links;
mod markup;
mod overlaps;
mod parts;
mod skills;
mod to_do;
mod tools;

use categories::Axes;
use links::Links;
use markup::{Html, html, message};
use parts::section;

use crate::{audit::Audit, source::paths};

pub fn render(audit: &Audit<'_>) -> String {
    let name = paths::name(audit.catalog.root());
    let (axes, links) = (Axes::of(audit), Links::of(audit));
    let page = html!(
        "<!doctype html>\n<html lang=en>\n{head}<body>\n\
         <header>\n<div><p class=eyebrow>Skill audit</p><h1>{name}</h1></div>\n\
         <nav><a href=#to-do>To do</a><a href=#hosts>Hosts</a><a href=#cost>Context cost</a>\
         <a href=#overlaps>Overlaps</a><a href=#skills>Skills</a></nav>\n</header>\n\
         <main>\n{changes}{totals}{notes}{to_do}{hosts}\
         <div class=columns>\n{cost}{categories}</div>\n{overlaps}{facts}{skills}</main>\n\
         {footer}<script>\n{script}</script>\n</body>\n</html>\n",
        head = head(&name),
        name = &*name,
        changes = changes(audit),
        totals = to_do::totals(audit),
        notes = notes(audit),
        to_do = to_do::tasks(audit),
        hosts = hosts::render(audit, &links),
        cost = cost::render(audit, &links),
        categories = categories::render(audit, &axes),
        overlaps = overlaps::render(audit, &links),
        facts = facts::render(audit, &links),
        skills = skills::render(audit, &axes, &links),
        footer = footer(audit),
        script = Html::bundled(include_str!("page.js")),
    );
    page.into_string()
}

/// Its policy lets nothing be fetched, whatever the page holds.
fn head(name: &str) -> Html {
    html!(
        "<head>\n<meta charset=utf-8>\n\
         <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; \
         style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:\">\n\
         <link rel=icon href=\"data:,\">\n\
         <title>Skill audit: {name}</title>\n<style>\n{style}</style>\n\
         <noscript><style>.skills .detail[hidden] {{ display: block !important }} \
         .tools, .action {{ display: none }}</style></noscript>\n</head>\n",
        name,
        style = Html::bundled(include_str!("page.css")),
    )
}

fn changes(audit: &Audit<'_>) -> Option<Html> {
    let lead = super::changes::lead(audit)?;
    let mut lines = Html::default();
    for (label, text) in &lead.lines {
        lines += html!(
            "<p><b>{label}:</b> {text}</p>\n",
            label,
            text = message(text)
        );
    }
    Some(section("changes", message(&lead.title), lines))
}

fn notes(audit: &Audit<'_>) -> Html {
    let mut notes = Html::default();
    for omission in super::wording::omissions(audit) {
        notes += html!("<p class=note>{note}</p>", note = message(&omission));
    }
    notes
}

fn footer(audit: &Audit<'_>) -> Html {
    html!(
        "<footer>Made by skillkit {version}, with <code class=command>{audit}</code>. \
         Paths and commands start from the folder in which that ran. \
         Tokens and listing sizes are estimates.</footer>\n",
        version = env!("CARGO_PKG_VERSION"),
        audit = audit.commands.audit(),
    )
}
