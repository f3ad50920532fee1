mod doubts;
mod mentions;
mod wording;

use std::{
    cell::LazyCell,
    path::{Path, PathBuf},
};

use rustc_hash::FxHashSet;

use super::Finding;
use crate::{
    catalog::{
        Catalog, FileKind, LinkStatus, OpenFile, Page, Skill,
        references::{Base, Mention, PathReference, PathRole, WrittenPath},
    },
    hosts::Host,
    source::{Span, paths},
    text::{
        lexicon::{REFERENCE_FOLDERS, SHARED_FOLDERS},
        lists, names_a_sample,
    },
};

rule! {
    /// The model is told to read or run a file that the skill does not have.
    ///
    /// The rule reads paths in prose, in backticks, in shell commands and after `#file:`. Links are left to
    /// `broken-link`. A path is the skill's when it starts with `${CLAUDE_SKILL_DIR}`, `${CLAUDE_PLUGIN_ROOT}`, one of
    /// the skill's folders, or `references/`, `resources/`, `scripts/`, `assets/`, `templates/` or `examples/`. So is a
    /// Markdown file in SKILL.md that starts with `../`, or whose bare name follows "see".
    ///
    /// A project's own skill, agent or command is also held to the paths of other such parts that it runs or sends the
    /// model to, as in `.claude/skills/…` or `.github/agents/…`.
    ///
    /// A path passes in these cases:
    ///
    /// - It is an example, or the skill creates it, warns against it or labels it as wrong.
    /// - The text, a heading above it or its table says that it is another skill's, or the text places it in another project.
    /// - It exists relative to the plugin's or the repository's root.
    /// - It is a bare name, and the page gives its full path elsewhere or the project has a file of that name.
    /// - It is run after a `git clone`, a `cd` or a command that copies files, or its command allows for a failure.
    /// - A template for it lies beside it, such as `config.example.json`.
    /// - The page or its SKILL.md shows sample frontmatter or a made-up skill's folder, and so is about writing skills.
    ///   Then only the paths that SKILL.md tells the model to read or run count.
    ///
    /// A finding is pedantic in these cases:
    ///
    /// - SKILL.md does not mention the page, or the path is in a list that is introduced as examples, as things to make or
    ///   as files that may be absent, or in a command whose comment says that it may be.
    /// - The path is only named in passing, and the skill has no file of much the same name. That is, the path comes late
    ///   in a sentence that gives no order and does not say where something is, the sentence puts it in another place, or
    ///   it is a heading and starts in a folder such as `scripts/` that the skill lacks.
    /// - A neighbouring skill has the file, and the page names that skill or the line is not in English.
    /// - A reference page only mentions a path from `${CLAUDE_PLUGIN_ROOT}`, of which the plugin has no part.
    /// - The path is in a folder that the skill lacks, and follows such a command or a `git merge`, or is listed and one of the skill's
    ///   scripts names it.
    /// - One of the skill's scripts has the path as a key, as a table of files to write does.
    /// - A command runs it from a folder that the skill lacks, on a page that runs another project's scripts too.
    /// - The page has a package built with `run build`, and the path is in a folder of that package which is not there yet.
    /// - The file holds settings or credentials, such as a `.json`, and Git would ignore it.
    /// - A reference page shows a whole script that calls it, or any page shows one whose comments name it or put
    ///   that script beside it.
    /// - The path is in a folder that the skill lacks, and in a list of what something else will do or of what is yet to
    ///   be done.
    /// - The path is the caption of a code block that holds no commands.
    /// - The skill is the project's own, and Git would ignore the file, a file of the project ends in that path, or
    ///   `../NAME/` may be a repository beside the project.
    /// - The skill is installed into other projects, and the path may be theirs: a script that a reference page runs, or
    ///   a path in a folder such as `assets/` that the skill lacks, unless SKILL.md sends the model to it or, outside
    ///   `assets/`, lists it. Even a path that the model is sent to may be theirs if it lies deep in such a folder, or if
    ///   the page names files in `src/`, or cites a line of a file, that are not here.
    ///
    /// If you have deleted or moved the file since the last commit, only the cases about Git and about SKILL.md not
    /// mentioning the page make a finding pedantic.
    ///
    /// Where only the letter case differs, the fix is safe.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Read `references/tone.md` first.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Read `references/style.md` first.
    /// ```
    name: "missing-file", profiles: Both, each_file: check,
    reads: FileKind::is_read_by_model, task: TaskKind::NamedThings
}

