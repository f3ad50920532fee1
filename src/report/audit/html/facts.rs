//! What the audit has noted and asks nothing about.

use super::{
    links::Links,
    markup::{Html, html, message},
    parts::section,
};
use crate::{audit::Audit, check::Diagnostic, report::audit::wording, text::phrasing::counted};

pub fn render(audit: &Audit<'_>, links: &Links<'_>) -> Option<Html> {
    let mut groups = Html::default();
    for (rule, facts) in audit.facts_by_rule() {
        groups += html!(
            "<details class=more><summary>{rule} <small>{count}</small></summary>\
             <table class=facts>\n{rows}</table></details>\n",
            rule,
            count = counted(facts.len(), "fact"),
            rows = Html::from_iter(facts.iter().map(|fact| row(fact, audit, links))),
        );
    }
    let body = html!(
        "<p class=note>{note}</p>{groups}",
        note = wording::FACTS_NOTE,
        groups
    );
    (!groups.is_empty()).then(|| section("facts", wording::FACTS_TITLE, body))
}

fn row(fact: &Diagnostic, audit: &Audit<'_>, links: &Links<'_>) -> Html {
    let skill = fact
        .skill
        .as_ref()
        .and_then(|id| audit.catalog.skill_in(id.folder()));
    html!(
        "<tr><th scope=row>{skill}</th><td>{fact} <small>{place}</small></td></tr>\n",
        skill = skill.map(|skill| links.to(skill)),
        fact = message(&fact.finding.message),
        place = wording::location(fact, audit),
    )
}

/// A fact as an item of its skill's findings.
pub fn in_skill(fact: &Diagnostic) -> Html {
    html!(
        "<li><p class=source><span class=\"badge none\">noted {rule}</span> {place}</p>\
         <p class=message>{fact}</p></li>\n",
        rule = fact.rule.id(),
        place = wording::file_and_line(&fact.finding.place),
        fact = message(&fact.finding.message),
    )
}
