//! Finds the bases of each skill, newest first, and merges from each in turn.
//! They are the states that `new` and `sync` recorded, each in its place among the commits.

mod history;
mod placeholder;
mod record;

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use history::{FileBlobs, FilePaths, LIKENESS_OF_A_RENAME, SkillHistory, paths_in, stated_at};
pub use record::BaseRecord;
use record::RecordedState;

use super::{
    Replacement, Side, Stated, Topic,
    merge::{Edits, Merge},
};
use crate::{
    catalog::{Catalog, Skill},
    source::{BlobTexts, Commit, CommitTree, NoHistory, Stamp, paths},
    text::{Likeness, find_renames},
};

/// The bases of one catalog's skills.
pub struct Bases<'a> {
    catalog: &'a Catalog,
    record: BaseRecord,
    /// `HEAD`, or the commit that `--since` names.
    tree: CommitTree,
    /// With `--since`, that commit is the only base.
    is_given: bool,
    /// Why Git, which should know, could not be asked.
    pub git_failure: Option<NoHistory>,
    origins: Vec<SkillOrigin>,
}

/// Where the past of one skill is.
struct SkillOrigin {
    paths: FilePaths,
    committed: FileBlobs,
    /// Its folder below the root, and the one under which the record knows it.
    folder: String,
    recorded_as: String,
}

/// What a paraphrase is held against, to see whether only one side of it has changed.
pub enum Reference {
    Committed(Stated),
    Recorded(Stated),
}

impl<'a> Bases<'a> {
    pub fn open(catalog: &'a Catalog, since: Option<&str>) -> Result<Self> {
        let root = catalog.root();
        let (tree, record) = match since {
            Some(revision) => {
                let tree = CommitTree::at(root, &Commit::since(root, revision)?);
                let tree = tree.map_err(|cause| anyhow!("cannot read `{revision}`: {cause}"))?;
                (Ok(tree), BaseRecord::read(root))
            }
            None => rayon::join(|| CommitTree::at_head(root), || BaseRecord::read(root)),
        };
        let mut bases = Self {
            catalog,
            record,
            tree: CommitTree::default(),
            is_given: since.is_some(),
            git_failure: None,
            origins: Vec::new(),
        };
        bases.tree = bases.or_note_failure(tree);
        Ok(bases)
    }

    /// Goes by `record`, which is newer than the saved one.
    pub fn use_record(&mut self, record: BaseRecord) {
        self.record = record;
    }

    /// The text of the three files in `HEAD`, for each skill of the last [`Self::merge`]. One that Git lacks is empty.
    pub fn committed_texts(&self) -> Vec<[String; 3]> {
        let blobs = self.origins.iter().map(|origin| &origin.committed);
        let texts = self.texts(blobs.clone()).unwrap_or_default();
        let text = |blob: &Option<String>| {
            let text = blob.as_ref().and_then(|blob| texts.get(blob));
            text.unwrap_or_default().to_owned()
        };
        blobs.map(|own| own.each_ref().map(text)).collect()
    }

    /// Gives each of `merges` the edits that its bases show.
    pub fn merge(&mut self, merges: &mut [Merge<'_>]) -> Vec<Option<Reference>> {
        self.locate(
            &merges
                .iter()
                .map(|merge| (&*merge.skill, &merge.stated))
                .collect::<Vec<_>>(),
        );
        let is_open: Vec<bool> = merges
            .par_iter()
            .zip(&self.origins)
            .map(|(merge, origin)| self.may_have_edits(merge, origin))
            .collect();
        let open = self
            .origins
            .iter()
            .zip(&is_open)
            .filter(|(_, is_open)| **is_open);
        let texts = self.texts(open.map(|(origin, _)| &origin.committed));
        let texts = self.or_note_failure(texts);
        let references = merges
            .par_iter_mut()
            .zip(&self.origins)
            .zip(is_open)
            .map(|((merge, origin), is_open)| {
                is_open
                    .then(|| self.merge_recent(merge, origin, &texts))
                    .flatten()
            })
            .collect();

        if !self.is_given && merges.iter().any(Merge::has_reported) {
            let merged = self.merge_earlier(merges);
            self.or_note_failure(merged);
        }
        merges.par_iter_mut().for_each(|merge| {
            let placeholders = placeholder::base(&merge.skill, &merge.stated);
            merge_from(merge, &[], placeholders.as_ref(), Edits::All);
        });
        references
    }

    /// The record with what each skill of the last [`Self::merge`] says now, what was replaced, and whether it is settled.
    /// A skill whose state is `None` is left out. With `--since`, nothing is known of `HEAD`, so nothing is added.
    pub fn into_record(
        mut self,
        states: impl Iterator<Item = Option<(Stated, Vec<Replacement>, bool)>>,
    ) -> BaseRecord {
        for (origin, state) in self
            .origins
            .into_iter()
            .zip(states)
            .filter(|_| !self.is_given)
        {
            let Some((stated, made, is_settled)) = state else {
                continue;
            };
            let state = RecordedState {
                committed: origin.committed,
                is_settled,
                stated,
                edited_in: made.iter().map(|one| (one.topic, one.from)).collect(),
                added: made
                    .into_iter()
                    .filter(|one| one.topic == Topic::Limitations && one.old.is_none())
                    .filter_map(|one| Some((one.from, one.new?)))
                    .collect(),
            };
            self.record.add(&origin.folder, &origin.recorded_as, state);
        }
        self.record
    }

    /// The record with what `skill` says now, whose places agree.
    pub fn record_settled(catalog: &Catalog, skill: &Skill) -> Result<BaseRecord> {
        let stated = Stated::of(skill, catalog);
        let mut bases = Bases::open(catalog, None)?;
        bases.locate(&[(skill, &stated)]);
        Ok(bases.into_record([Some((stated, Vec::new(), true))].into_iter()))
    }

    fn or_note_failure<T: Default>(&mut self, answer: Result<T, NoHistory>) -> T {
        answer.unwrap_or_else(|cause| {
            if !matches!(cause, NoHistory::NoRepository) {
                self.git_failure.get_or_insert(cause);
            }
            T::default()
        })
    }

    fn texts<'b>(
        &self,
        versions: impl Iterator<Item = &'b FileBlobs>,
    ) -> Result<BlobTexts, NoHistory> {
        BlobTexts::read(
            self.catalog.root(),
            versions.flatten().flatten().map(String::as_str),
        )
    }

