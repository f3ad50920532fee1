//! What each host's loader makes of a skill. [`verdict`] is the one way to ask.
//!
//! Each host's file follows its loader step by step: which folders it enters, how it decodes SKILL.md, where it cuts
//! the frontmatter out, which YAML it accepts, and which values it insists on. `fixtures/hosts/probes.tsv` records
//! what the real hosts do, and holds these models to it.

pub mod dialect;
mod fault;
mod location;
pub mod meant;
mod refusals;
mod skill_file;

use std::sync::Arc;

use serde::Serialize;

pub use fault::{Fault, LoadResult, Loaded, Subject};
pub use location::Location;
pub use skill_file::{SkillFile, Storage, between_lines, without_line_end};

use super::Host;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    /// The host lists the skill with the description that its author meant, cut at most to the host's stated length.
    Loads,
    /// It lists the skill with no description, or with other text.
    Misread,
    /// It does not list the skill.
    Dropped,
}

#[derive(Clone, Debug)]
pub struct LoadVerdict {
    pub fate: Fate,
    /// Each would bring that fate about by itself. Empty when the skill loads.
    pub faults: Vec<Fault>,
    /// The description as the host reads it.
    pub description: Option<Arc<str>>,
}

impl Fate {
    pub fn name(self) -> &'static str {
        match self {
            Self::Loads => "loads",
            Self::Misread => "misread",
            Self::Dropped => "dropped",
        }
    }
}

impl LoadVerdict {
    /// For a skill whose SKILL.md is not there, or cannot be opened.
    pub fn without_file() -> Self {
        let fault = Fault::new(
            Subject::File,
            "SKILL.md is missing or cannot be read",
            "restore SKILL.md",
        );
        Self {
            fate: Fate::Dropped,
            faults: vec![fault],
            description: None,
        }
    }

    /// Why the skill does not load, as a clause: "`allowed-tools` is empty".
    pub fn reason(&self) -> String {
        self.faults
            .iter()
            .map(|fault| fault.reason.as_str())
            .collect::<Vec<_>>()
            .join("; ")
    }
}

/// Whether `host` loads, misreads or drops the skill that has this `file` in this `location`, and why.
pub fn verdict(host: Host, file: &SkillFile<'_>, location: &Location<'_>) -> LoadVerdict {
    let loading = (host.facts().load)(file, &location.folder_name());
    let mut faults = Vec::from_iter(location.fault(&host.facts().search));
    match loading {
        Ok(loaded) if faults.is_empty() => {
            let description = match &loaded {
                Loaded::With { description, .. } => Some(Arc::clone(description)),
                Loaded::Without(_) => None,
            };
            faults.extend(misreading(file, loaded));
            let fate = if faults.is_empty() {
                Fate::Loads
            } else {
                Fate::Misread
            };
            return LoadVerdict {
                fate,
                faults,
                description,
            };
        }
        Ok(_) => {}
        Err(refusals) => faults.extend(refusals),
    }
    LoadVerdict {
        fate: Fate::Dropped,
        faults,
        description: None,
    }
}

fn misreading(file: &SkillFile<'_>, loaded: Loaded) -> Option<Fault> {
    match loaded {
        Loaded::Without(fault) => Some(fault),
        Loaded::With {
            description,
            suspect,
        } => {
            let fault = meant::difference(file, &description)?;
            Some(suspect.unwrap_or(fault))
        }
    }
}
