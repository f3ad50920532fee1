//! Variables in an MCP server's entry that Claude Code cannot fill in.

use std::sync::LazyLock;

use regex::Regex;

use super::launch;
use crate::{
    catalog::{Catalog, OpenFile, plugin::PluginFolder},
    hosts::{Consequence, Host, PluginFormat},
    rules::Finding,
    schema::shown,
    source::Place,
    syntax::yaml::{Node, Pair},
    text::{lists, nearest},
};

pub fn check(file: OpenFile<'_>, catalog: &Catalog) -> Vec<Finding> {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\$\{([^}]+)\}").expect("the pattern is valid"));
    let Some(source) = file.source.filter(|source| source.text.contains("${")) else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    for (server, root) in launch::claudes_servers(file, catalog) {
        let plugin = root.and_then(|root| catalog.plugin_in(&root));
        for value in filled_in_values(&server.value) {
            for variable in VARIABLE.captures_iter(value.as_str().unwrap_or_default()) {
                // A default may be a password.
                let name = &match variable[1].split_once(":-") {
                    Some((name, _)) => format!("{name}:-…"),
                    None => variable[1].to_owned(),
                };
                let place = source.at(value.span);
                let finding = match (name.strip_prefix("user_config."), plugin) {
                    (Some(option), Some(plugin)) => undeclared(option, &server, plugin, place),
                    _ => of_an_editor(name, plugin.is_some(), place),
                };
                let subject = format!("{}: {name}", server.name());
                findings.extend(finding.map(|finding| finding.about(subject)));
            }
        }
    }
    findings
}

fn filled_in_values(server: &Node) -> Vec<&Node> {
    let mut values = Vec::new();
    for pair in server.pairs() {
        match pair.name() {
            "command" | "url" => values.push(&pair.value),
            "args" => values.extend(pair.value.items()),
            "env" | "headers" => values.extend(pair.value.pairs().iter().map(|inner| &inner.value)),
            _ => {}
        }
    }
    values
}

fn undeclared(option: &str, server: &Pair, plugin: &PluginFolder, place: Place) -> Option<Finding> {
    let mut declared = Vec::new();
    for definition in &plugin.definitions {
        if definition.format() != PluginFormat::Of(Host::Claude) {
            continue;
        }
        // A manifest that cannot be read has its own finding.
        let root = definition.node()?;
        let channels = root.value_of("channels").map_or(&[][..], Node::items);
        let own_channels = channels.iter().filter(|channel| {
            channel.value_of("server").and_then(Node::as_str) == Some(server.name())
        });
        for options in own_channels
            .chain([root])
            .filter_map(|holder| holder.value_of("userConfig"))
        {
            declared.extend(options.pairs().iter().map(Pair::name));
        }
    }
    if declared.contains(&option) {
        return None;
    }
    let help = match (option.split_once(":-"), nearest(option, declared)) {
        (Some(_), _) => "remove the default here, and give it as the option's `default`".to_owned(),
        (_, Some(meant)) => format!("did you mean `{meant}`?"),
        _ => "declare it in the manifest, with a `type`, a `title` and a `description`".to_owned(),
    };
    let message = format!("`{}` is not in the plugin's `userConfig`", shown(option));
    // It then drops the server, or starts it with the text as it is written.
    let consequence = Consequence::Fails("cannot fill it in, and `claude plugin validate` fails");
    Some(Finding::new(place, message, help).so(Host::Claude, consequence))
}

/// VS Code and Cursor fill these in. `${env:-x}` is a variable called `env`, with a default.
fn of_an_editor(name: &str, is_in_plugin: bool, place: Place) -> Option<Finding> {
    let help = match name.split_once(':') {
        Some((_, rest)) if rest.starts_with('-') => return None,
        Some(("env", variable)) => format!("write `${{{}}}`", shown(variable)),
        Some(("input", _)) => "take the value from the environment, as in `${API_KEY}`".to_owned(),
        None if name == "userHome" => "write `${HOME}`".to_owned(),
        None if lists("workspaceFolder workspaceRoot", name) && is_in_plugin => {
            "write `${CLAUDE_PLUGIN_ROOT}` for the plugin's folder, or `.` for the project's"
                .to_owned()
        }
        None if lists("workspaceFolder workspaceRoot", name) => {
            "write `.`, as the server starts in the project".to_owned()
        }
        _ => return None,
    };
    let message = format!("`${{{}}}` is an editor's variable", shown(name));
    Some(
        Finding::new(place, message, help)
            .so(Host::Claude, Consequence::Warns("does not fill it in")),
    )
}
