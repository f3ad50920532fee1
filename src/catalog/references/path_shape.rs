//! What a path looks like in any text, and where it starts and ends.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::char::is_combining_mark;

use crate::{
    source::Span,
    text::{has_gap, is_stand_in, is_unspaced},
};

/// No path is longer, and the limit keeps the cost of a long run of letters linear.
const MAX_PATH_CHARACTERS: usize = 1_024;
/// How a prompt file attaches another file to the chat.
const ATTACHMENT: &str = "#file:";
const SLASHES: [char; 2] = ['/', '\\'];

/// Where a path starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Unstated,
    /// `${CLAUDE_SKILL_DIR}`
    Skill,
    /// `${CLAUDE_PLUGIN_ROOT}`
    Plugin,
    /// A name that no host replaces, and by which authors mean the skill's folder or the plugin's.
    Agreed,
    /// `${workspaceFolder}` or `${CLAUDE_PROJECT_DIR}`
    Project,
    /// `~` or `$HOME`
    Home,
    /// `#file:`, which starts at the folder of the page.
    Attachment,
}

/// A relative path as it is written.
#[derive(Clone, Debug)]
pub struct WrittenPath {
    pub base: Base,
    /// Without the variable, if there is one.
    pub target: String,
    pub span: Span,
    /// With the variable.
    pub whole: Span,
    /// Whether a gap to fill in goes on from it, as in `references/<topic>.md`.
    is_cut_short: bool,
}

/// The rest of the path on each side of a name that was found in a text.
#[derive(Clone, Copy, Debug)]
pub struct PathAround<'a> {
    pub before: &'a str,
    /// Without a full stop that ends the sentence.
    pub after: &'a str,
    pub whole: Span,
}

/// Whether `c` can stand in the name of a file, apart from the dot.
fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '-' || c == '_' || (!c.is_ascii() && is_combining_mark(c))
}

fn is_path_character(c: char) -> bool {
    is_name_character(c) || matches!(c, '/' | '\\' | '.' | '~' | '$')
}

impl<'a> PathAround<'a> {
    pub fn of(text: &'a str, name: Span) -> Self {
        let whole = Span::new(start_of_path(text, name.start), end_of_path(text, name));
        Self {
            before: &text[whole.start..name.start],
            after: &text[name.end..whole.end],
            whole,
        }
    }

    /// Whether the name is not a piece of a longer one. An extension may follow it.
    pub fn is_whole_stem(&self) -> bool {
        !self.before.ends_with(is_name_character) && !self.after.starts_with(is_name_character)
    }

    /// Whether the name is all of a file's or a folder's. An underscore at its edge is emphasis.
    pub fn is_whole_name(&self) -> bool {
        !self
            .before
            .trim_end_matches('_')
            .ends_with(is_name_character)
            && !self
                .after
                .trim_start_matches(['_', '.'])
                .starts_with(is_name_character)
    }

    /// The folder that the name is written below, which is empty after a lone slash.
    pub fn parent(&self) -> Option<&'a str> {
        self.before.strip_suffix(SLASHES)?.rsplit(SLASHES).next()
    }

    /// What is written below the name, which is empty after a closing slash.
    pub fn child(&self) -> Option<&'a str> {
        self.after.strip_prefix(SLASHES)?.split(SLASHES).next()
    }
}

fn start_of_path(text: &str, from: usize) -> usize {
    let mut start = from;
    for c in text[..from].chars().rev().take(MAX_PATH_CHARACTERS) {
        // Chinese and Japanese put no space between a sentence and a path.
        let is_sentence = is_unspaced(c)
            && text[start..].starts_with(|next: char| next.is_ascii() && next != '/');
        if !is_path_character(c) || is_sentence {
            break;
        }
        start -= c.len_utf8();
    }
    start
}

