//! The paths that a page names, each with what the parse tree shows of its use.

use std::ops::Deref;

use super::path_shape::{Base, WrittenPath};
use crate::{
    source::Span,
    syntax::{
        markdown::{Block, BlockKind, LinkKind, Markdown},
        shell::{self, Call, Interpreter, ShellCommand, ShellWord},
    },
    text::{Context, lexicon::RUNS, lists},
};

#[derive(Clone, Debug)]
pub struct PathReference {
    pub written: WrittenPath,
    pub role: PathRole,
    /// Whether an earlier command of the section has left the skill's folder or brought in other
    /// files, so that a relative path may be another project's.
    pub is_elsewhere: bool,
}

/// Where a path stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathRole {
    /// A shell command runs it.
    Run(Call),
    /// A shell command prints or copies it, as `cat` does.
    Printed,
    /// A shell command writes it, or it is the caption of a sample that is to be saved.
    Made,
    /// It is an argument of a command in inline code.
    Argument,
    /// Anywhere else in a code block.
    Sample,
    /// It opens a heading, a list's item or a table's cell, or it follows a label.
    Listed,
    InlineCode,
    Prose,
    LinkLabel,
    LinkTarget,
    /// In a comment, raw HTML or a link's definition.
    Hidden,
}

impl Deref for PathReference {
    type Target = WrittenPath;

    fn deref(&self) -> &WrittenPath {
        &self.written
    }
}

/// What the parse tree shows of each of `wanted`, which are in reading order. It ends early for those past the last block.
pub(super) fn describe<'a>(
    markdown: &Markdown,
    wanted: impl Iterator<Item = &'a WrittenPath>,
) -> Vec<PathReference> {
    let mut found = Vec::new();
    let mut paths = wanted.peekable();
    let mut departure = None;
    // Commands are slow to read, so those of a block are read only for a path in it or later in its section.
    let mut first_unread = 0;
    for (index, block) in markdown.blocks.iter().enumerate() {
        if block.heading_level().is_some() {
            (departure, first_unread) = (None, index);
        }
        match paths.peek() {
            None => break,
            Some(next) if next.span.start >= block.span.end => continue,
            Some(_) => {}
        }
        let commands = commands_in(markdown, block);
        let mut earlier = markdown.blocks[first_unread..index].iter();
        departure = departure
            .or_else(|| earlier.find_map(|block| departure_in(&commands_in(markdown, block))))
            .or_else(|| departure_in(&commands));
        first_unread = index + 1;
        let reader = BlockReader {
            markdown,
            block,
            commands,
            code: markdown.literals(block).collect(),
        };
        while let Some(written) = paths.next_if(|path| path.span.start < block.span.end) {
            found.push(PathReference {
                role: reader.role(written),
                is_elsewhere: departure.is_some_and(|at| at <= written.span.start),
                written: written.clone(),
            });
        }
    }
    found
}

/// Where the first of `commands` ends that leaves the skill.
fn departure_in(commands: &[ShellCommand]) -> Option<usize> {
    let leaving = commands.iter().find(|command| leaves_the_skill(command))?;
    Some(leaving.span().end)
}

/// Whether a code block in `language` holds commands. One that names no language usually does.
pub fn is_shell_language(language: &str) -> bool {
    // Claude Code runs a block marked `!` as it loads the page.
    const SHELL_LANGUAGES: &str = "! shell console terminal shell-session ps1 cmd bat";
    language.is_empty()
        || lists(SHELL_LANGUAGES, &language.to_ascii_lowercase())
        || matches!(
            Interpreter::named(language),
            Some(Interpreter::Shell | Interpreter::PowerShell)
        )
}

/// The shell commands of a code block that holds some, or of each piece of inline code.
fn commands_in(markdown: &Markdown, block: &Block) -> Vec<ShellCommand> {
    let text = &markdown.file.text;
    let mut code = markdown.literals(block);
    let Some(language) = markdown.language(block) else {
        let in_inline_code = |span: Span| {
            // The span of code that runs over two lines has its backticks in it.
            let code = text[span.range()].trim_start_matches('`');
            let span = Span::sized(span.end - code.len(), code.trim_end_matches('`').len());
            // A line's end is only a space there, so what follows it goes on with the command above.
            let goes_on = |command: &ShellCommand| {
                let above =
                    text[span.start..command.span().start].trim_end_matches([' ', '\t', '>']);
                above.ends_with(['\n', '\r'])
            };
            let mut commands = shell::commands(text, span);
            commands.retain(|command| !goes_on(command));
            commands
        };
        return code.flat_map(in_inline_code).collect();
    };
    let Some(first) = code.next().filter(|_| is_shell_language(language)) else {
        return Vec::new();
    };
    shell::commands(
        text,
        Span::new(first.start, code.last().unwrap_or(first).end),
    )
}

fn leaves_the_skill(command: &ShellCommand) -> bool {
    let Some(argument) = command.invocation().get(1) else {
        return false;
    };
    match command.program() {
        "git" => argument.value == "clone",
        "gh" | "glab" => command.words.iter().any(|word| word.value == "clone"),
        "cd" | "pushd" | "Set-Location" => {
            let folder = argument.value.to_ascii_lowercase();
            // `skills` alone is a collection, such as another repository, and what follows it is one skill.
            let names_one_skill = folder.replace("skills", "").contains("skill")
                || folder.trim_end_matches('/').contains("skills/");
            !names_one_skill && !folder.contains("basedir")
        }
        "cp" | "rsync" | "Copy-Item" => true,
        _ => false,
    }
}

struct BlockReader<'a> {
    markdown: &'a Markdown,
    block: &'a Block,
    commands: Vec<ShellCommand>,
    /// The spans of its inline code.
    code: Vec<Span>,
}

