//! The findings in what is staged that the working tree has mended already.

use rustc_hash::FxHashSet;

use super::{Checker, Diagnostic, Fingerprint, Outcome};
use crate::{catalog::Catalog, config::Flags, source::Files};

const HELP: &str =
    "the working tree does not have this fault, so `git add` the file or the edit that mends it";

impl Outcome {
    /// Has those of the findings in `staged` ask for `git add`. Their own help and fix would make what is there.
    pub fn advise_staging(&mut self, staged: &Catalog, flags: &Flags) {
        let is_here = |found: &Diagnostic| found.finding.place.file.path.starts_with(staged.root());
        let here = self.diagnostics.iter().filter(|found| is_here(found));
        let owners = FxHashSet::from_iter(here.map(|found| found.skill.clone()));
        if owners.is_empty() {
            return;
        }
        // Broken settings in the working tree must not stop a commit that leaves them out.
        let Ok(on_disk) = Catalog::load(&Files::default(), staged.scope.clone(), flags) else {
            return;
        };
        // Under other settings, a fault may only have been silenced.
        let settings =
            |catalog: &Catalog| catalog.config.file.as_ref().map(|file| file.text.clone());
        if settings(staged) != settings(&on_disk) {
            return;
        }
        let Ok(checker) = Checker::validating(&on_disk) else {
            return;
        };
        let outcome = checker.run_for(|owner| owners.contains(&owner.cloned()));
        let lasting = FxHashSet::from_iter(outcome.diagnostics.iter().map(identity));
        // A new fault in a file, such as invalid JSON, may hide the old one.
        let known = FxHashSet::from_iter(self.diagnostics.iter().map(identity));
        let new = outcome
            .diagnostics
            .iter()
            .filter(|found| !known.contains(&identity(found)));
        let worse = FxHashSet::from_iter(new.map(|found| &found.finding.place.file.path));
        // A skill that is deleted or unreadable on disk hides its faults.
        let was_checked = |found: &Diagnostic| {
            !worse.contains(&found.finding.place.file.path)
                && found.skill.as_ref().is_none_or(|id| {
                    let skill = on_disk.skill_in(id.folder());
                    skill.is_some_and(|skill| skill.metadata.is_some())
                })
        };
        for found in &mut self.diagnostics {
            if is_here(found) && was_checked(found) && !lasting.contains(&identity(found)) {
                let finding = &mut found.finding;
                (finding.help, finding.help_if_shared, finding.fix) = (HELP.to_owned(), None, None);
            }
        }
    }
}

fn identity(found: &Diagnostic) -> Fingerprint {
    let path = found.finding.place.file.path.to_string_lossy();
    Fingerprint::of(found, path.into_owned())
}
