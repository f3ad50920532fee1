use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, LazyLock},
};

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::samples;
use crate::{
    catalog::{Catalog, CatalogFile, FileKind, Skill, references::PathAround},
    rules::Finding,
    source::{Place, SourceFile, Span, paths},
    text::{
        AnyCaseFinder, lists,
        phrasing::{code_series, counted},
    },
};

rule! {
    /// A skill ships files that nothing mentions, or a very large asset.
    ///
    /// A model opens only the files that it is told of, and every user downloads them all. A file counts as mentioned
    /// when another file of the skill has its name, with or without the extension, or names a folder that holds it as a
    /// whole. It also counts when another skill, an agent, a command or a hook has its path.
    ///
    /// The maintainers' own files pass: tests and evaluations, hidden files, and whatever lies beside SKILL.md with a
    /// name in capitals or in another format than Markdown.
    ///
    /// Most unmentioned files are only noted as a fact. The rule gives advice for a page that was written for the
    /// model: one in `references/` or `resources/`, or beside SKILL.md in a skill that has no pages there. Even that is
    /// a fact if three or more skills have an unmentioned page of the same name.
    ///
    /// An asset of 2 MiB or more gets advice, or is noted as a fact if the skill names it.
    ///
    /// Bad, as files:
    /// ```text
    /// skills/review/diff-summary/references/style.md
    /// skills/review/diff-summary/references/old-notes.md
    /// ```
    /// Good:
    /// ```text
    /// skills/review/diff-summary/references/style.md
    /// ```
    name: "dead-weight", severity: Advice, profiles: Both, each_skill: check_assets, whole_catalog: check_mentions,
    task: TaskKind::DeadWeight
}

const MAX_ASSET_BYTES: u64 = 2 << 20;
const MAX_NAMED: usize = 5;

/// A file that this many skills carry unmentioned is one that the catalog's own process asks for.
const MIN_SKILLS_FOR_CONVENTION: usize = 3;

/// Files that people or tools find by their names, in lowercase and up to the first dot, dash or underscore.
const CONVENTIONAL: &str = "license licence notice copying readme changelog contributing authors attribution third \
    security agents claude package requirements pyproject tsconfig makefile dockerfile metadata conftest";

/// A skill at the root has the whole repository for its folder, and a file without frontmatter may be a fragment.
fn is_judged(skill: &Skill, catalog: &Catalog) -> bool {
    skill.metadata.is_some() && !skill.is_copy() && skill.folder != catalog.root()
}

fn check_assets(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    if !is_judged(skill, catalog) {
        return Vec::new();
    }
    let assets = catalog
        .bundled_files(skill)
        .filter(|file| file.kind == FileKind::Asset);
    assets
        .filter_map(|file| oversized(&file, skill, catalog))
        .collect()
}

fn oversized(file: &CatalogFile, skill: &Skill, catalog: &Catalog) -> Option<Finding> {
    let bytes = catalog
        .size_of(&file.path)
        .filter(|&bytes| bytes >= MAX_ASSET_BYTES)?;
    let mebibytes = bytes as f64 / f64::from(1 << 20);
    let name = paths::name(&file.path);
    let message = format!("`{name}` adds {mebibytes:.1} MiB to every install");
    let help = "shrink it, or fetch it from a URL when it is needed";
    let is_in_use = texts_of(skill, catalog)
        .any(|source| source.path != file.path && source.text.contains(&*name));
    Some(Finding::new(Place::whole_file(file.path.clone()), message, help).fact_if(is_in_use))
}

/// The skill's files that may mention another, each read when its turn comes.
fn texts_of<'a>(skill: &'a Skill, catalog: &'a Catalog) -> impl Iterator<Item = Arc<SourceFile>> {
    let bundled = catalog
        .bundled_files(skill)
        .filter_map(|file| catalog.text_of(&file.path));
    skill.pages().map(|page| page.file.clone()).chain(bundled)
}

