//! The list of skills that a host puts before its model in every session.
//!
//! Each host's file says what one skill's entry is, and how the entries are fitted into its budget. Sizes are in
//! characters, counted as that host counts them.

use std::{cmp::Ordering, path::Path};

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Host, loader::meant::typed_entry};
use crate::{
    source::{Encoding, Files, SourceFile, Span, paths},
    syntax::{
        Document,
        yaml::{self, Node},
    },
    text::phrasing::{counted, thousands},
};

pub struct ListingFacts {
    /// With the host's default model. `None` where it has none, or none is known.
    pub budget: Option<usize>,
    pub budget_depends_on_model: bool,
    /// The host's own skills that take room before a project's do, each with its size.
    pub(super) own_skills: &'static [(&'static str, usize)],
    /// Whether it lists every skill of one name. If not, a project's skill also replaces the host's own.
    pub(super) keeps_namesakes: bool,
    /// The order of two names.
    pub(super) order: fn(&str, &str) -> Ordering,
    pub(super) entry: fn(&LoadedSkill<'_>) -> ListingEntry,
    /// Writes the sorted entries within this much room, and marks those that lose something.
    pub(super) fit: fn(&mut [&mut ListingEntry], usize) -> String,
}

impl ListingFacts {
    /// Every skill in the form that the specification suggests, with no budget.
    pub(super) const UNLIMITED: Self = Self {
        budget: None,
        budget_depends_on_model: false,
        own_skills: &[],
        keeps_namesakes: false,
        order: str::cmp,
        entry: ListingEntry::with_location,
        fit: |entries, _| entries.iter().map(|entry| entry.text.as_str()).collect(),
    };
}

/// A skill that a host has loaded.
pub struct LoadedSkill<'a> {
    pub files: &'a Files,
    /// SKILL.md.
    pub document: &'a Document,
    /// As the host's loader read it.
    pub description: Option<&'a str>,
    /// The skill's folder as the host reaches it, and the skills folder that it lies below.
    pub folder: &'a Path,
    pub skills_folder: &'a Path,
    pub plugin: Option<&'a str>,
}

/// What a model is told of a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Listed {
    Described,
    Named,
    Absent,
}

/// Why a model is told less than a skill's name and description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    NoRoom,
    /// The skill asks for it.
    Hidden,
    HostSendsNames,
    NoDescription,
    SameName,
    Dropped,
}

#[derive(Clone, Debug)]
pub struct ListingEntry {
    /// What the model calls the skill.
    pub name: String,
    /// The entry where there is room for it, with its line end.
    pub(super) text: String,
    /// The size of that text, or 0 for a skill that is absent whatever the room.
    pub characters: usize,
    pub listed: Listed,
    pub omission: Option<Omission>,
}

#[derive(Debug)]
pub struct HostListing {
    pub host: Host,
    /// What the model gets, without the entries of the host's own skills.
    pub text: String,
    /// In the order in which they were given.
    pub entries: Vec<ListingEntry>,
    /// What the entries need, to be listed in full.
    pub characters: usize,
    /// What the host's own skills take of the budget first.
    pub own_characters: usize,
    pub budget: Option<usize>,
}

impl HostListing {
    /// Of two entries with one name, the earlier is kept where the host keeps only one.
    pub fn new(host: Host, mut entries: Vec<ListingEntry>, budget: Option<usize>) -> Self {
        let facts = &host.facts().listing;
        let mut names = FxHashSet::default();
        for entry in &mut entries {
            let competes = !facts.keeps_namesakes && entry.omission != Some(Omission::Dropped);
            if competes && !names.insert(entry.name.clone()) {
                *entry = ListingEntry::absent(&entry.name, Omission::SameName);
            }
        }
        let own_skills = facts
            .own_skills
            .iter()
            .filter(|(name, _)| !names.contains(*name));
        let own_characters = own_skills.map(|(_, size)| size).sum();
        let room = budget.map_or(usize::MAX, |budget| budget.saturating_sub(own_characters));
        let mut shown: Vec<&mut ListingEntry> = entries
            .iter_mut()
            .filter(|entry| entry.listed != Listed::Absent)
            .collect();
        shown.sort_by(|a, b| (facts.order)(&a.name, &b.name));
        Self {
            host,
            text: (facts.fit)(&mut shown, room),
            characters: entries.iter().map(|entry| entry.characters).sum(),
            own_characters,
            budget,
            entries,
        }
    }

    /// What all skills need, the host's own among them.
    pub fn needed(&self) -> usize {
        self.characters + self.own_characters
    }

    /// By how much it is over the budget, if it is.
    pub fn excess(&self) -> Option<usize> {
        let excess = self
            .needed()
            .saturating_sub(self.budget?)
            .min(self.characters);
        (excess > 0).then_some(excess)
    }

    /// How much of the budget it needs.
    pub fn percent(&self) -> Option<usize> {
        Some((self.needed() * 100).div_ceil(self.budget?.max(1)))
    }

    /// Whether the host sends descriptions at all, so that shorter ones would make room.
    pub fn has_descriptions(&self) -> bool {
        !self
            .entries
            .iter()
            .any(|entry| entry.omission == Some(Omission::HostSendsNames))
    }

