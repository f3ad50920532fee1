//! What a command is about to do, and what it has to say.

use std::path::PathBuf;

use serde::Serialize;

use super::Abilities;
use crate::change::Plan;

pub struct Shipment {
    pub plan: Plan,
    /// The hosts' folders of skills, or the folder of archives.
    pub folders: Vec<PathBuf>,
    pub skills: Vec<Shipped>,
    pub remarks: Remarks,
}

#[derive(Default)]
pub struct Remarks {
    /// Parts of the job that could not be done, while the rest could.
    pub errors: Vec<String>,
    /// Where the result may not work as its source does.
    pub warnings: Vec<String>,
    /// What the user may want to do next.
    pub notes: Vec<String>,
}

pub struct Shipped {
    pub name: String,
    /// The copy's folder, or the archive.
    pub path: PathBuf,
    pub change: ShippedChange,
    /// The name that the skill had, if this copy takes the place of that one.
    pub replaces: Option<String>,
    /// For a skill from outside the project: what it can do, or after an update what it could not do before.
    pub abilities: Option<Abilities>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ShippedChange {
    Created,
    Updated,
    Removed,
    Unchanged,
    /// The skill itself is where its copy would go.
    InPlace,
}

impl Shipped {
    pub(super) fn new(name: &str, path: PathBuf, change: ShippedChange) -> Self {
        Self {
            name: name.to_owned(),
            path,
            change,
            replaces: None,
            abilities: None,
        }
    }
}

impl ShippedChange {
    pub(super) fn of(was_there: bool, has_steps: bool) -> Self {
        match (was_there, has_steps) {
            (false, _) => Self::Created,
            (true, true) => Self::Updated,
            (true, false) => Self::Unchanged,
        }
    }
}
