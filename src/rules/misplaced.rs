use std::{path::Path, sync::Arc};

use super::{Finding, plugin::misnamed_parts};
use crate::{
    catalog::{
        Catalog, FileKind, OpenFile, Page, README_FILE, SKILL_FILE, Skill, plugin::PluginFolder,
    },
    hosts::{Consequence, Host, MANIFEST_FILE, MARKETPLACE_FILE, PluginFormat},
    source::{SourceFile, Span, paths},
    syntax::{json, yaml},
    text::names_a_sample,
};

rule! {
    /// A skill, an agent or a plugin's part lies where no host finds it, or another file lies where a host takes it for one.
    ///
    /// - A skill is written as one file in a skills folder, or in a file that is not called SKILL.md. That passes
    ///   if a command of the same name leads to the file.
    /// - A plugin's only skills lie beside its manifest, and not in `skills/`.
    /// - A manifest's folder is a letter away from `.claude-plugin`.
    /// - A skill's folder is directly in `.claude`.
    /// - A plugin has `agent/`, `command/`, `skill/` or `hooks/hook.json`, each of which lacks an `s`.
    /// - A plugin's `mcp.json` lacks its leading dot.
    /// - Hooks, servers, agents or instructions are in a place that only looks right, such as `.claude/hooks.json` or
    ///   `.claude/agent/`.
    /// - A README lies among a plugin's agents or commands, and Claude Code lists it as one.
    ///
    /// Bad, as files:
    /// ```text
    /// .claude/commands/README.md
    /// ```
    /// Good:
    /// ```text
    /// .claude/README.md
    /// ```
    name: "misplaced", profiles: Both, each_file: check,
    reads: |kind| matches!(kind, FileKind::Stray | FileKind::Servers | FileKind::Skill | FileKind::Agent),
    whole_catalog: misspelt_names, task: TaskKind::Misplaced
}

fn check(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(source) = file.source else {
        return Vec::new();
    };
    let finding = match (file.kind, file.page) {
        (FileKind::Servers, _) => unread_servers(source, catalog),
        (FileKind::Agent, _) => in_wrong_place(file, catalog),
        (FileKind::Skill, Some(page)) => in_wrong_place(file, catalog)
            .or_else(|| skill_among_agents(page))
            .or_else(|| outside_skills_folder(page, catalog))
            .or_else(|| beside_skills_folder(page, catalog)),
        _ if FileKind::is_skill_saved_as_text(&paths::name(file.path)) => {
            skill_saved_as_text(source, catalog)
        }
        (_, Some(page)) if paths::name(file.path).eq_ignore_ascii_case(README_FILE) => {
            readme_among_parts(page, catalog)
        }
        (_, page) => in_wrong_place(file, catalog).or_else(|| skill_in_other_file(page?, catalog)),
    };
    finding.into_iter().collect()
}

fn misspelt_names(catalog: &Catalog) -> Vec<Finding> {
    let mut findings = misspelt_manifest_folders(catalog);
    findings.extend(misnamed_parts::check(catalog));
    findings
}

/// Any name further off may be that of a host which skillkit does not know.
fn misspelt_manifest_folders(catalog: &Catalog) -> Vec<Finding> {
    const MEANT: &str = ".claude-plugin";
    let misspelt = |folder: &Path| {
        let name = folder
            .file_name()?
            .to_str()
            .filter(|name| name.starts_with('.'))?;
        if strsim::osa_distance(name, MEANT) != 1
            || !catalog.scope.covers(folder)
            || catalog.has_entry(paths::parent(folder), MEANT)
        {
            return None;
        }
        let mut manifests = [MANIFEST_FILE, MARKETPLACE_FILE].into_iter();
        let manifest = manifests.find_map(|file| catalog.text_of(&folder.join(file)))?;
        let finding = Finding::new(
            manifest.at(Span::empty(0)),
            format!("this file is in `{name}`"),
            format!("rename the folder to `{MEANT}`"),
        );
        Some(finding.so(Host::Claude, Consequence::Warns("does not find it")))
    };
    let folders = catalog.inventory.tree.folders.iter();
    folders
        .filter_map(|folder| misspelt(&folder.path))
        .collect()
}

