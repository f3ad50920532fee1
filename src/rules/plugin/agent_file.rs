use std::{path::Path, sync::Arc};

use super::{
    host_file::{HostFile, once_each, with_unsafe_fixes, within},
    openai_yaml, opencode_references,
};
use crate::{
    catalog::{
        Catalog, FileKind, FormOfHost, OpenFile, Page, Skill, plugin::DataFile, references::Mention,
    },
    hosts::{
        self, Consequence, DataSyntax, ForeignKey, Host, Location, PageForm, PageKind, SkillFile,
        Subject, listed_names,
    },
    rules::{Finding, Fix, metadata, starts_programs},
    schema::{Schema, departures, misspelt_keys},
    source::{SourceFile, Span, paths},
    syntax::{
        FrontmatterError, toml,
        yaml::{Node, Quoting, Value},
    },
    text::lists,
};

rule! {
    /// A host skips or misreads an agent, a command, an instructions file or a skill's `agents/openai.yaml`.
    ///
    /// A file is checked against the format of the host whose folder it is in: `.claude`, `.github`, `.codex`,
    /// `.gemini` or `.opencode`. It is an error if the host skips the agent, or refuses its whole configuration, as
    /// OpenCode does for one wrong value. The rest are warnings: the same faults in a plugin, a value that the host
    /// ignores, what VS Code marks as an error, a misspelt key, and a key from another kind of file. For example,
    /// `allowed-tools` is a skill's key: an agent that has it in place of `tools` may use every tool.
    ///
    /// The agents and commands that `opencode.json` defines are checked like those in files. So are its `permission`,
    /// `tools`, `model`, `instructions` and `plugin`. A `{file:…}` there that leads nowhere is an error, unless Git would
    /// ignore the file. A `default_agent` that is a subagent, or is not in the project, is a warning.
    ///
    /// A Codex agent that `.codex/config.toml` names as a `config_file` needs no `name` or `developer_instructions`, and
    /// its `description` may be there.
    ///
    /// A misspelt key is pedantic if its value is the default anyway. So is the lack of frontmatter in a plugin's agent
    /// that one of its skills or commands reads as a file, or that its list of agents passes over.
    ///
    /// Bad, in `.claude/agents/reviewer.md`:
    /// ```markdown
    /// ---
    /// name: reviewer
    /// description: Reviews a diff, and changes nothing.
    /// allowed-tools: Read, Grep
    /// ---
    /// ```
    /// Good:
    /// ```markdown
    /// ---
    /// name: reviewer
    /// description: Reviews a diff, and changes nothing.
    /// tools: Read, Grep
    /// ---
    /// ```
    name: "agent-file", severity: Error, profiles: Both, each_file: check,
    reads: |kind| matches!(kind, FileKind::Agent | FileKind::Command | FileKind::Instructions | FileKind::Settings),
    task: TaskKind::Agents
}

fn check(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(source) = file.source else {
        return Vec::new();
    };
    if source.path.ends_with("openai.yaml") {
        return openai_yaml::check(source, catalog);
    }
    if file.kind == FileKind::Settings {
        return with_unsafe_fixes(once_each(in_settings(source, catalog)));
    }
    let mut findings = Vec::new();
    for FormOfHost { host, form } in catalog.page_forms(file.path, file.kind) {
        let judged = HostFile { source, host };
        match file.page {
            Some(page) => findings.extend(check_page(judged, page, form)),
            None => {
                let data = DataFile::parse(Arc::clone(source), DataSyntax::Toml);
                let (root, unreadable) = judged.object_in(&data, DataSyntax::Toml, form.refusal);
                findings.extend(unreadable);
                let Some(root) = root else { continue };
                let mut found = check_keys(judged, root, form);
                if !found.is_empty() {
                    let spared = keys_that_settings_spare(file.path, catalog);
                    let is_spared = |key: &str| spared.contains(&key) && root.get(key).is_none();
                    found.retain(|finding| !is_spared(&finding.subject));
                }
                findings.extend(found);
            }
        }
    }
    if !findings.is_empty() && starts_programs(&source.text) {
        findings = with_unsafe_fixes(findings);
    }
    if !findings.is_empty()
        && file
            .page
            .is_some_and(|page| is_plain_text_of_plugin(page, catalog))
    {
        findings
            .iter_mut()
            .for_each(|finding| finding.is_pedantic = true);
    }
    once_each(findings)
}

