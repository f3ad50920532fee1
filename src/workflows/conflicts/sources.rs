//! Finds and reads the specs, the decisions and the templates.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    source::{Files, PathKind, ReadError, SourceFile, Walker, paths},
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
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let date = digits(&self.folder);
        let has_time = date == 8
            && self.folder[date..]
                .strip_prefix('-')
                .is_some_and(|rest| digits(rest) == 6);
        &self.folder[..if has_time { 15 } else { date }]
    }

    fn is_named(&self, wanted: &str) -> bool {
        wanted == self.folder
            || wanted.trim_start_matches('0') == self.number().trim_start_matches('0')
    }
}

pub fn load(files: &Files, scope: &SpecSelection) -> Result<SpecFiles> {
    let mut warnings = Vec::new();
    let found = find_specs(files, scope, &mut warnings)?;
    let holders: FxHashMap<&str, &str> = found
        .iter()
        .map(|spec| (spec.number(), &*spec.folder))
        .collect();
    let reused = found
        .iter()
        .filter(|spec| holders[spec.number()] != spec.folder);
    let shared: FxHashSet<&str> = reused.map(FoundSpec::number).collect();
    let features: Vec<&str> = scope
        .features
        .iter()
        .map(|name| name.trim())
        .filter(|name| !name.is_empty())
        .collect();
    let chosen = choose(&found, &features)?;
    let documents: Vec<_> = chosen
        .par_iter()
        .map(|spec| read(files, &spec.path))
        .collect();
    let mut specs = Vec::new();
    for (spec, document) in chosen.into_iter().zip(documents) {
        // Teams that work on branches reuse numbers; then only the folder tells features apart.
        let feature = if shared.contains(spec.number()) {
            &spec.folder
        } else {
            spec.number()
        };
        match document {
            Ok(document) => specs.push((feature.to_owned(), document)),
            Err(error) => {
                warnings.push(format!("`{}` {error}; skipped", paths::display(&spec.path)))
            }
        }
    }
    let refuse = |path, error| anyhow!("the decisions file `{}` {error}", paths::display(path));
    let decisions = match &scope.decisions {
        Some(path) => vec![read(files, path).map_err(|error| refuse(path, error))?],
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
fn read(files: &Files, path: &Path) -> Result<Document, ReadError> {
    let file = files.read_legacy(path)?;
    let text = with_plain_spaces(&file.text);
    Document::parse(SourceFile::new(path.to_owned(), text, file.encoding))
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
            let folder = paths::name(paths::parent(&scope.path)).into_owned();
            let folder = if is_numbered(&paths::parent(&scope.path)) {
                folder
            } else {
                "1".to_owned()
            };
            return Ok(vec![FoundSpec {
                path: scope.path.clone(),
                folder,
            }]);
        }
    }
    let tree = Walker::new(files).walk(&[&scope.path]);
    warnings.extend(
        tree.unreadable
            .iter()
            .map(|(path, error)| format!("`{}` {error}; skipped", paths::display(path))),
    );
    let found: Vec<FoundSpec> = (tree.folders.iter())
        .filter_map(|folder| {
            let spec = folder
                .listing
                .get_any_case("spec.md")
                .filter(|entry| !folder.ignores(&entry.name))?;
            let feature = folder
                .path
                .ancestors()
                .take_while(|above| above.starts_with(&scope.path))
                .find(is_numbered)?;
            Some(FoundSpec {
                path: folder.path.join(&spec.name),
                folder: paths::name(feature).into_owned(),
            })
        })
        .collect();
    let expected = "`spec.md` in numbered feature folders, such as `specs/001-login/spec.md`";
    ensure!(
        !found.is_empty(),
        "no specs in `{shown}`; expected {expected}"
    );
    Ok(found)
}

fn choose<'a>(found: &'a [FoundSpec], features: &[&str]) -> Result<Vec<&'a FoundSpec>> {
    if let Some(unknown) = features
        .iter()
        .find(|wanted| !found.iter().any(|spec| spec.is_named(wanted)))
    {
        let mut known: Vec<&str> = found.iter().map(FoundSpec::number).collect();
        known.dedup();
        bail!(
            "no spec has the feature `{unknown}`; choose from {}",
            clip(&series(known, "or"), 120)
        );
    }
    Ok(found
        .iter()
        .filter(|spec| features.is_empty() || features.iter().any(|wanted| spec.is_named(wanted)))
        .collect())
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
    let existing = |folder: &Path| -> Vec<PathBuf> {
        names
            .iter()
            .map(|name| folder.join(name))
            .filter(|path| files.kind(path).is_some())
            .collect()
    };
    let nearest = start
        .ancestors()
        .take_while(|folder| folder.starts_with(top))
        .map(existing)
        .find(|found| !found.is_empty());
    let mut skip =
        |path: &Path, error| warnings.push(format!("`{}` {error}; skipped", paths::display(path)));
    let read = |path: PathBuf| read(files, &path).map_err(|error| skip(&path, error)).ok();
    nearest.into_iter().flatten().filter_map(read).collect()
}