fn in_wrong_place(file: OpenFile<'_>, catalog: &Catalog) -> Option<Finding> {
    let (source, folder) = (
        file.source?,
        paths::below(catalog.root(), paths::parent(file.path))?,
    );
    let (host, place) = Host::wrong_place_of(folder, &paths::name(file.path))?;
    let has_key = match (place.key, file.page) {
        (None, _) => true,
        (Some(key), Some(page)) => page.keys_as_if_quoted()?.get(key).is_some(),
        (Some(key), None) if paths::name(file.path).ends_with(".json") => {
            !json::parse_jsonc(&source.text)
                .ok()?
                .value_of(key)?
                .pairs()
                .is_empty()
        }
        (Some(key), None) => yaml::parse(&source.text, Span::new(0, source.text.len()))
            .ok()?
            .root?
            .get(key)
            .is_some(),
    };
    // The project's settings may merge the file in, or a script may pass it with a flag.
    let is_in_force_elsewhere = match place.key {
        Some("mcpServers") => {
            catalog.has_entry(paths::parent(paths::parent(file.path)), ".mcp.json")
        }
        Some("hooks") => has_hooks_in_settings(file.path, catalog),
        _ if let Some(name) = paths::name(file.path).strip_suffix(".chatmode.md") => {
            let agents = paths::parent(file.path).with_file_name("agents");
            catalog.has_entry(&agents, &format!("{name}.agent.md"))
        }
        // It is the source of a file in the host's own format, or is left over from one.
        _ => {
            let ending = if file.page.is_some() { "toml" } else { "md" };
            catalog.has_entry(
                paths::parent(file.path),
                &paths::name(&file.path.with_extension(ending)),
            )
        }
    };
    let is_sample = file.page.is_none() && names_a_sample(&paths::name(file.path));
    (has_key && !is_in_force_elsewhere && !is_sample).then(|| {
        let message = format!("{} does not look for this file here", host.facts().title);
        Finding::new(source.at(Span::empty(0)), message, place.help)
    })
}

fn has_hooks_in_settings(path: &Path, catalog: &Catalog) -> bool {
    let folder = path.ancestors().find(|above| above.ends_with(".claude"));
    let settings = folder.and_then(|folder| catalog.text_of(&folder.join("settings.json")));
    settings.is_some_and(|settings| {
        json::parse(&settings.text).is_ok_and(|root| root.get("hooks").is_some())
    })
}

fn unread_servers(source: &Arc<SourceFile>, catalog: &Catalog) -> Option<Finding> {
    let plugin = claudes_plugin(&source.path, catalog)?;
    let has_servers = catalog.has_entry(plugin.folder(), ".mcp.json")
        || plugin
            .definitions
            .iter()
            .any(|known| known.get("mcpServers").is_some());
    if has_servers
        || source.path != plugin.folder().join("mcp.json")
        || !catalog.server_forms(&source.path).is_empty()
    {
        return None;
    }
    let help = "rename it to `.mcp.json`, or name it under `mcpServers` in the manifest";
    let finding = Finding::new(
        source.at(Span::empty(0)),
        "`mcp.json` lacks its leading dot",
        help,
    );
    Some(finding.so(
        Host::Claude,
        Consequence::Warns("starts none of its servers"),
    ))
}

fn claudes_plugin<'a>(path: &Path, catalog: &'a Catalog) -> Option<&'a PluginFolder> {
    catalog
        .plugin_around(path)
        .filter(|plugin| plugin.is_for(PluginFormat::Of(Host::Claude)))
}

/// `page` lies in a skills folder, or in a folder there that has no SKILL.md.
fn skill_in_other_file(page: &Page, catalog: &Catalog) -> Option<Finding> {
    let keys = page.keys_as_if_quoted()?;
    keys.get("description")?;
    let (folder, file_name) = (paths::parent(page.path()), paths::name(page.path()));
    // A dot before a digit belongs to a version in the name.
    let mut dots = file_name.match_indices('.').map(|(at, _)| at);
    let ending = dots.find(|&at| !file_name[at + 1..].starts_with(|c: char| c.is_ascii_digit()))?;
    let stem = &file_name[..ending];
    let is_in_skills_folder = folder.ends_with("skills");
    let own_folder = if is_in_skills_folder {
        folder.join(stem)
    } else {
        folder.to_owned()
    };
    let home = paths::parent(&own_folder);
    // An index of the skills has a description too, and a skill may have been moved with its old file left behind.
    let is_named_as_skill = keys.get("name").is_some() || stem == paths::name(&own_folder);
    let is_taken = catalog.skill_in(&own_folder).is_some()
        || catalog.skills_below(&own_folder).next().is_some();
    let is_one_of_many = !is_in_skills_folder
        && stem != paths::name(folder)
        && catalog.files_below(folder, FileKind::Stray).len() > 1;
    if !catalog.is_searched_for_skills(home)
        || !is_named_as_skill
        || is_taken
        || is_one_of_many
        || stem.starts_with('_')
        || stem.eq_ignore_ascii_case("index")
        || is_text_of_command(page.path(), paths::parent(home), catalog)
    {
        return None;
    }
    let message =
        format!("`{file_name}` is written as a skill, but hosts load only a folder's SKILL.md");
    Some(Finding::new(
        page.top(),
        message,
        format!(
            "move it to `{}`",
            paths::relative(catalog.root(), &own_folder.join(SKILL_FILE))
        ),
    ))
}

