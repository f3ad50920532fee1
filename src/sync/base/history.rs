//! A skill's three files in Git's history, through moves and renames.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    catalog::{Catalog, PROMPT_SUFFIX, README_FILE, SKILL_FILE, Skill, prompt_path},
    source::{BlobTexts, ChangeLog, CommitTree, Encoding, Files, NoHistory, SourceFile, paths},
    sync::Stated,
    syntax::Document,
    text::{Likeness, find_renames},
};

/// The blobs of SKILL.md, the README and the prompt file.
pub type FileBlobs = [Option<String>; 3];

/// Where Git has those three.
pub type FilePaths = [PathBuf; 3];

/// A false match costs little, since only words that the other skill had too can be replaced.
pub const LIKENESS_OF_A_RENAME: f64 = 1.0 / 3.0;

/// The paths that each of `skills` has in `tree`, which may be those of a skill that has been moved since.
pub fn paths_in(
    tree: &CommitTree,
    catalog: &Catalog,
    skills: &[(&Skill, &Stated)],
) -> Result<Vec<FilePaths>, NoHistory> {
    let own_paths = |skill: &Skill| skill.slots().map(|slot| tree.path_of(slot.path()));
    let mut all: Vec<FilePaths> = skills.iter().map(|(skill, _)| own_paths(skill)).collect();
    let new: Vec<usize> = (0..all.len())
        .filter(|&at| tree.blob(&all[at][0]).is_none())
        .collect();
    if new.is_empty() {
        return Ok(all);
    }
    let is_gone = |path: &Path| {
        path.ends_with(SKILL_FILE)
            && catalog.skill_in(paths::parent(path)).is_none()
            && catalog.files.kind(path).is_none()
    };
    let gone: Vec<(&Path, &str)> = tree.files().filter(|(path, _)| is_gone(path)).collect();
    if gone.is_empty() {
        return Ok(all);
    }
    let texts = BlobTexts::read(catalog.root(), gone.iter().map(|&(_, blob)| blob))?;
    let before: Vec<Likeness> = gone
        .iter()
        .map(|&(path, blob)| likeness(path, texts.get(blob)))
        .collect();
    let after: Vec<Likeness> = new
        .iter()
        .map(|&at| Likeness::new(&skills[at].0.name, &skills[at].1.gist()))
        .collect();
    for (old, at) in find_renames(&before, &after, LIKENESS_OF_A_RENAME) {
        all[new[at]] = paths_around(catalog.root(), gone[old].0);
    }
    Ok(all)
}

/// What `skill` said when its files were `blobs`. `None` if it had no SKILL.md, or was in the middle of a merge.
pub fn stated_at(
    catalog: &Catalog,
    skill: &Skill,
    blobs: &FileBlobs,
    texts: &BlobTexts,
) -> Option<Stated> {
    blobs[0].as_ref()?;
    let mut files = Files::default();
    for (slot, blob) in skill.slots().into_iter().zip(blobs) {
        let path = slot.path().to_owned();
        match blob.as_ref().and_then(|blob| texts.get(blob)) {
            Some(text) => files.put(SourceFile::new(path, text.to_owned(), Encoding::Utf8)),
            None => files.hide(path),
        }
    }
    let then = catalog.reread(&files, skill);
    let has_conflict = then
        .pages()
        .any(|page| page.conflict_markers().next().is_some());
    (!has_conflict).then(|| Stated::of(&then, catalog))
}

/// The commits that lead to `HEAD`.
pub struct SkillHistory {
    log: ChangeLog,
    root: PathBuf,
    /// For a SKILL.md and the age of the commit that added it, the one that the same commit removed.
    renames: FxHashMap<(PathBuf, usize), PathBuf>,
}

impl SkillHistory {
    pub fn read(root: &Path) -> Result<Self, NoHistory> {
        let log = ChangeLog::read(
            root,
            &[SKILL_FILE, README_FILE, &format!("*{PROMPT_SUFFIX}")],
        )?;
        let moves = log.additions_beside_removals(SKILL_FILE);
        let files = moves
            .iter()
            .flat_map(|commit| commit.added.iter().chain(&commit.removed));
        let texts = BlobTexts::read(root, files.map(|&(_, blob)| blob))?;
        let of_each = |files: &[(&Path, &str)]| -> Vec<Likeness> {
            files
                .iter()
                .map(|&(path, blob)| likeness(path, texts.get(blob)))
                .collect()
        };
        let mut renames = FxHashMap::default();
        for commit in &moves {
            for (old, new) in find_renames(
                &of_each(&commit.removed),
                &of_each(&commit.added),
                LIKENESS_OF_A_RENAME,
            ) {
                renames.insert(
                    (commit.added[new].0.to_owned(), commit.age),
                    commit.removed[old].0.to_owned(),
                );
            }
        }
        Ok(Self {
            log,
            root: root.to_owned(),
            renames,
        })
    }

    /// Each version of the files that `HEAD` has at `paths`, newest first and without that of `HEAD` itself.
    pub fn earlier_versions(&self, mut paths: FilePaths) -> Vec<FileBlobs> {
        let (mut versions, mut age) = (Vec::new(), 0);
        let mut seen = FxHashSet::default();
        while let Some(changed) = paths
            .iter()
            .filter_map(|path| self.log.last_change(path, age))
            .min()
        {
            age = changed + 1;
            if self.log.blob_at(&paths[0], age).is_none() {
                let Some(former) = self.renames.get(&(paths[0].clone(), changed)) else {
                    break;
                };
                paths = paths_around(&self.root, former);
            }
            let blobs = paths
                .each_ref()
                .map(|path| self.log.blob_at(path, age).map(str::to_owned));
            if seen.insert(blobs.clone()) {
                versions.push(blobs);
            }
        }
        versions
    }
}

fn paths_around(root: &Path, definition: &Path) -> FilePaths {
    let folder = paths::parent(definition);
    [
        definition.to_owned(),
        folder.join(README_FILE),
        prompt_path(root, &paths::name(folder)),
    ]
}

/// By the description and the limitations, as [`Stated::gist`] is. The steps may grow tenfold in the same skill.
fn likeness(definition: &Path, text: Option<&str>) -> Likeness {
    let file = SourceFile::new(
        definition.to_owned(),
        text.unwrap_or_default().to_owned(),
        Encoding::Utf8,
    );
    let document = Document::parse(file).ok();
    let frontmatter = document
        .as_ref()
        .and_then(|document| document.frontmatter.as_ref().ok());
    let mut gist = Vec::new();
    for pair in ["description", "limitations"]
        .into_iter()
        .filter_map(|key| frontmatter?.get_or_in_metadata(key))
    {
        gist.extend(pair.value.as_str());
        gist.extend(pair.value.items().iter().filter_map(|item| item.as_str()));
    }
    Likeness::new(&paths::name(paths::parent(definition)), &gist.join(" "))
}
