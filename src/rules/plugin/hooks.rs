use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{
    agent_file::keys_of,
    hook_code,
    hook_events::EventCheck,
    host_file::{HostFile, once_each, with_unsafe_fixes},
    launch::{self, Launch},
    launched_script,
};
use crate::{
    catalog::{Catalog, FileKind, FormOfHost, OpenFile, Skill, plugin::DataFile},
    hosts::{Consequence, DataSyntax, HookForm, HookGrammar, Host, PluginFormat},
    rules::{Finding, Fix},
    schema::opening,
    source::{SourceFile, Span},
    syntax::{
        json,
        yaml::{Node, Pair, Value},
    },
};

rule! {
    /// A hook does not load, never runs, or fails when it does.
    ///
    /// It covers a plugin's hooks files, `.claude/settings.json`, `.github/hooks/*.json`, `.codex/hooks.json`,
    /// `.codex/config.toml`, `.gemini/settings.json`, and the `hooks` key of a skill or an agent. Each is checked against
    /// its own host's format.
    ///
    /// It is an error if the host then loads none of the file, as for invalid JSON or a missing `hooks` wrapper. Claude
    /// Code treats `PreToolUse` and `PermissionRequest` hooks as safeguards: if one is malformed, it refuses the whole
    /// plugin, settings file or agent. It also drops a settings file, hooks and all, for a wrong value in another setting
    /// such as `permissions` or `statusLine`.
    ///
    /// The rest are warnings: an unknown event, another malformed hook, a matcher or an `if` that cannot match, a
    /// timeout in milliseconds, a `prompt` or `agent` hook for an event that runs none, an unquoted
    /// `${CLAUDE_PLUGIN_ROOT}`, and a script that is missing, has no run bit, or has a fault that `script` finds in a
    /// skill's, such as CRLF line ends. A relative path starts at the project's root. The script of Claude Code's
    /// `statusLine` is checked in the same way.
    ///
    /// For Claude Code, the rule also reads the hook's command and the script that it runs, for these warnings:
    ///
    /// | The hook | But Claude Code |
    /// |---|---|
    /// | Reads a variable such as `$CLAUDE_TOOL_INPUT` or `$CLAUDE_FILE_PATH`, and never its standard input | Gives the input only as JSON on standard input |
    /// | Reads `tool_result`, `tool_output` or `user_prompt` | Calls them `tool_response` and `prompt` |
    /// | Prints `permissionDecision` or `additionalContext` | Reads them only in a `hookSpecificOutput` that has `hookEventName` |
    /// | Prints a `decision` such as `deny` or `allow` | Takes only `block` and `approve`, and otherwise lets the tool run |
    /// | Prints its reason, and exits with 2 | Tells the model only what goes to standard error |
    ///
    /// A script that brings in other code of the project passes, since that code may set it right. So does the answer of
    /// one that also serves another host, or that can block through standard error. A bare `allow` is pedantic, and so is
    /// a variable that is only printed.
    ///
    /// Bad, in `.github/hooks/log.json`:
    /// ```json
    /// { "version": 1, "hooks": { "sessionStrat": [{ "type": "command", "bash": "date" }] } }
    /// ```
    /// Good:
    /// ```json
    /// { "version": 1, "hooks": { "sessionStart": [{ "type": "command", "bash": "date" }] } }
    /// ```
    name: "hooks", severity: Error, profiles: Both, each_file: check,
    reads: |kind| matches!(kind, FileKind::Hooks | FileKind::Settings | FileKind::Skill | FileKind::Agent | FileKind::PluginManifest | FileKind::Marketplace),
    task: TaskKind::Hooks
}

fn check(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(source) = file.source else {
        return Vec::new();
    };
    let mut findings = match file.kind {
        FileKind::Skill => in_skill(file).unwrap_or_default(),
        FileKind::Agent => in_agent(file, catalog).unwrap_or_default(),
        // A fault in the form of a manifest's own hooks is for `plugin-manifest` or `marketplace` to report.
        FileKind::PluginManifest | FileKind::Marketplace => Vec::new(),
        _ => in_own_file(source, catalog),
    };
    let launches = launch::of_hooks(file, catalog);
    findings.extend(launches.iter().filter_map(user_config_in_shell));
    // Several hooks may run one script.
    let mut reported = FxHashSet::default();
    let others = launch::of_other_hosts_hooks(file, catalog);
    for launch in launches.iter().chain(&others) {
        let finding = launched_script::check(launch, "the hook", catalog);
        // A fault within the script is mended there, and one in a path at each hook.
        let is_new = |finding: &Finding| {
            finding.related.is_none() || reported.insert(finding.subject.clone())
        };
        findings.extend(finding.filter(is_new));
    }
    findings.extend(
        launch::of_status_line(file, catalog)
            .and_then(|launch| launched_script::check(&launch, "the status line", catalog)),
    );
    let in_code = launches
        .iter()
        .flat_map(|launch| hook_code::check(launch, catalog));
    findings.extend(in_code.filter(|finding| reported.insert(finding.subject.clone())));
    let mut findings = with_unsafe_fixes(findings);
    findings.extend(launches.iter().filter_map(unquoted_root));
    findings
}

