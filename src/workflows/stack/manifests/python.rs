//! `pyproject.toml` (standard, Poetry, uv, PDM), `Pipfile`, setuptools and requirements files.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::Regex;

use toml::Value;

use crate::{
    source::paths,
    syntax::lines,
    text::words,
    workflows::stack::{
        Need, Project, ProjectKind, ProjectReader, Runtime, technology::matches_any,
    },
};

const MAX_REQUIREMENTS_FILES: usize = 100;
const DEVELOPMENT_WORDS: &str = "dev* test* lint* doc* typ* ci local check* build";

pub fn read(reader: &mut ProjectReader<'_>, folder: &Path, names: &[String]) -> Option<Project> {
    // A `requirements` folder belongs to the project above it.
    if folder != reader.root && paths::name(folder) == "requirements" {
        return None;
    }
    let mut manifests = Manifests {
        project: Project::new(folder.to_owned(), String::new(), Runtime::Python),
        seen: Vec::new(),
    };
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    if has("pyproject.toml") {
        manifests.pyproject(reader, &folder.join("pyproject.toml"));
    }
    if has("Pipfile") {
        manifests.pipfile(reader, &folder.join("Pipfile"));
    }
    for name in ["setup.py", "setup.cfg"]
        .into_iter()
        .filter(|name| has(name))
    {
        manifests.setuptools(reader, &folder.join(name));
    }
    let beside = names
        .iter()
        .filter(|name| matches_any("requirements* *requirements.txt", name))
        .map(|name| folder.join(name));
    let below = reader
        .names(&folder.join("requirements"))
        .into_iter()
        .map(|name| folder.join("requirements").join(name));
    let mut lists: Vec<(Need, PathBuf)> = beside
        .chain(below)
        .filter(|path| matches_any("*.txt *.in", &paths::name(path)))
        .map(|path| (scope_of(&paths::name(&path), Need::Runtime), path))
        .collect();
    // A development list often includes the main one, which must be read first to keep its scope.
    lists.sort();
    lists
        .iter()
        .for_each(|(scope, path)| manifests.requirements(reader, path, *scope));
    let pyproject = reader.relative(&folder.join("pyproject.toml"));
    if manifests.project.manifest.is_empty() && reader.understood.contains(&pyproject) {
        manifests.project.manifest = pyproject;
    }
    Some(manifests.project).filter(|project| !project.manifest.is_empty())
}

fn scope_of(group: &str, otherwise: Need) -> Need {
    let is_development =
        words(group).any(|word| matches_any(DEVELOPMENT_WORDS, word) && word != "docker");
    if is_development {
        Need::Development
    } else {
        otherwise
    }
}

struct Manifests {
    project: Project,
    seen: Vec<PathBuf>,
}

impl Manifests {
    /// Notes `path` as one of the project's manifests, and gives its relative name.
    fn adopt(&mut self, reader: &ProjectReader<'_>, path: &Path) -> String {
        let file = reader.relative(path);
        if self.project.manifest.is_empty() {
            self.project.manifest.clone_from(&file);
        }
        file
    }

