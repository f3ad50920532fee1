//! The code of a hook, which may be in any language and so is searched rather than parsed.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::{
    catalog::{Catalog, references::line_around},
    rules::{Finding, plugin::launch::Launch},
    source::{SourceFile, Span, paths},
    text::lists,
};

/// A longer script is a bundle, with the code of many hooks and libraries in it.
const MAX_SCRIPT_BYTES: usize = 100_000;
/// This bounds the work on a script of nothing else.
const MAX_SPOTS: usize = 200;

static BRINGS_IN_CODE: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        // A shell or PowerShell.
        r#"(?:^|[;&|!]|if|then)[ \t]*(?:source [^=]|(?:\.|eval) +(?:["$./(~]|[^ ]+\.sh)|Import-Module)"#,
        r"\|[^|\n]*(?:dirname|\.sh|\.py)(?-u:\b)",
        // JavaScript.
        r#"(?:from|import|require)[ (]*["'`][.@$]|require\((?:path|join)"#,
        // Python.
        r"^[ \t]*from \.|sys\.path",
    ])
});

/// A pattern in which `^` and `$` stand for the ends of a line.
pub fn any_of(alternatives: &[&str]) -> Regex {
    Regex::new(&format!("(?mR){}", alternatives.join("|"))).expect("the pattern is valid")
}

/// A hook's command, and the scripts of the project that it runs.
pub struct HookCode<'a> {
    pub launch: &'a Launch,
    scripts: Vec<Arc<SourceFile>>,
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

    /// All that comes before it.
    pub fn above(self) -> &'a str {
        &self.text[..self.span.start]
    }

    /// All that comes after it.
    pub fn below(self) -> &'a str {
        &self.text[self.span.end..]
    }

    /// What stands before and after it on its line.
    pub fn around(self) -> (&'a str, &'a str) {
        line_around(self.text, self.span)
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

    pub fn is_in_comment(self) -> bool {
        let (before, above) = (self.around().0.trim_start(), self.above());
        let is_within = |quotes: &str| above.matches(quotes).count() % 2 == 1;
        before.starts_with('#')
            || before.contains(" # ")
            || (!self.is_in_shell() && (before.starts_with(['/', '*']) || before.contains(" // ")))
            || (self.has_extension("py") && (is_within(r#"""""#) || is_within("'''")))
            || (self.has_extension("ps1") && above.rfind("<#") > above.rfind("#>"))
    }

    /// What follows it as its value, if it is a key of an object.
    pub fn value(self) -> Option<&'a str> {
        const QUOTES: [char; 3] = ['"', '\'', '\\'];
        let before = self.above().trim_end_matches(QUOTES).trim_end();
        let after = self.below().trim_start_matches(QUOTES);
        let value = after.strip_prefix(':')?.trim_start();
        // TypeScript declares a parameter or a field in the same way.
        (before.ends_with(['{', ',']) && !value.starts_with("string")).then_some(value)
    }
}

impl<'a> HookCode<'a> {
    /// `None` if some of the code is out of view.
    pub fn of(launch: &'a Launch, catalog: &Catalog) -> Option<Self> {
        let scripts: Vec<_> = launch
            .commands
            .iter()
            .filter_map(|command| launch.own_file(command.script()?.0, catalog))
            .filter_map(|path| catalog.text_of(&path))
            .collect();
        let is_in_view = |script: &Arc<SourceFile>| {
            script.text.len() <= MAX_SCRIPT_BYTES
                && !BRINGS_IN_CODE.is_match(&script.text)
                && !imports_a_neighbour(script, catalog)
        };
        scripts
            .iter()
            .all(is_in_view)
            .then_some(Self { launch, scripts })
    }

    fn pieces(&self) -> impl Iterator<Item = (Option<&Arc<SourceFile>>, &str)> {
        let scripts = self.scripts.iter();
        let scripts = scripts.map(|script| (Some(script), script.text.as_str()));
        [(None, self.launch.command())].into_iter().chain(scripts)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.pieces().map(|(_, text)| text)
    }

    pub fn has(&self, text: &str) -> bool {
        self.texts().any(|whole| whole.contains(text))
    }

    pub fn has_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.has(text))
    }

    /// Each place where `name` stands as a whole word.
    pub fn words<'s>(&'s self, name: &'s str) -> impl Iterator<Item = Spot<'s>> {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let in_pieces = self.pieces().flat_map(move |(script, text)| {
            let spans = text
                .match_indices(name)
                .map(|(at, _)| Span::sized(at, name.len()));
            spans.map(move |span| Spot { script, text, span })
        });
        in_pieces.filter(move |spot| {
            !spot.above().ends_with(is_in_name) && !spot.below().starts_with(is_in_name)
        })
    }

    /// The same outside comments.
    pub fn spots<'s>(&'s self, name: &'s str) -> impl Iterator<Item = Spot<'s>> {
        self.words(name)
            .take(MAX_SPOTS)
            .filter(|spot| !spot.is_in_comment())
    }

    /// The first group of each match of `pattern` outside comments.
    pub fn matches<'s>(&'s self, pattern: &'s Regex) -> impl Iterator<Item = Spot<'s>> {
        let in_pieces = self.pieces().flat_map(move |(script, text)| {
            let groups = pattern.captures_iter(text).filter_map(|found| found.get(1));
            groups.map(move |group| Spot {
                script,
                text,
                span: Span::from(group.range()),
            })
        });
        in_pieces
            .take(MAX_SPOTS)
            .filter(|spot| !spot.is_in_comment())
    }

    /// `kind` tells this fault from the others that one script can have.
    pub fn report(&self, spot: Spot<'_>, kind: &str, fault: &str, help: &str) -> Finding {
        let finding = |message: String| Finding::new(self.launch.place(), message, help).minor();
        match spot.script {
            Some(script) => {
                let name = paths::name(&script.path);
                finding(format!("the hook's `{name}` {fault}"))
                    .related(script.at(spot.span), "here")
                    .about(format!("{name}: {kind}"))
            }
            None => finding(format!("the hook {fault}"))
                .about_digest_of(&format!("{}: {kind}", spot.text)),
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
