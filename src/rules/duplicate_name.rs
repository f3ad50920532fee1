use std::path::Path;

use super::Finding;
use crate::{
    catalog::{Catalog, Field, Metadata, OpenFile, Part, Skill, Whereabouts, plugin::Definition},
    config::Profile,
    hosts::{Consequence, Host},
    source::{Span, paths},
    syntax::as_if_quoted,
};

rule! {
    /// Two skills or two agents have one name, or two skills one shortcut.
    ///
    /// A host keeps one of the two and drops the other, and hosts differ in which. A folder that is reached by two
    /// paths, through a symlink, is one skill, and so are the copies of a folder in several hosts' folders:
    /// `stale-copy` compares those. Skills in two plugins may share a name. So may skills in two subprojects of a
    /// monorepo, if each subproject has its own `.claude/skills` or the like.
    ///
    /// A clash with a stray skill, such as an old version in an archive, or with one that its plugin does not ship, is
    /// pedantic. So is one between two hosts' folders where one folder's name is the other's with a prefix, since each host has its own copy.
    ///
    /// Claude Code likewise keeps one of two agents that have one `name`, anywhere below one `.claude/agents` or in one
    /// folder of a plugin. That is only a warning if the two files are equal.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// shortcut: /flaky-tests
    /// ```
    /// Good:
    /// ```yaml
    /// shortcut: /diff-summary
    /// ```
    name: "duplicate-name", severity: Error, profiles: Both, each_skill: check,
    each_file: check_agent, reads: |kind| kind == FileKind::Agent,
    task: TaskKind::UniqueNames
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    // One skill may be installed for several hosts.
    let Some(metadata) = skill.metadata.as_ref().filter(|_| skill.is_own()) else {
        return Vec::new();
    };
    let by_name = clash(
        skill,
        "name",
        |metadata| &metadata.name,
        catalog
            .namesakes(skill)
            .filter(|other| !are_in_two_forms_of_a_plugin(skill, other, catalog)),
        catalog,
    );
    let by_shortcut = || {
        let holders = catalog.with_shortcut(
            metadata
                .shortcut
                .text()
                .filter(|_| skill.profile == Profile::Catalog)?,
        );
        clash(
            skill,
            "shortcut",
            |metadata| &metadata.shortcut,
            holders,
            catalog,
        )
    };
    Vec::from_iter(by_name.or_else(by_shortcut))
}

/// Reports a clash on each holder but the first, unless the first is the only one that was asked about.
fn clash<'a>(
    skill: &Skill,
    key: &str,
    field: fn(&Metadata) -> &Field,
    holders: impl Iterator<Item = &'a Skill>,
    catalog: &Catalog,
) -> Option<Finding> {
    let mut holders = holders.peekable();
    let first = holders.next()?;
    let other = if first.folder == skill.folder {
        let second = *holders.peek()?;
        holders.all(|later| !later.is_selected).then_some(second)?
    } else {
        first
    };
    let locate = |skill: &Skill| {
        skill
            .parsed()
            .and_then(|(page, metadata)| Some(page.at(field(metadata).get()?.span)))
    };
    let value = field(skill.metadata.as_ref()?).text()?;
    let message = format!(
        "the {key} `{value}` is also used by `{}`",
        paths::display(&other.folder)
    );
    Some(
        Finding::new(
            locate(skill)?,
            message,
            format!("give one of the two another {key}, or remove the copy"),
        )
        .about(value)
        .pedantic_if(
            is_out_of_reach(skill, catalog)
                || is_out_of_reach(other, catalog)
                || are_for_two_hosts(skill, other),
        )
        .related(locate(other)?, "also used here"),
    )
}

/// Whether no host is led to `skill`: it is a stray, or lies in a plugin whose manifests leave it out.
fn is_out_of_reach(skill: &Skill, catalog: &Catalog) -> bool {
    // Claude Code loads the SKILL.md at a plugin's root only if `skills` has none, or the manifest names it.
    let lists_root = |known: &Definition| {
        known
            .paths("skills")
            .iter()
            .any(|path| *path == *skill.folder)
    };
    let is_passed_over = catalog
        .plugin_in(&skill.folder)
        .is_some_and(|plugin| !plugin.definitions.iter().any(lists_root))
        && catalog
            .skills_below(&skill.folder.join("skills"))
            .next()
            .is_some();
    is_passed_over
        || skill.whereabouts == Whereabouts::Stray
        || catalog.is_left_out_of_its_plugin(skill)
}

