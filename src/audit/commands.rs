//! The commands that a report tells its reader to run.
//!
//! Each carries the audit's own path and flags. Under another profile or other hosts it would find, and fix, other
//! things than the report promised.

use std::path::Path;

use crate::{
    check::Diagnostic, config::Flags, hosts::Host, source::paths, text::phrasing::shell_word,
};

pub struct Commands {
    /// Each part starts with a space, or is empty.
    path: String,
    flags: String,
    /// The part of `flags` that chooses the rules, whatever the hosts.
    rules: String,
}

impl Commands {
    pub fn new(path: &Path, flags: &Flags, since: Option<&str>) -> Self {
        let mut rules = match flags.profile {
            Some(profile) => format!(" --profile {}", profile.name()),
            None => String::new(),
        };
        if flags.is_isolated {
            rules += " --isolated";
        }
        let mut typed = rules.clone() + &host_flag(&flags.hosts);
        if let Some(revision) = since {
            typed += &format!(" --since {}", shell_word(revision));
        }
        let path = match path.to_string_lossy().as_ref() {
            "." => String::new(),
            other => format!(" {}", path_argument(other)),
        };
        Self {
            path,
            flags: typed,
            rules,
        }
    }

    /// The audit itself.
    pub fn audit(&self) -> String {
        self.with_flags("skillkit audit")
    }

    pub fn fix(&self) -> String {
        self.with_flags("skillkit validate --fix")
    }

    /// `command`, which is `validate` or `audit` with any flags of its own, for one host.
    pub fn for_host(&self, command: &str, host: Host) -> String {
        format!(
            "skillkit {command}{}{}{}",
            self.path,
            self.rules,
            host_flag(&[host])
        )
    }

    /// Installs the catalog at `root` in its own project. `install` takes both from the working folder.
    pub fn install(root: &Path, hosts: &[Host]) -> String {
        let install = format!("skillkit install{}", host_flag(hosts));
        match paths::display(root).as_str() {
            "." => install,
            other => format!("cd {} && {install}", path_argument(other)),
        }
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

fn host_flag(hosts: &[Host]) -> String {
    if hosts.is_empty() {
        return String::new();
    }
    let names: Vec<String> = hosts.iter().map(|host| host.name()).collect();
    format!(" --host {}", names.join(","))
}

fn path_argument(path: &str) -> String {
    if path.starts_with('-') {
        shell_word(&format!("./{path}"))
    } else {
        shell_word(path)
    }
}