fn in_skill(file: OpenFile<'_>) -> Option<Vec<Finding>> {
    let events = &file.page?.frontmatter.as_ref().ok()?.get("hooks")?.value;
    let judged = HostFile {
        source: file.source?,
        host: Host::Claude,
    };
    Some(EventCheck::for_claude(judged, Consequence::Unknown)?.check(events))
}

fn in_agent(file: OpenFile<'_>, catalog: &Catalog) -> Option<Vec<Finding>> {
    let root = keys_of(file.page?)?;
    let events = root.value_of("hooks")?;
    let forms = catalog.page_forms(file.path, file.kind);
    let (host, (grammar, broken_guard)) = forms
        .iter()
        .find_map(|known| Some((known.host, known.form.hooks?)))?;
    let file = HostFile {
        source: file.source?,
        host,
    };
    Some(
        EventCheck {
            file,
            grammar,
            refusal: Consequence::Unknown,
            broken_guard,
            all_readers: &[],
        }
        .check(events),
    )
}

fn in_own_file(source: &Arc<SourceFile>, catalog: &Catalog) -> Vec<Finding> {
    let mut readers = catalog.hook_forms(&source.path);
    if readers.is_empty() {
        return at_plugins_root(source, catalog).into_iter().collect();
    }
    // `version` marks the form that Copilot CLI and Cursor share, so such a file is theirs if the plugin is.
    let takes_version =
        |known: &FormOfHost<HookForm>| matches!(known.host, Host::Copilot | Host::Cursor);
    if readers.len() > 1
        && readers.iter().any(takes_version)
        && json::parse(&source.text).is_ok_and(|root| root.get("version").is_some())
    {
        readers.retain(takes_version);
    }
    // `mcp` reports a file of settings that has servers too and cannot be read.
    let has_servers = !catalog.server_forms(&source.path).is_empty();
    let grammars: Vec<_> = readers
        .iter()
        .filter_map(|known| known.form.grammar)
        .collect();
    let mut findings = Vec::new();
    for FormOfHost { host, form } in readers {
        let (file, data) = (
            HostFile { source, host },
            DataFile::parse(Arc::clone(source), form.syntax),
        );
        let (root, unreadable) = file.object_in(&data, form.syntax, form.unreadable);
        if !has_servers {
            findings.extend(unreadable);
        }
        if let Some((root, grammar)) = root.zip(form.grammar) {
            let check = EventCheck {
                file,
                grammar,
                refusal: form.unreadable,
                broken_guard: form.broken_guard,
                all_readers: &grammars,
            };
            findings.extend(check_object(check, root, form));
        }
    }
    once_each(findings)
}

/// Other hosts may read a `hooks.json` there, so only a plugin for Claude Code alone is told.
fn at_plugins_root(source: &Arc<SourceFile>, catalog: &Catalog) -> Option<Finding> {
    let plugin = catalog.plugin_around(&source.path)?;
    let is_for_claude_alone = plugin
        .definitions
        .iter()
        .all(|definition| definition.format() == PluginFormat::Of(Host::Claude));
    // In a folder `hooks` that has a manifest by mistake, the file is where the outer plugin wants it.
    let is_at_root =
        source.path == plugin.folder().join("hooks.json") && !plugin.folder().ends_with("hooks");
    let is_empty =
        || json::parse(&source.text).is_ok_and(|root| root.is_map() && root.pairs().is_empty());
    (is_for_claude_alone && is_at_root && !is_empty()).then(|| {
        Finding::new(
            source.at(Span::empty(0)),
            "`hooks.json` is at the plugin's root",
            "move it to `hooks/hooks.json`",
        )
        .so(Host::Claude, Consequence::Warns("does not read it"))
    })
}