    /// How many skills are only `listed` so for lack of room.
    pub fn crowded(&self, listed: Listed) -> usize {
        let is_crowded = |entry: &&ListingEntry| {
            entry.omission == Some(Omission::NoRoom) && entry.listed == listed
        };
        self.entries.iter().filter(is_crowded).count()
    }

    /// What the lack of room costs, if anything: "only names 3 skills and leaves out 2".
    pub fn loss(&self) -> Option<String> {
        match (self.crowded(Listed::Named), self.crowded(Listed::Absent)) {
            (0, 0) => None,
            (named, 0) => Some(format!("only names {}", counted(named, "skill"))),
            (0, absent) => Some(format!("leaves out {}", counted(absent, "skill"))),
            (named, absent) => Some(format!(
                "only names {} and leaves out {}",
                counted(named, "skill"),
                thousands(absent)
            )),
        }
    }
}

impl ListingEntry {
    pub fn of(host: Host, skill: &LoadedSkill<'_>) -> Self {
        let recovered = recovered_keys(host, skill);
        let document = recovered.as_ref().unwrap_or(skill.document);
        (host.facts().listing.entry)(&LoadedSkill { document, ..*skill })
    }

    pub fn absent(name: &str, omission: Omission) -> Self {
        Self {
            name: name.to_owned(),
            text: String::new(),
            characters: 0,
            listed: Listed::Absent,
            omission: Some(omission),
        }
    }

    /// An entry whose `text` holds `description`, measured as JavaScript measures a string.
    pub(super) fn new(name: &str, description: &str, text: String) -> Self {
        let is_blank = description.trim().is_empty();
        Self {
            name: name.to_owned(),
            characters: text.encode_utf16().count(),
            text,
            listed: if is_blank {
                Listed::Named
            } else {
                Listed::Described
            },
            omission: is_blank.then_some(Omission::NoDescription),
        }
    }

    /// The entry of the Agent Skills specification's reference library, with nothing escaped.
    pub(super) fn with_location(skill: &LoadedSkill<'_>) -> Self {
        let (name, description) = (skill.declared_name(), skill.description.unwrap_or_default());
        let location = skill.folder.join("SKILL.md");
        let text = format!(
            "  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n    \
             <location>{}</location>\n  </skill>\n",
            location.display()
        );
        Self::new(&name, description, text)
    }

    pub(super) fn crowd_out(&mut self, listed: Listed) {
        self.listed = listed;
        self.omission = Some(Omission::NoRoom);
    }
}

/// Where the host has got past YAML that is not valid, a SKILL.md of those of its keys that are valid by themselves.
fn recovered_keys(host: Host, skill: &LoadedSkill<'_>) -> Option<Document> {
    if skill.document.frontmatter.is_ok() || skill.description.is_none() {
        return None;
    }
    let keys = host.facts().keys.iter().map(|key| key.name).chain(["name"]);
    let mut entries: Vec<&str> = keys
        .filter_map(|key| typed_entry(&skill.document.file.text, key))
        .collect();
    entries.retain(|entry| yaml::parse(entry, Span::new(0, entry.len())).is_ok());
    let text = format!("---\n{}\n---\n", entries.join("\n"));
    Document::parse(SourceFile::new(
        skill.document.path().to_owned(),
        text,
        Encoding::Utf8,
    ))
    .ok()
}

/// JavaScript's `localeCompare`, for the characters that names have: `_`, `-`, digits, then letters in any case.
pub(super) fn dictionary_order(a: &str, b: &str) -> Ordering {
    fn rank(c: char) -> (bool, bool, char) {
        (c.is_alphanumeric(), c != '_', c.to_ascii_lowercase())
    }
    a.chars().map(rank).cmp(b.chars().map(rank))
}

impl LoadedSkill<'_> {
    pub(super) fn value_of(&self, key: &str) -> Option<&Node> {
        Some(&self.document.frontmatter.as_ref().ok()?.get(key)?.value)
    }

    /// Its `name`, or else its folder's.
    pub(super) fn declared_name(&self) -> String {
        let declared = self.value_of("name").filter(|name| !name.is_blank());
        match declared.and_then(Node::text) {
            Some(name) => name.trim().to_owned(),
            None => paths::name(self.folder).into_owned(),
        }
    }

    /// `name` after that of the skill's plugin, if it has one.
    pub(super) fn in_plugin(&self, name: &str) -> String {
        match self.plugin {
            Some(plugin) => format!("{plugin}:{name}"),
            None => name.to_owned(),
        }
    }

    pub(super) fn is_manual_only(&self) -> bool {
        self.value_of("disable-model-invocation")
            .and_then(Node::meant_bool)
            == Some(true)
    }

    /// The lines of the body that have text, from which some hosts make up a missing description.
    pub(super) fn body_lines(&self) -> impl Iterator<Item = &str> {
        self.document
            .body()
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
    }
}

impl Listed {
    pub fn name(self) -> &'static str {
        match self {
            Self::Described => "described",
            Self::Named => "named",
            Self::Absent => "absent",
        }
    }
}

impl Omission {
    /// A clause that names no host.
    pub fn reason(self) -> &'static str {
        match self {
            Self::NoRoom => "the listing is over its budget",
            Self::Hidden => "the skill asks not to be offered",
            Self::HostSendsNames => "the host sends no descriptions",
            Self::NoDescription => "the host finds no description",
            Self::SameName => "another skill has its name",
            Self::Dropped => "the host drops it",
        }
    }
}
