//! Manifests of the languages that Azure's form does not offer. They are not
//! parsed: each name in them is tried as a package.

use std::path::Path;

use crate::{
    syntax::lines,
    workflows::stack::{
        Need, Project, ProjectKind, ProjectReader, Runtime, Technology, matches_any,
    },
};

const MANIFESTS: &[(&str, Runtime)] = &[
    ("go.mod", Runtime::Go),
    ("pom.xml", Runtime::Jvm),
    ("build.gradle", Runtime::Jvm),
    ("build.gradle.kts", Runtime::Jvm),
    ("Cargo.toml", Runtime::Rust),
    ("Gemfile", Runtime::Ruby),
    ("composer.json", Runtime::Php),
    ("pubspec.yaml", Runtime::Dart),
    ("Package.swift", Runtime::Apple),
];

pub fn read(reader: &mut ProjectReader<'_>, folder: &Path, names: &[String]) -> Option<Project> {
    let &(name, runtime) = MANIFESTS
        .iter()
        .find(|(manifest, _)| names.iter().any(|name| name == manifest))?;
    let source = reader.text(&folder.join(name))?;
    let file = reader.relative(&source.path);
    let mut project = Project::new(folder.to_owned(), file.clone(), runtime);
    if reader.exists(folder.join("src/main/kotlin")) {
        project.language = Technology::named("Kotlin");
    }
    if source.text.contains("<modules>")
        || (source.text.contains("[workspace]") && !source.text.contains("[package]"))
    {
        project.shape = ProjectKind::Container;
    }
    let remarks = "#* //* <!--* <description* description* \"description* keywords*";
    let code = lines(&source.text).map(|(_, line)| line.trim());
    for line in code.filter(|line| !matches_any(remarks, line) && !line.ends_with("// indirect")) {
        let names = line.split(|c: char| !c.is_ascii_alphanumeric() && !"-_./".contains(c));
        for name in names.filter(|name| name.starts_with(char::is_alphabetic)) {
            // Cargo takes `_` for `-`.
            let name = name.trim_end_matches(".workspace").replace('_', "-");
            project.depend(&name, Need::Runtime, &file);
        }
    }
    Some(project)
}
