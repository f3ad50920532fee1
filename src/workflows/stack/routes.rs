//! What the services' own files show and no manifest does: a backend's pages, and a way to sign in.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex::Regex;

use rustc_hash::FxHashSet;

use super::{
    imports::MAX_FILES,
    incidental::{is_incidental, is_incidental_file},
    project::Project,
    reader::ProjectReader,
    role::ServiceRole,
    technology::matches_any,
};
use crate::{
    source::{Tree, paths},
    syntax::lines,
    text::lists,
};

const MARKUP: &str = "html htm ejs hbs handlebars pug njk jinja jinja2 j2 cshtml razor erb haml twig jsp tmpl gohtml";
const COMPONENTS: &str = "svelte vue astro jsx tsx";
const CODE: &str = "js mjs cjs ts mts py cs go java kt rb php rs";
const TEMPLATE_FOLDERS: &str = "templates views pages components";
const STATIC_FOLDERS: &str = "public static";
const ROUTE_FOLDERS: &str = "routes routers pages controllers views";

/// A page that a backend serves.
#[derive(Clone, Debug)]
pub struct ServedPage {
    pub file: String,
    /// Whether it is sent as it is, and not filled in by the server.
    pub is_static: bool,
}

#[derive(Debug)]
pub struct SignIn {
    pub file: String,
    /// The address that `file` names, which may be another system's. `None` where the file is the page or route itself.
    pub address: Option<String>,
}

/// A file of a service.
pub struct ServiceFile<'a> {
    path: PathBuf,
    project: &'a Path,
    /// The folders between `project` and the file, in lowercase.
    folders: Vec<String>,
    name: String,
}

/// The files of the projects whose folders are `served`.
pub fn service_files<'a>(
    tree: &Tree,
    projects: &'a [Project],
    served: &FxHashSet<&Path>,
) -> Vec<ServiceFile<'a>> {
    let tops: FxHashSet<&Path> = projects
        .iter()
        .map(|project| project.folder.as_path())
        .collect();
    let mut found = Vec::new();
    for folder in &tree.folders {
        let nearest = folder
            .path
            .ancestors()
            .find_map(|above| tops.get(above).copied());
        let Some(project) = nearest.filter(|top| served.contains(top)) else {
            continue;
        };
        let below = folder.path.strip_prefix(project).into_iter().flatten();
        let folders: Vec<String> = below
            .map(|part| part.to_string_lossy().to_lowercase())
            .collect();
        // Within a service, `templates` holds its pages, and no starter projects.
        let is_aside = |part: &String| is_incidental(Path::new(""), Path::new(part));
        if folders.iter().any(|it| it != "templates" && is_aside(it)) {
            continue;
        }
        for path in folder.files() {
            let (name, folders) = (paths::name(&path).to_lowercase(), folders.clone());
            if !is_incidental_file(&name) {
                found.push(ServiceFile {
                    path,
                    project,
                    folders,
                    name,
                });
            }
        }
    }
    found
}

/// The first page of the backend in `project`.
pub fn page(
    reader: &ProjectReader<'_>,
    files: &[ServiceFile<'_>],
    project: &Path,
) -> Option<ServedPage> {
    let mut pages = files
        .iter()
        .filter(|file| file.project == project && file.is_markup() && !file.is_mail());
    let template = pages.clone().find(|file| file.is_under(TEMPLATE_FOLDERS));
    let is_frontend = |it: &String| ServiceRole::suggested_by(it) == Some(ServiceRole::Frontend);
    let is_static = |file: &&ServiceFile<'_>| {
        file.is_under(STATIC_FOLDERS) || file.folders.iter().any(is_frontend)
    };
    let page =
        template.or_else(|| pages.find(|file| file.name == "index.html" && is_static(file)))?;
    Some(ServedPage {
        file: reader.relative(&page.path),
        is_static: template.is_none(),
    })
}

pub fn sign_in(reader: &ProjectReader<'_>, files: &[ServiceFile<'_>]) -> Option<SignIn> {
    let (found, address) = match files.iter().find(|file| file.is_sign_in_route()) {
        Some(route) => (route, None),
        None => {
            let code = files
                .iter()
                .filter(|file| file.is_markup() || file.is_of(COMPONENTS) || file.is_of(CODE));
            code.take(MAX_FILES).find_map(|file| {
                // Source code is no manifest, so one that cannot be read is not worth a warning.
                let (source, _) = reader.files.read_lossy(&file.path).ok()?;
                Some((file, Some(sign_in_address(&source.text)?)))
            })?
        }
    };
    Some(SignIn {
        file: reader.relative(&found.path),
        address,
    })
}

impl ServiceFile<'_> {
    fn is_of(&self, extensions: &str) -> bool {
        self.name
            .rsplit_once('.')
            .is_some_and(|(_, extension)| lists(extensions, extension))
    }

    fn is_under(&self, folders: &str) -> bool {
        self.folders.iter().any(|part| lists(folders, part))
    }

    fn is_markup(&self) -> bool {
        self.is_of(MARKUP) || self.name.ends_with(".blade.php")
    }

    fn is_mail(&self) -> bool {
        self.folders
            .iter()
            .chain([&self.name])
            .any(|part| matches_any("*mail*", part))
    }

    fn is_sign_in_route(&self) -> bool {
        let is_screen = self.is_markup() || self.is_of(COMPONENTS);
        let mut parts = self
            .folders
            .iter()
            .map(String::as_str)
            .chain(self.name.split('.'));
        (is_screen || (self.is_of(CODE) && self.is_under(ROUTE_FOLDERS)))
            && !self.is_mail()
            && parts.any(is_sign_in)
    }
}

/// `login`, `sign-in` or `SignInPage`, in lowercase.
fn is_sign_in(name: &str) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("^(login|signin|signup)(page|form|view|screen|controller)?$").unwrap()
    });
    NAME.is_match(&name.replace(|c: char| !c.is_ascii_alphanumeric(), ""))
}

/// The first quoted path, such as `/auth/login` or Django's `login/`, outside a comment.
fn sign_in_address(text: &str) -> Option<String> {
    let code = lines(text).filter(|(_, line)| !line.trim_start().starts_with(['/', '#', '*']));
    let quoted = code.flat_map(|(_, line)| line.split(['"', '\'', '`']).skip(1).step_by(2));
    let is_path =
        |text: &&str| (text.starts_with('/') || text.ends_with('/')) && !text.contains(['.', ' ']);
    quoted
        .filter(is_path)
        .find(|path| path.to_lowercase().split('/').any(is_sign_in))
        .map(str::to_owned)
}
