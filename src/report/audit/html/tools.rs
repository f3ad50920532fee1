//! The search box and the menus above the table of skills.

use std::collections::BTreeSet;

use super::{
    filter::Filter,
    markup::{Html, html},
};
use crate::{audit::Audit, text::phrasing::counted};

/// `tags` has those of each row.
pub fn render(audit: &Audit<'_>, tags: &[BTreeSet<String>]) -> Html {
    let option = |filter: Filter, name: &str| {
        let kept = tags.iter().filter(|own| own.contains(&filter.tag));
        filter.option(name, kept.count())
    };
    let hosts = audit.catalog.config.hosts().iter();
    let hosts: Html = hosts
        .map(|&host| option(Filter::host(host), host.facts().title))
        .collect();
    let rules: BTreeSet<&str> = audit
        .outcome
        .diagnostics
        .iter()
        .map(|found| found.rule.id())
        .collect();
    let rules: Html = rules
        .into_iter()
        .map(|rule| option(Filter::rule(rule), rule))
        .collect();
    html!(
        "<div class=tools><input id=search type=search autocomplete=off aria-label=\"Search skills\" \
         placeholder=\"Search skills and findings (press /)\">\
         <select data-key=host aria-label=\"Show the skills that a host has trouble with\">\
         <option value=\"\">Any host</option><optgroup label=\"Trouble in\">{hosts}</optgroup></select>\
         <select data-key=rule aria-label=\"Show the skills that a rule reports\">\
         <option value=\"\">Any rule</option>{rules}</select>\
         <output id=count>{count}</output><button id=filter class=action hidden></button></div>\n",
        hosts,
        rules,
        count = counted(audit.rows.len(), "skill"),
    )
}
