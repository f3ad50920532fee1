use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    host_file::{HostFile, once_each, with_unsafe_fixes},
    launch::{self, Launch},
    launched_script, server_variables,
};
use crate::{
    catalog::{Catalog, FileKind, FormOfHost, OpenFile, Skill, plugin::DataFile},
    hosts::{Consequence, ForeignKey, Host, ServerForm, WithoutKey},
    rules::{Finding, Fix},
    schema::{Schema, opening, shown},
    source::{SourceFile, paths},
    syntax::{
        json,
        shell::Interpreter,
        yaml::{Node, Pair},
    },
};

rule! {
    /// A host refuses an MCP server's entry, or cannot start the server.
    ///
    /// It covers a plugin's servers, `.mcp.json`, `.github/mcp.json`, `.vscode/mcp.json`, `.cursor/mcp.json`, and the
    /// servers in `.codex/config.toml`, `.gemini/settings.json` and `opencode.json`. Each is checked against its own
    /// host's format, and the formats differ: Claude Code needs `type` beside `url`, and OpenCode takes `command` as a
    /// list.
    ///
    /// It is an error if the host skips the server or refuses the file, and so is a `${user_config.…}` that the plugin does not
    /// declare. The rest are warnings: servers or their environment under another host's key, a whole command line in
    /// `command`, an editor's variable such as `${workspaceFolder}` or `${env:NAME}` in a server for Claude Code, and a
    /// script that is missing or has no run bit. No server is started.
    ///
    /// Visual Studio reads `servers` from the `.mcp.json` beside a solution, so that key is pedantic there.
    /// So is a missing script that Git would ignore, unless it is a plugin's and no hook's script names it.
    ///
    /// Bad, in `.mcp.json`:
    /// ```json
    /// { "mcpServers": { "tickets": { "url": "https://example.com/mcp" } } }
    /// ```
    /// Good:
    /// ```json
    /// { "mcpServers": { "tickets": { "type": "http", "url": "https://example.com/mcp" } } }
    /// ```
    name: "mcp", severity: Error, profiles: Both, each_file: check,
    reads: |kind| matches!(kind, FileKind::Servers | FileKind::Settings | FileKind::PluginManifest | FileKind::Marketplace),
    task: TaskKind::Servers
}

/// What one host or another calls the map of servers.
const SERVER_KEYS: [&str; 3] = ["mcpServers", "servers", "mcp_servers"];

fn check(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(source) = file.source else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    let readers = catalog.server_forms(file.path);
    if readers.is_empty() && file.kind == FileKind::Settings {
        findings.extend(in_claudes_settings(source));
    }
    for FormOfHost { host, form } in readers {
        let (judged, data) = (
            HostFile { source, host },
            DataFile::parse(Arc::clone(source), form.syntax),
        );
        let (root, unreadable) = judged.object_in(&data, form.syntax, form.unreadable);
        findings.extend(unreadable);
        findings.extend(
            root.into_iter()
                .flat_map(|root| check_object(judged, root, form)),
        );
    }
    findings.extend(server_variables::check(file, catalog));
    let claudes = launch::of_servers(file, catalog)
        .into_iter()
        .map(|launch| (Host::Claude, launch));
    for (host, launch) in claudes.chain(launch::of_other_hosts_servers(file, catalog)) {
        findings.extend(
            command_line_as_program(&launch, host)
                .or_else(|| launched_script::check(&launch, "the server", catalog)),
        );
    }
    for finding in &mut findings {
        finding.is_pedantic |=
            finding.subject == "servers" && is_beside_solution(file.path, catalog);
    }
    with_unsafe_fixes(once_each(findings))
}

fn is_beside_solution(path: &Path, catalog: &Catalog) -> bool {
    let is_solution = |file: PathBuf| {
        file.extension()
            .is_some_and(|ending| ending == "sln" || ending == "slnx")
    };
    let folder = catalog.inventory.tree.folder(paths::parent(path));
    path.ends_with(".mcp.json") && folder.is_some_and(|folder| folder.files().any(is_solution))
}

fn in_claudes_settings(source: &Arc<SourceFile>) -> Option<Finding> {
    let root = json::parse(&source.text).ok()?;
    let pair = root
        .get("mcpServers")
        .filter(|pair| pair.value.pairs().iter().any(|entry| entry.value.is_map()))?;
    let finding = Finding::new(
        source.at(pair.key.span),
        "`mcpServers` is not a setting",
        "move it to `.mcp.json` at the project's root",
    );
    Some(finding.about(pair.name()).so(
        Host::Claude,
        Consequence::Warns("starts no server from here"),
    ))
}

