//! Properties of the fix loop, over generated catalogs.

mod generate;

use std::{collections::BTreeMap, fs, process::Command};

use generate::{Damage, Specimen};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::source::{Files, decode};

type FilesByPath = BTreeMap<String, Vec<u8>>;

struct Scratch(tempfile::TempDir);

impl Scratch {
    fn of(skills: &[Specimen]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        let files = skills
            .iter()
            .enumerate()
            .flat_map(|(index, skill)| skill.files(index));
        for (path, text) in files.chain([("skillkit.toml".to_owned(), String::new())]) {
            let path = scratch.0.path().join(path);
            fs::create_dir_all(paths::parent(&path)).unwrap();
            fs::write(path, text).unwrap();
        }
        scratch
    }

    fn load(&self) -> Catalog {
        Catalog::load_all(
            &Files::default(),
            &[self.0.path().to_owned()],
            &Flags::default(),
        )
        .unwrap()
        .remove(0)
    }

    /// A guess replaces only words that Git can bring back.
    fn commit(&self) {
        let commit =
            "-c user.name=test -c user.email=test@example.com commit --allow-empty --message=test";
        for arguments in ["init", "add --all", commit] {
            let mut git = Command::new("git");
            git.env("GIT_CONFIG_GLOBAL", self.0.path().join("no-settings"))
                .env("GIT_CONFIG_NOSYSTEM", "1");
            for of_a_hook in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
                git.env_remove(of_a_hook);
            }
            git.args(arguments.split(' ')).current_dir(self.0.path());
            assert!(git.output().unwrap().status.success(), "git {arguments}");
        }
    }

    fn fix(&self, may_guess: bool) -> Repair {
        if may_guess {
            self.commit();
        }
        let repair = repair(self.load(), &Flags::default(), may_guess).unwrap();
        repair.plan.apply().unwrap();
        repair
    }

    fn faults(&self) -> Vec<(Option<String>, String)> {
        let outcome = Checker::validating(&self.load()).unwrap().run();
        let mut faults: Vec<_> = outcome
            .diagnostics
            .into_iter()
            .map(|found| {
                (
                    found.skill.map(|skill| skill.name().into_owned()),
                    found.finding.message,
                )
            })
            .collect();
        faults.sort();
        faults
    }

    fn tree(&self) -> FilesByPath {
        let entries = walkdir::WalkDir::new(self.0.path())
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git")
            .map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .map(|file| {
                (
                    paths::relative(self.0.path(), file.path()),
                    fs::read(file.path()).unwrap(),
                )
            })
            .collect()
    }
}

fn text(bytes: &[u8]) -> String {
    decode(bytes.to_vec()).unwrap().0
}

/// Each value of the frontmatter as a second reader has it, those under `metadata:` too.
fn values(bytes: &[u8]) -> BTreeMap<String, serde_yaml::Value> {
    let yaml = text(bytes).split("---").nth(1).unwrap().to_owned();
    let mut values: BTreeMap<String, serde_yaml::Value> = serde_yaml::from_str(&yaml).unwrap();
    let nested = values
        .remove("metadata")
        .map(|map| serde_yaml::from_value::<BTreeMap<String, _>>(map).unwrap());
    values.extend(
        nested
            .into_iter()
            .flatten()
            .map(|(key, value)| (format!("metadata.{key}"), value)),
    );
    values
}

fn catalogs() -> impl Strategy<Value = Vec<Specimen>> {
    prop::collection::vec(generate::specimen(), 1..3)
}

fn without(skills: &[Specimen], is_undone: impl Fn(Damage) -> bool) -> Vec<Specimen> {
    skills
        .iter()
        .map(|skill| skill.without(&is_undone))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, max_shrink_iters: 200, ..ProptestConfig::with_cases(40) })]

    #[test]
    fn a_second_run_changes_nothing(skills in catalogs(), may_guess: bool) {
        let scratch = Scratch::of(&skills);
        prop_assert!(scratch.fix(may_guess).dropped.is_empty());
        prop_assert_eq!(scratch.fix(may_guess).plan.diff(), "");
    }

    #[test]
    fn only_the_faults_that_need_a_person_are_left(skills in catalogs()) {
        let scratch = Scratch::of(&skills);
        scratch.fix(false);
        prop_assert_eq!(scratch.faults(), Scratch::of(&without(&skills, Damage::has_one_answer)).faults());
        scratch.fix(true);
        let can_be_guessed = |damage| damage != Damage::DeadLink;
        prop_assert_eq!(scratch.faults(), Scratch::of(&without(&skills, can_be_guessed)).faults());
    }

    #[test]
    fn a_word_goes_only_if_a_listed_fix_quotes_it_and_a_footer_never(skills in catalogs()) {
        let scratch = Scratch::of(&skills);
        let before = scratch.tree();
        let (applied, after) = (scratch.fix(true).applied, scratch.tree());
        for (path, old) in &before {
            let quoted = applied.iter().filter(|fix| fix.path.ends_with(path)).map(|fix| fix.title.as_str());
            let (old, new) = (text(old).to_lowercase(), text(&after[path]).to_lowercase());
            let kept = quoted.fold(new.clone(), |all, title| all + " " + &title.to_lowercase());
            let count = |text: &str, word| crate::text::words(text).filter(|own| *own == word).count();
            for word in crate::text::words(&old) {
                prop_assert!(count(&kept, word) >= count(&old, word), "{path} lost {word:?}:\n{new}");
            }
            prop_assert_eq!(old.contains("night shifts"), new.trim_end().ends_with("not on theory.*"), "{}", new);
        }
    }

    #[test]
    fn a_valid_catalog_is_left_alone(skills in catalogs()) {
        let scratch = Scratch::of(&without(&skills, |_| true));
        prop_assert_eq!(scratch.faults(), []);
        prop_assert_eq!(scratch.fix(true).plan.diff(), "");
    }

    #[test]
    fn every_sound_line_keeps_its_bytes_and_every_value_its_meaning(skills in catalogs()) {
        let scratch = Scratch::of(&skills);
        let (before, sound) = (scratch.tree(), Scratch::of(&without(&skills, Damage::has_one_answer)).tree());
        scratch.fix(false);
        let after = scratch.tree();
        for (path, old) in &before {
            let (old_text, new_text, sound_text) = (text(old), text(&after[path]), text(&sound[path]));
            let mut rest = new_text.split_inclusive('\n');
            for line in old_text.split_inclusive('\n').filter(|line| sound_text.split_inclusive('\n').any(|own| own == *line)) {
                let is_same = |new: &str| new == line || (!line.ends_with('\n') && new.trim_end() == line);
                prop_assert!(rest.any(is_same), "{path} lost {line:?}:\n{new_text}");
            }
            let lone_line_feeds = new_text.matches('\n').count() - new_text.matches("\r\n").count();
            prop_assert_eq!(lone_line_feeds == 0, old_text.contains('\r') || old_text.is_empty(), "{}", path);
            if old_text.starts_with("---") {
                let (meant, found) = (values(&sound[path]), values(&after[path]));
                prop_assert_eq!(meant.keys().collect::<Vec<_>>(), found.keys().collect::<Vec<_>>());
                for (key, value) in &meant {
                    let was_written = old_text.contains(&format!("{}:", key.trim_start_matches("metadata.")));
                    prop_assert!(!was_written || found[key] == *value, "{key} in {new_text}");
                }
            }
        }
    }
}
