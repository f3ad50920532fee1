use super::Finding;
use crate::{
    catalog::{CATALOG_KEYS, Catalog, Skill},
    config::{Profile, key_declaration},
    hosts::{Host, SPECIFICATION_KEYS, listed_names, would_act},
    schema::Key,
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
    /// validator rejects the skill. Keys of your own belong under `metadata:`, or are declared
    /// under `[keys]` in `skillkit.toml`. `version` is always accepted.
    ///
    /// A key that three or more skills share is one finding, unless it looks like a misspelling of a known key.
    ///
    /// Only a key that looks like a slip changes what a skill does. Any other, such as `author` or `tags`, is pedantic.
    /// So is a slip whose value is the default anyway, as in `user_invocable: true`, and an agent's key `tools` with
    /// a list that allows both commands and edits. In the folder of a host that skillkit does not know, every key is.
    ///
    /// Bad, in `SKILL.md`:
    /// ```yaml
    /// argument_hint: a branch name
    /// ```
    /// Good:
    /// ```yaml
    /// argument-hint: a branch name
    /// ```
    name: "unknown-key", profiles: Both, each_skill: check, task: TaskKind::Frontmatter
}

/// The specification's keys and those of `hosts`.
pub fn known_keys(hosts: &[Host]) -> impl Iterator<Item = Key> {
    SPECIFICATION_KEYS
        .iter()
        .chain(hosts.iter().flat_map(|host| host.facts().keys))
        .copied()
}

pub(super) fn is_read_by_a_host(key: &str) -> bool {
    known_keys(&Host::ALL).any(|known| known.name == key)
}

/// The keys of `skill` that nobody reads and that are no slip for a known one.
pub fn own_keys<'a>(skill: &'a Skill, catalog: &'a Catalog) -> impl Iterator<Item = &'a str> {
    let (unknown, absent) = mismatch(skill, catalog);
    let is_own = move |pair: &&Pair| {
        readers(pair.name()).next().is_none() && slip_for(pair, &absent).is_none()
    };
    unknown.into_iter().filter(is_own).map(Pair::name)
}

/// Past this difference in length, a key that starts as a known one does is another key: `license_source`.
const MAX_SLIP_LENGTH: usize = 3;

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = skill.definition.page() else {
        return Vec::new();
    };
    let (unknown, absent) = mismatch(skill, catalog);
    let describe = |pair: &Pair| {
        let key = pair.name();
        let readers: Vec<&str> = readers(key).map(|host| host.facts().title).collect();
        let slip = slip_for(pair, &absent);
        // An agent's file has `tools` where a skill has `allowed-tools`.
        let names_tools = pair.value.as_str().is_some() || !pair.value.items().is_empty();
        let is_agents_key = key == "tools" && names_tools && absent.contains(&"allowed-tools");
        // A list that allows both commands and edits is meant to forbid nothing that matters.
        let tools = listed_names(&pair.value);
        let is_limit =
            !(tools.contains(&"Bash") && (tools.contains(&"Write") || tools.contains(&"Edit")));
        let was_meant_to_act =
            (is_agents_key && is_limit) || slip.is_some_and(|meant| would_act(meant, &pair.value));
        let is_pedantic =
            !was_meant_to_act || !readers.is_empty() || catalog.is_in_unknown_hosts_folder(skill);
        let (help, help_if_shared) = match slip {
            _ if !readers.is_empty() => {
                let help = format!(
                    "only {} reads it: add that to `hosts`, or remove the key",
                    series(readers, "or")
                );
                let declaration = declaration(key);
                (
                    help.clone(),
                    Some(format!("{help}; to keep it as it is, {declaration}")),
                )
            }
            Some(meant) => (format!("did you mean `{meant}`?"), None),
            None if is_agents_key => {
                let help = format!(
                    "a skill has only `allowed-tools`, which lets its tools run without asking; to keep the key, {}",
                    declaration(key)
                );
                (help.clone(), Some(help))
            }
            None => {
                let declaration = declaration(key);
                let if_shared = ["if it is the catalog's own, ", &declaration].concat();
                (
                    ["move it under `metadata:`, remove it, or ", &declaration].concat(),
                    Some(if_shared),
                )
            }
        };
        let message = format!("no chosen host reads the key `{}`", clip(key, 60));
        Finding {
            help_if_shared,
            is_pedantic,
            ..Finding::new(page.at(pair.key.span), message, help).about(key)
        }
    };
    unknown.into_iter().map(describe).collect()
}

