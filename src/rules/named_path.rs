//! The relative paths that a page names outside its links, found by a byte scan, and how it names them.

use super::mention::{Mention, line_around};
use crate::{catalog::Page, source::Span, text::lists};

const VARIABLES: [(Base, &str); 3] = [
    (Base::Skill, "${CLAUDE_SKILL_DIR} $CLAUDE_SKILL_DIR"),
    (Base::Plugin, "${CLAUDE_PLUGIN_ROOT} $CLAUDE_PLUGIN_ROOT"),
    (
        Base::Agreed,
        "${SKILL_DIR} $SKILL_DIR {baseDir} <skill-dir>",
    ),
];

const INTERPRETERS: &str = "python python3 py uv node deno bun npx tsx ts-node bash sh zsh source . ruby perl php pwsh \
    powershell Rscript cat";
const SHELL_FENCES: &str = "sh bash shell zsh console terminal powershell pwsh ps1 cmd bat";

/// Where a path starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Unstated,
    Skill,
    Plugin,
    /// A name that no host replaces, and by which authors mean the skill's folder or the plugin's.
    Agreed,
}

/// How a shell command uses a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Call {
    /// As the program.
    Direct,
    /// As what an interpreter runs.
    Interpreted,
}

pub struct NamedPath<'a> {
    pub base: Base,
    /// Without the variable, if there is one.
    pub target: &'a str,
    pub span: Span,
    /// With the variable.
    pub whole: Span,
}

fn is_path_byte(byte: u8) -> bool {
    // A table, since a branch for each class is mispredicted all through a path.
    static ANSWERS: [bool; 256] = {
        let (mut answers, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            answers[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'/' | b'.' | b'-' | b'_');
            byte += 1;
        }
        answers
    };
    ANSWERS[usize::from(byte)]
}

/// Each relative path in the body that holds `sign`, which is made of a path's characters.
pub fn named_paths<'a>(page: &'a Page, sign: &'static str) -> impl Iterator<Item = NamedPath<'a>> {
    let finder = memchr::memmem::Finder::new(sign);
    let text = &page.file.text;
    let bytes = text.as_bytes();
    let mut from = page.body_start;
    std::iter::from_fn(move || {
        loop {
            let at = from + finder.find(&bytes[from..])?;
            let start = at
                - bytes[from..at]
                    .iter()
                    .rev()
                    .take_while(|&&byte| is_path_byte(byte))
                    .count();
            from = at
                + bytes[at..]
                    .iter()
                    .take_while(|&&byte| is_path_byte(byte))
                    .count();
            if let Some(path) = NamedPath::read(
                text,
                Span::sized(start, text[start..from].trim_end_matches('.').len()),
            ) {
                return Some(path);
            }
        }
    })
}

impl<'a> NamedPath<'a> {
    fn read(text: &'a str, token: Span) -> Option<Self> {
        let (before, written, after) = (
            &text[..token.start],
            &text[token.range()],
            &text[token.end..],
        );
        let goes_on = |c: char| matches!(c, '{' | '<' | '[' | '$' | '(' | '\\') || c.is_lowercase();
        if written.is_empty() || written.ends_with(['/', '-', '_']) || after.starts_with(goes_on) {
            return None;
        }
        if !written.starts_with('/') && !before.ends_with('$') {
            // What is left of a URL, a pattern or a longer path; or a link, which `broken-link` has.
            let is_part = |c: char| {
                matches!(c, '~' | '}' | '\\' | '=' | '%' | '+' | '#' | '?') || c.is_lowercase()
            };
            let is_whole =
                !before.ends_with(is_part) && !before.ends_with("](") && !before.ends_with("](<");
            return is_whole.then_some(Self {
                base: Base::Unstated,
                target: written,
                span: token,
                whole: token,
            });
        }
        let slash = token.start + written.bytes().position(|byte| byte == b'/')?;
        let lead = text[..slash].trim_end_matches('"');
        if !lead.ends_with(['}', '>', 'R', 'T']) {
            return None;
        }
        let (base, variable) = VARIABLES.into_iter().find_map(|(base, list)| {
            Some((
                base,
                list.split(' ').find(|variable| lead.ends_with(variable))?,
            ))
        })?;
        let span = Span::new(slash + 1, token.end);
        Some(Self {
            base,
            target: &text[span.range()],
            span,
            whole: Span::new(lead.len() - variable.len(), span.end),
        })
    }

    /// The first folder, or the name where there is none.
    pub fn first(&self) -> &'a str {
        let mut target = self.target;
        while let Some(rest) = target.strip_prefix("./") {
            target = rest;
        }
        &target[..target
            .bytes()
            .position(|byte| byte == b'/')
            .unwrap_or(target.len())]
    }

    pub fn name(&self) -> &'a str {
        &self.target[self
            .target
            .bytes()
            .rposition(|byte| byte == b'/')
            .map_or(0, |slash| slash + 1)..]
    }

    pub fn extension(&self) -> Option<&'a str> {
        let name = self.name();
        let dot = name
            .bytes()
            .rposition(|byte| byte == b'.')
            .filter(|&dot| dot > 0)?;
        Some(&name[dot + 1..])
            .filter(|extension| extension.starts_with(|c: char| c.is_ascii_lowercase()))
    }

    /// How the words around the path would run it, if they were a shell command. This needs no parsing.
    pub fn call(&self, page: &Page) -> Option<Call> {
        let (before, after) = line_around(&page.file.text, self.whole);
        let command = before
            .rsplit(['`', ';', '&', '|', '('])
            .next()
            .unwrap_or_default()
            .trim_end_matches(['"', '\'']);
        let is_prefix = |word: &&str| {
            matches!(*word, "$" | ">" | "sudo" | "exec" | "time") || word.contains('=')
        };
        match command.split_whitespace().find(|word| !is_prefix(word)) {
            Some(program) => lists(INTERPRETERS, program).then_some(Call::Interpreted),
            None => {
                // A list of files has a path at the start of each line too, with a remark after it.
                let has_arguments =
                    after
                        .trim_start_matches('"')
                        .strip_prefix(' ')
                        .is_some_and(|rest| {
                            rest.starts_with(|c: char| {
                                c.is_ascii_lowercase() || "\"'<[$./\\".contains(c)
                            }) || (rest.starts_with('-') && !rest.starts_with("- "))
                        });
                (has_arguments
                    || self.base != Base::Unstated
                    || self.target.starts_with("./")
                    || before.to_ascii_lowercase().ends_with("run `"))
                .then_some(Call::Direct)
            }
        }
    }
}

/// Whether the words are in a code block that holds shell commands, or may.
pub fn is_in_shell_block(mention: &Mention<'_>) -> bool {
    mention
        .fence_language()
        .is_some_and(|language| language.is_empty() || lists(SHELL_FENCES, language))
}

/// Whether the commands before the words have left the skill's folder, so that relative paths are another project's.
pub fn is_elsewhere(mention: &Mention<'_>) -> bool {
    let leaves = |command: &str| {
        let command = command.trim_start_matches(['$', ' ', '(', '`']);
        command.starts_with("git clone ")
            || command
                .strip_prefix("cd ")
                .is_some_and(|folder| !folder.to_ascii_lowercase().contains("skill"))
    };
    mention
        .section_so_far()
        .split(['\n', '\r', '&', ';', '`'])
        .any(leaves)
}
