//! Finds and reads the specs, the decisions and the templates.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use anyhow::{Result, anyhow, bail, ensure};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    source::{Files, PathKind, ReadError, Walker, parallel, paths},
    syntax::Document,
    text::phrasing::{clip, series},
    workflows::with_plain_spaces,
};

const DECISIONS: &[&str] = &[
    ".github/copilot-instructions.md",
    ".specify/memory/constitution.md",
    "memory/constitution.md",
];
const TEMPLATES: &[&str] = &[
    ".specify/templates/spec-template.md",
    "Template/spec-template.md",
    "templates/spec-template.md",
];

pub struct SpecSelection {
    /// A folder to search, or one spec.
    pub path: PathBuf,
    /// Numbers or folder names; none for all.
    pub features: Vec<String>,
    pub decisions: Option<PathBuf>,
}

impl SpecSelection {
    /// Where the report of duplicates goes.
    pub fn folder(&self, files: &Files) -> &Path {
        if files.kind(&self.path) == Some(PathKind::Folder) {
            &self.path
        } else {
            paths::parent(&self.path)
        }
    }
}

pub struct SpecFiles {
    /// Each spec, after its feature's name.
    pub specs: Vec<(String, Document)>,
    pub decisions: Vec<Document>,
    pub templates: Vec<Document>,
    pub warnings: Vec<String>,
}

/// A spec and its numbered folder.
struct FoundSpec {
    path: PathBuf,
    folder: String,
}

impl FoundSpec {
    /// `004` of `004-roles`, and `20250101-093000` of `20250101-093000-roles`.
    fn number(&self) -> &str {
        static NUMBER: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^([0-9]{8}-[0-9]{6})(?:[^0-9]|$)|^([0-9]*)").unwrap());
        NUMBER
            .captures(&self.folder)
            .map_or("", |found| found.extract::<1>().1[0])
    }

    fn is_named(&self, wanted: &str) -> bool {
        wanted == self.folder
            || wanted.trim_start_matches('0') == self.number().trim_start_matches('0')
    }
}

pub fn load(files: &Files, scope: &SpecSelection) -> Result<SpecFiles> {
    let mut warnings = Vec::new();
    let found = find_specs(files, scope, &mut warnings)?;
    let mut folders = FxHashMap::<&str, FxHashSet<&str>>::default();
    for spec in &found {
        let numbered_alike = folders.entry(spec.number()).or_default();
        numbered_alike.insert(&spec.folder);
    }
    let chosen = choose(&found, &scope.features)?;
    let documents = parallel::map(&chosen, |spec| {
        let mut warnings = Vec::new();
        (read(files, &spec.path, &mut warnings), warnings)
    });
    let mut specs = Vec::new();
    for (spec, (document, mut of_spec)) in chosen.into_iter().zip(documents) {
        warnings.append(&mut of_spec);
        // Teams that work on branches reuse numbers; then only the folder tells features apart.
        let number = spec.number();
        let feature = if folders[number].len() > 1 {
            &spec.folder
        } else {
            number
        };
        match document {
            Ok(document) => specs.push((feature.to_owned(), document)),
            Err(error) => warnings.push(skipped(&spec.path, &error)),
        }
    }
    let refuse = |path, error| anyhow!("the decisions file `{}` {error}", paths::display(path));
    let decisions = match &scope.decisions {
        Some(path) => vec![read(files, path, &mut warnings).map_err(|error| refuse(path, error))?],
        None => read_nearest(files, scope.folder(files), DECISIONS, &mut warnings),
    };
    let templates = read_nearest(files, scope.folder(files), TEMPLATES, &mut warnings);
    Ok(SpecFiles {
        specs,
        decisions,
        templates,
        warnings,
    })
}

/// Specs are often pasted from Word or a web page.
fn read(files: &Files, path: &Path, warnings: &mut Vec<String>) -> Result<Document, ReadError> {
    let (file, warning) = files.read_lossy(path)?;
    warnings.extend(warning);
    Document::parse(with_plain_spaces(&file))
}

