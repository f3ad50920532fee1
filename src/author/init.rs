//! `skillkit init`: a `skillkit.toml` that suits the project, and a place for the index.

use std::{collections::BTreeMap, path::Path};

use anyhow::Result;
use clap::ValueEnum;

use super::WantedReach;
use crate::{
    catalog::{CATALOG_KEYS, Catalog, README_FILE, Scope, Skill, Slot, index},
    change::{Edit, Plan, apply_edits},
    check::MIN_SHARED,
    config::{CONFIG_FILE, Flags, Profile, key_declaration},
    hosts::Host,
    rules,
    source::{Encoding, Files, SourceFile, Span, paths},
    sync::index::IndexRecord,
    syntax::{Document, markdown::escape},
    text::phrasing::counted,
};

pub struct Setup {
    pub plan: Plan,
    /// What was left alone, and why.
    pub notes: Vec<String>,
    /// `None` while there are no skills.
    pub reach: Option<WantedReach>,
    /// To be saved once the plan is written.
    pub index_record: Option<IndexRecord>,
}

/// Plans whatever the catalog in the working folder still lacks.
pub fn init(flags: &Flags, wants_index: bool) -> Result<Setup> {
    let files = Files::default();
    let catalog = Catalog::load(
        &files,
        Scope::within_project(&files, Path::new("."))?.whole(),
        flags,
    )?;
    // Above a lone skill is a folder that may be anything, and no place for our files.
    let root = if catalog.scope.covers(catalog.root()) {
        catalog.root()
    } else {
        &catalog.scope.named[0]
    };
    let mut setup = Setup {
        plan: Plan::new(root),
        notes: Vec::new(),
        reach: None,
        index_record: None,
    };
    let mut chosen_hosts = catalog.config.settings.hosts.clone();
    let config = root.join(CONFIG_FILE);
    if files.kind(&config).is_some() {
        setup.notes.push(format!(
            "`{}` already exists, and is left as it is",
            paths::display(&config)
        ));
    } else {
        let profile = flags.profile.unwrap_or_else(|| likely_profile(&catalog));
        let hosts = if flags.hosts.is_empty() {
            likely_hosts(&files, &catalog, profile)
        } else {
            flags.hosts.clone()
        };
        setup.plan.create(
            config,
            config_text(profile, &hosts) + &widespread_keys(&catalog, profile),
        );
        chosen_hosts = Some(hosts);
    }
    if catalog.own_skills().next().is_some() {
        let skills = catalog
            .own_skills()
            .filter(|skill| catalog.enclosing_skill(skill).is_none());
        setup.reach = Some(WantedReach::of(&catalog, skills, chosen_hosts.as_deref()));
    }
    // The README of a repository that is one skill is that skill's own.
    if wants_index && catalog.skill_in(root).is_none() {
        add_index(&files, &catalog, &mut setup)?;
    }
    Ok(setup)
}

/// `catalog`, unless the skills show no sign of its keys or its other two files.
fn likely_profile(catalog: &Catalog) -> Profile {
    let has_companion = |skill: &&Skill| {
        skill.prompt().is_some()
            || skill
                .readme()
                .is_some_and(|readme| readme.triggers().is_some())
    };
    let has_keys = |skill: &&Skill| {
        skill
            .metadata
            .as_ref()
            .is_some_and(|metadata| metadata.has_catalog_keys())
    };
    let adopters = catalog
        .skills
        .iter()
        .filter(|skill| has_keys(skill) || has_companion(skill))
        .count();
    if adopters * 2 >= catalog.skills.len() {
        Profile::Catalog
    } else {
        Profile::Standard
    }
}

/// The hosts whose files are in the project, or whose own keys its skills use.
fn likely_hosts(files: &Files, catalog: &Catalog, profile: Profile) -> Vec<Host> {
    let has_files = |host: Host| {
        host.facts()
            .signs
            .iter()
            .any(|sign| files.kind(&catalog.root().join(sign)).is_some())
    };
    let is_sole_reader = |host: Host, key: &str| {
        Host::STANDARD
            .into_iter()
            .filter(|other| other.facts().reads(key))
            .eq([host])
    };
    let has_keys = |host: Host| {
        let frontmatters = catalog
            .skills
            .iter()
            .filter_map(|skill| skill.definition.page()?.frontmatter.as_ref().ok());
        frontmatters
            .flat_map(|frontmatter| frontmatter.pairs.iter())
            .any(|pair| is_sole_reader(host, pair.name()))
    };
    let is_usual = |host: Host| match profile {
        Profile::Catalog => profile.default_hosts().contains(&host),
        Profile::Standard => {
            Host::STANDARD.contains(&host) && !Host::STANDARD.into_iter().any(has_files)
        }
    };
    Host::ALL
        .into_iter()
        .filter(|&host| is_usual(host) || has_files(host) || has_keys(host))
        .collect()
}