/// What people write in a host's folder. Other folders there hold a model's notes and output, and a page that runs a hook
/// only shows how to test one.
const PART_FOLDERS: &str = "agents commands instructions prompts rules scripts skills";
const PROJECT_PAGES: &str =
    "README AGENTS CLAUDE GEMINI CONTRIBUTING CHANGELOG SECURITY LICENSE SKILL";

/// A file with this many needs reading from end to end anyway.
const MAX_PER_FILE: usize = 100;

/// A path that leads to no file as it is written.
struct Absent<'a> {
    path: &'a PathReference,
    /// Where it starts from.
    folder: &'a Path,
    status: LinkStatus,
}

impl Absent<'_> {
    /// Where the file would be.
    fn file(&self) -> PathBuf {
        paths::resolve(self.folder, Path::new(&self.path.target))
    }

    fn is_data(&self) -> bool {
        lists(
            "json yaml yml toml ini",
            self.path.extension().unwrap_or_default(),
        )
    }
}

/// One page, and the skill whose files it may name.
struct PageCheck<'a> {
    page: &'a Page,
    kind: FileKind,
    skill: Option<&'a Skill>,
    catalog: &'a Catalog,
}

fn check(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = file.page else {
        return Vec::new();
    };
    let check = PageCheck {
        page,
        kind: file.kind,
        skill,
        catalog,
    };
    let mut absent = check.absent_paths();
    let explained = LazyCell::new(|| super::install_path::reported_paths(file, skill, catalog));
    absent.retain(|missing| {
        !explained
            .iter()
            .any(|path| path == page.file.slice(missing.path.whole))
    });
    if absent
        .iter()
        .any(|missing| check.is_in_sample_settings(missing.path))
    {
        // The page teaches how to write a plugin, and its paths are those of the reader's.
        absent.retain(|missing| {
            missing.path.base != Base::Plugin
                || catalog.has_entry(missing.folder, missing.path.first())
        });
    }
    if !absent.is_empty() && (skill.is_some_and(Skill::is_about_skills) || page.shows_a_skill()) {
        absent.retain(|missing| {
            if file.kind == FileKind::Reference {
                missing.path.base != Base::Unstated
            } else {
                missing.path.base == Base::Attachment || check.is_ordered(missing.path)
            }
        });
    }
    // What one mention shows of a path holds for the others.
    let supplied: FxHashSet<&str> = absent
        .iter()
        .filter(|absent| check.is_supplied(absent.path) || check.has_template(absent))
        .map(|absent| absent.path.name())
        .collect();

    let mut seen = FxHashSet::default();
    let mut findings = Vec::new();
    for missing in &absent {
        let has_fix = matches!(missing.status, LinkStatus::WrongCase { .. });
        if supplied.contains(missing.path.name())
            || !check.is_needed(missing.path)
            || !(has_fix || seen.insert(missing.path.plain()))
        {
            continue;
        }
        // A path is reported once, so a suppression comment at any mention of it holds.
        let repeats = absent
            .iter()
            .filter(|other| !has_fix && other.path.plain() == missing.path.plain());
        let finding = wording::report(&check, missing)
            .about_its_text()
            .pedantic_if(file.is_unmentioned_in(skill) || check.is_in_doubt(missing));
        findings.push(finding.also_at(repeats.map(|other| page.at(other.path.span))));
    }
    findings.truncate(MAX_PER_FILE);
    findings
}

