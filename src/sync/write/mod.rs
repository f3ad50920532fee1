//! The edits that bring one of a skill's files into line with another. `sync`, `--fix` and the editor all write these.

mod declared;
pub mod gathered;
pub mod limitations;
pub mod markup;
mod platforms;
pub mod purpose;
mod reword;
pub mod values;

use declared::DeclaredList;

use super::{Side, Topic};
use crate::{
    catalog::{Skill, neutral_terms::paired},
    change::Edit,
    config::Settings,
};

/// One change to one place. It finds that place by its text, so it still holds after other changes to the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replacement {
    pub topic: Topic,
    /// Where the edit was made.
    pub from: Side,
    pub to: Side,
    /// `None` where an entry is added.
    pub old: Option<String>,
    /// `None` where one is removed.
    pub new: Option<String>,
}

impl Replacement {
    /// The edits to the page of `to`. `None` where it would take more than the old words with it.
    pub fn edits(&self, skill: &Skill, settings: &Settings) -> Option<Vec<Edit>> {
        let (side, page) = (self.to, self.to.page(skill)?);
        let (old, new) = (self.old.as_deref(), self.new.as_deref());
        let edit = match (self.topic, old, new) {
            (Topic::Purpose, ..) => {
                purpose::replace(skill, side, old?, new.unwrap_or_default(), settings)
            }
            (Topic::Shortcut, ..) => {
                return Some(values::replace_shortcut(skill, page, side, old?, new?));
            }
            (Topic::Category | Topic::Tier, ..) => {
                return Some(values::replace(page, side, self.topic.name(), old?, new?));
            }
            (Topic::Limitations, None, _)
                if limitations::is_listed(skill, side, new?, settings) =>
            {
                // The section that an earlier entry brought with it has this one already.
                return Some(Vec::new());
            }
            (Topic::Limitations, None, _) => {
                Some(limitations::add(skill, side, new?, settings)?.edit)
            }
            (Topic::Limitations, Some(old), None) => limitations::remove(skill, side, old),
            (Topic::Limitations, Some(old), Some(new)) => {
                limitations::replace(skill, side, old, new, settings)
            }
            (Topic::Platforms, Some(id), _) if side == Side::Readme => {
                platforms::remove(page, id, settings)
            }
            (Topic::Platforms, None, _) if side == Side::Readme => {
                platforms::add(page, new?, settings)
            }
            (Topic::Platforms, ..) => {
                let items = &skill.metadata.as_ref()?.platforms.get()?.value;
                let list = DeclaredList {
                    page,
                    key: "platforms",
                    items,
                };
                old.map_or_else(|| list.add(new?), |id| list.remove(id))
            }
        };
        Some(vec![edit?])
    }
}

/// `new`, which takes the place of `old` on `side`, without a term that V-07 would report there and did not before.
fn with_neutral_terms(
    skill: &Skill,
    side: Side,
    old: &str,
    new: &str,
    settings: &Settings,
) -> String {
    if side == Side::Frontmatter || paired(old, skill, settings) != old {
        new.to_owned()
    } else {
        paired(new, skill, settings)
    }
}
