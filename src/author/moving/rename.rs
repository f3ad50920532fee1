//! A skill's new name, in its frontmatter, its titles and its slash command.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashSet;

use super::{StaleMention, destinations::host_folders, draft_of};
use crate::{
    author::{
        naming,
        relink::{RelinkedPage, Relocation, whole_names},
    },
    catalog::{Catalog, Page, Skill, Slot, prompt_path},
    change::{Edit, KeyLevel, Keys, NewValue},
    config::Profile,
    source::{Span, paths},
    sync::{SlashCall, calls},
    syntax::{Document, yaml},
    text::phrasing::series,
};

pub struct Rename<'a> {
    skill: &'a Skill,
    /// The folder's name, and `name` where that differs.
    old: Vec<&'a str>,
    new: String,
    /// False where another skill has the same name, and the prompt file is that one's.
    owns_prompt: bool,
    has_namesake: bool,
}

impl<'a> Rename<'a> {
    pub fn new(catalog: &'a Catalog, skill: &'a Skill, new: &str) -> Result<Self> {
        let is_other = |other: &&Skill| other.folder != skill.folder;
        // Copies follow one another to the new name.
        let is_unrelated = |other: &&Skill| is_other(other) && !catalog.are_twins(skill, other);
        let is_rival = |other: &&Skill| {
            is_unrelated(other) && catalog.namespace_of(other) == catalog.namespace_of(skill)
        };
        naming::check_name_is_free(catalog, new, is_rival)?;
        naming::check_shortcut_is_free(catalog, &format!("/{new}"), is_unrelated)?;
        let standing = catalog
            .pages
            .iter()
            .find(|slot| slot.path() == prompt_path(catalog.root(), new));
        // One that is already called by the new name, and links to the skill or to its copy, is its own.
        let leads_to_it = |link: &Path| {
            let linked = catalog.skill_around(link);
            link.starts_with(&skill.folder)
                || linked.is_some_and(|other| catalog.are_twins(skill, other))
        };
        let is_foreign = |slot: &&Slot| {
            !matches!(skill.prompt, Slot::Missing(_)) || !slot.links().any(leads_to_it)
        };
        let standing = standing.filter(is_foreign);
        if let Some(prompt) = standing {
            bail!(
                "`{}` already exists; remove it or choose another name",
                paths::display(prompt.path())
            );
        }
        let declared = skill
            .metadata
            .as_ref()
            .and_then(|metadata| metadata.name.text());
        // A `name` that was copied from another skill says nothing about this one.
        let is_own = |name: &&str| catalog.skills.iter().all(|other| other.name != *name);
        let has_namesake = catalog
            .skills
            .iter()
            .filter(is_other)
            .any(|other| other.name == skill.name);
        let links_here = skill.prompt().is_some_and(|page| {
            page.links
                .iter()
                .any(|link| link.path.starts_with(&skill.folder))
        });
        Ok(Self {
            old: [skill.name.as_str()]
                .into_iter()
                .chain(declared.filter(is_own))
                .collect(),
            new: new.to_owned(),
            owns_prompt: !matches!(skill.prompt, Slot::Missing(_)) && (!has_namesake || links_here),
            has_namesake,
            skill,
        })
    }

    pub fn prompt_move(&self, catalog: &Catalog) -> Option<(PathBuf, PathBuf)> {
        self.owns_prompt.then(|| {
            (
                self.skill.prompt.path().to_owned(),
                prompt_path(catalog.root(), &self.new),
            )
        })
    }

    /// A warning, where a host already has a command of the new name.
    pub fn shadowing(&self, catalog: &Catalog) -> Option<String> {
        let hosts = catalog
            .config
            .hosts()
            .iter()
            .map(|host| host.facts())
            .filter(|host| host.has_command(&self.new));
        let titles = series(hosts.map(|host| host.title), "and");
        let is_called_bare =
            self.skill.profile == Profile::Catalog || catalog.plugin_of(self.skill).is_none();
        (!titles.is_empty() && is_called_bare)
            .then(|| format!("`/{}` is a built-in command of {titles}", self.new))
    }

