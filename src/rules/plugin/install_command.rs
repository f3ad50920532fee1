//! The `plugin install NAME@MARKETPLACE` that a marketplace's README gives its users.

use rustc_hash::FxHashSet;

use crate::{
    catalog::{Catalog, Page, plugin::Manifest},
    hosts::is_reserved_marketplace,
    rules::{Finding, Fix},
    source::{Span, paths},
    text::{holds_stand_in, is_stand_in, nearest, words},
};

/// A repository with fewer plugins often has a marketplace only to try them, and publishes them through another.
const MIN_PLUGINS_OF_PUBLISHED_MARKETPLACE: usize = 3;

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
    let commands = install_commands(&page.file.text);
    let is_own = |name: &str| own.iter().any(|known| name_of(known) == Some(name));
    let knows_own_name = commands.iter().any(|command| is_own(command.marketplace));
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for command in &commands {
        let finding = if is_own(command.marketplace) {
            unknown_plugin(page, command, &own)
        } else if knows_own_name {
            // The README tells of another marketplace as well.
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
            text[start..].split(|c: char| !c.is_ascii_graphic() || "`\"'|),;".contains(c));
        (
            start,
            pieces
                .next()
                .unwrap_or_default()
                .trim_end_matches(['.', ':']),
        )
    })
}

fn install_commands(text: &str) -> Vec<InstallCommand<'_>> {
    let commands = words_after(text, "plugin install ").filter_map(|(start, word)| {
        let (plugin, marketplace) = word.split_once('@')?;
        Some(InstallCommand {
            plugin,
            marketplace,
            span: Span::sized(start, word.len()),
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
        || words(plugin).any(|word| word == "plugin")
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

/// Whether the page has its reader add one repository as a marketplace, and that seems to be the one of `marketplace`.
fn adds_only(page: &Page, marketplace: &Manifest, catalog: &Catalog) -> bool {
    let added: FxHashSet<String> = words_after(&page.file.text, "marketplace add ")
        .filter(|(_, source)| !source.starts_with(['.', '/', '~']) && !is_stand_in(source))
        .filter_map(|(_, source)| repository_name(source))
        .collect();
    let [added] = &Vec::from_iter(added)[..] else {
        return false;
    };
    let offered: Vec<_> = catalog
        .inventory
        .plugin_folders()
        .filter(|plugin| {
            plugin
                .definitions
                .iter()
                .any(|known| known.file.path == marketplace.path)
        })
        .collect();
    let mut addresses = offered
        .iter()
        .flat_map(|plugin| &plugin.definitions)
        .flat_map(|known| [known.get("repository"), known.get("homepage")])
        .filter_map(|address| repository_name(address?.as_str()?));
    offered.len() >= MIN_PLUGINS_OF_PUBLISHED_MARKETPLACE || addresses.any(|name| name == *added)
}

/// `tools` for `team/tools` and for `https://example.com/team/tools.git`.
fn repository_name(source: &str) -> Option<String> {
    let (_, name) = source.trim_end_matches('/').rsplit_once('/')?;
    Some(name.trim_end_matches(".git").to_lowercase())
}