fn find_specs(
    files: &Files,
    scope: &SpecSelection,
    warnings: &mut Vec<String>,
) -> Result<Vec<FoundSpec>> {
    let shown = paths::display(&scope.path);
    let is_numbered =
        |folder: &&Path| paths::name(folder).starts_with(|c: char| c.is_ascii_digit());
    match files.kind(&scope.path) {
        None => bail!("`{shown}` does not exist"),
        Some(PathKind::Folder) => {}
        Some(_) => {
            let parent = Some(paths::parent(&scope.path)).filter(is_numbered);
            let folder = parent.map_or("1".into(), paths::name).into_owned();
            let path = scope.path.clone();
            return Ok(vec![FoundSpec { path, folder }]);
        }
    }
    let tree = Walker::new(files).walk(&[&scope.path]);
    for (path, error) in &tree.unreadable {
        warnings.push(skipped(path, error));
    }
    let (mut found, mut passed_over) = (Vec::new(), Vec::new());
    for folder in &tree.folders {
        let mut above = folder
            .path
            .ancestors()
            .take_while(|above| above.starts_with(&scope.path));
        let spec = folder.listing.get_any_case("spec.md");
        let Some(spec) = spec.filter(|spec| !folder.ignores(&spec.name)) else {
            continue;
        };
        let path = folder.path.join(&spec.name);
        // OpenSpec dates the folders of its past changes, each of which may overrule the one before.
        let is_past_change = above
            .clone()
            .any(|above| above.ends_with("changes/archive"));
        match above.find(is_numbered).filter(|_| !is_past_change) {
            Some(feature) => found.push(FoundSpec {
                path,
                folder: paths::name(feature).into_owned(),
            }),
            None => passed_over.push(format!("`{}`", paths::display(&path))),
        }
    }
    if !passed_over.is_empty() {
        let named = series(passed_over, "and");
        warnings.push(format!(
            "skipped what is in no numbered feature folder: {}",
            clip(&named, 400)
        ));
    }
    let expected = "`spec.md` in numbered feature folders, such as `specs/001-login/spec.md`";
    ensure!(
        !found.is_empty(),
        "no specs in `{shown}`; expected {expected}"
    );
    Ok(found)
}

fn skipped(path: &Path, error: &ReadError) -> String {
    format!("`{}` {error}; skipped", paths::display(path))
}

fn choose<'a>(found: &'a [FoundSpec], features: &[String]) -> Result<Vec<&'a FoundSpec>> {
    let mut wanted: Vec<&str> = features.iter().map(|name| name.trim()).collect();
    wanted.retain(|name| !name.is_empty());
    for name in &wanted {
        if !found.iter().any(|spec| spec.is_named(name)) {
            let mut known: Vec<&str> = found.iter().map(FoundSpec::number).collect();
            known.dedup();
            let known = series(known, "or");
            bail!(
                "no spec has the feature `{name}`; choose from {}",
                clip(&known, 120)
            );
        }
    }
    let is_wanted =
        |spec: &&FoundSpec| wanted.is_empty() || wanted.iter().any(|name| spec.is_named(name));
    Ok(found.iter().filter(is_wanted).collect())
}

/// Those of `names` that exist in the nearest folder, at or above `start`, that has any.
fn read_nearest(
    files: &Files,
    start: &Path,
    names: &[&str],
    warnings: &mut Vec<String>,
) -> Vec<Document> {
    // Outside a repository, only a `specs` folder shows where the project starts.
    let project = start
        .ancestors()
        .take(3)
        .find(|folder| paths::name(folder) == "specs")
        .map(paths::parent);
    let top = paths::repository_top(start).or(project).unwrap_or(start);
    let mut documents = Vec::new();
    for folder in start.ancestors().take_while(|above| above.starts_with(top)) {
        let mut existing: Vec<_> = names.iter().map(|name| folder.join(name)).collect();
        existing.retain(|path| files.kind(path).is_some());
        for path in &existing {
            match read(files, path, warnings) {
                Ok(document) => documents.push(document),
                Err(error) => warnings.push(skipped(path, &error)),
            }
        }
        if !existing.is_empty() {
            break;
        }
    }
    documents
}