fn declaration(key: &str) -> String {
    format!(
        "add `{}` under `[keys]` in skillkit.toml",
        key_declaration(&clip(key, 60))
    )
}

fn known<'a>(skill: &'a Skill, catalog: &'a Catalog) -> Vec<&'a str> {
    let of_profile = CATALOG_KEYS
        .into_iter()
        .filter(|_| skill.profile == Profile::Catalog);
    // `owner.team` makes `owner` known.
    let declared = catalog
        .config
        .settings
        .keys
        .keys()
        .flat_map(|key| [key.as_str(), key.split('.').next().unwrap_or(key)]);
    // A copy keeps the keys of all hosts that read its folder.
    let shares_folder =
        |host: &Host| skill.is_copy() && catalog.skills_folder_of(skill, *host).is_some();
    let of_sharers = Host::ALL
        .into_iter()
        .filter(shares_folder)
        .flat_map(|host| host.facts().keys)
        .copied();
    let of_hosts = known_keys(catalog.hosts_of(skill))
        .chain(of_sharers)
        .map(|key| key.name);
    of_hosts
        .chain(of_profile)
        .chain(["version"])
        .chain(declared)
        .collect()
}

fn pairs(skill: &Skill) -> &[Pair] {
    skill
        .definition
        .page()
        .and_then(|page| page.frontmatter.as_ref().ok())
        .map_or(&[], |frontmatter| &frontmatter.pairs)
}

/// The keys of `skill` that are not known, and the known ones that it lacks.
fn mismatch<'a>(skill: &'a Skill, catalog: &'a Catalog) -> (Vec<&'a Pair>, Vec<&'a str>) {
    let mut known = known(skill, catalog);
    let (present, unknown): (Vec<&Pair>, Vec<&Pair>) = pairs(skill)
        .iter()
        .partition(|pair| known.contains(&pair.name()));
    known.retain(|key| !present.iter().any(|pair| pair.name() == *key));
    (unknown, known)
}

fn readers(key: &str) -> impl Iterator<Item = Host> {
    Host::ALL
        .into_iter()
        .filter(move |host| host.facts().reads(key))
}

fn slip_for<'a>(pair: &Pair, absent: &[&'a str]) -> Option<&'a str> {
    let key = pair.name();
    // An abbreviation is a slip however short it is.
    let candidates = absent.iter().copied();
    let meant = nearest(
        key,
        candidates.filter(|known| key.len() <= known.len() + MAX_SLIP_LENGTH),
    )?;
    // A key of some host's agents came with the text, so `mode` is not short for `model`.
    let forms = Host::ALL.iter().flat_map(|host| host.facts().parts.pages);
    let mut of_other_files = forms.flat_map(|form| form.strict_keys.iter().chain(form.keys));
    let is_word_of_its_own =
        meant.starts_with(key) && of_other_files.any(|other| other.name == key);
    // A map under `effect` is no misspelt `effort`, which takes one word. A hint in brackets is read as a list.
    let is_collection = !pair.value.pairs().is_empty()
        || (pair.value.items().len() > 1 && meant != "argument-hint");
    let refuses_it = |known: Key| known.name == meant && !known.schema.has_type_of(&pair.value);
    let has_other_shape = is_collection && known_keys(&Host::ALL).any(refuses_it);
    (!is_word_of_its_own && !has_other_shape).then_some(meant)
}
