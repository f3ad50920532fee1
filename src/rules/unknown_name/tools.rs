//! The tools of a plugin's own MCP servers, which Claude Code registers with the plugin's name.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{
    catalog::{
        Catalog, Page, Part, PartKind,
        plugin::PluginFolder,
        references::{Naming, tool_servers},
    },
    hosts::Host,
    rules::Finding,
    source::{SourceFile, Span},
    syntax::json,
};

pub fn check(page: &Page, plugin: &PluginFolder, catalog: &Catalog) -> Vec<Finding> {
    let Some(servers) = OwnServers::named_in(&page.file, plugin, catalog) else {
        return Vec::new();
    };
    let in_keys = tool_servers(&page.file.text, Span::new(0, page.body_start));
    let in_body =
        page.names_where(|name, naming| naming == Naming::Server && servers.refuses(name));
    let in_body = in_body
        .iter()
        .map(|name| name.span)
        .filter(|&span| super::is_meant(page, span));
    servers.report(in_keys.chain(in_body))
}

/// The same for the matchers in a plugin's file of hooks.
pub fn in_matchers(
    source: &Arc<SourceFile>,
    plugin: &PluginFolder,
    catalog: &Catalog,
) -> Option<Vec<Finding>> {
    let servers = OwnServers::named_in(source, plugin, catalog)?;
    let root = json::parse(&source.text).ok()?;
    let groups = root
        .value_of("hooks")?
        .pairs()
        .iter()
        .flat_map(|event| event.value.items());
    let matchers = groups.filter_map(|group| group.value_of("matcher"));
    // A pattern may take in both names.
    let narrow = matchers.filter(|matcher| {
        !matcher
            .text()
            .is_some_and(|text| text.contains("plugin") || text.contains("mcp__."))
    });
    Some(servers.report(narrow.flat_map(|matcher| tool_servers(&source.text, matcher.span))))
}

/// A plugin's servers, and one of its files that names tools.
struct OwnServers<'a> {
    source: &'a Arc<SourceFile>,
    plugin: &'a str,
    names: Vec<&'a str>,
}

impl<'a> OwnServers<'a> {
    fn named_in(
        source: &'a Arc<SourceFile>,
        plugin: &'a PluginFolder,
        catalog: &'a Catalog,
    ) -> Option<Self> {
        let ([only], true) = (&plugin.plugins[..], source.text.contains("mcp__")) else {
            return None;
        };
        let is_own = |part: &&Part| {
            (part.kind, part.host) == (PartKind::Server, Host::Claude)
                && part.plugin.as_ref() == Some(&plugin.id)
        };
        let own = catalog.parts().iter().filter(is_own);
        Some(Self {
            source,
            plugin: &only.name,
            names: own.map(|part| part.stem.as_str()).collect(),
        })
    }

    fn registered(&self, server: &str) -> String {
        format!("plugin_{}_{server}", self.plugin)
    }

    /// A file that gives both names serves those who set the server up themselves, too.
    fn refuses(&self, server: &str) -> bool {
        self.names.contains(&server) && !self.source.text.contains(&self.registered(server))
    }

    /// The first of `spans` for each server that is refused.
    fn report(&self, spans: impl Iterator<Item = Span>) -> Vec<Finding> {
        let mut reported = FxHashSet::default();
        let mut findings = Vec::new();
        for span in spans {
            let server = self.source.slice(span);
            if self.refuses(server) && reported.insert(server) {
                let message = format!(
                    "Claude Code does not name the tools of this plugin's server `mcp__{server}__…`"
                );
                let help = format!(
                    "write `mcp__{}__…`, here and in the rest of the file",
                    self.registered(server)
                );
                findings.push(Finding::new(self.source.at(span), message, help).about_its_text());
            }
        }
        findings
    }
}
