//! Places that still name an old path, where only the user can tell what to write instead.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use aho_corasick::{AhoCorasick, MatchKind};
use anyhow::Result;
use rayon::prelude::*;

use crate::{
    author::relink::{RelinkedPage, Relocation},
    catalog::{Catalog, index, references::PathAround},
    source::{Files, SourceFile, Span, paths},
};

/// A glob that finds skills only at the depth that they had.
const GLOB: &str = "*/SKILL.md";

/// How many lines above a word may say that it is a skill's name, as the key of a list does.
const CONTEXT_LINES: usize = 2;

/// And how far from it, since a generated file may be one long line.
const CONTEXT_BYTES: usize = 200;

const SLASHES: [char; 2] = ['/', '\\'];

pub struct StaleMention {
    /// Where the file is after the move.
    pub path: PathBuf,
    pub line: usize,
    pub old: String,
    /// `None` where nothing takes its place.
    pub new: Option<String>,
}

struct Search<'a> {
    spellings: Vec<MentionSpelling>,
    matcher: AhoCorasick,
    catalog: &'a Catalog,
}

struct MentionSpelling {
    old: String,
    new: Option<String>,
    /// What it stands for, before the move.
    path: PathBuf,
}

pub fn find(
    files: &Files,
    catalog: &Catalog,
    relocation: &Relocation,
    drafts: &[RelinkedPage],
    others: &[PathBuf],
) -> Result<Vec<StaleMention>> {
    let search = Search::new(catalog, relocation)?;
    let in_markdown = drafts.par_iter().flat_map_iter(|draft| {
        let table = index::markers(&draft.document)
            .and_then(|markers| markers.between)
            .unwrap_or_default();
        search.run(&draft.document.file, true, |span| {
            !draft.is_settled(span) && !table.contains(span.start)
        })
    });
    let in_others = others
        .par_iter()
        .filter(|path| !is_lock_file(path))
        .filter_map(|path| Some(files.read_lossy(path).ok()?.0))
        .flat_map_iter(|file| search.run(&file, is_plain_text(&file.path), |_| true));
    let mut mentions: Vec<StaleMention> = in_markdown
        .chain(in_others)
        .map(|mention| StaleMention {
            path: relocation.new_path(&mention.path),
            ..mention
        })
        .collect();
    mentions.sort_by(|a, b| (&a.path, a.line, &a.old).cmp(&(&b.path, b.line, &b.old)));
    mentions.dedup_by(|a, b| (&a.path, a.line, &a.old) == (&b.path, b.line, &b.old));
    Ok(mentions)
}

impl<'a> Search<'a> {
    fn new(catalog: &'a Catalog, relocation: &Relocation) -> Result<Self> {
        let (root, mut spellings) = (catalog.root(), Vec::new());
        let mut add = |path: &Path, old, new| {
            spellings.push(MentionSpelling {
                old,
                new,
                path: path.to_owned(),
            })
        };
        for (from, to) in &relocation.moves {
            let (old, new) = (paths::relative(root, from), paths::relative(root, to));
            add(from, old.clone(), Some(new.clone()));
            add(from, old.replace('/', "\\"), Some(new.replace('/', "\\")));
            if from.file_name() != to.file_name() {
                add(
                    from,
                    paths::name(from).into_owned(),
                    Some(paths::name(to).into_owned()),
                );
            }
        }
        relocation
            .emptied
            .iter()
            .for_each(|folder| add(folder, paths::relative(root, folder), None));
        if relocation
            .moves
            .iter()
            .any(|(from, to)| from.iter().count() != to.iter().count())
        {
            add(root, GLOB.to_owned(), None);
        }
        let olds = spellings.iter().map(|spelling| &spelling.old);
        let matcher = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(olds)?;
        Ok(Self {
            spellings,
            matcher,
            catalog,
        })
    }

    fn run(
        &self,
        file: &SourceFile,
        is_prose: bool,
        is_open: impl Fn(Span) -> bool,
    ) -> Vec<StaleMention> {
        let mention = |found: aho_corasick::Match| {
            let spelling @ MentionSpelling { old, new, .. } =
                &self.spellings[found.pattern().as_usize()];
            let before = &file.text[..found.start()];
            let is_stale = if old == GLOB {
                !is_prose && !before.ends_with('*')
            } else {
                is_stale(&file.text, &found.range(), new.as_deref(), is_prose)
                    && !self.leads_elsewhere(spelling, &file.text, found.range().into())
                    && (old.contains(['-', '.', '/', '\\'])
                        || self.is_more_than_a_word(spelling, file, found.range(), is_prose))
            };
            (is_stale && is_open(found.range().into())).then(|| StaleMention {
                path: file.path.clone(),
                line: file.line_of(found.start()),
                old: old.clone(),
                new: new.clone(),
            })
        };
        self.matcher
            .find_iter(&file.text)
            .filter_map(mention)
            .collect()
    }