fn config_text(profile: Profile, hosts: &[Host]) -> String {
    let hosts: Vec<String> = hosts.iter().map(quoted).collect();
    format!(
        "# Settings for skillkit. Every key is optional.\n\n\
         # \"catalog\": SKILL.md, a README and a prompt file for each skill.\n\
         # \"standard\": plain Agent Skills, SKILL.md alone.\n\
         profile = {}\n\n\
         # The hosts that must load the skills: {}.\n\
         hosts = [{}]\n\n\
         # Paths not to search, written as in .gitignore.\n\
         # exclude = [\"drafts/\"]\n\n\
         # A rule's level: off, advice, warning or error. `skillkit rules` lists them.\n\
         # [rules]\n\
         # link-leaves-skill = \"off\"\n",
        quoted(&profile),
        Host::ALL.map(Host::name).join(", "),
        hosts.join(", ")
    )
}

/// A `[keys]` table of the keys that many skills have and no host reads.
fn widespread_keys(catalog: &Catalog, profile: Profile) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for skill in catalog.own_skills() {
        let pairs = skill
            .definition
            .page()
            .and_then(|page| page.frontmatter.as_ref().ok())
            .into_iter();
        // The skills were read before the profile was chosen.
        let of_other_profile = pairs
            .flat_map(|frontmatter| frontmatter.pairs.iter())
            .map(|pair| pair.name());
        let of_other_profile =
            of_other_profile.filter(|key| profile != skill.profile && CATALOG_KEYS.contains(key));
        rules::own_keys(skill, catalog)
            .chain(of_other_profile)
            .for_each(|key| *counts.entry(key).or_default() += 1);
    }
    let widespread = counts.into_iter().filter(|&(_, count)| count >= MIN_SHARED);
    let lines: String = widespread
        .map(|(key, count)| format!("{}  # {}\n", key_declaration(key), counted(count, "skill")))
        .collect();
    if lines.is_empty() {
        return lines;
    }
    format!(
        "\n# Frontmatter keys of this catalog's own. Remove a line to have the key reported, or say what it must hold:\n\
         # {{ required = true, values = [\"low\", \"high\"] }}, or {{ type = \"list\" }}.\n\
         [keys]\n{lines}"
    )
}

fn quoted(value: &impl ValueEnum) -> String {
    value
        .to_possible_value()
        .map(|value| format!("\"{}\"", value.get_name()))
        .unwrap_or_default()
}

/// Adds the index to the root README, or to `skills/README.md` if only that exists, unless either has one.
fn add_index(files: &Files, catalog: &Catalog, setup: &mut Setup) -> Result<()> {
    let readmes = index::readmes(files, catalog.root()).map(|path| {
        path.filter(|path| catalog.skill_in(paths::parent(path)).is_none())
            .map(|path| Slot::load(files, &path))
    });
    let readmes = || readmes.iter().flatten();
    if let Some(page) = readmes()
        .filter_map(Slot::page)
        .find(|page| index::markers(page).is_some())
    {
        setup.notes.push(format!(
            "`{}` already has the index",
            paths::display(page.path())
        ));
        return Ok(());
    }
    setup.index_record = Some(IndexRecord::of(catalog));
    match readmes().next() {
        Some(Slot::Present(page)) => {
            let text = with_index(catalog, page);
            let edited = Document::parse(SourceFile::new(
                page.path().to_owned(),
                text,
                page.file.encoding,
            ));
            match edited.ok().filter(|edited| index::markers(edited).is_some()) {
                Some(edited) => setup.plan.replace(&page.file, &edited.file.text),
                None => setup.notes.push(format!(
                    "`{}` ends inside a code block or comment, so it got no index; close that, and run this again",
                    paths::display(page.path())
                )),
            }
        }
        Some(Slot::Unreadable(path, error)) => {
            anyhow::bail!("`{}` {error}; {}", paths::display(path), error.help())
        }
        Some(Slot::Missing(_)) | None => {
            let (path, title) = (
                catalog.root().join(README_FILE),
                format!("# {}\n", escape(&paths::name(catalog.root()))),
            );
            let blank = Document::parse(SourceFile::new(path.clone(), title, Encoding::Utf8))?;
            setup.plan.create(path, with_index(catalog, &blank));
        }
    }
    Ok(())
}

fn with_index(catalog: &Catalog, readme: &Document) -> String {
    let text = &readme.file.text;
    let line_ends = text[text.trim_end_matches(['\r', '\n']).len()..]
        .matches(readme.file.line_end())
        .count();
    let gap = if text.is_empty() {
        String::new()
    } else {
        "\n".repeat(2_usize.saturating_sub(line_ends))
    };
    let section = format!(
        "{gap}## Skill index\n\n{}{}{}\n",
        index::START,
        index::IndexTable::of(catalog, readme).render(|_| true),
        index::END
    );
    apply_edits(
        &readme.file,
        vec![Edit::replace(Span::empty(text.len()), section)],
    )
}
