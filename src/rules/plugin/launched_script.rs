//! The script of a hook or an MCP server, where it is missing or cannot run.

use std::path::Path;

use super::launch::{Launch, PLUGIN_ROOT, PROJECT_ROOT, below_variable};
use crate::{
    catalog::{Catalog, FileKind, LinkStatus},
    rules::{Change, Finding, Fix, script},
    schema::shown,
    source::paths,
    syntax::shell::{Call, ShellWord},
    text::lists,
};

/// Without one of these, a relative word may be a package that a launcher fetches, such as `owner/tool`.
const SCRIPT_ENDINGS: &str = "sh bash ps1 py rb js mjs cjs ts mts";

/// `runner` is what has the command, such as "the hook".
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
    let finding = match catalog.locate(root, below) {
        (_, LinkStatus::WrongCase { actual }) => suggest(&actual),
        (path, LinkStatus::Missing { .. })
            if launch.plugin.is_some() && !path.starts_with(root) =>
        {
            report(
                &missing,
                "an install copies only the plugin's folder, so put the script in that",
            )
        }
        (path, LinkStatus::Missing { .. })
            if is_found_by_program(launch, root, below, &path, catalog) =>
        {
            return None;
        }
        (path, LinkStatus::Missing { .. })
            if catalog.would_be_ignored(&path, &launch.source().path) =>
        {
            // Each developer builds it, or the plugin does so as a session starts.
            let is_built =
                launch.plugin.is_none() || is_named_by_hook(launch, &path, root, catalog);
            let help = "Git ignores it, so no clone has it: commit it, or have a hook build it";
            report(&missing, help).pedantic_if(is_built)
        }
        (path, LinkStatus::Missing { nearest }) => {
            match nearest.or_else(|| catalog.only_namesake(root, &path)) {
                Some(meant) => suggest(&meant),
                None => report(&missing, "add the file, or correct the path"),
            }
        }
        (path, _) if is_run_by_unix(launch, call, &path) && catalog.lacks_run_bit(&path) => {
            let help = format!(
                "run `chmod +x {}`, or name its interpreter first",
                paths::display(&path)
            );
            report("has no run bit", &help).fix(Fix::new(
                "set the run bit",
                [Change::MakeExecutable { path }],
            ))
        }
        (path, _) => fault_within(launch, call, &path, catalog)?
            .where_script_is_run(place)
            .about(below)
            .minor(),
    };
    let is_sample = launch.plugin.is_none() && catalog.is_sample_project(root);
    // A project's hook may provide for a script that only some developers have.
    let is_optional = launch.plugin.is_none()
        && launch.command().contains("||")
        && catalog.existing(root, below).is_none();
    Some(finding.pedantic_if(is_sample || is_optional))
}

/// Node adds an ending to the path that it is given, and many programs take a folder to work in, as `ruby -C` does.
fn is_found_by_program(
    launch: &Launch,
    root: &Path,
    below: &str,
    path: &Path,
    catalog: &Catalog,
) -> bool {
    let Some(command) = launch.commands.first() else {
        return false;
    };
    let is_in_folder = |word: &ShellWord| {
        catalog
            .existing(root, &format!("{}/{below}", word.value))
            .is_some()
    };
    (command.program() == "node"
        && catalog
            .files
            .kind(&path.with_added_extension("js"))
            .is_some())
        || command.words.iter().skip(1).any(is_in_folder)
}

/// Whether the file's mode and its `#!` line decide how it is run.
fn is_run_by_unix(launch: &Launch, call: Call, path: &Path) -> bool {
    call == Call::Direct
        && (launch.is_posix || !launch.has_shell)
        && !has_ending(path, "cmd bat exe ps1")
}

fn has_ending(path: &Path, endings: &str) -> bool {
    path.extension()
        .is_some_and(|ending| lists(endings, &ending.to_string_lossy()))
}

/// A fault in the text of the script at `path`. It points there.
fn fault_within(launch: &Launch, call: Call, path: &Path, catalog: &Catalog) -> Option<Finding> {
    let text = catalog.text_of(path)?;
    // A shell itself runs a file that has no `#!` line, which is right for a shell script.
    let falls_to_shell = launch.has_shell
        && !text.text.starts_with("#!")
        && !has_ending(path, "py rb js mjs cjs ts mts");
    if is_run_by_unix(launch, call, path)
        && !falls_to_shell
        && let Some(fault) = script::first_line_fault(&text)
    {
        return Some(fault);
    }
    // `script` reports a skill's, and PowerShell 7 reads UTF-8.
    let is_skills = catalog
        .inventory
        .file(path)
        .is_some_and(|file| file.kind == FileKind::Script);
    // On Windows, Copilot CLI runs a hook in PowerShell 7.
    let is_in_copilots_shell = call == Call::Direct
        && !launch.is_posix
        && paths::parent(&launch.source().path).ends_with(".github/hooks");
    let is_for_pwsh =
        is_in_copilots_shell || launch.commands.first()?.program().starts_with("pwsh");
    script::misread(&text).filter(|_| !is_skills && !is_for_pwsh)
}

/// The way from the project's root to the script, if the command gives one.
fn path_in_project<'a>(launch: &'a Launch, root: &Path, catalog: &Catalog) -> Option<&'a str> {
    let (word, call) = launch.script()?;
    let folder = paths::parent(&launch.source().path);
    let in_geminis =
        below_variable(&word.value, "GEMINI_PROJECT_DIR").filter(|_| folder.ends_with(".gemini"));
    // Codex has no variable for the root, so its hooks ask Git.
    let in_repository = word
        .value
        .strip_prefix("$(git rev-parse --show-toplevel)/")
        .filter(|_| catalog.has_entry(root, ".git"));
    if let Some(below) = below_variable(&word.value, PROJECT_ROOT)
        .or(word.value.strip_prefix("${CLAUDE_PROJECT_DIR:-.}/"))
        .or(in_geminis)
        .or(in_repository)
    {
        return Some(below);
    }
    let path = word.value.trim_start_matches("./");
    let is_script = has_ending(Path::new(path), SCRIPT_ENDINGS);
    // A name without a folder may be a program's or a package's, such as `next.js`, unless a shell is given it.
    let is_for_shell = call == Call::Interpreted && has_ending(Path::new(path), "sh bash");
    let is_relative = (word.value.contains('/') || is_for_shell)
        && !path.starts_with(['/', '~', '@', '%'])
        && !path.contains([':', '\\'])
        && !path.starts_with("..");
    // `install-path` reports a path that starts beside Claude Code's file.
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
        .any(|path| {
            catalog.files.is_left_out(&path)
                || catalog
                    .text_of(&path)
                    .is_some_and(|script| script.text.contains(&name))
        })
}
