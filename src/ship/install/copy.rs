//! A skill as `install` would write it.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{home::Home, site::Site};
use crate::{
    catalog::{Skill, Slot, installed::Installed},
    hosts::Host,
    ship::{
        hazards::Hazards,
        item::Item,
        links::LostLink,
        loading::Loading,
        portable::{self, PortableTarget},
        source::Source,
        update::NewFile,
    },
    source::paths,
};

pub struct NewCopy {
    pub files: BTreeMap<String, NewFile>,
    pub prompt: Option<NewFile>,
    pub lost_links: Vec<LostLink>,
    pub hazards: Hazards,
    /// Why a host that it is for would not load it.
    pub drops: Vec<String>,
}

impl NewCopy {
    pub fn of(
        source: &Source,
        skill: &Skill,
        hosts: &[Host],
        home: &Home,
        site: &Site<'_>,
    ) -> Result<Self> {
        let mut contents = source.contents(skill, source.top(), &home.folder)?;
        let mut hazards = Hazards::of(source, skill, &contents)?;
        let folder = home.folder.join(&skill.name);
        let target = PortableTarget {
            folder: &folder,
            readers: &home.readers,
            locate_outside: &|path| site.locate(path),
        };
        let mut lost_links = portable::convert(source, skill, &mut contents, &target);
        hazards.warnings.extend(portable::keep_meaning(
            source,
            skill,
            &mut contents,
            &home.readers,
            hosts,
        ));
        let Loading { drops, misreadings } = Loading::of(source, skill, &contents, hosts)?;
        hazards.warnings.extend(misreadings);
        let prompt = site.prompt_text(skill, &mut lost_links).map(Item::plain);
        if let Some(prompt) = &prompt {
            hazards.look_for_credentials(source, skill.prompt.path(), prompt)?;
        }
        Ok(Self {
            files: contents
                .into_iter()
                .map(|(path, item)| Ok((path, NewFile::of(item)?)))
                .collect::<Result<_>>()?,
            prompt: prompt.map(NewFile::of).transpose()?,
            lost_links,
            hazards,
            drops,
        })
    }

    pub fn file_digests(&self) -> BTreeMap<String, String> {
        self.files
            .iter()
            .map(|(path, file)| (path.clone(), file.digests.of_text.clone()))
            .collect()
    }

    pub fn prompt_digest(&self) -> Option<String> {
        self.prompt
            .as_ref()
            .map(|file| file.digests.of_text.clone())
    }

    pub fn is_same_as(&self, copy: &Installed) -> bool {
        self.file_digests() == copy.files && self.prompt_digest() == copy.prompt
    }
}

/// The first of `others` that a page of `skill` links to. A skill whose files cannot be read links to none.
pub fn first_linked<'a>(
    source: &Source,
    skill: &Skill,
    home: &Home,
    others: &[&'a Skill],
) -> Option<&'a Skill> {
    let contents = source.contents(skill, source.top(), &home.folder).ok()?;
    let pages = contents.keys().filter(|name| paths::is_markdown(name));
    let pages: Vec<Slot> = pages
        .map(|name| {
            Slot::load(
                &source.catalog.files,
                &paths::normalize(&skill.folder.join(name)),
            )
        })
        .collect();
    let mut outside = pages
        .iter()
        .chain([&skill.prompt])
        .flat_map(Slot::links)
        .filter(|path| !path.starts_with(&skill.folder));
    outside.find_map(|path| {
        others
            .iter()
            .copied()
            .find(|other| path.starts_with(&other.folder) || path == other.prompt.path())
    })
}
