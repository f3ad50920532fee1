use serde::{Deserialize, Serialize};

use crate::catalog::{Page, Skill};

/// One of the places where a skill says something about itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Frontmatter,
    /// Of SKILL.md.
    Body,
    Readme,
    Prompt,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::Frontmatter, Self::Body, Self::Readme, Self::Prompt];

    pub fn title(self) -> &'static str {
        match self {
            Self::Frontmatter => "SKILL.md",
            Self::Body => "the body of SKILL.md",
            Self::Readme => "the README",
            Self::Prompt => "the prompt file",
        }
    }

    pub fn page(self, skill: &Skill) -> Option<&Page> {
        match self {
            Self::Frontmatter | Self::Body => skill.definition.page(),
            Self::Readme => skill.readme().map(|readme| readme.0),
            Self::Prompt => skill.prompt(),
        }
    }
}

/// The README and the prompt file, with what messages call them.
pub fn companions(skill: &Skill) -> impl Iterator<Item = (&Page, &'static str)> {
    [Side::Readme, Side::Prompt]
        .into_iter()
        .filter_map(|side| Some((side.page(skill)?, side.title())))
}
