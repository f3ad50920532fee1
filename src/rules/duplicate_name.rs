use super::Finding;
use crate::{
    catalog::{Catalog, Field, Metadata, Skill, Whereabouts, plugin::Definition},
    config::Profile,
    source::paths,
};

rule! {
    /// Two skills have one name, or one shortcut.
    ///
    /// A host keeps one of the two and drops the other, and hosts differ in which. A folder that is reached by two
    /// paths, through a symlink, is one skill, and so are the copies of a folder in several hosts' folders:
    /// `stale-copy` compares those. Skills in two plugins may share a name. So may skills in two subprojects of a
    /// monorepo, if each subproject has its own `.claude/skills` or the like.
    ///
    /// A clash with a stray skill, such as an old version in an archive, or with one that its plugin does not ship, is
    /// pedantic. So is one between two hosts' folders where one folder's name is the other's with a prefix, since each host has its own copy.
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