    pub fn edit(&self, catalog: &Catalog, drafts: &mut [RelinkedPage]) -> Result<()> {
        set_key(self.skill, "name", &self.new, catalog, drafts)?;
        let mut own = FxHashSet::default();
        for page in self.own_pages() {
            let draft = draft_of(drafts, page.path(), catalog)?;
            let mut edits = self.in_title(&draft.document);
            if page
                .string("name")
                .is_some_and(|(name, _)| self.old.contains(&name))
            {
                edits.extend(new_value(&draft.document, "name", &self.new, KeyLevel::Top));
            }
            edits.extend(self.commands(&draft.document, |_, _| true));
            draft.edit(edits);
            own.insert(draft.document.path().to_owned());
        }
        self.edit_plugin_calls(catalog, drafts);
        let is_shared = self.has_namesake
            || catalog
                .with_shortcut(&format!("/{}", self.skill.name))
                .any(|other| other.folder != self.skill.folder);
        if !is_shared {
            self.edit_elsewhere(
                catalog,
                drafts
                    .iter_mut()
                    .filter(|draft| !own.contains(draft.document.path())),
            );
        }
        Ok(())
    }

    /// `plugin:old` can mean nothing else, wherever it stands.
    fn edit_plugin_calls(&self, catalog: &Catalog, drafts: &mut [RelinkedPage]) {
        let Some(plugin) = catalog.plugin_of(self.skill) else {
            return;
        };
        let calls: Vec<String> = self
            .old
            .iter()
            .map(|old| format!("{}:{old}", plugin.name))
            .collect();
        for draft in drafts
            .iter_mut()
            .filter(|draft| is_ours_to_edit(catalog, draft.document.path()))
        {
            let found = calls
                .iter()
                .flat_map(|call| whole_names(&draft.document.file.text, call));
            let names = found.map(|at| Span::new(at.start + plugin.name.len() + 1, at.end));
            let edits: Vec<Edit> = names.map(|span| Edit::replace(span, &self.new)).collect();
            draft.edit(edits);
        }
    }

