//! The `plugin install NAME@MARKETPLACE` that a marketplace's README gives its users.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{
    catalog::{Catalog, Page, plugin::Manifest},
    hosts::is_reserved_marketplace,
    rules::{Finding, Fix},
    source::{SourceFile, Span, paths},
    text::{holds_stand_in, is_stand_in, nearest, words},
};

struct InstallCommand<'a> {
    plugin: &'a str,
    marketplace: &'a str,
    /// Of `plugin@marketplace`.
    span: Span,
}

pub fn check(page: &Page, catalog: &Catalog) -> Vec<Finding> {
    let Some(placement) = catalog.inventory.placement(page.path()) else {
        return Vec::new();
    };
    let own: Vec<&Manifest> = placement
        .marketplaces()
        .filter(|marketplace| marketplace.base == paths::parent(page.path()))
        .collect();
    if own.is_empty() {
        return Vec::new();
    }
    let commands = install_commands(page);
    let is_own = |name: &str| own.iter().any(|known| name_of(known) == Some(name));
    // A plugin that is given under the right name too is also on offer in another marketplace.
    let is_given_rightly = |plugin: &str| {
        commands
            .iter()
            .any(|other| other.plugin == plugin && is_own(other.marketplace))
    };
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for command in &commands {
        let finding = if is_own(command.marketplace) {
            unknown_plugin(page, command, &own)
        } else if is_given_rightly(command.plugin) {
            None
        } else {
            unknown_marketplace(page, command, &own, catalog)
        };
        findings.extend(finding.filter(|finding| reported.insert(finding.subject.clone())));
    }
    findings
}

/// The word after each `lead` in `text`, and where it starts.
fn words_after<'a>(text: &'a str, lead: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    text.match_indices(lead).map(move |(at, _)| {
        let start = at + lead.len();
        let mut pieces =
            text[start..].split(|c: char| !c.is_ascii_alphanumeric() && !"-_.@/:<>{}$".contains(c));
        (
            start,
            pieces
                .next()
                .unwrap_or_default()
                .trim_end_matches(['.', ':', '_', '*']),
        )
    })
}

fn install_commands(page: &Page) -> Vec<InstallCommand<'_>> {
    const LEAD: &str = "plugin install ";
    let text = &page.file.text;
    let commands = words_after(text, LEAD).filter_map(|(start, word)| {
        let (plugin, marketplace) = word.split_once('@')?;
        // Other hosts have marketplaces of their own.
        let program = &text[..start - LEAD.len()];
        if !(program.ends_with('/') || program.ends_with("claude "))
            || page.markdown().is_in_comment(start)
        {
            return None;
        }
        // It may stand between the tags of HTML.
        let marketplace = marketplace.split("</").next()?;
        Some(InstallCommand {
            plugin,
            marketplace,
            span: Span::sized(start, plugin.len() + 1 + marketplace.len()),
        })
    });
    commands.collect()
}

fn name_of(marketplace: &Manifest) -> Option<&str> {
    marketplace.get("name")?.as_str()
}

fn plugin_names(marketplace: &Manifest) -> impl Iterator<Item = &str> + Clone {
    let entries = marketplace.entries().iter();
    entries.filter_map(|entry| entry.value_of("name")?.as_str())
}

fn unknown_plugin(page: &Page, command: &InstallCommand<'_>, own: &[&Manifest]) -> Option<Finding> {
    let InstallCommand {
        plugin,
        marketplace,
        span,
    } = *command;
    let offered = || own.iter().flat_map(|known| plugin_names(known));
    let is_renamed = |known: &&Manifest| {
        known
            .get("renames")
            .is_some_and(|old| old.get(plugin).is_some())
    };
    // Any such name as `plugin-name` or `nom-du-plugin` stands for one of the real ones.
    if plugin.is_empty()
        || words(plugin).any(|word| word.eq_ignore_ascii_case("plugin"))
        || is_stand_in(plugin)
        || offered().any(|name| name == plugin)
        || own.iter().any(is_renamed)
    {
        return None;
    }
    let help = match nearest(plugin, offered()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "give the `name` of one of its entries, or remove the command".to_owned(),
    };
    let message = format!(
        "this command fails, since the marketplace `{marketplace}` has no plugin `{plugin}`"
    );
    let place = page.at(Span::sized(span.start, plugin.len()));
    Some(Finding::new(place, message, help).about(plugin).minor())
}

fn unknown_marketplace(
    page: &Page,
    command: &InstallCommand<'_>,
    own: &[&Manifest],
    catalog: &Catalog,
) -> Option<Finding> {
    let InstallCommand {
        plugin,
        marketplace: written,
        span,
    } = *command;
    let marketplace = own
        .iter()
        .find(|known| plugin_names(known).any(|name| name == plugin))?;
    let name = name_of(marketplace)?;
    let is_meant = name.eq_ignore_ascii_case(written)
        || (!is_stand_in(written)
            && !holds_stand_in(written)
            && !is_reserved_marketplace(written)
            && adds_only(page, marketplace, catalog));
    if written.is_empty() || !is_meant {
        return None;
    }
    let place = page.at(Span::new(span.end - written.len(), span.end));
    let message = format!(
        "this command fails, since the marketplace's `name` is `{name}` and not `{written}`"
    );
    let help = format!("write `{plugin}@{name}`, and likewise in the README's other commands");
    let fix = Fix::replace(format!("write `{name}`"), &place, name).guess_if(true);
    Some(
        Finding::new(place, message, help)
            .about(format!("@{written}"))
            .fix(fix)
            .minor(),
    )
}

/// Whether the page has its reader add one repository as a marketplace, and a manifest or a remote shows it to be this one.
fn adds_only(page: &Page, marketplace: &Manifest, catalog: &Catalog) -> bool {
    let added: FxHashSet<String> = words_after(&page.file.text, "marketplace add ")
        .filter(|(_, source)| !source.starts_with(['.', '/', '~']) && !is_stand_in(source))
        .filter_map(|(_, source)| repository_name(source))
        .collect();
    let [added] = &Vec::from_iter(added)[..] else {
        return false;
    };
    let mut addresses = catalog
        .inventory
        .plugin_folders()
        .flat_map(|plugin| &plugin.definitions)
        .flat_map(|known| [known.get("repository"), known.get("homepage")])
        .filter_map(|address| repository_name(address?.as_str()?));
    let is_a_remote = |settings: Arc<SourceFile>| {
        let remotes = settings
            .text
            .lines()
            .filter_map(|line| line.trim().strip_prefix("url = "));
        let mut parts = remotes.flat_map(|url| {
            url.trim_end_matches(".git")
                .split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c))
        });
        parts.any(|part| part.eq_ignore_ascii_case(added))
    };
    addresses.any(|name| name == *added)
        || catalog
            .text_of(&marketplace.base.join(".git/config"))
            .is_some_and(is_a_remote)
}

/// `tools` for `team/tools` and for `https://example.com/team/tools.git`.
fn repository_name(source: &str) -> Option<String> {
    let (_, name) = source.trim_end_matches('/').rsplit_once('/')?;
    Some(name.trim_end_matches(".git").to_lowercase())
}
