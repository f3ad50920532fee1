//! The code of a hook, which may be in any language and so is searched rather than parsed.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::{
    catalog::Catalog,
    rules::{Finding, plugin::launch::Launch},
    source::{SourceFile, Span, paths},
    text::lists,
};

/// A longer script is a bundle, with the code of many hooks and libraries in it.
const MAX_SCRIPT_BYTES: usize = 100_000;

static BRINGS_IN_CODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?m)(?:^|[;&]|then) *(?:source|\.|eval) +["$./]|(?:from|import|require)[ (]*["']\.|require\((?:path|join)|^ *from \.|sys\.path"#,
    )
});

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// A hook's command, and the scripts of the project that it runs.
pub struct HookCode<'a> {
    pub launch: &'a Launch,
    scripts: Vec<Arc<SourceFile>>,
    /// Whether the scripts use no other code of the project's.
    pub is_whole: bool,
}

/// Some text of a hook.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    /// `None` for the command.
    script: Option<&'a Arc<SourceFile>>,
    /// All of that script or command.
    text: &'a str,
    span: Span,
}

impl<'a> Spot<'a> {
    pub fn written(self) -> &'a str {
        &self.text[self.span.range()]
    }

    /// What stands before and after it on its line.
    pub fn around(self) -> (&'a str, &'a str) {
        let before = self.text[..self.span.start].rsplit('\n').next();
        let after = self.text[self.span.end..].split('\n').next();
        (before.unwrap_or_default(), after.unwrap_or_default())
    }

    pub fn line_has(self, text: &str) -> bool {
        let (before, after) = self.around();
        before.contains(text) || after.contains(text)
    }

    fn has_extension(self, extensions: &str) -> bool {
        let extension = self.script.and_then(|script| script.path.extension());
        extension.is_some_and(|found| lists(extensions, &found.to_string_lossy()))
    }

    pub fn is_in_shell(self) -> bool {
        self.script.is_none() || self.has_extension("sh bash")
    }

    fn is_in_comment(self) -> bool {
        let before = self.around().0.trim_start();
        let is_in_docstring = || self.text[..self.span.start].matches(r#"""""#).count() % 2 == 1;
        before.starts_with('#')
            || before.contains(" # ")
            || (!self.is_in_shell() && (before.starts_with(['/', '*']) || before.contains(" // ")))
            || (self.has_extension("py") && is_in_docstring())
    }

    /// What follows it as its value, if it is a key of an object.
    pub fn value(self) -> Option<&'a str> {
        let after = self.text[self.span.end..].trim_start_matches(['"', '\'', '\\']);
        Some(after.strip_prefix(':')?.trim_start())
    }
}

impl<'a> HookCode<'a> {
    pub fn of(launch: &'a Launch, catalog: &Catalog) -> Option<Self> {
        let scripts: Vec<_> = launch
            .commands
            .iter()
            .filter_map(|command| launch.own_file(command.script()?.0, catalog))
            .filter_map(|path| catalog.text_of(&path))
            .collect();
        if scripts
            .iter()
            .any(|script| script.text.len() > MAX_SCRIPT_BYTES)
        {
            return None;
        }
        let uses_other_code = |script: &Arc<SourceFile>| {
            BRINGS_IN_CODE.is_match(&script.text) || imports_a_neighbour(script, catalog)
        };
        Some(Self {
            launch,
            is_whole: !scripts.iter().any(uses_other_code),
            scripts,
        })
    }

    pub fn pieces(&self) -> impl Iterator<Item = (Option<&Arc<SourceFile>>, &str)> {
        let scripts = self.scripts.iter();
        let scripts = scripts.map(|script| (Some(script), script.text.as_str()));
        [(None, self.launch.command())].into_iter().chain(scripts)
    }

    pub fn has(&self, text: &str) -> bool {
        self.pieces().any(|(_, whole)| whole.contains(text))
    }

    /// Each place outside comments where `name` stands as a whole word.
    pub fn spots<'s>(&'s self, name: &'s str) -> impl Iterator<Item = Spot<'s>> {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let in_pieces = self.pieces().flat_map(move |(script, text)| {
            text.match_indices(name).map(move |(at, _)| Spot {
                script,
                text,
                span: Span::sized(at, name.len()),
            })
        });
        in_pieces.filter(move |spot| {
            let (before, after) = spot.around();
            !before.ends_with(is_in_name) && !after.starts_with(is_in_name) && !spot.is_in_comment()
        })
    }

    /// The first group of each match of `pattern` outside comments.
    pub fn matches<'s>(&'s self, pattern: &'s Regex) -> impl Iterator<Item = Spot<'s>> {
        let in_pieces = self.pieces().flat_map(move |(script, text)| {
            let groups = pattern.captures_iter(text).filter_map(|found| found.get(1));
            groups.map(move |group| Spot {
                script,
                text,
                span: Span::new(group.start(), group.end()),
            })
        });
        in_pieces.filter(|spot| !spot.is_in_comment())
    }

    pub fn report(&self, spot: Spot<'_>, fault: &str, help: &str) -> Finding {
        let name = spot.script.map(|script| paths::name(&script.path));
        let message = match &name {
            Some(name) => format!("the hook's `{name}` {fault}"),
            None => format!("the hook {fault}"),
        };
        let finding = Finding::new(self.launch.place(), message, help).minor();
        match spot.script.zip(name) {
            Some((script, name)) => finding
                .related(script.at(spot.span), "here")
                .about(format!("{name}: {}", spot.written())),
            None => finding.about_digest_of(&format!("{}: {}", spot.text, spot.written())),
        }
    }
}

/// Python finds a module beside the script by its bare name.
fn imports_a_neighbour(script: &SourceFile, catalog: &Catalog) -> bool {
    let folder = paths::parent(&script.path);
    let lines = script.text.lines().map(str::trim_start);
    let mut modules = lines
        .filter_map(|line| line.strip_prefix("import ").or(line.strip_prefix("from ")))
        .filter_map(|rest| rest.split([' ', '.', ',']).next());
    modules.any(|name| {
        catalog.has_entry(folder, name) || catalog.has_entry(folder, &format!("{name}.py"))
    })
}
