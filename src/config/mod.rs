//! `skillkit.toml` and the profiles.

mod check;
mod file;
mod settings;
mod thresholds;
mod undecoded;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Result;
use clap::ValueEnum;
use ignore::gitignore::Gitignore;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use check::{Check, CheckDemand, Checks};
pub use file::{ConfigError, key_declaration};
use settings::Override;
pub use settings::{Closeness, Level, Settings};

use crate::{
    hosts::Host,
    source::{Files, Place, SourceFile, Span, paths},
};

pub const CONFIG_FILE: &str = "skillkit.toml";

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Profile {
    /// Three files a skill, with the catalog's keys; every rule applies
    #[default]
    Catalog,
    /// Plain Agent Skills: SKILL.md alone
    Standard,
}

impl Profile {
    pub fn name(self) -> &'static str {
        match self {
            Self::Catalog => "catalog",
            Self::Standard => "standard",
        }
    }

    pub fn default_hosts(self) -> &'static [Host] {
        match self {
            Self::Catalog => &[Host::Vscode, Host::Copilot],
            Self::Standard => &Host::STANDARD,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Advice,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Advice => "advice",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// What the command line says, which wins over the file.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub profile: Option<Profile>,
    pub hosts: Vec<Host>,
    /// Whether to ignore the settings file, and with it the baseline, and all suppression comments.
    pub is_isolated: bool,
}

/// A catalog's settings: the defaults, then the file, then the flags.
#[derive(Debug)]
pub struct Config {
    pub root: PathBuf,
    pub file: Option<Arc<SourceFile>>,
    pub settings: Settings,
    pub exclude: Gitignore,
    /// The patterns in `exclude` beyond those of the settings.
    left_out: Vec<String>,
    pub checks: Checks,
    /// The paths of each of `settings.overrides`.
    override_paths: Vec<Gitignore>,
    pub is_isolated: bool,
    /// What holds where the user has chosen nothing. A catalog sets these from where its skills lie.
    fallback_profile: Profile,
    fallback_hosts: Vec<Host>,
}

impl Config {
    pub fn load(files: &Files, root: &Path, flags: &Flags) -> Result<Self> {
        let file = if flags.is_isolated {
            None
        } else {
            undecoded::read_settings(files, &root.join(CONFIG_FILE))?
        };
        let mut config = Self {
            root: root.to_owned(),
            file,
            settings: Settings::default(),
            exclude: Gitignore::empty(),
            left_out: Vec::new(),
            checks: Checks::default(),
            override_paths: Vec::new(),
            is_isolated: flags.is_isolated,
            fallback_profile: Profile::default(),
            fallback_hosts: Vec::new(),
        };
        if let Some(file) = &config.file {
            config.settings = file::parse(file)?;
            config.exclude = file::patterns(file, root, &config.settings.exclude)?;
            config.checks = Checks::new(file, root, &config.settings.check)?;
            let overrides = config.settings.overrides.iter();
            config.override_paths = overrides
                .map(|scope| file::patterns(file, root, &scope.paths))
                .collect::<Result<_>>()?;
        }
        if let Some(template) = config.template() {
            config.leave_out(&[template]);
        }
        config.settings.profile = flags.profile.or(config.settings.profile);
        if !flags.hosts.is_empty() {
            config.settings.hosts = Some(flags.hosts.clone());
        }
        Ok(config)
    }

    pub fn fall_back_on(&mut self, profile: Profile, hosts: Vec<Host>) {
        (self.fallback_profile, self.fallback_hosts) = (profile, hosts);
    }

    /// The profile of the catalog as a whole. Each skill has its own.
    pub fn profile(&self) -> Profile {
        self.settings.profile.unwrap_or(self.fallback_profile)
    }

    /// The hosts of the catalog as a whole. Each skill has its own.
    pub fn hosts(&self) -> &[Host] {
        match &self.settings.hosts {
            Some(chosen) => chosen,
            None if self.fallback_hosts.is_empty() => self.profile().default_hosts(),
            None => &self.fallback_hosts,
        }
    }