impl BlockReader<'_> {
    fn role(&self, path: &WrittenPath) -> PathRole {
        let at = path.span.start;
        if let Some(role) = self.in_link(at) {
            return role;
        }
        if !self.block.span.contains(at) || self.markdown.is_in_comment(at) {
            return PathRole::Hidden;
        }
        if let Some(role) = self.in_command(path) {
            return role;
        }
        let is_code_block = self.block.kind == BlockKind::Code;
        let (before, after) = super::line_around(&self.markdown.file.text, path.whole);
        let is_comment =
            before.trim() == "//" || (is_code_block && matches!(before.trim(), "#" | "--"));
        // A caption names the file that the code is for, unlike a sentence that starts with a path.
        if is_comment
            && !after
                .trim_start()
                .starts_with(|c: char| c.is_ascii_lowercase())
        {
            return PathRole::Made;
        }
        if is_code_block {
            return PathRole::Sample;
        }
        if self.is_listed(self.text_before(path)) {
            PathRole::Listed
        } else if self.is_in_code(at) {
            PathRole::InlineCode
        } else {
            PathRole::Prose
        }
    }

    fn in_link(&self, at: usize) -> Option<PathRole> {
        let links = &self.markdown.links;
        let link = links.get(links.partition_point(|link| link.target_span.end <= at));
        let labels = &self.markdown.references;
        let label = labels.get(labels.partition_point(|label| label.span.end <= at));
        if link.is_some_and(|link| link.target_span.contains(at)) {
            return Some(PathRole::LinkTarget);
        }
        let is_label = label.is_some_and(|label| label.span.contains(at))
            || link.is_some_and(
                |link| matches!(link.kind, LinkKind::Inline { label, .. } if label.contains(at)),
            );
        is_label.then_some(PathRole::LinkLabel)
    }

    fn in_command(&self, path: &WrittenPath) -> Option<PathRole> {
        let at = path.span.start;
        let started = self
            .commands
            .partition_point(|command| command.span().start <= at);
        let command = self.commands[..started].last()?;
        let words = &command.words;
        let word = words.get(words.partition_point(|word| word.span.end <= at))?;
        if !word.span.contains(at) {
            return None;
        }
        let is_last = word.span == words[words.len() - 1].span;
        match (command.program(), command.script()) {
            _ if word.is_output => Some(PathRole::Made),
            ("touch" | "tee" | "mkdir", _) => Some(PathRole::Made),
            ("cp" | "mv", _) if is_last => Some(PathRole::Made),
            ("cat", _) => Some(PathRole::Printed),
            // Any other source of a copy may be the user's file.
            ("cp", _) if matches!(path.base, Base::Plugin | Base::Skill) => Some(PathRole::Printed),
            (_, Some((script, call))) if script.span == word.span && is_all_of(word, path) => {
                let is_run = call == Call::Interpreted || self.is_called(command, path);
                is_run.then_some(PathRole::Run(call))
            }
            _ if self.block.is_prose() && word.span != words[0].span => Some(PathRole::Argument),
            _ => None,
        }
    }

    /// Whether a path that comes first is a program. A list of files has one at the start of each
    /// line too, and inline code may only name a script that the model then runs in its own way.
    fn is_called(&self, command: &ShellCommand, path: &WrittenPath) -> bool {
        // A label in a diagram or a listing, as in `tools/run.sh: starts it`.
        // Nor is a page a program, though a sample of prose may have one after a bracket.
        if command.program().ends_with(':') || path.extension() == Some("md") {
            return false;
        }
        let has_arguments = command.invocation().get(1).is_some_and(|next| {
            let written = self.markdown.file.slice(next.span);
            written != "-"
                && written.starts_with(|c: char| c.is_ascii_lowercase() || "-\"'<[{$./".contains(c))
        });
        let is_located = path.base != Base::Unstated || path.target.starts_with("./");
        match self.markdown.language(self.block) {
            Some("") => has_arguments || is_located,
            Some(_) => has_arguments || is_located || command.invocation().len() == 1,
            None => {
                let verb = Context::between(self.text_before(path), "").words_before();
                let is_ordered = verb.first().is_some_and(|verb| lists(RUNS, verb));
                let is_program = path.extension().is_none_or(|extension| {
                    Interpreter::named(extension) == Some(Interpreter::Shell)
                });
                let signs = [has_arguments, is_ordered, is_located || is_program];
                signs.into_iter().filter(|&sign| sign).count() >= 2
            }
        }
    }

    fn is_in_code(&self, at: usize) -> bool {
        let next = self.code.partition_point(|code| code.end <= at);
        self.code.get(next).is_some_and(|code| code.contains(at))
    }

    fn is_listed(&self, before: &str) -> bool {
        let before = before.trim_end_matches(|c: char| c.is_whitespace() || "`*_".contains(c));
        let follows_label = before.ends_with([':', '：']);
        match self.block.kind {
            BlockKind::Row => before.is_empty() || before.ends_with('|'),
            BlockKind::Item | BlockKind::Heading(_) => {
                follows_label || !before.contains(char::is_alphabetic)
            }
            _ => follows_label,
        }
    }

    /// What a block of prose has before `path`, within reach.
    fn text_before(&self, path: &WrittenPath) -> &str {
        let text = &self.markdown.file.text;
        let start = super::mention::reach_back(text, path.whole.start).max(self.block.span.start);
        &text[start.min(path.whole.start)..path.whole.start]
    }
}

/// Whether the shell's `word` is `path` and no more, quotes aside.
fn is_all_of(word: &ShellWord, path: &WrittenPath) -> bool {
    path.whole.start <= word.span.start + 1 && word.span.end <= path.whole.end + 1
}
