//! Shell commands that a host runs as it loads a skill or a slash command.

use std::{collections::BTreeMap, path::Path};

use super::allowance::{Allowance, allowed_in_settings};
use crate::{
    catalog::{Catalog, FileKind, OpenFile, Page, Skill, references::Mention},
    hosts::{Host, InjectedCommand, LoadingPlace, PermissionFacts},
    rules::{Finding, host_effects::titles},
};

/// The shell commands of one page by where they start, each with the hosts that run it.
type ShellCommands = BTreeMap<usize, (InjectedCommand, Vec<Host>)>;

pub fn in_skill(page: &Page, skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let found = find(page, catalog.hosts_of(skill));
    if found.is_empty() {
        return Vec::new();
    }
    let place = LoadingPlace {
        is_in_plugin: catalog.plugin_of(skill).is_some() && !catalog.is_used_in_place(skill),
        has_folder: true,
    };
    let home = catalog.skills_folder_of(skill, Host::Claude);
    unallowed(page, found, place, home, catalog)
}

/// Only Claude Code asks for permission, and a `!` in another host's command is most likely meant.
pub fn in_slash_command(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = file.page else {
        return Vec::new();
    };
    let found = find(page, &[Host::Claude]);
    let is_claudes = || {
        let forms = catalog.page_forms(file.path, FileKind::Command);
        forms.iter().any(|form| form.host == Host::Claude)
    };
    if found.is_empty() || !is_claudes() {
        return Vec::new();
    }
    let mut above = file.path.ancestors();
    let home = above.find(|folder| folder.ends_with(".claude/commands"));
    let place = LoadingPlace {
        is_in_plugin: home.is_none(),
        has_folder: false,
    };
    unallowed(page, found, place, home, catalog)
}

fn find(page: &Page, hosts: &[Host]) -> ShellCommands {
    let mut by_start = ShellCommands::new();
    for &host in hosts {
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
    by_start
}

/// Each that no permission shows to be meant, unless it is so harmless that a host does not ask about it. `home` is the
/// project's folder of skills or commands that holds the page.
fn unallowed(
    page: &Page,
    found: ShellCommands,
    place: LoadingPlace,
    home: Option<&Path>,
    catalog: &Catalog,
) -> Vec<Finding> {
    // The host mends a value that lacks its quotes, and then reads the other keys.
    let keys = page.keys_as_if_quoted();
    let of_project = home.and_then(|home| allowed_in_settings(home, catalog));
    let allowance = Allowance::new(keys.as_ref(), of_project.as_ref(), place);
    found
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
