use std::{collections::BTreeMap, path::Path};

use aho_corasick::AhoCorasick;
use rustc_hash::FxHashSet;

use crate::{
    catalog::{Catalog, CatalogFile, FileKind, Skill, references::PathAround},
    rules::Finding,
    source::{Place, Span, paths},
    text::{
        lists,
        phrasing::{code_series, counted},
    },
};

rule! {
    /// A skill ships files that nothing mentions, or a very large asset.
    ///
    /// A model opens only the files that it is told of, and every user downloads them all. A file counts as mentioned
    /// when another file of the skill has its name, with or without the extension, or names a folder that holds it as a
    /// whole. Licences, changelogs, hidden files, package manifests, tests and evaluations pass. An asset is large from
    /// 2 MiB.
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
    name: "dead-weight", severity: Advice, profiles: Both, each_skill: check
}

const LARGE_ASSET_BYTES: u64 = 2 << 20;
const MOST_NAMED: usize = 5;

/// Files that people or tools find by their names, in lowercase and up to the first dot, dash or underscore.
const CONVENTIONAL: &str = "license licence notice copying readme changelog contributing authors attribution third \
    security agents claude package requirements pyproject tsconfig makefile dockerfile metadata test conftest";
const UNSHIPPED_FOLDERS: &str = "test tests evals eval __pycache__ __tests__";

fn check(skill: &Skill, catalog: &Catalog) -> Vec<Finding> {
    let Some(page) = skill
        .definition
        .page()
        .filter(|_| !skill.is_copy() && skill.folder != catalog.root())
    else {
        return Vec::new();
    };
    let files: Vec<CatalogFile> = catalog.bundled_files(skill).collect();
    let mut findings: Vec<Finding> = files
        .iter()
        .filter_map(|file| oversized(file, catalog))
        .collect();
    let unmentioned = unmentioned(skill, &files, catalog);
    if !unmentioned.is_empty() {
        let mut names = code_series(unmentioned.iter().take(MOST_NAMED), "and");
        if unmentioned.len() > MOST_NAMED {
            names = format!(
                "{}, among them {names}",
                counted(unmentioned.len(), "bundled file")
            );
        }
        let help = "say in SKILL.md when to use each one, or remove it";
        let finding = Finding::new(
            page.top(),
            format!("nothing in the skill mentions {names}"),
            help,
        );
        findings.push(finding);
    }
    findings
}

fn oversized(file: &CatalogFile, catalog: &Catalog) -> Option<Finding> {
    let bytes = catalog
        .size_of(&file.path)
        .filter(|&bytes| file.kind == FileKind::Asset && bytes >= LARGE_ASSET_BYTES)?;
    let mebibytes = bytes as f64 / f64::from(1 << 20);
    let message = format!(
        "`{}` adds {mebibytes:.1} MiB to every install",
        paths::name(&file.path)
    );
    Some(Finding::new(
        Place::whole_file(file.path.clone()),
        message,
        "shrink it, or fetch it from a URL when it is needed",
    ))
}

/// The paths, from the skill's folder, of those of `files` that no other file mentions.
fn unmentioned(skill: &Skill, files: &[CatalogFile], catalog: &Catalog) -> Vec<String> {
    let relative = |file: &CatalogFile| paths::relative(&skill.folder, &file.path);
    let unconventional: Vec<String> = files
        .iter()
        .filter(|file| file.kind != FileKind::Agent)
        .map(relative)
        .filter(|path| !is_conventional(path))
        .collect();
    if unconventional.is_empty() {
        return unconventional;
    }
    let mut waiting: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for path in &unconventional {
        signs_of(path).for_each(|sign| {
            waiting
                .entry(sign.to_ascii_lowercase())
                .or_default()
                .push(path)
        });
    }
    let Ok(finder) = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build(waiting.keys())
    else {
        return Vec::new();
    };
    let mut waiting: Vec<Vec<&str>> = waiting.into_values().collect();

    let mut mentioned: FxHashSet<&str> = FxHashSet::default();
    let bundled = files.iter().filter_map(|file| catalog.text_of(&file.path));
    for source in skill.pages().map(|page| page.file.clone()).chain(bundled) {
        let (text, own) = (&source.text, paths::relative(&skill.folder, &source.path));
        for found in finder.find_overlapping_iter(text) {
            if stands_alone(text, found.range().into(), &source.path) {
                mentioned.extend(
                    waiting[found.pattern().as_usize()].extract_if(.., |path| *path != own),
                );
            }
        }
        if mentioned.len() == unconventional.len() {
            break;
        }
    }
    unconventional
        .iter()
        .filter(|path| !mentioned.contains(path.as_str()))
        .cloned()
        .collect()
}

fn is_conventional(path: &str) -> bool {
    let path = path.to_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_at_top = name == path;
    let first = name.split(['.', '-', '_']).next().unwrap_or_default();
    path.split('/')
        .any(|part| part.starts_with('.') || lists(UNSHIPPED_FOLDERS, part))
        || first.is_empty()
        || name.contains(".test.")
        || (lists(CONVENTIONAL, first)
            && (is_at_top || !name.ends_with(".md") || first == "readme"))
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
    !is_prose || path.after.starts_with('.') || text[..sign.start].ends_with(['`', '/', '"', '*'])
}