/// Whether a command in `host_folder`, such as `.claude`, is a symlink to the file at `path` or sends the model to it.
fn is_text_of_command(path: &Path, host_folder: &Path, catalog: &Catalog) -> bool {
    let commands = host_folder.join("commands");
    let name = paths::name(path);
    let mut namesakes = catalog.files_named(&commands, &name);
    let way = paths::relative(host_folder, path);
    namesakes.any(|command| {
        paths::real(&command) == paths::real(path)
            || catalog
                .text_of(&command)
                .is_some_and(|file| file.text.contains(&way))
    })
}

fn skill_saved_as_text(source: &Arc<SourceFile>, catalog: &Catalog) -> Option<Finding> {
    let folder = paths::parent(&source.path);
    (catalog.is_searched_for_skills(paths::parent(folder)) && catalog.skill_in(folder).is_none())
        .then(|| {
            let message = format!(
                "the file is called `{}`, but hosts load only a folder's SKILL.md",
                paths::name(&source.path)
            );
            Finding::new(
                source.at(Span::empty(0)),
                message,
                "rename it to `SKILL.md`",
            )
        })
}

/// A link or a copy in `.claude/skills` may put the skill in force, and a plugin may ship it.
fn beside_skills_folder(page: &Page, catalog: &Catalog) -> Option<Finding> {
    let folder = paths::parent(page.path());
    let (home, name) = (paths::parent(folder), paths::name(folder));
    let is_shipped = catalog
        .plugin_around(folder)
        .is_some_and(|plugin| plugin.shipping(folder).is_some());
    if !home.ends_with(".claude")
        || names_a_sample(&name)
        // Any other folder may be where skills are put aside.
        || page.string("name").is_none_or(|(declared, _)| declared != name)
        || is_shipped
        || catalog.has_entry(&home.join("skills"), &name)
    {
        return None;
    }
    let help = format!("move its folder to `.claude/skills/{name}`");
    let finding = Finding::new(page.top(), "the skill is not in `.claude/skills`", help);
    Some(finding.so(Host::Claude, Consequence::Warns("does not load it")))
}

fn skill_among_agents(page: &Page) -> Option<Finding> {
    paths::parent(paths::parent(page.path()))
        .ends_with(".claude/agents")
        .then(|| {
            Finding::new(
                page.top(),
                "this SKILL.md is in `.claude/agents`",
                "move its folder to `.claude/skills`, or give the file the agent's name",
            )
            .so(Host::Claude, Consequence::Warns("takes it for an agent"))
        })
}

/// A plugin that ships other skills may keep this one back on purpose.
fn outside_skills_folder(page: &Page, catalog: &Catalog) -> Option<Finding> {
    let folder = paths::parent(page.path());
    let plugin = catalog
        .plugin_in(paths::parent(folder))
        .filter(|_| catalog.plugin_in(folder).is_none())?;
    let names_skills = plugin
        .definitions
        .iter()
        .any(|definition| definition.get("skills").is_some());
    if names_skills
        || catalog.has_entry(plugin.folder(), "skills")
        || catalog.has_entry(plugin.folder(), SKILL_FILE)
    {
        return None;
    }
    let name = paths::name(folder);
    let help = format!(
        "move it to `{}`, or add `\"skills\": [\"./{name}\"]` to the manifest",
        paths::display(&plugin.folder().join("skills").join(&*name))
    );
    let finding = Finding::new(
        page.top(),
        "the skill is not in its plugin's `skills` folder",
        help,
    );
    Some(finding.so(
        plugin.definitions.first()?.format().host(),
        Consequence::Warns("does not load it"),
    ))
}

fn readme_among_parts(page: &Page, catalog: &Catalog) -> Option<Finding> {
    let folder = paths::parent(page.path());
    let key = paths::name(folder);
    // With frontmatter it is meant as one: a command that writes a README, say.
    page.frontmatter.as_ref().err()?;
    // A list in the manifest takes the place of the folder.
    let is_read_in_plugin = claudes_plugin(folder, catalog).is_some_and(|plugin| {
        plugin.folder() == paths::parent(folder)
            && plugin
                .definitions
                .iter()
                .all(|known| known.get(&key).is_none())
    });
    let result = match &*key {
        "commands" if is_read_in_plugin || folder.ends_with(".claude/commands") => {
            "lists it as a command"
        }
        "agents" if is_read_in_plugin => "lists it as an agent",
        _ => return None,
    };
    let finding = Finding::new(
        page.top(),
        format!("the README is in `{key}`"),
        "move it out of the folder",
    );
    Some(finding.so(Host::Claude, Consequence::Warns(result)))
}
