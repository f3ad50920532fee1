use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use memchr::memmem;

use super::{
    Change, Finding, Fix,
    mention::Mention,
    named_path::{Base, Call, NamedPath, is_elsewhere, is_in_shell_block, named_paths},
};
use crate::{
    catalog::{Catalog, FileKind, LinkStatus, OpenFile, Page, Skill},
    source::{Encoding, Place, SourceFile, Span, paths},
    text::lists,
};

rule! {
    /// A bundled script cannot run in the way that the skill calls it.
    ///
    /// A script that is called by its path alone needs a run bit, and a `#!` line with nothing before it and no
    /// carriage return after it. A shell script fails on CRLF line ends however it is called. The fixes for the run bit
    /// and the line ends are safe. The run bit is not checked on Windows, or where the page says to `chmod` the script.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Run `./scripts/count.sh`, which was committed without its run bit.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Run `sh scripts/count.sh`.
    /// ```
    name: "script", profiles: Both, each_file: check,
    kinds: &[FileKind::Skill, FileKind::Reference, FileKind::Script, FileKind::Agent, FileKind::Command]
}

const SHELLS: &str = "sh bash zsh";
/// The scripts that Unix runs by their `#!` line.
const RUN_BY_FIRST_LINE: &str = "sh bash zsh fish py rb pl php js mjs cjs ts";
const SCRIPT_FOLDERS: &str = "scripts bin";

fn check(file: OpenFile<'_>, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    match (file.page, file.source) {
        (Some(page), _) if skill.is_some_and(|skill| !may_call_a_script(page, skill, catalog)) => {
            Vec::new()
        }
        (Some(page), _) => check_calls(page, skill, catalog),
        (None, Some(script)) if file.kind == FileKind::Script && is_shell_script(script) => {
            Vec::from_iter(carriage_return(script).map(|place| with_crlf(place, script)))
        }
        _ => Vec::new(),
    }
}

/// Most skills have no script, and that spares reading each path in their pages.
fn may_call_a_script(page: &Page, skill: &Skill, catalog: &Catalog) -> bool {
    let is_script = |name: &str| match name.rsplit_once('.') {
        Some((_, extension)) => lists(RUN_BY_FIRST_LINE, extension),
        None => lists(SCRIPT_FOLDERS, name),
    };
    let reaches_out = |sign: &&str| memmem::find(page.body().as_bytes(), sign.as_bytes()).is_some();
    catalog
        .entries_within(skill)
        .any(|entry| entry.is_symlink || entry.name.to_str().is_some_and(is_script))
        || ["PLUGIN_ROOT", "../"].iter().any(reaches_out)
}

fn check_calls(page: &Page, skill: Option<&Skill>, catalog: &Catalog) -> Vec<Finding> {
    let may_be_script = |named: &NamedPath<'_>| match named.extension() {
        Some(extension) => lists(RUN_BY_FIRST_LINE, extension),
        None => lists(SCRIPT_FOLDERS, named.first()),
    };
    let mut calls: BTreeMap<PathBuf, Vec<NamedPath<'_>>> = BTreeMap::new();
    for named in named_paths(page, "/")
        .filter(|named| may_be_script(named) && named.call(page) == Some(Call::Direct))
    {
        let folder = match named.base {
            Base::Plugin => catalog
                .plugin_around(page.path())
                .map(|plugin| plugin.folder()),
            _ => skill.map(|skill| skill.folder.as_path()),
        };
        if let Some((path, LinkStatus::Found)) =
            folder.map(|folder| catalog.locate(folder, named.target))
        {
            calls.entry(path).or_default().push(named);
        }
    }
    let check_script = |(path, calls): (PathBuf, Vec<NamedPath<'_>>)| {
        // The page is parsed only for a script that has a fault.
        let found = faults(page, &path, catalog);
        let call = calls
            .iter()
            .find(|named| !found.is_empty() && is_command(page, named))?;
        let at_call = |finding: Finding| {
            Finding {
                place: page.at(call.span),
                ..finding.clone()
            }
            .about_its_text()
            .related(finding.place, "the script")
        };
        Some(found.into_iter().map(at_call).collect::<Vec<_>>())
    };
    calls
        .into_iter()
        .filter_map(check_script)
        .flatten()
        .collect()
}

