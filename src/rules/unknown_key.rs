use super::Finding;
use crate::{
    catalog::{CATALOG_KEYS, Catalog, Skill},
    config::{Host, Profile, SPECIFICATION_KEYS, ValueType},
    syntax::yaml::Pair,
    text::{
        nearest,
        phrasing::{clip, series},
    },
};

rule! {
    /// SKILL.md has a key that neither the profile nor a chosen host knows.
    ///
    /// Hosts ignore it, so a misspelt key silently does nothing, and the reference
    /// validator rejects the skill. Keys of your own belong under `metadata:`.
    /// `version` is always accepted.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// argument_hint: a branch name
    /// ```
    /// Good:
    /// ```yaml
    /// argument-hint: a branch name
    /// ```
    name: "unknown-key", profiles: Both, each_skill: check
}

/// The specification's keys and those of `hosts`.
pub fn known_keys(hosts: &[Host]) -> impl Iterator<Item = (&'static str, ValueType)> {
    SPECIFICATION_KEYS.iter().chain(hosts.iter().flat_map(|host| host.facts().keys)).copied()
}

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some((page, frontmatter)) =
        skill.definition.page().and_then(|page| Some((page, page.frontmatter.as_ref().ok()?)))
    else {
        return Vec::new();
    };
    // A copy keeps the keys of all hosts that read its folder.
    let shares_folder = |host: &Host| skill.is_copy() && catalog.skills_folder_of(skill, *host).is_some();
    let sharing: Vec<Host> = Host::ALL.into_iter().filter(shares_folder).collect();
    let known = || {
        let of_profile = CATALOG_KEYS.into_iter().filter(|_| skill.profile == Profile::Catalog);
        known_keys(catalog.hosts_of(skill))
            .chain(known_keys(&sharing))
            .map(|(key, _)| key)
            .chain(of_profile)
            .chain(["version"])
    };
    let describe = |pair: &Pair| {
        let key = pair.name();
        let readers: Vec<Host> =
            Host::ALL.into_iter().filter(|host| host.facts().keys.iter().any(|(known, _)| *known == key)).collect();
        let help = match nearest(key, known().filter(|known| frontmatter.get(known).is_none())) {
            _ if !readers.is_empty() => {
                format!(
                    "only {} reads it: add that to `hosts`, or remove the key",
                    series(readers.iter().map(|host| host.facts().title), "or")
                )
            }
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "move it under `metadata:`, or remove it".to_owned(),
        };
        Finding::new(page.at(pair.key.span), format!("no chosen host reads the key `{}`", clip(key, 60)), help)
    };
    frontmatter.pairs.iter().filter(|pair| !known().any(|key| key == pair.name())).map(describe).collect()
}