fn end_of_path(text: &str, name: Span) -> usize {
    let mut end = name.end;
    let mut is_in_extension = text[name.range()].contains('.');
    for c in text[end..].chars().take(MAX_PATH_CHARACTERS) {
        let is_pattern = c == '*' && text[..end].ends_with('/');
        // Letters of another script after an extension are the sentence going on.
        let is_sentence = is_in_extension && !c.is_ascii();
        if !(is_path_character(c) || is_pattern) || is_sentence {
            break;
        }
        is_in_extension = c == '.' || (is_in_extension && c != '/');
        end += c.len_utf8();
    }
    // There a backslash continues a command, or breaks a line of Markdown.
    let is_at_line_end = text[end..].starts_with(['\n', '\r']);
    let is_no_part = |c: char| c == '.' || (c == '\\' && is_at_line_end);
    name.end + text[name.end..end].trim_end_matches(is_no_part).len()
}

/// Each path in the part `within` of `text` that has a folder, names a Markdown file or is attached.
pub fn written_paths(text: &str, within: Span) -> impl Iterator<Item = WrittenPath> {
    let text = &text[..within.end];
    let mut from = within.start;
    std::iter::from_fn(move || {
        loop {
            let at = from + memchr::memchr3(b'/', b'.', b'#', &text.as_bytes()[from..])?;
            let rest = &text[at..];
            from = at + 1;
            let path = if rest.starts_with(ATTACHMENT) {
                WrittenPath::attached(text, at)
            } else if rest.starts_with('/') || rest.starts_with(".md") {
                let token = PathAround::of(text, Span::sized(at, 1)).whole;
                from = token.end;
                WrittenPath::read(text, token)
            } else {
                None
            };
            if let Some(path) = path {
                from = from.max(path.whole.end);
                return Some(path);
            }
        }
    })
}

impl WrittenPath {
    fn read(text: &str, token: Span) -> Option<Self> {
        let written = &text[token.range()];
        if !written.starts_with(['/', '$', '~']) {
            // After these marks it is what is left of a URL, a pattern or a longer path.
            let is_rest = text[..token.start].ends_with(['}', '=', '%', '+', '#', '?']);
            return (!is_rest).then(|| Self::new(text, Base::Unstated, token.start, token));
        }
        let slash = token.start + written.find('/')?;
        let (base, start) = base_before(&text[..slash])?;
        Some(Self::new(
            text,
            base,
            start,
            Span::new(slash + 1, token.end),
        ))
    }

    fn attached(text: &str, at: usize) -> Option<Self> {
        let start = at + ATTACHMENT.len();
        let rest = &text[start..];
        let ends = |c: char| c.is_whitespace() || "#`'\"()|，。、）".contains(c);
        let word = rest.split(ends).next()?;
        let target = word.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', ']']);
        // With a variable it is read like any other path.
        (!target.is_empty() && !target.starts_with('$'))
            .then(|| Self::new(text, Base::Attachment, at, Span::sized(start, target.len())))
    }

    fn new(text: &str, base: Base, start: usize, span: Span) -> Self {
        Self {
            base,
            target: text[span.range()].to_owned(),
            span,
            whole: Span::new(start, span.end),
            is_cut_short: text[span.end..].starts_with(['{', '<', '[', '('])
                && !text[span.end..].starts_with("</")
                && !text[span.end..].starts_with("<br"),
        }
    }

    /// The target without a leading `./`.
    pub fn plain(&self) -> &str {
        self.target.trim_start_matches("./")
    }

    /// The first folder, or the name where there is none.
    pub fn first(&self) -> &str {
        self.plain().split('/').next().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.target.rsplit('/').next().unwrap_or_default()
    }

    pub fn extension(&self) -> Option<&str> {
        let (stem, extension) = self.name().rsplit_once('.')?;
        let is_one = extension.starts_with(|c: char| c.is_ascii_lowercase())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
        (is_one && !stem.is_empty()).then_some(extension)
    }

    /// Whether it stands for a path that the reader is to make up, or is not read here in full.
    pub fn is_stand_in(&self) -> bool {
        self.is_cut_short
            || self.target.contains(['\\', '~'])
            || has_gap(&self.target)
            || self.target.contains("YYYY")
            || self.target.split('/').any(|part| part.contains('-') && is_stand_in(part))
            // `SCRIPTS/run.py` starts with a variable.
            || (self.plain().contains('/') && self.first().bytes().all(|byte| byte.is_ascii_uppercase()))
            || is_stand_in(self.name().split('.').next().unwrap_or_default())
    }
}