fn check_mentions(catalog: &Catalog) -> Vec<Finding> {
    let by_skill: Vec<(&Skill, Vec<String>)> = catalog
        .skills
        .par_iter()
        .filter(|skill| skill.is_selected && is_judged(skill, catalog))
        .map(|skill| (skill, unmentioned_within(skill, catalog)))
        .collect();
    let all: Vec<&String> = by_skill.iter().flat_map(|(_, paths)| paths).collect();
    let elsewhere = mentioned_elsewhere(&all, catalog);
    let mut skills_with: FxHashMap<&str, usize> = FxHashMap::default();
    for path in &all {
        *skills_with.entry(path).or_default() += 1;
    }
    let mut findings = Vec::new();
    for (skill, paths) in &by_skill {
        if paths.is_empty() {
            continue;
        }
        let has_references = catalog
            .bundled_files(skill)
            .any(|file| is_reference(&paths::relative(&skill.folder, &file.path)));
        // Where the model's pages have a folder, a page outside it is someone's note or a link to another part.
        let is_for_model = |path: &str| {
            is_reference(path) || (!has_references && path.ends_with(".md") && !path.contains('/'))
        };
        let is_advised =
            |path: &str| is_for_model(path) && skills_with[path] < MIN_SKILLS_FOR_CONVENTION;
        let mut unmentioned: Vec<&String> = paths
            .iter()
            .filter(|path| !elsewhere.contains(path))
            .collect();
        unmentioned.sort_by_key(|path| !is_advised(path));
        if let Some(first) = unmentioned.first() {
            findings.push(report(skill, &unmentioned).fact_if(!is_advised(first)));
        }
    }
    findings
}

fn report(skill: &Skill, unmentioned: &[&String]) -> Finding {
    let mut names = code_series(unmentioned.iter().take(MAX_NAMED), "and");
    if unmentioned.len() > MAX_NAMED {
        names = format!(
            "{}, among them {names}",
            counted(unmentioned.len(), "bundled file")
        );
    }
    let message = format!("nothing in the skill mentions {names}");
    let help = "say in SKILL.md when to use each one, or remove it";
    Finding::new(skill.definition.top(), message, help)
}

/// A script or an asset may serve a build, and `docs/` and `examples/` may be for people.
fn is_reference(path: &str) -> bool {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    path.ends_with(".md") && lists("references reference resources", folder)
}

/// The paths, from the skill's folder, of the files that no other file of the skill mentions.
fn unmentioned_within(skill: &Skill, catalog: &Catalog) -> Vec<String> {
    let mut offered = Vec::new();
    for file in catalog
        .bundled_files(skill)
        .filter(|file| file.kind != FileKind::Agent)
    {
        let path = paths::relative(&skill.folder, &file.path);
        if !is_for_maintainers(&path) {
            offered.push(path);
        }
    }
    // Most skills name each file in SKILL.md, which spares reading the others.
    let definition = skill.definition.page().map_or("", |page| &page.file.text);
    offered.retain(|path| !definition.contains(path));
    if offered.is_empty() {
        return offered;
    }
    let mentioned = mentioned_within(skill, &offered, catalog);
    offered
        .iter()
        .filter(|path| !mentioned.contains(path.as_str()))
        .cloned()
        .collect()
}

fn mentioned_within<'a>(
    skill: &Skill,
    offered: &'a [String],
    catalog: &Catalog,
) -> FxHashSet<&'a str> {
    let mut by_sign: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for path in offered {
        for sign in signs_of(path) {
            by_sign
                .entry(sign.to_ascii_lowercase())
                .or_default()
                .push(path);
        }
    }
    let Ok(finder) = AnyCaseFinder::new(by_sign.keys().map(String::as_str)) else {
        return offered.iter().map(String::as_str).collect();
    };
    let mut waiting: Vec<Vec<&str>> = by_sign.into_values().collect();

    let mut mentioned = FxHashSet::default();
    for source in texts_of(skill, catalog) {
        let (text, own) = (&source.text, paths::relative(&skill.folder, &source.path));
        for (span, sign) in finder.find(text) {
            let paths = &mut waiting[sign];
            if !paths.is_empty() && stands_alone(text, span, &source.path) {
                mentioned.extend(paths.extract_if(.., |path| *path != own));
            }
        }
        if mentioned.len() == offered.len() {
            break;
        }
    }
    mentioned
}

