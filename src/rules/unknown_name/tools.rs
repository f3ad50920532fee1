//! The tools of a plugin's own MCP servers, which Claude Code registers with the plugin's name.

use rustc_hash::FxHashSet;

use crate::{
    catalog::{
        Catalog, Page, Part, PartKind,
        plugin::PluginFolder,
        references::{Naming, tool_servers},
    },
    hosts::Host,
    rules::Finding,
    source::Span,
};

pub fn check(page: &Page, plugin: &PluginFolder, catalog: &Catalog) -> Vec<Finding> {
    let text = &page.file.text;
    let ([only], true) = (&plugin.plugins[..], text.contains("mcp__")) else {
        return Vec::new();
    };
    let is_own = |part: &&Part| {
        (part.kind, part.host) == (PartKind::Server, Host::Claude)
            && part.plugin.as_ref() == Some(&plugin.id)
    };
    let servers: Vec<&str> = catalog
        .parts()
        .iter()
        .filter(is_own)
        .map(|part| part.stem.as_str())
        .collect();
    let registered = |server: &str| format!("plugin_{}_{server}", only.name);
    // A page that gives both names serves those who set the server up themselves, too.
    let is_refused =
        |server: &str| servers.contains(&server) && !text.contains(&registered(server));

    let in_keys = tool_servers(text, Span::new(0, page.body_start));
    let in_keys = in_keys.filter(|&span| is_refused(page.file.slice(span)));
    let in_body = page.names_where(|name, naming| naming == Naming::Server && is_refused(name));
    let in_body = in_body
        .iter()
        .map(|name| name.span)
        .filter(|&span| super::is_meant(page, span));
    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for span in in_keys.chain(in_body) {
        let server = page.file.slice(span);
        if reported.insert(server) {
            let message = format!(
                "Claude Code does not name the tools of this plugin's server `mcp__{server}__…`"
            );
            let help = format!(
                "write `mcp__{}__…`, here and in the rest of the file",
                registered(server)
            );
            findings.push(Finding::new(page.at(span), message, help).about_its_text());
        }
    }
    findings
}