    /// Adds a requirement such as `celery[redis]~=5.4`, as `celery` and `celery[redis]`.
    fn require(&mut self, requirement: &str, scope: Need, file: &str) {
        static REQUIREMENT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^\s*([-_.A-Za-z0-9]+) *(?:\[([^\]]*)\])?(.*)").unwrap());
        let Some(parts) = REQUIREMENT.captures(requirement) else {
            return;
        };
        let name = parts[1].replace(['_', '.'], "-");
        if let Some(extras) = parts.get(2) {
            for extra in extras.as_str().split(',') {
                let name = format!("{name}[{}]", extra.trim());
                self.project.depend(&name, scope, file);
            }
        }
        self.project.depend_at(&name, &parts[3], scope, file);
    }

    /// Adds a list of requirements, or a table of them by name.
    fn require_all(&mut self, requirements: Option<&Value>, scope: Need, file: &str) {
        strings(requirements).for_each(|requirement| self.require(requirement, scope, file));
        for (name, details) in entries(requirements) {
            let extras = strings(details.get("extras")).collect::<Vec<_>>().join(",");
            let range = details.get("version").unwrap_or(details).as_str();
            let requirement = format!("{name}[{extras}] {}", range.unwrap_or_default());
            let scope = match details.get("optional") {
                Some(Value::Boolean(true)) => scope.max(Need::Optional),
                _ => scope,
            };
            self.require(&requirement.replace("[]", ""), scope, file);
        }
    }

    fn pyproject(&mut self, reader: &mut ProjectReader<'_>, path: &Path) {
        let Some(root) = reader.toml(path).map(Value::Table) else {
            return;
        };
        let at = |keys: &str| keys.split('.').try_fold(&root, |value, key| value.get(key));
        // A file that only configures tools is not the manifest to cite.
        let file = if at("project").or(at("tool.poetry")).is_some() {
            self.adopt(reader, path)
        } else {
            reader.relative(path)
        };
        let text = |key: &str| {
            at(&format!("project.{key}"))
                .or(at(&format!("tool.poetry.{key}")))?
                .as_str()
                .map(str::to_owned)
        };
        (self.project.name, self.project.description) = (text("name"), text("description"));
        for keys in ["project.dependencies", "tool.poetry.dependencies"] {
            self.require_all(at(keys), Need::Runtime, &file);
        }
        for keys in ["tool.poetry.dev-dependencies", "tool.uv.dev-dependencies"] {
            self.require_all(at(keys), Need::Development, &file);
        }
        for keys in [
            "project.optional-dependencies",
            "dependency-groups",
            "tool.poetry.group",
            "tool.pdm.dev-dependencies",
        ] {
            for (group, list) in entries(at(keys)) {
                let list = list.get("dependencies").or(Some(list));
                self.require_all(list, scope_of(group, Need::Optional), &file);
            }
        }
        if at("tool.pytest").is_some() {
            self.require("pytest", Need::Development, &file);
        }
        let has_code = ["src", "app", "main.py", "manage.py"]
            .iter()
            .any(|name| reader.exists(self.project.folder.join(name)));
        if at("tool.uv.workspace").is_some() && !has_code {
            self.project.shape = ProjectKind::Container;
        }
    }

    fn pipfile(&mut self, reader: &mut ProjectReader<'_>, path: &Path) {
        let Some(root) = reader.toml(path) else {
            return;
        };
        let file = self.adopt(reader, path);
        self.require_all(root.get("packages"), Need::Runtime, &file);
        self.require_all(root.get("dev-packages"), Need::Development, &file);
    }

    /// `setup.py` is a program, which is never run: only a literal list is read from it.
    fn setuptools(&mut self, reader: &mut ProjectReader<'_>, path: &Path) {
        let Some(source) = reader.text(path) else {
            return;
        };
        let Some((_, rest)) = source.text.split_once("install_requires") else {
            reader.understood.remove(&reader.relative(path));
            return;
        };
        let file = self.adopt(reader, path);
        let rest = rest.trim_start_matches([' ', '=']);
        if let Some(list) = rest.strip_prefix('[') {
            let pieces: Vec<&str> = list.split(['"', '\'']).collect();
            for pair in pieces
                .chunks_exact(2)
                .take_while(|pair| !pair[0].contains(']'))
            {
                self.require(pair[1], Need::Runtime, &file);
            }
        } else if file.ends_with(".cfg") {
            let indented = lines(rest)
                .enumerate()
                .take_while(|(index, (_, line))| *index == 0 || line.starts_with([' ', '\t']));
            indented.for_each(|(_, (_, line))| self.require(line, Need::Runtime, &file));
        }
    }

    fn requirements(&mut self, reader: &mut ProjectReader<'_>, path: &Path, scope: Need) {
        let real = paths::real(path);
        if self.seen.contains(&real) || self.seen.len() > MAX_REQUIREMENTS_FILES {
            return;
        }
        self.seen.push(real);
        let Some(source) = reader.text(path) else {
            return;
        };
        let all: Vec<&str> = lines(&source.text).map(|(_, line)| line.trim()).collect();
        if let Some(index) = all.iter().position(|line| !is_requirement_line(line)) {
            let fault = format!("is not a list of requirements: see line {}", index + 1);
            return reader.skip(path, fault);
        }
        let file = self.adopt(reader, path);
        // `uv export` names no input file in its notes, so there they cannot tell direct from indirect.
        let marks_direct = all.iter().any(|line| names_an_input(line));
        for (index, line) in all.iter().enumerate() {
            static INCLUDE: LazyLock<Regex> =
                LazyLock::new(|| Regex::new(r"^(?:--requirement|-r)[ =]*(.*?)(?: +#|$)").unwrap());
            if let Some(include) = INCLUDE.captures(line) {
                let included = paths::normalize(&paths::parent(path).join(&include[1]));
                if included.starts_with(reader.root) {
                    self.requirements(reader, &included, scope);
                }
            } else if line.starts_with(|c: char| c.is_ascii_alphanumeric())
                && !(marks_direct && is_transitive(line, &all[index + 1..]))
            {
                self.require(line, scope, &file);
            }
        }
    }
}

/// Whether pip could take `line`. Prose and the marks of a merge conflict fail.
fn is_requirement_line(line: &str) -> bool {
    let code = line.split('#').next().unwrap_or_default();
    let mut tokens = code.split_whitespace();
    let is_word = |token: &str| token.chars().all(char::is_alphabetic);
    match (tokens.next(), tokens.next()) {
        (Some(first), _) if first.starts_with(['<', '=', '>', '{']) => false,
        (Some(first), Some(second)) => !(is_word(first) && is_word(second)),
        _ => true,
    }
}

/// Whether a compiled list's `# via` notes say that only other packages asked for this one.
fn is_transitive(line: &str, following: &[&str]) -> bool {
    let is_note = |next: &&&str| next.starts_with('#') || next.starts_with("--hash");
    let mut notes: Vec<&str> = following.iter().take_while(is_note).copied().collect();
    notes.extend(line.find('#').map(|at| &line[at..]));
    notes.iter().any(|note| note.starts_with("# via"))
        && !notes.iter().any(|note| names_an_input(note))
}

fn names_an_input(note: &str) -> bool {
    note.starts_with('#')
        && matches_any("*.in *.txt *.toml) *setup.py) *setup.cfg)", note)
        && !note.contains("compile")
        && !note.contains("export")
}

fn strings(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}