fn check_object(check: EventCheck<'_>, root: &Node, form: &HookForm) -> Vec<Finding> {
    let file = check.file;
    let outside = events_outside_hooks(root, check.grammar);
    let mut departures = (form.top)(root);
    departures.retain(|departure| outside.iter().all(|event| event.key.span != departure.span));
    let mut findings = file.report(form.unreadable, departures);
    findings.extend(not_wrapped(check, root, &outside, form));
    match root.value_of("hooks") {
        Some(events) if events.is_map() => findings.extend(check.check(events)),
        Some(other) => {
            let message = format!("`hooks` is {}, not an object", other.describe());
            let help = "write an object whose keys are events, such as `SessionStart`";
            findings.push(
                Finding::new(file.source.at(opening(other)), message, help)
                    .about("hooks")
                    .so(file.host, form.no_events),
            );
        }
        // A plugin for Claude Code may give its hooks as `modules` of code.
        None if form.needs_hooks_key && outside.is_empty() && root.get("modules").is_none() => {
            let finding = Finding::new(
                file.source.at(opening(root)),
                "`hooks` is missing",
                "add `\"hooks\": {}`, or delete the file",
            );
            findings.push(finding.about("hooks").so(file.host, form.unreadable));
        }
        None => {}
    }
    findings
}

fn events_outside_hooks<'a>(root: &'a Node, grammar: &HookGrammar) -> Vec<&'a Pair> {
    let is_event = |pair: &&Pair| {
        grammar
            .events()
            .any(|event| event.eq_ignore_ascii_case(pair.name()))
    };
    root.pairs().iter().filter(is_event).collect()
}

fn not_wrapped(
    check: EventCheck<'_>,
    root: &Node,
    outside: &[&Pair],
    form: &HookForm,
) -> Option<Finding> {
    let (source, first) = (check.file.source, outside.first()?);
    let has_wrapper = root.get("hooks").is_some();
    let takes_other_keys = form.is_settings || (has_wrapper && (form.top)(root).is_empty());
    let consequence = if outside.iter().any(|event| check.is_guard(event.name())) {
        form.broken_guard
    } else if takes_other_keys {
        Consequence::Warns("never runs its hooks")
    } else {
        form.unreadable
    };
    let has_only_events = root
        .pairs()
        .iter()
        .all(|pair| matches!(pair.value.value, Value::List(_)));
    let fix = (has_only_events
        && !has_wrapper
        && form.syntax != DataSyntax::Toml
        && (!form.is_settings || outside.len() == root.pairs().len()))
    .then(|| {
        Fix::replace(
            "wrap the events in `hooks`",
            &source.at(root.span),
            wrapped(source, root, first.key.span),
        )
    });
    let message = format!("`{}` is not inside a `hooks` object", first.name());
    let help = "write the file as `{ \"hooks\": { … } }`, with the events inside";
    Some(
        Finding::new(source.at(first.key.span), message, help)
            .about(first.name())
            .fix(fix)
            .so(check.file.host, consequence),
    )
}

/// `root` as the value of `hooks`, indented as the line of `first_key` is.
fn wrapped(source: &SourceFile, root: &Node, first_key: Span) -> String {
    let text = source.slice(root.span);
    let indent = &source.text[source.line_at(first_key.start).start..first_key.start];
    if !indent.trim().is_empty() {
        return format!("{{ \"hooks\": {text} }}");
    }
    format!(
        "{{\n{indent}\"hooks\": {}\n}}",
        text.replace('\n', &format!("\n{indent}"))
    )
}

fn user_config_in_shell(launch: &Launch) -> Option<Finding> {
    (launch.has_shell && launch.command().contains("${user_config.")).then(|| {
        let help = "move the arguments into `args`, which no shell reads";
        Finding::new(
            launch.place(),
            "a shell command holds `${user_config.…}`",
            help,
        )
        .about_digest_of(launch.command())
        .so(Host::Claude, Consequence::Warns("does not run the hook"))
    })
}

fn unquoted_root(launch: &Launch) -> Option<Finding> {
    let mut starts: Vec<Span> = Vec::new();
    for word in launch
        .commands
        .iter()
        .filter(|_| launch.is_posix && launch.plugin.is_some())
        .flat_map(|command| command.invocation())
    {
        let roots = word
            .variables
            .iter()
            .filter(|found| found.name == launch::PLUGIN_ROOT && found.quote.is_none());
        starts.extend(roots.map(|found| found.span));
    }
    starts.sort_unstable();
    starts.first()?;
    let mut quoted = launch.command().to_owned();
    for variable in starts.iter().rev() {
        let rest = &quoted[variable.end..];
        let path_length = rest
            .find(|c: char| !c.is_alphanumeric() && !"/._-".contains(c))
            .unwrap_or(rest.len());
        quoted.insert(variable.end + path_length, '"');
        quoted.insert(variable.start, '"');
    }
    let message = "`${CLAUDE_PLUGIN_ROOT}` has no quotes, so the hook fails for a user whose home folder has a space in its path";
    let finding = Finding::new(launch.place(), message, "put the path in double quotes")
        .about_digest_of(launch.command());
    Some(
        finding
            .fix(launch::rewritten(
                launch.source(),
                &launch.node,
                "quote the path",
                &quoted,
            ))
            .minor(),
    )
}