impl<'a> PageCheck<'a> {
    fn absent_paths(&self) -> Vec<Absent<'a>> {
        let page = self.page;
        let own_pages = page.paths_where(|path| {
            self.is_own_page(path)
                && self.look_up(path, true).is_some()
                && !self.is_shown_pointer(path)
        });
        let own_pages: FxHashSet<&str> = own_pages.iter().map(|path| path.name()).collect();
        let look_up =
            |path: &WrittenPath| self.look_up(path, own_pages.contains(path.target.as_str()));
        let mut absent = Vec::new();
        for path in page
            .paths_where(|path| look_up(path).is_some())
            .into_iter()
            .take(MAX_PER_FILE * 10)
        {
            absent.extend(look_up(path).map(|(folder, status)| Absent {
                path,
                folder,
                status,
            }));
        }
        absent
    }

    /// Whether a command runs `path`, or its sentence sends the model to it.
    fn is_ordered(&self, path: &PathReference) -> bool {
        matches!(path.role, PathRole::Run(_) | PathRole::Printed)
            || Mention::new(self.page, path.whole)
                .context()
                .follows_an_order()
    }

    /// Whether the user is to make the file from one beside it, as `config.json` from `config.example.json`.
    fn has_template(&self, missing: &Absent<'_>) -> bool {
        let file = missing.file();
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let is_template = |other: PathBuf| {
            let name = paths::name(&other);
            name.strip_prefix(&*stem)
                .is_some_and(|rest| rest.starts_with(['.', '_', '-']) && names_a_sample(rest))
        };
        let folder = self.catalog.inventory.tree.folder(paths::parent(&file));
        missing.is_data() && folder.is_some_and(|folder| folder.files().any(is_template))
    }

    /// Whether `path` is in a sample of a plugin's hooks or servers.
    fn is_in_sample_settings(&self, path: &PathReference) -> bool {
        path.base == Base::Plugin
            && Mention::new(self.page, path.whole).fence_language() == Some("json")
    }

    /// "Read PLAN.md" may mean the user's project, but "see FORMS.md" is how a text refers to its own pages.
    fn is_own_page(&self, path: &WrittenPath) -> bool {
        self.kind == FileKind::Skill
            && path.target == path.name()
            && self
                .lead_of(path)
                .rsplit(|c: char| !c.is_alphabetic())
                .next()
                .is_some_and(|word| word.eq_ignore_ascii_case("see"))
            && !lists(PROJECT_PAGES, path.target.trim_end_matches(".md"))
    }

    /// `See: guide.md`, all in backticks, quotes or a code block, only shows such a pointer. Asking this parses the page.
    fn is_shown_pointer(&self, path: &WrittenPath) -> bool {
        let mention = Mention::new(self.page, Span::empty(self.lead_of(path).len()));
        mention.is_code() || mention.is_quoted()
    }

    /// The page up to the last word before `path`.
    fn lead_of(&self, path: &WrittenPath) -> &str {
        let before = &self.page.file.text[..path.whole.start];
        before.trim_end_matches(|c: char| c.is_whitespace() || "`*:".contains(c))
    }

    /// The folder that `path` starts from and what is wrong with it, if it is the skill's and is not there.
    fn look_up(&self, path: &WrittenPath, is_own_page: bool) -> Option<(&'a Path, LinkStatus)> {
        path.extension()?;
        let folder = match path.base {
            Base::Plugin => self.catalog.plugin_around(self.page.path())?.folder(),
            Base::Skill | Base::Agreed => &self.skill?.folder,
            Base::Attachment if self.is_attached_from_here(path) => paths::parent(self.page.path()),
            Base::Unstated | Base::Project if self.is_among_hosts_parts(path) => {
                self.catalog.root()
            }
            Base::Unstated if is_own_page || self.starts_in_skill(path) => &self.skill?.folder,
            _ => return None,
        };
        let (_, status) = self.catalog.locate(folder, &path.target);
        let is_exact = match path.base {
            Base::Attachment => self.is_in_use_here(),
            base => matches!(base, Base::Skill | Base::Plugin),
        };
        let is_present = status.may_be_found()
            || (!is_exact && self.is_found_nearby(path))
            || (is_own_page
                && matches!(status, LinkStatus::Missing { .. })
                && self.is_short_for_another(path));
        (!is_present && !path.is_stand_in()).then_some((folder, status))
    }

    /// Whether the bare name `path` is that of a file elsewhere in the project, or ends a longer path on the page.
    fn is_short_for_another(&self, path: &WrittenPath) -> bool {
        // Another skill's page of that name is an excuse only if this page names that skill.
        let plugin = self.catalog.plugin_around(self.page.path());
        let is_within_reach = |file: PathBuf| {
            plugin.is_some_and(|plugin| file.starts_with(plugin.folder()))
                || self
                    .catalog
                    .skill_around(&file)
                    .is_none_or(|owner| self.page.body().contains(&format!("{} skill", owner.name)))
        };
        let mut namesakes = self.catalog.files_named(self.catalog.root(), path.name());
        self.page.file.text.contains(&format!("/{}", path.target)) || namesakes.any(is_within_reach)
    }

    /// Whether the first folder of `path` shows it to be the skill's.
    fn starts_in_skill(&self, path: &WrittenPath) -> bool {
        let Some(skill) = self.skill.filter(|_| self.kind != FileKind::Prompt) else {
            return false;
        };
        let first = path.first();
        let is_own_folder = || {
            let is_file = |found: PathBuf| !self.catalog.is_folder(&found);
            self.has_folder_of(path)
                && !(first != path.plain()
                    && self
                        .catalog
                        .existing(&skill.folder, first)
                        .is_some_and(is_file))
        };
        match self.kind {
            _ if lists(REFERENCE_FOLDERS, first) => true,
            FileKind::Skill if first == ".." => path.extension() == Some("md"),
            FileKind::Skill => lists(SHARED_FOLDERS, first) || is_own_folder(),
            // A reference page is often about the user's project, whose paths may be any.
            _ => first == "scripts" && is_own_folder(),
        }
    }

    /// Whether a page of this project's own gives the path of a skill's file, an agent or the like in a host's folder.
    fn is_among_hosts_parts(&self, path: &WrittenPath) -> bool {
        let is_part = |path: &str| {
            let mut folders = path.split('/');
            let home = folders.next().unwrap_or_default();
            is_hosts_folder(home) && folders.next().is_some_and(|kind| lists(PART_FOLDERS, kind))
        };
        matches!(
            self.kind,
            FileKind::Skill | FileKind::Agent | FileKind::Command
        ) && is_part(path.plain())
            // A program is built or downloaded.
            && path.extension() != Some("exe")
            && is_part(&paths::relative(self.catalog.root(), self.page.path()))
            && !self.skill.is_some_and(Skill::is_copy)
    }

    /// A file that is published for other projects attaches their files, unless it climbs to its neighbours.
    fn is_attached_from_here(&self, path: &WrittenPath) -> bool {
        let is_whole = !path.target.starts_with('/') && !path.target.contains(':');
        is_whole && (self.is_in_use_here() || path.target.starts_with("../"))
    }

    fn is_in_use_here(&self) -> bool {
        self.page
            .path()
            .starts_with(self.catalog.root().join(".github"))
    }

    /// Whether `path` is there from a folder above the page, from one below the skill's, or from where a
    /// linked SKILL.md really lies.
    fn is_found_nearby(&self, path: &WrittenPath) -> bool {
        let is_below = |file: PathBuf| file.ends_with(path.plain());
        let is_beside_original = |skill: &Skill| {
            skill.is_symlinked
                && self
                    .catalog
                    .existing(paths::parent(&paths::real(self.page.path())), &path.target)
                    .is_some()
        };
        self.catalog.is_found_above(self.page.path(), &path.target)
            || self.skill.is_some_and(is_beside_original)
            || self.skill.is_some_and(|skill| {
                self.catalog
                    .files_named(&skill.folder, path.name())
                    .any(is_below)
            })
    }

    /// Whether `path` starts in a folder that projects have too, and that the skill does not.
    fn lacks_folder_of(&self, path: &WrittenPath) -> bool {
        lists(SHARED_FOLDERS, path.first()) && !self.has_folder_of(path)
    }

    /// Whether the skill has the first part of `path`.
    fn has_folder_of(&self, path: &WrittenPath) -> bool {
        self.skill
            .is_some_and(|skill| self.catalog.has_entry(&skill.folder, path.first()))
    }
}

/// Whether `name` is that of a folder such as `.claude`.
fn is_hosts_folder(name: &str) -> bool {
    Host::skills_folders().any(|folder| folder.split('/').next() == Some(name))
}
