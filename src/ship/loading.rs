//! What the hosts' loaders make of a skill in the form in which it is shipped, which mends some faults of its source.

use anyhow::Result;

use super::{contents::Contents, source::Source};
use crate::{
    catalog::{SKILL_FILE, Skill},
    hosts::{Fate, Host, LoadVerdict, Location, SkillFile, verdict},
    source::paths,
    text::phrasing::series,
};

/// Each is a sentence that names the hosts, the file and the reason.
#[derive(Default)]
pub struct Loading {
    pub drops: Vec<String>,
    pub misreadings: Vec<String>,
}

impl Loading {
    pub fn of(source: &Source, skill: &Skill, contents: &Contents, hosts: &[Host]) -> Result<Self> {
        let name = paths::name(skill.definition.path());
        let bytes = contents.get(&*name).map(|item| item.bytes()).transpose()?;
        let file = bytes.as_deref().map(SkillFile::from_bytes);
        let location = Location {
            is_file_miscased: name != SKILL_FILE,
            ..Location::installed(&skill.name)
        };
        let mut outcomes: Vec<((Fate, String), Vec<&str>)> = Vec::new();
        for &host in hosts {
            let verdict = file
                .as_ref()
                .map_or_else(LoadVerdict::without_file, |file| {
                    verdict(host, file, &location)
                });
            let (outcome, title) = ((verdict.fate, verdict.reason()), host.facts().title);
            match outcomes.iter_mut().find(|(known, _)| *known == outcome) {
                Some((_, titles)) => titles.push(title),
                None => outcomes.push((outcome, vec![title])),
            }
        }
        let (mut loading, path) = (Self::default(), source.display(skill.definition.path()));
        for ((fate, reason), titles) in outcomes {
            let titles = series(titles, "and");
            match fate {
                Fate::Loads => {}
                Fate::Misread => loading
                    .misreadings
                    .push(format!("{titles} would misread `{path}` ({reason})")),
                Fate::Dropped => loading
                    .drops
                    .push(format!("{titles} would not load `{path}` ({reason})")),
            }
        }
        Ok(loading)
    }
}
