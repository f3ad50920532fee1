//! MSBuild projects. A project's SDK counts as one of its packages.

use std::path::Path;

use crate::{
    source::paths,
    workflows::stack::{
        Need, Project, ProjectKind, ProjectReader, Runtime, Technology, technology::matches_any,
    },
};

/// The XML parser recurses once for each level.
const MAX_DEPTH: usize = 64;
/// How far back a template's `#if` is looked for.
const MAX_SIBLINGS: usize = 100;

pub fn read(reader: &mut ProjectReader<'_>, folder: &Path, names: &[String]) -> Vec<Project> {
    let mut projects = Vec::new();
    for name in names {
        if matches_any("*.csproj *.fsproj *.vbproj", name) {
            projects.extend(read_project(reader, &folder.join(name)));
        } else if matches_any("*.sln *.slnx", name) {
            // A solution only lists projects, which the walk finds anyway.
            let file = reader.relative(&folder.join(name));
            reader.understood.insert(file);
        }
    }
    projects
}

fn read_project(reader: &mut ProjectReader<'_>, path: &Path) -> Option<Project> {
    let folder = paths::parent(path);
    let mut project = Project::new(folder.to_owned(), reader.relative(path), Runtime::Dotnet);
    project.name = path
        .file_stem()
        .map(|stem| stem.to_string_lossy().into_owned());
    match path.extension()?.to_str()? {
        "fsproj" => project.language = Technology::named("F#"),
        "vbproj" => project.language = Technology::named("Visual Basic"),
        _ => {}
    }
    project.shape = ProjectKind::Library;
    read_xml(reader, path, &mut project)?;
    read_xml(reader, &folder.join("packages.config"), &mut project);
    let has = |patterns: &str| {
        let mut packages = project.dependencies.iter();
        packages.any(|package| matches_any(patterns, &package.name))
    };
    if has("microsoft.net.test.sdk xunit xunit.v3* nunit mstest* tunit") {
        project.shape = ProjectKind::Tests;
    } else if has("aspire.apphost.sdk aspire.hosting.apphost") {
        project.shape = ProjectKind::Container;
    } else if has(
        "microsoft.net.sdk.web microsoft.net.sdk.worker microsoft.net.sdk.blazorwebassembly",
    ) || reader.exists(folder.join("Global.asax"))
    {
        project.shape = ProjectKind::Program;
    }
    Some(project)
}

fn read_xml(reader: &mut ProjectReader<'_>, path: &Path, project: &mut Project) -> Option<()> {
    let source = reader.text(path)?;
    if depth(&source.text) > MAX_DEPTH {
        return reader.fail(
            path,
            format!("nests elements more than {MAX_DEPTH} levels deep, which is the limit"),
        );
    }
    let document = match roxmltree::Document::parse(source.text.trim_start()) {
        Ok(document) => document,
        Err(error) => return reader.fail(path, format!("is not valid XML: {error}")),
    };
    let file = reader.relative(path);
    for element in document.descendants().filter(roxmltree::Node::is_element) {
        let text = element.text().unwrap_or_default().trim();
        let packages = match element.tag_name().name() {
            "Project" | "Import" => element.attribute("Sdk"),
            "Sdk" => element.attribute("Name"),
            "PackageReference" => element.attribute("Include"),
            "package" => element.attribute("id"),
            "UseMaui" if text == "true" => Some("Microsoft.Maui.Controls"),
            _ => None,
        };
        let scope = if packages.is_some() && element.ancestors().any(is_conditional) {
            Need::Optional
        } else {
            Need::Runtime
        };
        for package in packages.into_iter().flat_map(|list| list.split(';')) {
            let name = package.split('/').next().unwrap_or_default();
            project.depend(name.trim(), scope, &file);
        }
        match element.tag_name().name() {
            "Description" => project.description = Some(text.to_owned()),
            "IsTestProject" if text == "true" => project.shape = ProjectKind::Tests,
            _ if project.shape == ProjectKind::Tests => {}
            "OutputType" if !text.eq_ignore_ascii_case("exe") => {}
            "OutputType" | "AzureFunctionsVersion" => project.shape = ProjectKind::Program,
            _ => {}
        }
    }
    Some(())
}

/// Whether a build or a template chooses between `element` and others: by its `Condition`, or by `<!--#if … -->`.
fn is_conditional(element: roxmltree::Node<'_, '_>) -> bool {
    let mut comments = element
        .prev_siblings()
        .take(MAX_SIBLINGS)
        .filter(roxmltree::Node::is_comment);
    let directive = comments.find_map(|comment| comment.text()?.trim().strip_prefix('#'));
    let condition = element.attribute("Condition");
    directive.is_some_and(|text| !text.starts_with("endif"))
        || condition.is_some_and(|text| !text.contains("TargetFramework"))
}

/// How deep the elements of `xml` nest, judged from its tags alone.
fn depth(xml: &str) -> usize {
    let depths = xml.split('<').skip(1).scan(0_usize, |depth, tag| {
        if tag.starts_with('/') {
            *depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['!', '?']) && !tag.trim_end().ends_with("/>") {
            *depth += 1;
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}
