//! A page that runs a bundled file by a path that holds only in the repository, or only in one install.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{home, uses::is_used};
use crate::{
    catalog::{
        Catalog, Page, Skill,
        references::{Base, Mention, PathReference, WrittenPath},
    },
    config::Profile,
    hosts::{Host, PluginFormat},
    rules::Finding,
    source::paths,
    text::{has_gap, lists, phrasing::clip},
};

const INSTALLED_PLUGINS: &str = ".claude/plugins/";

/// Why a path fails where the host runs it.
#[derive(Clone, Copy)]
enum WrongStart {
    /// It starts in a host's skills folder, and the skill is installed with a plugin or lies in another.
    HostsFolder,
    /// It starts in the folder of one version of the installed plugin.
    Cache,
    /// It starts at the root of the repository or the plugin, and commands run in the user's project.
    Root,
    /// It starts at the root of a plugin, and the skill is in none.
    NoPlugin,
}

struct InstalledPage<'a> {
    page: &'a Page,
    skill: Option<&'a Skill>,
    /// The folder of the plugin that the page is installed with.
    plugin: Option<&'a Path>,
    catalog: &'a Catalog,
}

pub fn check(page: &Page, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let plugin = match skill {
        Some(skill) => catalog.plugin_of(skill).map(|plugin| plugin.folder()),
        None => catalog
            .plugin_around(page.path())
            .map(|plugin| plugin.folder()),
    };
    // What lies in a hidden folder such as `.claude` serves those who work on the plugin.
    let plugin = plugin.filter(|root| !paths::relative(root, page.path()).starts_with('.'));
    let check = InstalledPage {
        page,
        skill,
        plugin,
        catalog,
    };

    let mut reported = FxHashSet::default();
    let mut findings = Vec::new();
    for path in page.paths_where(|path| check.fault(path).is_some()) {
        if let Some((start, file)) = check.fault(path)
            && is_used(page, path)
            && !check.is_led_to(path, &file)
            && reported.insert(file.clone())
        {
            findings.push(check.report(path, start, &file));
        }
    }
    findings
}

