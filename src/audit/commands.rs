//! The commands that a report tells its reader to run.
//!
//! Each carries the audit's own path and flags. Under another profile or other hosts it would find, and fix, other
//! things than the report promised.

use std::path::Path;

use clap::ValueEnum;

use crate::{check::Diagnostic, config::Flags, source::paths, text::phrasing::shell_word};

pub struct Commands {
    /// Each part starts with a space, or is empty.
    path: String,
    flags: String,
}

impl Commands {
    pub fn new(path: &Path, flags: &Flags, since: Option<&str>) -> Self {
        let mut typed = String::new();
        if let Some(profile) = flags.profile.and_then(|it| it.to_possible_value()) {
            typed += &format!(" --profile {}", profile.get_name());
        }
        if !flags.hosts.is_empty() {
            let names: Vec<String> = flags.hosts.iter().map(|host| host.name()).collect();
            typed += &format!(" --host {}", names.join(","));
        }
        if let Some(revision) = since {
            typed += &format!(" --since {}", shell_word(revision));
        }
        let path = match path.to_string_lossy().as_ref() {
            "." => String::new(),
            other => format!(" {}", path_argument(other)),
        };
        Self { path, flags: typed }
    }

    /// The audit itself.
    pub fn audit(&self) -> String {
        self.with_flags("skillkit audit")
    }

    pub fn fix(&self) -> String {
        self.with_flags("skillkit validate --fix")
    }

    fn with_flags(&self, command: &str) -> String {
        format!("{command}{}{}", self.path, self.flags)
    }

    /// Completes each command that the help of `found` has in backticks. Rules write them as if for the working folder.
    pub(super) fn complete_help(&self, found: &mut Diagnostic) {
        if !found.finding.help.contains("`skillkit ") {
            return;
        }
        let pieces = found.finding.help.split('`');
        let pieces: Vec<String> = pieces.map(|piece| self.completed(piece, found)).collect();
        found.finding.help = pieces.join("`");
    }

    fn completed(&self, piece: &str, found: &Diagnostic) -> String {
        let words: Vec<&str> = piece.split(' ').collect();
        match (&words[..], &found.skill) {
            (["skillkit", "validate" | "audit", ..], _) => self.with_flags(piece),
            (["skillkit", "sync", ..], _) => format!("{piece}{}", self.path),
            // `move` looks for a name only in the catalog of the working folder.
            (["skillkit", "move", name, rest @ ..], Some(skill))
                if *name == skill.name() && !self.path.is_empty() =>
            {
                let folder = path_argument(&paths::display(skill.folder()));
                format!("skillkit move {folder} {}", rest.join(" "))
            }
            _ => piece.to_owned(),
        }
    }
}

fn path_argument(path: &str) -> String {
    if path.starts_with('-') {
        shell_word(&format!("./{path}"))
    } else {
        shell_word(path)
    }
}