/// The base that `before` ends with, and where it starts.
fn base_before(before: &str) -> Option<(Base, usize)> {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:\$?\{[A-Za-z_]+\}|\$[A-Z_]+|<[a-z_-]+>|~)$").unwrap());
    let before = before.strip_suffix('"').unwrap_or(before);
    // Nearly every other slash at the start of a path is a URL's or a command's.
    if !before.ends_with(|c: char| c.is_ascii_uppercase() || "}>~".contains(c)) {
        return None;
    }
    let variable = VARIABLE.find(before)?;
    let base = match variable.as_str().trim_matches(['$', '{', '}', '<', '>']) {
        "CLAUDE_SKILL_DIR" => Base::Skill,
        "CLAUDE_PLUGIN_ROOT" => Base::Plugin,
        "SKILL_DIR" | "baseDir" | "skill-dir" => Base::Agreed,
        "workspaceFolder" | "CLAUDE_PROJECT_DIR" => Base::Project,
        "HOME" | "~" => Base::Home,
        _ => return None,
    };
    Some((base, variable.start()))
}

/// Each `/home/NAME`, `/Users/NAME` or `C:\Users\NAME` that a path leads into, with the account's name.
pub fn home_folders(text: &str) -> Vec<(Span, &str)> {
    static HOME: LazyLock<Regex> = LazyLock::new(|| {
        // In a string, backslashes are doubled.
        let start =
            r"(?:[A-Za-z]:(?:/|\\\\?)Users(?:/|\\\\?)|(?:/mnt)?/[a-z]/Users/|/Users/|/home/)";
        Regex::new(&format!(r"{start}([A-Za-z0-9._[^\x00-\x7F]-]+)[/\\]")).unwrap()
    });
    let has = |sign: &str| memchr::memmem::find(text.as_bytes(), sign.as_bytes()).is_some();
    if !["/home/", "/Users/", "\\Users\\"].into_iter().any(has) {
        return Vec::new();
    }
    let mut homes = Vec::new();
    for found in HOME.captures_iter(text) {
        let (Some(whole), Some(account)) = (found.get(0), found.get(1)) else {
            continue;
        };
        let before = &text[..whole.start()];
        // In a URL or a longer path, these are folders like any other.
        let is_root = ["file://", "file:///", "/mnt"]
            .iter()
            .any(|root| before.ends_with(root))
            || !before.ends_with(|c| is_path_character(c) || "})>]".contains(c));
        if is_root {
            homes.push((Span::new(whole.start(), account.end()), account.as_str()));
        }
    }
    homes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(text: &str) -> Vec<String> {
        let paths = written_paths(text, Span::new(0, text.len()));
        paths.map(|path| path.target).collect()
    }

    #[test]
    fn a_path_may_be_in_any_script_and_ends_where_the_sentence_goes_on() {
        assert_eq!(
            targets("See a/café.md, a/cafe\u{301}.md."),
            ["a/café.md", "a/cafe\u{301}.md"]
        );
        assert_eq!(
            targets("请阅读a/说明.md和b/c.md文件。"),
            ["a/说明.md", "b/c.md"]
        );
        assert_eq!(targets("**a/b.md** and `C.md`"), ["a/b.md", "C.md"]);
        assert_eq!(
            targets("https://example.com/a/b.md?c=d/e.md $OUT/f.md /g/h.md"),
            [""; 0]
        );
    }

    #[test]
    fn a_variable_gives_the_base() {
        let text = "\"${CLAUDE_SKILL_DIR}\"/a $CLAUDE_PLUGIN_ROOT/b {baseDir}/c ~/d #file:../e.";
        let found: Vec<_> = written_paths(text, Span::new(0, text.len()))
            .map(|path| (path.base, &text[path.span.range()]))
            .collect();
        let expected = [
            (Base::Skill, "a"),
            (Base::Plugin, "b"),
            (Base::Agreed, "c"),
            (Base::Home, "d"),
            (Base::Attachment, "../e"),
        ];
        assert_eq!(found, expected);
    }
}