fn check_object(file: HostFile<'_>, root: &Node, form: &ServerForm) -> Vec<Finding> {
    if root.get(form.key).is_none() {
        // A server that is itself called `servers` has more than objects in it.
        let holds_servers = |pair: &&Pair| {
            !pair.value.pairs().is_empty()
                && pair.value.pairs().iter().all(|entry| entry.value.is_map())
        };
        if let Some(other) = SERVER_KEYS
            .iter()
            .filter_map(|key| root.get(key))
            .find(holds_servers)
        {
            return vec![other_hosts_key(file, other, form)];
        }
        if let Some(outer) = root
            .get("mcp")
            .filter(|_| form.is_settings)
            .filter(holds_servers)
        {
            return vec![servers_under_mcp(file, outer, form)];
        }
        if form.without_key == WithoutKey::Refuses && !file.source.text.trim().is_empty() {
            let help = format!(
                "write the file as `{{ \"{}\": {{ … }} }}`, with the servers inside",
                form.key
            );
            let finding = Finding::new(
                file.source.at(opening(root)),
                format!("`{}` is missing", form.key),
                help,
            );
            return vec![finding.about(form.key).so(file.host, form.unreadable)];
        }
    }
    let Some(servers) = form.servers_in(root) else {
        return Vec::new();
    };
    let any_object = Schema::MapOf(&Schema::Any);
    let mut findings = file.report(form.unreadable, any_object.departures(servers, form.key));
    for entry in servers.pairs() {
        let name = shown(entry.name());
        if entry.value.is_map() {
            findings.extend(file.report(form.refusal, (form.server)(&name, &entry.value)));
            let foreign = form.foreign_keys.iter();
            findings.extend(foreign.filter_map(|key| foreign_key(file, entry, key)));
        } else {
            // Nothing is lost with a key that stands for a comment, unless the host refuses the whole file.
            let is_comment =
                entry.name().starts_with(['_', '$', '/']) && form.refusal == Consequence::NO_SERVER;
            let consequence = if is_comment {
                Consequence::Warns("reports it as a broken server")
            } else {
                form.refusal
            };
            findings.extend(file.report(consequence, any_object.departures(&entry.value, &name)));
        }
    }
    findings
}

fn other_hosts_key(file: HostFile<'_>, other: &Pair, form: &ServerForm) -> Finding {
    let place = file.source.at(other.key.span);
    // The entries of a file of settings have another form too.
    let fix = (!form.is_settings).then(|| {
        Fix::replace(
            format!("rename it to `{}`", form.key),
            &place,
            json::quote(form.key),
        )
    });
    let consequence = match form.without_key {
        WithoutKey::HasNoServers => Consequence::Warns("starts none of them"),
        _ => form.unreadable,
    };
    let message = format!(
        "the servers are under `{}`, not `{}`",
        other.name(),
        form.key
    );
    Finding::new(place, message, format!("write `{}`", form.key))
        .about(other.name())
        .fix(fix)
        .so(file.host, consequence)
}

/// OpenCode keeps its servers there, and VS Code's settings once did.
fn servers_under_mcp(file: HostFile<'_>, outer: &Pair, form: &ServerForm) -> Finding {
    let written = match SERVER_KEYS
        .iter()
        .find(|key| outer.value.get(key).is_some())
    {
        Some(inner) => format!("mcp.{inner}"),
        None => "mcp".to_owned(),
    };
    let message = format!("the servers are under `{written}`, not `{}`", form.key);
    Finding::new(
        file.source.at(outer.key.span),
        message,
        format!("write `{}`", form.key),
    )
    .about(written)
    .so(file.host, Consequence::Warns("starts none of them"))
}

fn foreign_key(file: HostFile<'_>, server: &Pair, key: &ForeignKey) -> Option<Finding> {
    let pair = server.value.get(key.name)?;
    if pair.value.pairs().is_empty() || server.value.get(key.meant).is_some() {
        return None;
    }
    let label = format!("{}.{}", shown(server.name()), key.name);
    let finding = Finding::new(
        file.source.at(pair.key.span),
        format!("`{label}` is not a known key"),
        format!("write `{}`", key.meant),
    );
    Some(
        finding
            .about(label)
            .so(file.host, Consequence::Warns(key.result)),
    )
}

/// No shell splits the command, and a program's own path may hold spaces.
fn command_line_as_program(launch: &Launch, host: Host) -> Option<Finding> {
    let (program, rest) = launch.command().split_once(' ')?;
    let is_name_alone = !program.contains(['/', '\\', ':', '$']);
    if !is_name_alone && Interpreter::named(program).is_none() && !rest.starts_with('-') {
        return None;
    }
    let message = format!("`command` holds arguments after `{}`", shown(program));
    let help = match host {
        Host::Opencode => "make the program and each argument an item of the list",
        _ => "keep the program alone there, and put the rest in `args`",
    };
    let finding = Finding::new(launch.place(), message, help);
    Some(
        finding
            .about_digest_of(launch.command())
            .so(host, Consequence::Warns("cannot start the server")),
    )
}