    fn locate(&mut self, skills: &[(&Skill, &Stated)]) {
        let in_tree = paths_in(&self.tree, self.catalog, skills);
        let mut in_tree = self.or_note_failure(in_tree);
        in_tree.resize(skills.len(), FilePaths::default());
        let origin = |((skill, _), paths): (&(&Skill, &Stated), FilePaths)| {
            let folder = paths::relative(self.catalog.root(), &skill.folder);
            SkillOrigin {
                committed: paths
                    .each_ref()
                    .map(|path| self.tree.blob(path).map(str::to_owned)),
                paths,
                recorded_as: folder.clone(),
                folder,
            }
        };
        self.origins = skills.par_iter().zip(in_tree).map(origin).collect();
        self.follow_recorded_renames(skills);
    }

    fn follow_recorded_renames(&mut self, skills: &[(&Skill, &Stated)]) {
        let recorded = &self.record.skills;
        let new: Vec<usize> = (0..skills.len())
            .filter(|&at| !recorded.contains_key(&self.origins[at].folder))
            .collect();
        if new.is_empty() {
            return;
        }
        let (mut folders, mut before) = (Vec::new(), Vec::new());
        for (folder, states) in recorded {
            let path = self.catalog.root().join(folder);
            if let Some(state) = states
                .first()
                .filter(|_| self.catalog.files.kind(&path).is_none())
            {
                folders.push(folder);
                before.push(Likeness::new(&paths::name(&path), &state.stated.gist()));
            }
        }
        if before.is_empty() {
            return;
        }
        let after: Vec<Likeness> = new
            .iter()
            .map(|&at| Likeness::new(&skills[at].0.name, &skills[at].1.gist()))
            .collect();
        for (old, at) in find_renames(&before, &after, LIKENESS_OF_A_RENAME) {
            self.origins[new[at]].recorded_as.clone_from(folders[old]);
        }
    }

    /// The states that were recorded while `HEAD` had the files `committed`, newest first.
    fn recorded_on(&self, origin: &SkillOrigin, committed: &FileBlobs) -> Vec<&RecordedState> {
        let states = self
            .record
            .skills
            .get(&origin.recorded_as)
            .filter(|_| !self.is_given);
        states
            .into_iter()
            .flatten()
            .filter(|state| state.committed == *committed)
            .collect()
    }

    fn may_have_edits(&self, merge: &Merge<'_>, origin: &SkillOrigin) -> bool {
        let newest = self.recorded_on(origin, &origin.committed).first().copied();
        let is_as_left =
            newest.is_some_and(|state| state.is_settled && state.stated == merge.stated);
        merge.has_reported() || !(is_as_left || merge.stated.is_uniform())
    }

    /// Merges from what was recorded since the last commit, and then from that commit.
    fn merge_recent(
        &self,
        merge: &mut Merge<'_>,
        origin: &SkillOrigin,
        texts: &BlobTexts,
    ) -> Option<Reference> {
        let is_as_committed =
            merge
                .skill
                .slots()
                .into_iter()
                .zip(&origin.committed)
                .all(|(slot, blob)| {
                    slot.page().map(|page| page.file.text.as_str())
                        == blob.as_ref().and_then(|blob| texts.get(blob))
                });
        let committed = if is_as_committed {
            Some(merge.stated.clone())
        } else {
            stated_at(self.catalog, &merge.skill, &origin.committed, texts)
        };
        let recorded = self.recorded_on(origin, &origin.committed);

        merge_from(merge, &recorded, committed.as_ref(), Edits::All);
        let newest = || {
            recorded
                .first()
                .map(|state| Reference::Recorded(state.stated.clone()))
        };
        committed.map(Reference::Committed).or_else(newest)
    }