/// Those of `paths` that a SKILL.md, an agent, a command or a hook has, and cannot mean a file of its own by.
fn mentioned_elsewhere<'a>(paths: &[&'a String], catalog: &Catalog) -> FxHashSet<&'a String> {
    if paths.is_empty() {
        return FxHashSet::default();
    }
    let Ok(finder) = AhoCorasick::new(paths) else {
        return paths.iter().copied().collect();
    };
    let pages = catalog
        .skills
        .iter()
        .filter_map(|skill| skill.definition.page());
    let loose = catalog
        .loose_files()
        .filter(|file| file.kind != FileKind::Readme)
        .filter_map(|file| catalog.text_of(&file.path));
    let sources: Vec<_> = pages.map(|page| page.file.clone()).chain(loose).collect();
    let mentioned_in = |source: &Arc<SourceFile>| {
        // Each of the paths has a folder or is a page's, and few lines have either.
        let found: FxHashSet<&String> = lines_with_paths(&source.text)
            .flat_map(|line| finder.find_overlapping_iter(line))
            .map(|found| paths[found.pattern().as_usize()])
            .collect();
        let folder = paths::parent(&source.path).to_owned();
        found
            .into_iter()
            .filter(move |path| catalog.existing(&folder, path).is_none())
    };
    sources.par_iter().flat_map_iter(mentioned_in).collect()
}

fn lines_with_paths(text: &str) -> impl Iterator<Item = &str> {
    static SIGN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"/|\.md").expect("a fixed pattern"));
    let mut from = 0;
    std::iter::from_fn(move || {
        let sign = SIGN.find_at(text, from)?.start();
        let start = text[..sign].rfind('\n').map_or(0, |at| at + 1);
        from = text[sign..].find('\n').map_or(text.len(), |at| sign + at);
        Some(&text[start..from])
    })
}

fn is_for_maintainers(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let first = name
        .split(['.', '-', '_'])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let is_conventional = first.is_empty() || lists(CONVENTIONAL, &first);
    let is_hidden = path
        .split('/')
        .any(|part| part.starts_with('.') || part.starts_with("__"));
    let is_own = match name.strip_suffix(".md") {
        Some(stem) if name == path => is_conventional || is_in_capitals(stem),
        Some(_) => first == "readme",
        None => is_conventional || name == path,
    };
    is_own || is_hidden || samples::is_test_file(Path::new(path))
}

fn is_in_capitals(name: &str) -> bool {
    name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

/// What would mention the file at `path`: each folder above it, and its name without the extension.
fn signs_of(path: &str) -> impl Iterator<Item = &str> {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    folders
        .split('/')
        .chain([name.rsplit_once('.').map_or(name, |(stem, _)| stem)])
        .filter(|sign| !sign.is_empty())
}

/// Whether `sign` is written as a file or a whole folder, or may be one in code.
fn stands_alone(text: &str, sign: Span, source: &Path) -> bool {
    let path = PathAround::of(text, sign);
    if !path.is_whole_stem() {
        return false;
    }
    if let Some(child) = path.child() {
        // In a drawing of the folders, the files follow on the next lines.
        return child.is_empty() || child.starts_with(['*', '$']);
    }
    let is_prose = source
        .extension()
        .is_some_and(|extension| extension == "md");
    // A name of several words is no chance meeting.
    let is_compound = text[sign.range()].contains(['-', '_']);
    !is_prose
        || is_compound
        || path.after.starts_with('.')
        || text[..sign.start].ends_with(['`', '/', '"', '*'])
}