    /// Whether the spelling at `at` is written below some other folder than its own, as in most URLs.
    fn leads_elsewhere(
        &self,
        MentionSpelling { old, new, path }: &MentionSpelling,
        text: &str,
        at: Span,
    ) -> bool {
        let Some(folder) = PathAround::of(text, at).parent() else {
            return false;
        };
        let is_variable =
            folder.contains('$') || text[..at.start - 1 - folder.len()].ends_with(':');
        // In a URL of the repository, the path follows the branch.
        let may_be_root = [
            "",
            ".",
            "..",
            "main",
            "master",
            "HEAD",
            &paths::name(self.catalog.root()),
        ]
        .contains(&folder);
        // A new name goes with the skill to wherever it is installed, such as `~/.claude/skills/`.
        let is_renamed_there = !keeps_its_name(old, new.as_deref())
            && (old.contains(SLASHES)
                || folder == "skills"
                || paths::parent(path).ends_with(folder));
        !may_be_root && !is_renamed_there && !is_variable
    }

    /// Whether anything shows that the one word at `at`, such as `pdf` or `review`, means the skill or its folder.
    fn is_more_than_a_word(
        &self,
        spelling: &MentionSpelling,
        file: &SourceFile,
        at: Range<usize>,
        is_prose: bool,
    ) -> bool {
        let before = &file.text[..at.start];
        let is_in_skill = self
            .catalog
            .inventory
            .placement(&file.path)
            .is_some_and(|placement| {
                placement
                    .skill
                    .as_ref()
                    .is_some_and(|skill| skill.folder() != self.catalog.root())
            });
        let is_path_from_root =
            paths::parent(&spelling.path) == self.catalog.root() && !is_in_skill;
        if let Some(next) = PathAround::of(&file.text, at.clone().into()).child() {
            let is_its_own =
                !next.is_empty() && self.catalog.files.kind(&spelling.path.join(next)).is_some();
            if is_its_own || is_path_from_root {
                return true;
            }
        }
        let line = file.line_of(at.start);
        let near = Span::new(
            file.line_span(
                line.saturating_sub(if is_prose { 0 } else { CONTEXT_LINES })
                    .max(1),
            )
            .start,
            file.line_span(line).end,
        );
        let near = Span::new(
            file.text
                .floor_char_boundary(near.start.max(at.start.saturating_sub(CONTEXT_BYTES))),
            file.text
                .floor_char_boundary(near.end.min(at.end + CONTEXT_BYTES)),
        );
        let is_data = file
            .path
            .extension()
            .is_some_and(|extension| extension == "json");
        (spelling.new.is_some() && file.slice(near).to_lowercase().contains("skill"))
            || (is_path_from_root
                && (before.ends_with("./") || before.ends_with(".\\") || !(is_prose || is_data)))
    }
}

/// A package manager's list of other people's names.
fn is_lock_file(path: &Path) -> bool {
    let name = paths::name(path);
    [".lock", "-lock.json", "-lock.yaml", ".sum"]
        .iter()
        .any(|ending| name.ends_with(ending))
        && !name.contains("skill")
}

fn is_plain_text(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["txt", "csv", "tsv"]
            .iter()
            .any(|known| extension == *known)
    })
}

fn keeps_its_name(old: &str, new: Option<&str>) -> bool {
    new.is_none_or(|new| new.rsplit(SLASHES).next() == old.rsplit(SLASHES).next())
}

/// Whether the old spelling at `at` is meant as a path or a name that has changed, rather than as a word.
fn is_stale(text: &str, at: &Range<usize>, new: Option<&str>, is_prose: bool) -> bool {
    const QUOTES: [char; 3] = ['`', '"', '\''];
    let (before, old, after) = (&text[..at.start], &text[at.clone()], &text[at.end..]);
    let is_current = new.is_some_and(|new| {
        new.len() > old.len()
            && (text[..at.end].ends_with(new) || text[at.start..].starts_with(new))
    });
    if !PathAround::of(text, at.clone().into()).is_whole_name() || is_current {
        return false;
    }
    let is_path = old.contains(SLASHES)
        || after.starts_with(SLASHES)
        || before.ends_with("./")
        || before.ends_with(".\\");
    let is_name =
        old.contains(['-', '.']) || (before.ends_with(QUOTES) && after.starts_with(QUOTES));
    // In a script, the bare name of a skill at the root is its path; in prose it is still its name.
    is_path || (is_name && !(is_prose && keeps_its_name(old, new)))
}
