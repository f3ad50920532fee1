//! The files as the fixes so far would leave them.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, anyhow, bail};

use crate::{
    change::{Edit, Plan, Step, apply_edits},
    rules::Change,
    source::{Encoding, Files, SourceFile, decode, paths},
};

#[derive(Clone, Default)]
pub struct Draft {
    /// The disk as the steps that are already in the plan leave it.
    base: Files,
    planned: BTreeMap<PathBuf, Planned>,
    made_executable: BTreeSet<PathBuf>,
    /// As they were read from disk.
    removed: Vec<Arc<SourceFile>>,
}

#[derive(Clone)]
struct Planned {
    /// As it was read from disk, perhaps under another name. `None` for a new file.
    original: Option<Arc<SourceFile>>,
    current: Arc<SourceFile>,
}

/// Files as the rules read them. Edits apply to these, so that the writer notices any change on disk since.
pub type Sources<'a> = rustc_hash::FxHashMap<&'a Path, &'a Arc<SourceFile>>;

impl Draft {
    pub fn over(base: Files) -> Self {
        Self {
            base,
            ..Self::default()
        }
    }

    /// The disk with the draft laid over it.
    pub fn files(&self) -> Files {
        let mut files = self.base.clone();
        for (path, Planned { original, current }) in &self.planned {
            if let Some(renamed) = original.as_ref().filter(|original| original.path != *path) {
                files.hide(renamed.path.clone());
            }
            files.put(Arc::clone(current));
        }
        for file in &self.removed {
            files.hide(file.path.clone());
        }
        self.made_executable
            .iter()
            .for_each(|path| files.make_executable(path.clone()));
        files
    }

    /// This draft after `changes`, of which no two may touch.
    pub fn with<'a>(
        &self,
        changes: impl Iterator<Item = &'a Change>,
        sources: &Sources<'_>,
    ) -> Result<Self> {
        let mut draft = self.clone();
        let mut edits: BTreeMap<&Path, Vec<Edit>> = BTreeMap::new();
        for change in changes {
            match change {
                Change::Edit { path, edit } => edits.entry(path).or_default().push(edit.clone()),
                Change::Create { path, text } => {
                    let current = SourceFile::new(path.clone(), text.clone(), Encoding::Utf8);
                    draft.planned.insert(
                        path.clone(),
                        Planned {
                            original: None,
                            current,
                        },
                    );
                }
                Change::Remove { path } => {
                    draft.update(path, sources, |file| {
                        SourceFile::new(path.clone(), String::new(), file.encoding)
                    })?;
                    draft.removed.extend(
                        draft
                            .planned
                            .remove(path)
                            .and_then(|planned| planned.original),
                    );
                }
                Change::Rename { from, to } => {
                    draft.update(from, sources, |file| {
                        SourceFile::new(to.clone(), file.text.clone(), file.encoding)
                    })?;
                }
                Change::ToLf { path } => {
                    draft.update(path, sources, |file| {
                        SourceFile::new(path.clone(), with_lf(&file.text), file.encoding)
                    })?;
                }
                Change::MakeExecutable { path } => _ = draft.made_executable.insert(path.clone()),
                Change::RenameFolder { .. } => bail!("a folder is renamed only between passes"),
                Change::ToUtf8 { path } => {
                    draft.update(path, sources, |file| {
                        SourceFile::new(path.clone(), file.text.clone(), Encoding::Utf8)
                    })?;
                }
            }
        }
        for (path, edits) in edits {
            draft.update(path, sources, |file| {
                SourceFile::new(path.to_owned(), apply_edits(file, edits), file.encoding)
            })?;
        }
        Ok(draft)
    }

    fn update(
        &mut self,
        path: &Path,
        sources: &Sources<'_>,
        change: impl FnOnce(&SourceFile) -> Arc<SourceFile>,
    ) -> Result<()> {
        let source = sources
            .get(path)
            .ok_or_else(|| anyhow!("cannot mend `{}`, which was not read", paths::display(path)))?;
        let original = self
            .planned
            .remove(path)
            .map_or_else(|| Some(Arc::clone(source)), |planned| planned.original);
        let current = change(source);
        self.planned
            .insert(current.path.clone(), Planned { original, current });
        Ok(())
    }

    /// A new draft, of the disk as this one and then the `steps` of a move leave it.
    pub fn after_move(&self, steps: &[Step]) -> Result<Self> {
        let mut base = self.files();
        for step in steps {
            match step {
                Step::Rename { from, to } => base.rename(from, to),
                Step::Replace { path, after, .. } => {
                    let (text, encoding) = decode(after.clone())?;
                    base.put(SourceFile::new(path.clone(), text, encoding));
                }
                // On disk it still leads to the old folder, which would pass for one more skill.
                Step::Relink { path, .. } => base.hide(path.clone()),
                _ => {}
            }
        }
        Ok(Self::over(base))
    }

    pub fn add_to(&self, plan: &mut Plan) {
        let bytes = |file: &SourceFile| file.encoding.encode(&file.text);
        for (path, Planned { original, current }) in &self.planned {
            let Some(original) = original else {
                plan.create(path.clone(), bytes(current));
                continue;
            };
            if original.path != *path {
                plan.steps.push(Step::Rename {
                    from: original.path.clone(),
                    to: path.clone(),
                });
            }
            let (before, after) = (bytes(original), bytes(current));
            if before != after {
                plan.steps.push(Step::Replace {
                    path: path.clone(),
                    before,
                    after,
                });
            }
        }
        for file in &self.removed {
            plan.steps.push(Step::Remove {
                path: file.path.clone(),
                before: bytes(file),
            });
        }
        plan.steps.extend(
            self.made_executable
                .iter()
                .map(|path| Step::MakeExecutable { path: path.clone() }),
        );
    }
}

/// A file that was converted twice has two carriage returns to a line.
fn with_lf(text: &str) -> String {
    let end_with_lf = |line: &str| match line.strip_suffix('\n') {
        Some(rest) => format!("{}\n", rest.trim_end_matches('\r')),
        None => line.to_owned(),
    };
    text.split_inclusive('\n').map(end_with_lf).collect()
}
