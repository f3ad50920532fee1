use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use assert_cmd::Command;
use serde_json::Value;
use walkdir::WalkDir;

/// The three files of `diff-summary` in the `valid` fixture.
pub const SKILL: &str = "skills/review/diff-summary/SKILL.md";
pub const README: &str = "skills/review/diff-summary/README.md";
pub const PROMPT: &str = ".github/prompts/diff-summary.prompt.md";

/// A scratch folder to run the binary in.
pub struct Project(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn empty() -> Self {
        // The default name starts with a dot, and hosts drop a skill whose folder is hidden.
        Self(tempfile::TempDir::with_prefix("project-").unwrap())
    }

    /// A copy of `fixtures/<name>`.
    pub fn fixture(name: &str) -> Self {
        let project = Self::empty();
        for (path, bytes) in files_under(&repository().join("fixtures").join(name)) {
            project.write(&path, bytes);
        }
        project
    }

    pub fn valid() -> Self {
        Self::fixture("valid")
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
        self
    }

    /// Replaces every `old`, of which there must be at least one.
    pub fn edit(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replace(old, new))
    }

    pub fn append(&self, path: &str, text: &str) -> &Self {
        self.write(path, self.read(path) + text)
    }

    pub fn remove(&self, path: &str) -> &Self {
        // Git's objects are read-only, which keeps Wine from deleting them.
        #[cfg(windows)]
        for entry in walkdir::WalkDir::new(self.path(path)).into_iter().flatten() {
            let mut permissions = fs::metadata(entry.path()).unwrap().permissions();
            permissions.set_readonly(false);
            fs::set_permissions(entry.path(), permissions).unwrap();
        }
        fs::remove_file(self.path(path))
            .or_else(|_| fs::remove_dir_all(self.path(path)))
            .unwrap();
        self
    }

    #[cfg(unix)]
    pub fn symlink(&self, link: &str, target: impl AsRef<Path>) -> &Self {
        fs::create_dir_all(self.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(link)).unwrap();
        self
    }

    /// Runs git here, with none of the machine's settings.
    pub fn git(&self, arguments: &[&str]) -> &Self {
        let mut git = Command::new("git");
        git.env("GIT_CONFIG_GLOBAL", self.path("no-settings"))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        git.env_remove("GIT_DIR")
            .env_remove("GIT_WORK_TREE")
            .env_remove("GIT_INDEX_FILE");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
            .args(arguments);
        git.current_dir(self.path("")).assert().success();
        self
    }

    /// Commits every file, in a new repository if there is none.
    pub fn commit(&self) -> &Self {
        self.git(&["init", "--initial-branch=main"])
            .git(&["add", "--all"])
            .git(&["commit", "--message=change"])
    }

    /// Every file and its bytes.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        files_under(self.0.path())
    }

    /// Every file, folder and symlink, with its permissions and its bytes or target.
    pub fn tree(&self) -> BTreeMap<PathBuf, String> {
        let describe = |entry: walkdir::DirEntry| {
            let contents = match fs::read_link(entry.path()) {
                Ok(target) => target.display().to_string(),
                Err(_) => fs::read(entry.path())
                    .unwrap_or_default()
                    .escape_ascii()
                    .to_string(),
            };
            let permissions = entry
                .file_type()
                .is_file()
                .then(|| fs::metadata(entry.path()).unwrap().permissions());
            (
                entry.path().strip_prefix(self.0.path()).unwrap().to_owned(),
                format!("{permissions:?} {contents}"),
            )
        };
        WalkDir::new(self.0.path())
            .into_iter()
            .map(Result::unwrap)
            .map(describe)
            .collect()
    }

    /// Runs a command whose arguments hold no spaces, and asserts that it succeeds.
    #[track_caller]
    pub fn succeed(&self, command: &str) -> Run {
        let run = self.run(&command.split(' ').collect::<Vec<_>>());
        assert_eq!(run.code, 0, "{command}: {run:?}");
        run
    }

    /// Asserts that a command is refused for `cause`, and changes nothing.
    #[track_caller]
    pub fn refuse(&self, command: &str, cause: &str) {
        let before = self.tree();
        self.run(&command.split(' ').collect::<Vec<_>>())
            .assert_refused(cause);
        assert_eq!(self.tree(), before, "{command}");
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_in("", arguments)
    }

    pub fn run_in(&self, folder: &str, arguments: &[&str]) -> Run {
        self.run_with(folder, &[], arguments)
    }

    pub fn run_with(&self, folder: &str, environment: &[(&str, &str)], arguments: &[&str]) -> Run {
        let output = Command::new(env!("CARGO_BIN_EXE_skillkit"))
            .current_dir(self.path(folder))
            .env("XDG_STATE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .envs(environment.iter().copied())
            .args(arguments)
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// What `validate` finds, each as "severity rule path:line".
    pub fn findings(&self, arguments: &[&str]) -> Vec<String> {
        self.findings_of("validate", arguments)
    }

    /// Like [`Self::findings`], for `validate` or `audit`.
    pub fn findings_of(&self, command: &str, arguments: &[&str]) -> Vec<String> {
        let json = self
            .run(&[&[command, "--format", "json"], arguments].concat())
            .json();
        let brief = |finding: &Value| {
            let text = |key: &str| finding[key].as_str().unwrap().to_owned();
            format!(
                "{} {} {}:{}",
                text("severity"),
                text("rule"),
                text("path"),
                finding["line"]
            )
        };
        json["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(brief)
            .collect()
    }

    #[track_caller]
    pub fn assert_clean(&self) {
        let run = self.run(&["validate", "--strict"]);
        assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
    }
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// Asserts exit code 2, with `cause` on stderr.
    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(
            self.code == 2 && self.stderr.contains(cause),
            "expected a refusal with {cause:?}: {self:?}"
        );
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Asserts that a generated file in the repository is current. `UPDATE_DOCS=1` rewrites it instead.
#[track_caller]
pub fn assert_generated(path: &str, current: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(repository().join(path), current).unwrap();
    }
    let stored = fs::read_to_string(repository().join(path)).unwrap_or_default();
    assert!(
        stored == current,
        "{path} is out of date; run `UPDATE_DOCS=1 cargo test --test cli`"
    );
}

fn files_under(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = WalkDir::new(root)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    let relative = |path: &Path| {
        path.strip_prefix(root)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/")
    };
    files
        .map(|entry| (relative(entry.path()), fs::read(entry.path()).unwrap()))
        .collect()
}
