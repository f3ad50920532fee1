//! The script of a hook or an MCP server, where it is missing or cannot run.

use std::path::Path;

use super::launch::{Launch, PLUGIN_ROOT, PROJECT_ROOT, below_variable};
use crate::{
    catalog::{Catalog, FileKind, LinkStatus},
    rules::{Change, Finding, Fix, script},
    schema::shown,
    source::paths,
    syntax::shell::Call,
    text::lists,
};

/// Without one of these, a relative word may be a package that a launcher fetches, such as `owner/tool`.
const SCRIPT_ENDINGS: &str = "sh bash ps1 py rb js mjs cjs ts mts";

/// `runner` is "the hook" or "the server".
pub fn check(launch: &Launch, runner: &str, catalog: &Catalog) -> Option<Finding> {
    let (word, call) = launch.script()?;
    let (root, below, whole) = match (&launch.plugin, &launch.project) {
        (Some(root), _) => (root, below_variable(&word.value, PLUGIN_ROOT)?, "plugin"),
        (_, Some(root)) => (root, path_in_project(launch, root, catalog)?, "project"),
        _ => return None,
    };
    // The shell makes the rest of such a path, or an install or a build makes the file.
    let is_made_later = |name: &str| matches!(name, "node_modules" | ".venv" | "venv" | "vendor");
    if below.is_empty()
        || below.contains(['$', '*', '?', '`', '{', ' '])
        || below.split('/').any(is_made_later)
    {
        return None;
    }
    let place = launch.source().at(launch.node_of(word).span);
    let report = |fault: &str, help: &str| {
        let message = format!("{runner} runs `{}`, which {fault}", shown(below));
        Finding::new(place.clone(), message, help)
            .about(below)
            .minor()
    };
    let missing = format!("is not in the {whole}");
    let suggest = |meant: &Path| {
        report(
            &missing,
            &format!("did you mean `{}`?", paths::relative(root, meant)),
        )
    };
    match catalog.locate(root, below) {
        (
            _,
            LinkStatus::Missing {
                nearest: Some(meant),
            }
            | LinkStatus::WrongCase { actual: meant },
        ) => Some(suggest(&meant)),
        (path, LinkStatus::Missing { .. })
            if catalog.would_be_ignored(&path, &launch.source().path) =>
        {
            // Each developer builds it, or the plugin does so as a session starts.
            let is_built =
                launch.plugin.is_none() || is_named_by_hook(launch, &path, root, catalog);
            let help = "Git ignores it, so no clone has it: commit it, or have a hook build it";
            Some(report(&missing, help).pedantic_if(is_built))
        }
        (path, LinkStatus::Missing { .. }) => Some(match catalog.only_namesake(root, &path) {
            Some(meant) => suggest(&meant),
            None => report(&missing, "add the file, or correct the path"),
        }),
        (path, _)
            if call == Call::Direct
                && (launch.is_posix || !launch.has_shell)
                && catalog.lacks_run_bit(&path) =>
        {
            let help = format!(
                "run `chmod +x {}`, or name its interpreter first",
                paths::display(&path)
            );
            Some(report("has no run bit", &help).fix(Fix::new(
                "set the run bit",
                [Change::MakeExecutable { path }],
            )))
        }
        (path, _) => {
            // `script` reports one that is a skill's.
            let is_skills = catalog
                .inventory
                .file(&path)
                .is_some_and(|file| file.kind == FileKind::Script);
            let fault = script::misread(&catalog.text_of(&path).filter(|_| !is_skills)?)?;
            let in_script = fault.place.clone();
            Some(
                Finding { place, ..fault }
                    .related(in_script, "the script")
                    .about(below)
                    .minor(),
            )
        }
    }
}

/// The way from the project's root to the script, if the command gives one.
fn path_in_project<'a>(launch: &'a Launch, root: &Path, catalog: &Catalog) -> Option<&'a str> {
    let (word, call) = launch.script()?;
    if let Some(below) = below_variable(&word.value, PROJECT_ROOT) {
        return Some(below);
    }
    let path = word.value.trim_start_matches("./");
    let is_script = path
        .rsplit_once('.')
        .is_some_and(|(_, ending)| lists(SCRIPT_ENDINGS, ending));
    let is_relative = word.value.contains('/')
        && !path.starts_with(['/', '~', '@', '%'])
        && !path.contains([':', '\\'])
        && !path.starts_with("..");
    // `install-path` reports a path that starts beside Claude Code's file.
    let folder = paths::parent(&launch.source().path);
    let is_beside_file = || {
        folder != root
            && !folder.ends_with(".github/hooks")
            && catalog.existing(root, path).is_none()
            && catalog.existing(folder, path).is_some()
    };
    (is_relative
        && (is_script || call == Call::Direct)
        && !launch.changes_folder
        && !is_beside_file())
    .then_some(path)
}

/// Whether a script in the `hooks` folder of the plugin at `root` names `file`, as one that builds it would.
fn is_named_by_hook(launch: &Launch, file: &Path, root: &Path, catalog: &Catalog) -> bool {
    let name = format!("/{}", paths::name(file));
    let hooks = catalog.inventory.tree.folder(&root.join("hooks"));
    hooks
        .into_iter()
        .flat_map(|folder| folder.files())
        .filter(|path| *path != launch.source().path)
        .filter_map(|path| catalog.text_of(&path))
        .any(|script| script.text.contains(&name))
}