    /// Goes back through the commits for the differences that are still reported.
    fn merge_earlier(&self, merges: &mut [Merge<'_>]) -> Result<(), NoHistory> {
        let is_wanted = |merge: &Merge<'_>, origin: &SkillOrigin| {
            merge.has_reported() && origin.committed[0].is_some()
        };
        let mut open: Vec<_> = merges
            .iter_mut()
            .zip(&self.origins)
            .filter(|(merge, origin)| is_wanted(merge, origin))
            .collect();
        if open.is_empty() {
            return Ok(());
        }
        let history = SkillHistory::read(self.catalog.root())?;
        let versions: Vec<Vec<FileBlobs>> = open
            .iter()
            .map(|(_, origin)| history.earlier_versions(origin.paths.clone()))
            .collect();
        let texts = self.texts(versions.iter().flatten())?;

        open.par_iter_mut()
            .zip(versions)
            .for_each(|((merge, origin), versions)| {
                // What was recorded before the first commit of the skill comes last.
                for blobs in versions.iter().chain([&FileBlobs::default()]) {
                    if !merge.has_reported() {
                        break;
                    }
                    let committed = stated_at(self.catalog, &merge.skill, blobs, &texts);
                    merge_from(
                        merge,
                        &self.recorded_on(origin, blobs),
                        committed.as_ref(),
                        Edits::Reported,
                    );
                }
            });
        Ok(())
    }
}

/// Merges from each state that was `recorded` on top of a commit, and then from the commit. `edits` is for the first.
fn merge_from(
    merge: &mut Merge<'_>,
    recorded: &[&RecordedState],
    committed: Option<&Stated>,
    edits: Edits,
) {
    for (typed, text) in recorded.iter().flat_map(|state| &state.added) {
        merge.spare(*typed, text);
    }
    for topic in Topic::ALL {
        let mut edits = edits;
        let states = recorded.iter().map(|state| (&state.stated, Some(*state)));
        for (base, state) in states.chain(committed.map(|stated| (stated, None))) {
            let is_in_doubt = |committed: &&Stated| {
                may_be_reset(merge, topic, base, committed)
                    || state
                        .is_some_and(|state| is_only_copy_put_back(merge, topic, state, committed))
            };
            if let Some(committed) = committed.filter(is_in_doubt) {
                merge.merge_unless_contradicted(topic, committed, base, edits);
                break;
            }
            merge.merge_topic(topic, base, edits);
            edits = Edits::Reported;
        }
    }
}

/// Whether a file that only `sync` had changed says again what is committed, while the author's own edit stands.
/// Restoring or stashing that one file does this, and does not show that the author wants the edit gone.
fn is_only_copy_put_back(
    merge: &Merge<'_>,
    topic: Topic,
    state: &RecordedState,
    committed: &Stated,
) -> bool {
    let (now, recorded, committed) = (
        merge.stated.on(topic),
        state.stated.on(topic),
        committed.on(topic),
    );
    let file_of = |side: Side| side.page(&merge.skill).map(|page| page.path());
    let is_authors = |side: Side| {
        let mut edits = state.edited_in.iter();
        edits.any(|&(own, edited)| own == topic && file_of(edited) == file_of(side))
    };
    let (mut has_edit, mut is_put_back) = (false, false);
    for (&side, said) in now {
        let is_as_committed = committed.get(&side) == Some(said);
        if is_authors(side) {
            has_edit |= !is_as_committed;
        } else {
            is_put_back |= is_as_committed && recorded.get(&side) != Some(said);
        }
    }
    has_edit && is_put_back
}

/// Whether Git may have put the files back since `recorded`, which is then no base.
/// Every place says again what is committed, as after `git restore`, or one does and another has been edited after that.
fn may_be_reset(merge: &Merge<'_>, topic: Topic, recorded: &Stated, committed: &Stated) -> bool {
    let (now, recorded, committed) = (
        merge.stated.on(topic),
        recorded.on(topic),
        committed.on(topic),
    );
    if now == committed && now != recorded {
        return true;
    }
    let is_as_committed = |side: &Side| now.get(side) == committed.get(side);
    let written = |side: &Side| Stamp::of(side.page(&merge.skill)?.path()).ok()?.modified;
    let mut put_back = now
        .keys()
        .filter(|side| is_as_committed(side) && now.get(side) != recorded.get(side));
    put_back.any(|side| {
        let path = side.page(&merge.skill).map(|page| page.path());
        let in_other_files = now
            .keys()
            .filter(|other| other.page(&merge.skill).map(|page| page.path()) != path);
        in_other_files
            .filter(|other| !is_as_committed(other))
            .any(|other| written(other) >= written(side))
    })
}