    /// Outside the skill's own files, `/health` may as well be a URL's path. It takes two signs to call it the command.
    fn edit_elsewhere<'d>(
        &self,
        catalog: &Catalog,
        drafts: impl Iterator<Item = &'d mut RelinkedPage>,
    ) {
        let slots = catalog
            .skills
            .iter()
            .flat_map(Skill::slots)
            .chain(&catalog.pages);
        let pages: FxHashSet<&Path> = slots.map(Slot::path).collect();
        for draft in drafts {
            let path = draft.document.path();
            if !is_ours_to_edit(catalog, path) {
                continue;
            }
            // An edit would make a copy that `install` made look changed by hand.
            if !pages.contains(path)
                && host_folders(catalog.root()).any(|folder| {
                    path.starts_with(&folder) && !self.skill.folder.starts_with(folder)
                })
            {
                continue;
            }
            let is_about_skills = pages.contains(path) || path.starts_with(&self.skill.folder);
            let edits = self.commands(&draft.document, |name, starts_code| {
                [is_about_skills, starts_code, name.contains('-')]
                    .into_iter()
                    .filter(|&sign| sign)
                    .count()
                    >= 2
            });
            draft.edit(edits);
        }
    }

    /// Edits for each call of `/old` that `is_meant` accepts, given the name and whether it starts inline code.
    fn commands(&self, document: &Document, is_meant: impl Fn(&str, bool) -> bool) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (old, call) in self.calls(document).filter(|(_, call)| call.is_certain) {
            if is_meant(old, document.file.text[..call.span.start].ends_with('`')) {
                edits.push(Edit::replace(
                    Span::new(call.span.start + 1, call.span.end),
                    &self.new,
                ));
            }
        }
        edits
    }

    /// Each `/old` in the skill's own files that may be a call or a path.
    pub fn doubtful_calls(&self, relocation: &Relocation) -> Vec<StaleMention> {
        let mut mentions = Vec::new();
        for page in self.own_pages() {
            for (old, call) in self.calls(page).filter(|(_, call)| !call.is_certain) {
                mentions.push(StaleMention {
                    path: relocation.new_path(page.path()),
                    line: page.file.line_of(call.span.start),
                    old: format!("/{old}"),
                    new: Some(format!("/{}", self.new)),
                });
            }
        }
        mentions
    }

    fn calls<'d>(&'d self, document: &'d Document) -> impl Iterator<Item = (&'d str, SlashCall)> {
        self.old.iter().flat_map(|&old| {
            let found = calls(document, &format!("/{old}"));
            found.into_iter().map(move |call| (old, call))
        })
    }

    fn own_pages(&self) -> impl Iterator<Item = &'a Page> {
        let count = if self.owns_prompt { 3 } else { 2 };
        self.skill
            .slots()
            .into_iter()
            .take(count)
            .filter_map(Slot::page)
    }

    /// A first heading that spells the name. "Diff summary" is the author's own title, and stays.
    fn in_title(&self, document: &Document) -> Vec<Edit> {
        let markdown = document.markdown();
        let Some(title) = markdown
            .blocks
            .iter()
            .find(|block| block.heading_level().is_some())
        else {
            return Vec::new();
        };
        let (source, text) = (document.file.slice(title.span), markdown.text(title));
        let spelt = self
            .old
            .iter()
            .filter(|old| text == **old || old.contains('-'));
        let found = spelt.flat_map(|old| whole_names(source, old));
        found
            .map(|at| Edit::replace(Span::from(at).shifted(title.span.start), &self.new))
            .collect()
    }
}

fn is_ours_to_edit(catalog: &Catalog, path: &Path) -> bool {
    path.starts_with(catalog.root())
        && !catalog
            .config
            .exclude
            .matched_path_or_any_parents(path, false)
            .is_ignore()
}

/// Gives `key` this value in the skill's SKILL.md.
pub fn set_key(
    skill: &Skill,
    key: &str,
    value: &str,
    catalog: &Catalog,
    drafts: &mut [RelinkedPage],
) -> Result<()> {
    let path = paths::display(skill.definition.path());
    let Some((page, metadata)) = skill.parsed() else {
        bail!(
            "`{path}` has no readable frontmatter to set `{key}` in; `skillkit validate` says why"
        );
    };
    let is_nested = key != "name"
        && page
            .frontmatter
            .as_ref()
            .is_ok_and(|frontmatter| frontmatter.get(key).is_none())
        && (metadata.is_portable
            || skill.profile == Profile::Standard
            || Keys::holding(page, key).is_some());
    let edit = new_value(
        page,
        key,
        value,
        if is_nested {
            KeyLevel::Metadata
        } else {
            KeyLevel::Top
        },
    );
    let edit = edit.with_context(|| {
        format!(
            "cannot set `{key}` in `{path}`, whose YAML shares it by an alias; write the value out"
        )
    })?;
    draft_of(drafts, page.path(), catalog)?.edit([edit]);
    Ok(())
}

/// Like [`Keys::set`], but a value that was in quotes stays in the same ones.
fn new_value(document: &Document, key: &str, value: &str, level: KeyLevel) -> Option<Edit> {
    let keys = Keys::at(document, level)?;
    let edit = keys.set(key, NewValue::Text(value))?;
    let Some(old) = keys.get(key).map(|pair| &pair.value) else {
        return Some(edit);
    };
    let written = document.file.slice(old.span);
    Some(match written.chars().next() {
        _ if old.as_str() == Some(value) => Edit::replace(old.span, written),
        Some('"') => Edit::replace(old.span, yaml::quote(value)),
        Some('\'') => Edit::replace(old.span, format!("'{}'", value.replace('\'', "''"))),
        _ => edit,
    })
}
