//! Whether a host comes across a skill at all.

use std::{borrow::Cow, ffi::OsStr, path::Path};

use super::{Fault, Subject};
use crate::{hosts::SearchFacts, source::paths};

/// Where a skill lies in a host's skills folder.
#[derive(Clone, Copy, Debug)]
pub struct Location<'a> {
    /// The skill's folder, from the skills folder down. Empty for a SKILL.md in the skills folder itself.
    pub folder: &'a Path,
    pub is_file_miscased: bool,
    pub is_file_symlink: bool,
    /// Whether a folder above this one, up to the skills folder, has a SKILL.md too.
    pub is_inside_skill: bool,
}

impl<'a> Location<'a> {
    /// As `install` places the skill `name`: a regular SKILL.md in a direct child of the skills folder.
    pub fn installed(name: &'a str) -> Self {
        Self {
            folder: Path::new(name),
            is_file_miscased: false,
            is_file_symlink: false,
            is_inside_skill: false,
        }
    }

    pub(in crate::hosts) fn folder_name(&self) -> Cow<'a, str> {
        paths::name(self.folder)
    }

    /// Whether a host that searches so comes across a SKILL.md here.
    pub fn is_found_by(&self, search: &SearchFacts) -> bool {
        self.fault(search).is_none()
    }

    pub(super) fn fault(&self, search: &SearchFacts) -> Option<Fault> {
        let depth = self.folder.iter().count();
        let is_hidden = |name: &&OsStr| name.as_encoded_bytes().starts_with(b".");
        let unseen = |subject, reason: String, help| Some(Fault::new(subject, reason, help));
        let move_up = "move the skill's folder directly into the skills folder";
        if self.is_file_miscased {
            unseen(
                Subject::FileName,
                "the file's name is not exactly `SKILL.md`".into(),
                "rename it to `SKILL.md`",
            )
        } else if self.is_inside_skill
            && !search.looks_inside_skills
            && search.depth.is_none_or(|_| depth > 1)
        {
            unseen(
                Subject::Depth,
                "this skill is nested in another".into(),
                move_up,
            )
        } else if depth == 0 && !search.reads_own_file {
            let reason = "SKILL.md is in the skills folder itself".into();
            unseen(
                Subject::FolderName,
                reason,
                "give the skill a folder of its own",
            )
        } else if search.depth.is_some_and(|deepest| depth > deepest) {
            unseen(
                Subject::Depth,
                format!("this skill is {depth} folders below the skills folder"),
                move_up,
            )
        } else if let Some(hidden) = self
            .folder
            .iter()
            .find(is_hidden)
            .filter(|_| !search.enters_hidden_folders)
        {
            unseen(
                Subject::FolderName,
                format!("the folder `{}` is hidden", hidden.display()),
                "take the dot off its name",
            )
        } else if let Some(name) = self
            .folder
            .iter()
            .find(|name| search.skips(&name.to_string_lossy()))
        {
            unseen(
                Subject::FolderName,
                format!("the folder name `{}` is reserved", name.display()),
                "rename the folder",
            )
        } else if self.is_file_symlink && !search.follows_file_symlink {
            let help = "make it a regular file, or link the whole folder instead";
            unseen(Subject::Symlink, "SKILL.md is a symlink".into(), help)
        } else {
            None
        }
    }
}