/// Whether a plugin gives each of the two to another host, so that none sees both.
fn are_in_two_forms_of_a_plugin(a: &Skill, b: &Skill, catalog: &Catalog) -> bool {
    let Some(plugin) = catalog
        .plugin_around(&a.folder)
        .filter(|plugin| b.folder.starts_with(plugin.folder()))
    else {
        return false;
    };
    let gives = |definition: &Definition, skill: &Skill| {
        let mut homes = definition.paths("skills");
        if homes.is_empty() || !definition.lists_every_skill() {
            homes.push(plugin.folder().join("skills"));
        }
        homes.iter().any(|home| skill.folder.starts_with(home))
    };
    let mut definitions = plugin.definitions.iter();
    definitions.clone().any(|known| gives(known, a))
        && definitions.clone().any(|known| gives(known, b))
        && !definitions.any(|known| gives(known, a) && gives(known, b))
}

fn are_for_two_hosts(a: &Skill, b: &Skill) -> bool {
    let has_prefix = |long: &Skill, short: &Skill| long.name.ends_with(&format!("-{}", short.name));
    matches!(
        (&a.whereabouts, &b.whereabouts),
        (Whereabouts::HostsFolder(one), Whereabouts::HostsFolder(other)) if one != other
    ) && (has_prefix(a, b) || has_prefix(b, a))
}

/// Reports a clash on each agent but the first.
fn check_agent(file: OpenFile<'_>, _: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    const KEEPS_ONE: &str = "loads only one of the two";
    let clash = || {
        let page = file.page?;
        let claudes = || catalog.agents().filter(|agent| agent.host == Host::Claude);
        let agent = claudes().find(|agent| agent.path.as_os_str() == file.path.as_os_str())?;
        let first = claudes().find(|other| {
            other.name() == agent.name()
                && other.path < agent.path
                && are_loaded_together(agent, other, catalog)
        })?;
        let other = catalog.text_of(&first.path)?;
        let name = page
            .keys_as_if_quoted()
            .and_then(|keys| Some(keys.get("name")?.value.span));
        let finding = Finding::new(
            name.map_or_else(|| page.top(), |span| page.at(span)),
            format!(
                "the name `{}` is also used by `{}`",
                agent.name(),
                paths::display(&first.path)
            ),
            "give one of the two another name, or remove the copy",
        );
        // Nothing is lost with an exact copy.
        let consequence = if other.text.lines().eq(page.file.text.lines()) {
            Consequence::Warns(KEEPS_ONE)
        } else {
            Consequence::Fails(KEEPS_ONE)
        };
        Some(
            finding
                .about(agent.name())
                .related(other.at(Span::empty(0)), "also used here")
                .so(Host::Claude, consequence),
        )
    };
    Vec::from_iter(clash())
}

fn are_loaded_together(a: &Part, b: &Part, catalog: &Catalog) -> bool {
    let share_a_namespace = || match a.plugin {
        Some(_) => are_offered_together(a, b, catalog),
        None => are_in_one_project(a, b, catalog),
    };
    a.plugin == b.plugin && share_a_namespace() && paths::real(&a.path) != paths::real(&b.path)
}

/// A project's agent has only the name that it declares, in whichever subfolder it lies.
fn are_in_one_project(a: &Part, b: &Part, catalog: &Catalog) -> bool {
    fn home(agent: &Part) -> Option<&Path> {
        agent
            .path
            .ancestors()
            .find(|above| above.ends_with(".claude/agents"))
    }
    let is_loaded = |agent: &Part| {
        let keys = catalog
            .text_of(&agent.path)
            .and_then(|source| as_if_quoted(&source.text));
        agent.declared_name.is_some() && keys.is_some_and(|keys| keys.get("description").is_some())
    };
    home(a) == home(b) && is_loaded(a) && is_loaded(b)
}

/// In a plugin, a subfolder becomes part of the name, and a list takes the place of the folder.
fn are_offered_together(a: &Part, b: &Part, catalog: &Catalog) -> bool {
    if paths::parent(&a.path) != paths::parent(&b.path) {
        return false;
    }
    let definitions = catalog
        .plugin_around(&a.path)
        .into_iter()
        .flat_map(|plugin| &plugin.definitions);
    let mut lists = definitions
        .filter(|known| known.get("agents").is_some())
        .map(|known| known.paths("agents"))
        .peekable();
    lists.peek().is_none() || lists.any(|list| list.contains(&a.path) && list.contains(&b.path))
}