fn is_command(page: &Page, named: &NamedPath<'_>) -> bool {
    let mention = Mention::new(page, named.whole);
    let is_run = match mention.fence_language() {
        Some(_) => is_in_shell_block(&mention),
        // In prose a path may only name the script, which the model then runs in its own way.
        None => {
            let has_arguments = page.file.text[named.whole.end..]
                .trim_start_matches('"')
                .starts_with(' ');
            let is_ordered = mention
                .last_words()
                .first()
                .is_some_and(|word| lists("run execute call invoke use using", word));
            let is_spelt_as_program = named.target.starts_with("./")
                || named.extension().is_none_or(|own| lists(SHELLS, own));
            let signs = [
                has_arguments,
                is_ordered,
                is_spelt_as_program || named.base != Base::Unstated,
            ];
            mention.is_code() && signs.into_iter().filter(|&sign| sign).count() >= 2
        }
    };
    is_run && (named.base != Base::Unstated || !is_elsewhere(&mention))
}

/// What keeps the script at `path` from running by its path alone. Each finding points at the script.
fn faults(page: &Page, path: &Path, catalog: &Catalog) -> Vec<Finding> {
    let Some(script) = catalog.text_of(path) else {
        return Vec::new();
    };
    let name = paths::name(path);
    let top = script.at(script.line_span(1));
    let fault = |lack: &str, help: &str| {
        Finding::new(
            top.clone(),
            format!("`{name}` is run directly, but {lack}"),
            help,
        )
    };
    let first_line = if !script.text.starts_with("#!") {
        Some(fault(
            "has no `#!` line",
            "start it with one, such as `#!/usr/bin/env python3`, or name the interpreter here",
        ))
    } else if script.encoding == Encoding::Utf8Bom {
        let fix = Fix::new(
            "save it without a byte order mark",
            [Change::ToUtf8 {
                path: path.to_owned(),
            }],
        );
        Some(
            fault(
                "a byte order mark hides its `#!` line",
                "save it as UTF-8 without one",
            )
            .fix(fix),
        )
    } else {
        let is_cut = !is_shell_script(&script) && script.line_end() == "\r\n";
        is_cut.then(|| with_crlf(top.clone(), &script))
    };
    let is_given_run_bit = || {
        let mut lines = page.body().lines().filter(|line| line.contains("chmod "));
        lines.any(|line| line.contains(&*name) || line.contains("/*"))
    };
    let run_bit = (catalog.lacks_run_bit(path) && !is_given_run_bit()).then(|| {
        let fix = Fix::new(
            format!("give `{name}` its run bit"),
            [Change::MakeExecutable {
                path: path.to_owned(),
            }],
        );
        fault(
            "has no run bit",
            "run `chmod +x` on it and commit the mode, or name the interpreter here",
        )
        .fix(fix)
    });
    first_line.into_iter().chain(run_bit).collect()
}

fn is_shell_script(script: &SourceFile) -> bool {
    match script.text.strip_prefix("#!") {
        Some(rest) => rest
            .lines()
            .next()
            .unwrap_or_default()
            .split(['/', ' '])
            .any(|word| lists(SHELLS, word)),
        None => script
            .path
            .extension()
            .and_then(|extension| extension.to_str())
            .is_some_and(|extension| lists(SHELLS, extension)),
    }
}

/// The first line that ends in CRLF.
fn carriage_return(script: &Arc<SourceFile>) -> Option<Place> {
    let at = memmem::find(script.text.as_bytes(), b"\r\n")?;
    Some(script.at(Span::new(script.line_at(at).start, at)))
}

fn with_crlf(place: Place, script: &SourceFile) -> Finding {
    let message = format!(
        "`{}` has CRLF line ends, so Unix cannot run it",
        paths::name(&script.path)
    );
    let fix = Fix::new(
        "end its lines with LF",
        [Change::ToLf {
            path: script.path.clone(),
        }],
    );
    Finding::new(
        place,
        message,
        "save it with LF line ends, and keep them so with `eol=lf` in `.gitattributes`",
    )
    .about("line ends")
    .fix(fix)
}
