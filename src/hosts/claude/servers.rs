//! Claude Code's MCP servers.

use crate::{
    hosts::{
        Consequence, DataSyntax,
        FilePattern::*,
        ForeignKey, PartHome, ServerForm, WithoutKey,
        parts::{TEXT_MAP, TEXTS},
    },
    schema::{Departure, Key, Schema::*, departures, opening, optional, present, required},
    syntax::markdown::has_scheme,
    syntax::yaml::Node,
};

pub(super) const PLUGIN_SERVERS: ServerForm = ServerForm {
    home: PartHome::Plugin(&[".mcp.json"]),
    syntax: DataSyntax::Json,
    is_settings: false,
    key: "mcpServers",
    without_key: WithoutKey::TakesWholeFile,
    unreadable: Consequence::NO_SERVERS,
    refusal: Consequence::NO_SERVER,
    foreign_keys: &[ForeignKey::variables("environment", "env")],
    other_settings: &[],
    server: |name, entry| {
        let mut found = server(name, entry);
        found.extend(unreachable_url(name, entry));
        found
    },
};

pub(super) const PROJECT_SERVERS: ServerForm = ServerForm {
    home: PartHome::Project(&[AtRoot(".mcp.json")]),
    syntax: DataSyntax::OptionalJson,
    without_key: WithoutKey::Refuses,
    server: |name, entry| match name {
        "workspace" => vec![Departure::new(
            opening(entry),
            name,
            "the name `workspace` is reserved",
            "rename the server",
        )],
        _ => server(name, entry),
    },
    ..PLUGIN_SERVERS
};

pub(super) fn server(name: &str, entry: &Node) -> Vec<Departure> {
    const TYPE: &[Key] = &[optional("type", OneOf("stdio http streamable-http sse ws"))];
    const LOCAL: &[Key] = &[
        required("command", Text),
        optional("args", TEXTS),
        optional("env", TEXT_MAP),
        optional("timeout", PositiveNumber),
    ];
    const REMOTE: &[Key] = &[
        present("url", Text),
        optional("headers", TEXT_MAP),
        optional(
            "oauth",
            Object(&[
                optional("clientId", Text),
                optional("callbackPort", WholeFrom(1)),
                optional("scopes", Text),
            ]),
        ),
        optional("timeout", PositiveNumber),
    ];
    let wrong_type = departures(entry, TYPE, name);
    if !wrong_type.is_empty() {
        return wrong_type;
    }
    match (
        entry.value_of("type").and_then(Node::as_str),
        entry.get("url"),
    ) {
        (None, Some(url)) if entry.get("command").is_none() => {
            let message = format!("`{name}` has a `url` and no `type`");
            let departure = Departure::new(
                url.key.span,
                &format!("{name}.type"),
                message,
                "add `\"type\": \"http\"`, or `sse` or `ws`",
            );
            vec![departure.guess(
                "add `\"type\": \"http\"`".to_owned(),
                "\"type\": \"http\", \"url\"".to_owned(),
            )]
        }
        (None | Some("stdio"), _) => departures(entry, LOCAL, name),
        _ => departures(entry, REMOTE, name),
    }
}

/// An empty address, or one that starts with a variable, is filled in later.
fn unreachable_url(name: &str, entry: &Node) -> Option<Departure> {
    let node = entry.value_of("url").filter(|_| {
        entry
            .value_of("type")
            .and_then(Node::as_str)
            .is_some_and(|kind| kind != "stdio")
    })?;
    node.as_str()
        .filter(|url| !url.is_empty() && !url.contains("${") && !has_scheme(url))?;
    Url.departures(node, &format!("{name}.url")).pop()
}