impl InstalledPage<'_> {
    /// Whether the page leads the model to the plugin's folder for `path`: a command further up changes into it, or
    /// prose only names a script that the page gives from `${CLAUDE_PLUGIN_ROOT}` elsewhere.
    fn is_led_to(&self, path: &PathReference, file: &Path) -> bool {
        let Some(plugin) = self.plugin else {
            return false;
        };
        let (text, name) = (&self.page.file.text, paths::name(plugin));
        let enters_plugin = |line: &str| {
            let target = line
                .split_once("cd ")
                .and_then(|(_, rest)| rest.split(' ').next());
            target.is_some_and(|target| {
                let target = target.trim_end_matches(['"', '/', '`', '}']);
                target.ends_with(&*name) || target.ends_with("CLAUDE_PLUGIN_ROOT")
            })
        };
        let is_short_for_full_path = Mention::new(self.page, path.whole)
            .fence_language()
            .is_none()
            && text.contains(&format!(
                "CLAUDE_PLUGIN_ROOT}}/{}",
                paths::relative(plugin, file)
            ));
        is_short_for_full_path || text[..path.whole.start].lines().any(enters_plugin)
    }

    /// What is wrong with `path`, and the bundled file that it means.
    fn fault(&self, path: &WrittenPath) -> Option<(WrongStart, PathBuf)> {
        if path.extension().is_none() {
            let is_entered = path.base == Base::Home && self.plugin.is_some();
            return is_entered
                .then(|| Some((WrongStart::HostsFolder, self.in_hosts_folder(path)?)))?;
        }
        match path.base {
            Base::Home if path.plain().starts_with(INSTALLED_PLUGINS) => {
                self.among_installed_plugins(path)
            }
            Base::Home | Base::Project | Base::Unstated
                if path.plain().starts_with('.') && path.first() != ".." =>
            {
                Some((WrongStart::HostsFolder, self.in_hosts_folder(path)?))
            }
            Base::Unstated if self.plugin.is_some() => {
                Some((WrongStart::Root, self.below_root(path)?))
            }
            Base::Unstated => Some((WrongStart::Root, self.own_file_from_root(path)?)),
            Base::Plugin => Some((WrongStart::NoPlugin, self.without_plugin(path)?)),
            _ => None,
        }
    }

    /// The file that `~/.claude/skills/NAME/…` means, if the skill is never installed there.
    fn in_hosts_folder(&self, path: &WrittenPath) -> Option<PathBuf> {
        let mut folders = Host::skills_folders();
        let below =
            folders.find_map(|folder| path.plain().strip_prefix(folder)?.strip_prefix('/'))?;
        let (name, rest) = below.split_once('/').unwrap_or((below, "."));
        let Some(plugin) = self.plugin else {
            // A skill that is published alone may be installed just there.
            let skill = self.skill.filter(|skill| skill.name == name)?;
            let is_in_project = self.catalog.is_used_in_place(skill);
            let is_there = match path.base {
                Base::Home => home::may_hold(skill, self.page, path, self.catalog),
                _ => self.catalog.is_found_above(self.page.path(), &path.target),
            };
            return self
                .catalog
                .existing(&skill.folder, rest)
                .filter(|_| is_in_project && !is_there);
        };
        let mut skills = self
            .catalog
            .named(name)
            // A template that the user copies into their project is meant to be found there.
            .filter(|skill| {
                skill.folder.starts_with(plugin) && self.catalog.plugin_of(skill).is_some()
            });
        skills.find_map(|skill| self.catalog.existing(&skill.folder, rest))
    }

    /// The plugin's file that `~/.claude/plugins/…/NAME/…` means. The clone of a marketplace is there to stay.
    fn among_installed_plugins(&self, path: &WrittenPath) -> Option<(WrongStart, PathBuf)> {
        let plugin = self.plugin?;
        let below = path.plain().strip_prefix(INSTALLED_PLUGINS)?;
        let parts: Vec<&str> = below.split('/').collect();
        let (start, name, rest) = match &parts[..] {
            ["marketplaces" | "data", ..] => return None,
            // A pattern in place of the version finds any.
            ["cache", _, name, version, rest @ ..] if !has_gap(version) => {
                (WrongStart::Cache, name, rest)
            }
            [name, rest @ ..] => (WrongStart::HostsFolder, name, rest),
            [] => return None,
        };
        let is_own = self
            .catalog
            .plugin_in(plugin)?
            .plugins
            .iter()
            .any(|own| own.name == *name);
        Some((
            start,
            self.catalog
                .existing(plugin, &rest.join("/"))
                .filter(|_| is_own)?,
        ))
    }

    /// The plugin's file that `path` leads to from the root of the plugin or the repository.
    fn below_root(&self, path: &WrittenPath) -> Option<PathBuf> {
        let plugin = self.plugin.filter(|_| path.plain().contains('/'))?;
        let mut roots = [plugin, self.catalog.root()].into_iter();
        let file = roots.find_map(|root| self.catalog.existing(root, &path.target))?;
        let is_own_too = self
            .skill
            .is_some_and(|skill| self.catalog.existing(&skill.folder, &path.target).is_some());
        // Where the plugin is the whole repository, `scripts/test.sh` may as well be the project's.
        let is_in_a_skill = || {
            file.ancestors()
                .any(|folder| folder != plugin && self.catalog.skill_in(folder).is_some())
        };
        let is_bundled =
            file.starts_with(plugin) && (plugin != self.catalog.root() || is_in_a_skill());
        (is_bundled && !is_own_too).then_some(file)
    }

    /// The file of a skill that ships alone, if `path` leads to it from the repository's root. Under the
    /// `catalog` profile, a prompt file has the skill used right there.
    fn own_file_from_root(&self, path: &WrittenPath) -> Option<PathBuf> {
        let skill = self
            .skill
            .filter(|skill| skill.profile == Profile::Standard)?;
        let file = paths::resolve(self.catalog.root(), Path::new(&path.target));
        let is_own = file.starts_with(&skill.folder) && skill.folder != self.catalog.root();
        if !is_own || self.catalog.is_used_in_place(skill) {
            return None;
        }
        self.catalog.existing(self.catalog.root(), &path.target)
    }

    /// The skill's own file that a path from `${CLAUDE_PLUGIN_ROOT}` means, in a project's skill.
    fn without_plugin(&self, path: &WrittenPath) -> Option<PathBuf> {
        let skill = self
            .skill
            .filter(|skill| self.catalog.is_used_in_place(skill))?;
        let own = format!("skills/{}/", skill.name);
        let rest = path.target.strip_prefix(&own).unwrap_or(&path.target);
        self.catalog.existing(&skill.folder, rest)
    }

    fn report(&self, path: &WrittenPath, start: WrongStart, file: &Path) -> Finding {
        let reason = match (start, self.plugin) {
            (WrongStart::HostsFolder, Some(_)) => {
                "is not where an install of the plugin puts the file"
            }
            (WrongStart::HostsFolder, None) => "is not where this skill lies",
            (WrongStart::Cache, _) => "holds for one version of the plugin at most",
            (WrongStart::Root, _) => {
                "works only in this repository, and commands run in the user's project"
            }
            (WrongStart::NoPlugin, _) => {
                "starts at a plugin's root, and this skill is in no plugin"
            }
        };
        let written = clip(self.page.file.slice(path.whole), 120);
        Finding::new(
            self.page.at(path.whole),
            format!("`{written}` {reason}"),
            self.advice(start, file),
        )
        .about_its_text()
        // A test is run by whoever maintains the skill, in its repository.
        .pedantic_if(
            path.plain()
                .split('/')
                .any(|part| lists("test tests", part)),
        )
    }

    fn advice(&self, start: WrongStart, file: &Path) -> String {
        let plugin = self.catalog.plugin_around(file);
        let is_for_claude =
            plugin.is_some_and(|plugin| plugin.is_for(PluginFormat::Of(Host::Claude)));
        match (self.plugin, self.skill) {
            // The path shows that the skill is also installed alone, where there is no plugin's root.
            (Some(_), Some(skill))
                if is_for_claude
                    && matches!(start, WrongStart::HostsFolder)
                    && file.starts_with(&skill.folder) =>
            {
                let path = format!(
                    "${{CLAUDE_SKILL_DIR}}/{}",
                    paths::relative(&skill.folder, file)
                );
                format!(
                    "write `{}`, which holds wherever Claude Code finds the skill",
                    path.trim_end_matches(['/', '.'])
                )
            }
            // The project uses that folder as its own too, and there `${CLAUDE_PLUGIN_ROOT}` is not set.
            (Some(root), _) if root.ends_with(".claude") => {
                "no one path serves both the project and an install, so have a skill that holds the file use it".to_owned()
            }
            (Some(root), _) if is_for_claude => {
                format!(
                    "write `${{CLAUDE_PLUGIN_ROOT}}/{}`",
                    paths::relative(root, file)
                )
            }
            (_, Some(skill)) => {
                format!(
                    "give the path from the skill's folder: `{}`",
                    paths::relative(&skill.folder, file)
                )
            }
            _ => "move the file into a skill, and have that skill run it".to_owned(),
        }
    }
}
