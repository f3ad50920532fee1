//! Shell commands that a host runs as it loads the skill.

use std::collections::BTreeMap;

use super::allowance::{Allowance, allowed_in_settings};
use crate::{
    catalog::{Catalog, Page, Skill, references::Mention},
    hosts::{Host, InjectedCommand, PermissionFacts},
    rules::{Finding, host_effects::titles},
};

/// Each that no permission shows to be meant, unless it is so harmless that a host does not ask about it.
pub fn check(page: &Page, skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let mut by_start: BTreeMap<usize, (InjectedCommand, Vec<Host>)> = BTreeMap::new();
    for &host in catalog.hosts_of(skill) {
        let Some(facts) = &host.facts().substitution else {
            continue;
        };
        for found in (facts.commands)(page.body()) {
            let (known, runners) = by_start
                .entry(found.opening.start)
                .or_insert((found, Vec::new()));
            // A host that runs it today matters more than one that did.
            if known.is_for_older_releases && !found.is_for_older_releases {
                (*known, *runners) = (found, Vec::new());
            }
            if known.is_for_older_releases == found.is_for_older_releases {
                runners.push(host);
            }
        }
    }
    if by_start.is_empty() {
        return Vec::new();
    }
    // The host mends a value that lacks its quotes, and then reads the other keys.
    let keys = page.keys_as_if_quoted();
    let of_project = allowed_in_settings(skill, catalog);
    let allowance = Allowance::new(
        keys.as_ref(),
        of_project.as_ref(),
        catalog.plugin_of(skill).is_some() && !catalog.is_used_in_place(skill),
    );
    by_start
        .into_values()
        .filter_map(|(found, hosts)| report(page, found, &hosts, &allowance))
        .collect()
}

fn report(
    page: &Page,
    found: InjectedCommand,
    hosts: &[Host],
    allowance: &Allowance<'_>,
) -> Option<Finding> {
    let facts = hosts.iter().find_map(|&host| permission_facts(host));
    let hindrance = allowance.hindrance(page, found.command.shifted(page.body_start), facts);
    let stands_alone = found.is_fenced
        || page.body()[..found.opening.start]
            .chars()
            .next_back()
            .is_none_or(char::is_whitespace);
    // Between two pieces of inline code there may be mere punctuation, as in a page that shows this syntax.
    let has_words = page.body()[found.command.range()].contains(char::is_alphabetic);
    let may_be_meant = stands_alone && has_words && !found.is_for_older_releases;
    if may_be_meant && hindrance.is_none() {
        return None;
    }
    let extent = if found.is_fenced {
        "this fenced block"
    } else {
        "the text from here to the next backtick"
    };
    let names = titles(hosts.iter().copied());
    let mut message = match (found.is_for_older_releases, hosts.len()) {
        (true, _) => format!("older releases of {names} run {extent} as a shell command"),
        (false, 1) => format!("{names} runs {extent} as a shell command"),
        (false, _) => format!("{names} run {extent} as a shell command"),
    };
    let opening = found.opening.shifted(page.body_start);
    let asks_permission = |host: &Host| permission_facts(*host).is_some();
    let mut help = if found.is_fenced {
        "take the `!` off the fence"
    } else if hosts.iter().all(asks_permission) {
        "put something other than a space before the `!`"
    } else {
        "put a space between the `!` and the backtick"
    }
    .to_owned();
    match (
        hindrance.filter(|_| may_be_meant),
        hosts.iter().copied().find(asks_permission),
    ) {
        (Some(hindrance), Some(host)) => {
            let (cause, allow) = hindrance.explain(page, host);
            // Double backticks are how Markdown shows this syntax in a sentence.
            let is_in_sample = page.file.text[..opening.start].ends_with("`` ")
                || Mention::new(page, opening)
                    .fence_language()
                    .is_some_and(|language| language != "!");
            help = if is_in_sample {
                format!("{help}; if the command is meant, {allow}")
            } else {
                format!("{allow}; if no command is meant, {help}")
            };
            message += &cause;
        }
        (Some(_), None) => help += "; if the command is meant, suppress this finding",
        (None, _) => {}
    }
    let line = page.file.slice(page.file.line_at(opening.start));
    let finding = Finding::new(page.at(opening), message, help).about(line);
    Some(finding.pedantic_if(found.is_for_older_releases))
}

fn permission_facts(host: Host) -> Option<PermissionFacts> {
    host.facts().substitution.as_ref()?.permission
}
