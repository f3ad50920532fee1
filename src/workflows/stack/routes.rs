//! What the services' own files show and no manifest does: a backend's pages, and a way to sign in.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{
    imports::MAX_FILES,
    incidental::{is_incidental, is_incidental_file},
    project::Project,
    reader::ProjectReader,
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
/// Without their separators, so that `sign-in` and `SignInPage` are one.
const SIGN_IN: [&str; 3] = ["login", "signin", "signup"];
const SCREEN_SUFFIXES: &str = "page form view screen controller";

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
        if folders
            .iter()
            .any(|part| part != "templates" && is_incidental(Path::new(""), Path::new(part)))
        {
            continue;
        }
        found.extend(folder.files().filter_map(|path| {
            let name = paths::name(&path).to_lowercase();
            (!is_incidental_file(&name)).then(|| ServiceFile {
                path,
                project,
                folders: folders.clone(),
                name,
            })
        }));
    }
    found
}

/// The first page of the backend in `project`.
pub fn page(
    reader: &ProjectReader<'_>,
    files: &[ServiceFile<'_>],
    project: &Path,
) -> Option<ServedPage> {
    let pages = files
        .iter()
        .filter(|file| file.project == project && file.is_markup() && !file.is_mail());
    let found = |file: &ServiceFile<'_>, is_static| ServedPage {
        file: reader.relative(&file.path),
        is_static,
    };
    let template = pages
        .clone()
        .find(|file| file.is_under(TEMPLATE_FOLDERS))
        .map(|file| found(file, false));
    let is_front_page =
        |file: &&ServiceFile<'_>| file.name == "index.html" && file.is_under(STATIC_FOLDERS);
    template.or_else(|| {
        pages
            .clone()
            .find(is_front_page)
            .map(|file| found(file, true))
    })
}

pub fn sign_in(reader: &ProjectReader<'_>, files: &[ServiceFile<'_>]) -> Option<SignIn> {
    let own = files
        .iter()
        .find(|file| file.is_sign_in_route())
        .map(|file| (file, None));
    let named = || {
        let code = files
            .iter()
            .filter(|file| file.is_markup() || file.is_of(COMPONENTS) || file.is_of(CODE));
        // Source code is no manifest, so one that cannot be read is not worth a warning.
        code.take(MAX_FILES).find_map(|file| {
            Some((
                file,
                Some(sign_in_address(
                    &reader.files.read_legacy(&file.path).ok()?.text,
                )?),
            ))
        })
    };
    own.or_else(named).map(|(file, address)| SignIn {
        file: reader.relative(&file.path),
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

fn is_sign_in(name: &str) -> bool {
    let letters: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
    let mut rests = SIGN_IN.iter().filter_map(|word| letters.strip_prefix(word));
    rests.any(|rest| rest.is_empty() || lists(SCREEN_SUFFIXES, rest))
}

/// The first quoted path, such as `/auth/login` or Django's `login/`, outside a comment.
fn sign_in_address(text: &str) -> Option<String> {
    let code = lines(text)
        .map(|(_, line)| line.trim_start())
        .filter(|line| !line.starts_with(['/', '#', '*']));
    let mut quoted = code.flat_map(|line| line.split(['"', '\'', '`']).skip(1).step_by(2));
    let is_path =
        |text: &str| (text.starts_with('/') || text.ends_with('/')) && !text.contains(['.', ' ']);
    quoted
        .find(|text| is_path(text) && text.to_lowercase().split('/').any(is_sign_in))
        .map(str::to_owned)
}