    /// The level that the file sets at `path` for the rule that `is_rule` knows. Later overrides win.
    pub fn level(&self, is_rule: impl Fn(&str) -> bool, path: &Path) -> Option<Level> {
        let mut levels = self
            .overrides_at(path)
            .map(|scope| &scope.rules)
            .chain([&self.settings.rules])
            .flatten();
        levels
            .find(|(name, _)| is_rule(name))
            .map(|(_, &level)| level)
    }

    /// The overrides in force at `path`, the last first.
    fn overrides_at(&self, path: &Path) -> impl Iterator<Item = &Override> {
        let scopes = self
            .settings
            .overrides
            .iter()
            .zip(&self.override_paths)
            .rev();
        let in_force = scopes.filter(move |(_, paths)| {
            path.starts_with(&self.root)
                && paths.matched_path_or_any_parents(path, false).is_ignore()
        });
        in_force.map(|(scope, _)| scope)
    }

    /// The folder that `new` copies.
    pub fn template(&self) -> Option<PathBuf> {
        let template = self.settings.template.as_ref()?;
        Some(paths::normalize(&self.root.join(template)))
    }

    /// Adds `folders` to `exclude`. Returns whether that leaves out any more.
    pub fn leave_out(&mut self, folders: &[PathBuf]) -> bool {
        let count = self.left_out.len();
        for below in folders
            .iter()
            .filter_map(|folder| paths::below(&self.root, folder))
        {
            let is_special = |c: char| "*?[]{}\\!# ".contains(c);
            let mut pattern = String::new();
            for part in below {
                pattern.push('/');
                for c in part.to_string_lossy().chars() {
                    pattern.extend(is_special(c).then_some('\\').into_iter().chain([c]));
                }
            }
            if !pattern.is_empty() && !self.left_out.contains(&pattern) {
                self.left_out.push(pattern);
            }
        }
        let file = self
            .file
            .clone()
            .unwrap_or_else(|| Place::whole_file(self.root.join(CONFIG_FILE)).file);
        let lines = [&self.settings.exclude[..], &self.left_out].concat();
        let Ok(exclude) = file::patterns(&file, &self.root, &lines) else {
            return false;
        };
        self.exclude = exclude;
        self.left_out.len() > count
    }

    pub fn excludes(&self, path: &Path) -> bool {
        path.starts_with(&self.root)
            && self
                .exclude
                .matched_path_or_any_parents(path, true)
                .is_ignore()
    }

    pub fn baseline(&self) -> Option<PathBuf> {
        self.settings
            .baseline
            .as_ref()
            .map(|path| paths::normalize(&self.root.join(path)))
    }

    /// Each level that the rule that `is_rule` knows has somewhere. `None` stands for its default.
    pub fn levels(&self, is_rule: impl Fn(&str) -> bool) -> impl Iterator<Item = Option<Level>> {
        let level_in = move |table: &BTreeMap<String, Level>| {
            table
                .iter()
                .find(|(name, _)| is_rule(name))
                .map(|(_, &level)| level)
        };
        let general = level_in(&self.settings.rules);
        self.settings
            .overrides
            .iter()
            .filter_map(move |scope| level_in(&scope.rules))
            .map(Some)
            .chain([general])
    }

    /// Every rule name that the file uses.
    pub fn rule_names(&self) -> impl Iterator<Item = &str> {
        let tables = self
            .settings
            .overrides
            .iter()
            .map(|scope| &scope.rules)
            .chain([&self.settings.rules]);
        tables.flat_map(|table| table.keys()).map(String::as_str)
    }

    /// An error about the key `word` in the file, with its line.
    pub fn error_about(&self, word: &str, message: &str) -> anyhow::Error {
        let is_key_at = |text: &str, at: usize| {
            let after = text[at + word.len()..].trim_start_matches(['"', '\'', ' ', '\t']);
            after.starts_with('=')
                && !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '-')
        };
        match &self.file {
            Some(source) => file::error_at(
                source,
                source
                    .text
                    .match_indices(word)
                    .find(|&(at, _)| is_key_at(&source.text, at))
                    .map(|(at, _)| Span::sized(at, word.len())),
                message,
            ),
            None => anyhow::anyhow!("{message}"),
        }
    }
}