/// The faults in a host's settings, other than in hooks and servers.
/// `mcp` reports settings that cannot be read.
fn in_settings(source: &Arc<SourceFile>, catalog: &Catalog) -> Vec<Finding> {
    let (mut findings, mut missing_files) = (Vec::new(), Vec::new());
    for FormOfHost {
        host,
        form: settings,
    } in catalog.server_forms(&source.path)
    {
        let file = HostFile { source, host };
        let Ok(root) = DataFile::parse(Arc::clone(source), settings.syntax).root else {
            continue;
        };
        findings.extend(file.report(
            settings.unreadable,
            departures(&root, settings.other_settings, ""),
        ));
        if host == Host::Opencode {
            findings.extend(opencode_references::unusable_default_agent(
                file, &root, catalog,
            ));
            missing_files = opencode_references::missing_files(file, catalog);
        }
        for form in host.facts().parts.pages {
            let Some((key, body_keys)) = form.in_settings else {
                continue;
            };
            let Some(parts) = root.value_of(key) else {
                continue;
            };
            let maps = Schema::MapOf(&Schema::MapOf(&Schema::Any));
            findings.extend(file.report(form.refusal, maps.departures(parts, key)));
            for part in parts.pairs().iter().filter(|part| part.value.is_map()) {
                let mut found = check_keys(file, &part.value, form);
                found.extend(file.report(form.refusal, departures(&part.value, body_keys, "")));
                findings.extend(within(part.name(), found));
            }
        }
    }
    // OpenCode fills these in before it reads the file.
    let is_filled_in = |value: &str| {
        value.starts_with('"') && (value.contains("{env:") || value.contains("{file:"))
    };
    findings.retain(|finding| !is_filled_in(source.slice(finding.place.span)));
    findings.extend(missing_files);
    findings
}

/// The keys that Codex does not ask of the agent at `path`, since it is the `config_file` of one in `config.toml`.
fn keys_that_settings_spare(path: &Path, catalog: &Catalog) -> &'static [&'static str] {
    let declaration = || {
        let home = path.ancestors().find(|above| above.ends_with(".codex"))?;
        let settings = toml::parse(&catalog.text_of(&home.join("config.toml"))?.text).ok()?;
        let leads_here = |agent: &&Node| {
            let file = agent.value_of("config_file").and_then(Node::as_str);
            file.is_some_and(|file| paths::resolve(home, Path::new(file)) == path)
        };
        let agents = settings.value_of("agents")?.pairs().iter();
        agents.map(|pair| &pair.value).find(leads_here).cloned()
    };
    match declaration() {
        Some(agent) if agent.get("description").is_some() => {
            &["name", "developer_instructions", "description"]
        }
        Some(_) => &["name", "developer_instructions"],
        None => &[],
    }
}

/// Whether the page has no frontmatter and is not meant as an agent: its plugin lists others, or a skill has it read.
fn is_plain_text_of_plugin(page: &Page, catalog: &Catalog) -> bool {
    let (Err(FrontmatterError::Absent), Some(plugin)) =
        (&page.frontmatter, catalog.plugin_around(page.path()))
    else {
        return false;
    };
    let path = paths::relative(plugin.folder(), page.path());
    let definitions = plugin.definitions.iter();
    let listed: Vec<_> = definitions
        .flat_map(|known| known.paths("agents"))
        .collect();
    let is_passed_over =
        !listed.is_empty() && !listed.iter().any(|own| page.path().starts_with(own));
    let is_sent_to = |source: &SourceFile, page: Option<&Page>| {
        let mut mentions = source.text.match_indices(&path);
        mentions.any(|(at, _)| {
            Mention::in_file(source, page, Span::sized(at, path.len()))
                .context()
                .follows_an_order()
        })
    };
    let mut skills = catalog
        .skills_below(plugin.folder())
        .filter_map(|skill| skill.definition.page());
    let is_read_by_a_command = || {
        let commands = catalog.files_below(plugin.folder(), FileKind::Command);
        commands
            .iter()
            .filter_map(|path| catalog.text_of(path))
            .any(|source| is_sent_to(&source, None))
    };
    is_passed_over || skills.any(|own| is_sent_to(&own.file, Some(own))) || is_read_by_a_command()
}

fn check_page(file: HostFile<'_>, page: &Page, form: &PageForm) -> Vec<Finding> {
    if is_note(page, form) {
        return Vec::new();
    }
    if let Err(error) = &page.frontmatter
        && let Some(consequence) = form.unreadable
        && let Some(finding) = unreadable(file, page, error, form)
    {
        return vec![finding.so(file.host, consequence)];
    }
    let mut findings = keys_of(page).map_or_else(Vec::new, |root| check_keys(file, &root, form));
    if let Err(FrontmatterError::Invalid(error)) = &page.frontmatter {
        // The keys are a host's guess at invalid YAML, and a fix would write that guess into the file.
        findings.iter_mut().for_each(|finding| finding.fix = None);
        // A list with a slip in it is read as text. The slip is the fault to name.
        if let Some(list) = error
            .unquoted
            .as_ref()
            .filter(|value| value.quoting == Quoting::Wrong)
        {
            for finding in findings
                .iter_mut()
                .filter(|finding| finding.place.span == list.span)
            {
                finding.help = format!("{}: {}", error.message, error.help);
            }
        }
    }
    findings
}

/// The frontmatter as one map, even where a value lacks its quotes.
pub(super) fn keys_of(page: &Page) -> Option<Node> {
    Some(Node {
        value: Value::Map(page.keys_as_if_quoted()?.pairs.to_vec()),
        span: page.top().span,
    })
}

/// Whether the page only lies among agents, and the host rightly passes over it.
fn is_note(page: &Page, form: &PageForm) -> bool {
    let name = paths::name(page.path());
    if form.refusal != Consequence::NO_AGENT || name.ends_with(".agent.md") {
        return false;
    }
    name.starts_with('_')
        || match &page.frontmatter {
            Ok(frontmatter) => ["name", "description", "tools"]
                .iter()
                .all(|key| frontmatter.get(key).is_none()),
            Err(error) => matches!(error, FrontmatterError::Absent),
        }
}

fn unreadable(
    file: HostFile<'_>,
    page: &Page,
    error: &FrontmatterError,
    form: &PageForm,
) -> Option<Finding> {
    let at_top = |message: &str, help: &str| Finding::new(page.top(), message, help);
    let finding = match error {
        FrontmatterError::Absent
            if form.kind != PageKind::Agent
                || !form.strict_keys.iter().any(|key| key.is_required) =>
        {
            return None;
        }
        FrontmatterError::Absent => at_top(
            "the file has no frontmatter",
            "start it with `name:` and `description:` between two `---` lines, or move it if it is no agent",
        ),
        // A command needs no frontmatter, so below a title and some text, the keys may be part of its body.
        FrontmatterError::NotFirst(above) => at_top(
            "the frontmatter is not the first thing in the file",
            metadata::help_for_late_frontmatter(page.file.slice(*above)),
        )
        .pedantic_if(
            form.kind == PageKind::Command && page.file.slice(*above).trim().lines().count() > 2,
        ),
        FrontmatterError::Unclosed => at_top(
            "the frontmatter is never closed",
            "add a `---` line after the last key",
        ),
        FrontmatterError::Invalid(error) => file.invalid_yaml(error),
    };
    let fails_as_a_skill = || {
        let verdict = hosts::verdict(
            file.host,
            &SkillFile::of(page),
            &Location::installed("agent"),
        );
        verdict
            .faults
            .iter()
            .any(|fault| fault.subject == Subject::Frontmatter)
    };
    (!form.mends_yaml || fails_as_a_skill()).then_some(finding)
}

fn check_keys(file: HostFile<'_>, root: &Node, form: &PageForm) -> Vec<Finding> {
    let mut findings = file.report(form.refusal, departures(root, form.strict_keys, ""));
    findings.extend(file.report(form.refusal, (form.strict_checks)(root)));
    findings.extend(file.report(form.wrong_value, departures(root, form.keys, "")));
    findings.extend(
        form.foreign_keys
            .iter()
            .filter_map(|key| foreign_key(file, root, key)),
    );
    let mut misspelt = misspelt_keys(root.pairs(), &[form.strict_keys, form.keys]);
    misspelt.retain(|slip| form.foreign_keys.iter().all(|key| key.name != slip.key));
    for slip in misspelt {
        let value = root.value_of(&slip.key);
        let is_default = slip
            .replacement
            .as_ref()
            .zip(value)
            .is_some_and(|(meant, value)| !hosts::would_act(&meant.text, value));
        let found = file.report(Consequence::IGNORED, [slip]).into_iter();
        findings.extend(found.map(|finding| finding.pedantic_if(is_default)));
    }
    for (consequence, departure) in (form.idle_keys)(root) {
        findings.extend(file.report(consequence, [departure]));
    }
    findings
}

fn foreign_key(file: HostFile<'_>, root: &Node, key: &ForeignKey) -> Option<Finding> {
    let ForeignKey {
        name,
        meant,
        result,
    } = *key;
    let pair = root.get(name).filter(|_| root.get(meant).is_none())?;
    // A pattern for every file, or Cursor's switch for that, asks for what the host does without the key.
    let patterns = listed_names(&pair.value);
    let is_for_every_file = patterns.is_empty()
        || patterns.iter().any(|pattern| lists("* ** **/*", pattern))
        || root.value_of("alwaysApply").and_then(Node::meant_bool) == Some(true);
    if lists("paths applyTo", meant) && is_for_every_file {
        return None;
    }
    let place = file.source.at(pair.key.span);
    // The key has done nothing so far, and the agent may have come to rely on that.
    let fix = Fix::replace(format!("rename it to `{meant}`"), &place, meant).guess_if(true);
    let finding = Finding::new(
        place,
        format!("`{name}` is not a key of this kind of file"),
        format!("write `{meant}`"),
    );
    Some(
        finding
            .about(name)
            .fix(fix)
            .so(file.host, Consequence::Warns(result)),
    )
}
