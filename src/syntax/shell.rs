//! Shell text as commands and words, with spans. It reads what people write in hooks, scripts and
//! manuals, so nothing is an error: an apostrophe may stay open, and `<file>` is a word.

use crate::source::Span;

/// Past this depth, a `$(` is ordinary text.
const MAX_DEPTH: usize = 32;

/// What a program does with a file that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpreter {
    /// `sh` and its kin, which CRLF line ends break.
    Shell,
    PowerShell,
    /// It runs a script in another language, or its input when it is given none.
    Language,
    /// It runs only what it is given by name, as `uv run` and `source` do.
    Launcher,
}

impl Interpreter {
    /// `program` may have a folder, a version and `.exe`, as in `/usr/bin/python3.12`.
    pub fn named(program: &str) -> Option<Self> {
        let name = program.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        if name == "." {
            return Some(Self::Launcher);
        }
        let name = name.strip_suffix(".exe").unwrap_or(&name);
        match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "sh" | "bash" | "zsh" | "dash" | "ksh" | "fish" => Some(Self::Shell),
            "pwsh" | "powershell" | "iex" | "invoke-expression" => Some(Self::PowerShell),
            "python" | "py" | "node" | "ruby" | "perl" | "php" => Some(Self::Language),
            "source" | "uv" | "deno" | "bun" | "npx" | "tsx" | "ts-node" | "rscript" => {
                Some(Self::Launcher)
            }
            _ => None,
        }
    }
}

/// How a command runs a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// As the program, which needs a run bit.
    Direct,
    /// As what an interpreter is given.
    Interpreted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quote {
    Single,
    Double,
}

/// `$NAME` or `${NAME}`. One in single quotes is listed too, since a host may fill it in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    /// From the `$` on.
    pub span: Span,
    pub is_braced: bool,
    pub quote: Option<Quote>,
}

#[derive(Clone, Debug, Default)]
pub struct ShellWord {
    /// With its quotes.
    pub span: Span,
    /// Without quotes and escapes. Variables and `$(…)` stay as they are written.
    pub value: String,
    pub variables: Vec<Variable>,
    /// Whether it follows `>` or `>>`.
    pub is_output: bool,
}

/// One program with its arguments.
#[derive(Clone, Debug, Default)]
pub struct ShellCommand {
    /// Never empty.
    pub words: Vec<ShellWord>,
    /// Whether it follows `|`.
    pub is_piped_to: bool,
    /// The outermost `(…)` or `<(…)` around it.
    pub subshell: Option<Span>,
}

impl ShellWord {
    fn is_assignment(&self) -> bool {
        self.value.split_once('=').is_some_and(|(name, _)| {
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_')
        })
    }
}

impl ShellCommand {
    pub fn span(&self) -> Span {
        let last = &self.words[self.words.len() - 1];
        Span::new(self.words[0].span.start, last.span.end)
    }

    /// The words from the program on: without a prompt, `NAME=value`, `sudo` and the like.
    pub fn invocation(&self) -> &[ShellWord] {
        let mut takes_options = false;
        for (at, word) in self.words.iter().enumerate() {
            match word.value.as_str() {
                "sudo" | "env" | "exec" | "time" | "nohup" => takes_options = true,
                "$" | "!" | "{" | "if" | "then" | "else" | "do" | "while" => {}
                option if takes_options && option.starts_with('-') => {}
                _ if word.is_assignment() => {}
                _ => return &self.words[at..],
            }
        }
        &[]
    }

    fn is_open_test(&self) -> bool {
        // The first two words are enough to pass over `if`, and keep a long command quick to read.
        self.words.iter().take(2).any(|word| word.value == "[[")
            && self.program() == "[["
            && self.words.iter().all(|word| word.value != "]]")
    }

    /// Each `NAME=value` before the program.
    pub fn assignments(&self) -> impl Iterator<Item = &ShellWord> {
        let before_program = &self.words[..self.words.len() - self.invocation().len()];
        before_program.iter().filter(|word| word.is_assignment())
    }

    /// The program as it is written; empty for a line that only sets variables.
    pub fn program(&self) -> &str {
        self.invocation().first().map_or("", |word| &word.value)
    }

    /// What the command runs: an interpreter's script, or else the program. It is `None` where an
    /// interpreter gets its code in another way, as with `python -m` or `sh -c`, or by a path that starts in
    /// another folder, as with `uv run --directory`.
    pub fn script(&self) -> Option<(&ShellWord, Call)> {
        let (program, arguments) = self.invocation().split_first()?;
        let Some(mut interpreter) = Interpreter::named(&program.value) else {
            return Some((program, Call::Direct));
        };
        let (mut follows_option, mut is_elsewhere) = (false, false);
        let mut arguments = arguments.iter().filter(|word| !word.is_output);
        while let Some(word) = arguments.next() {
            let value = word.value.as_str();
            if takes_code(interpreter, value) {
                return None;
            }
            if changes_folder(value) {
                if !value.contains('=') {
                    arguments.next();
                }
                (follows_option, is_elsewhere) = (false, true);
                continue;
            }
            // In `uv run --with httpx tool.py`, the word after the option is its value.
            let extension = value.rsplit_once('.').map(|(_, end)| end);
            let is_word = !value.contains(['/', '\\'])
                && !extension.is_some_and(|end| end.starts_with(char::is_alphabetic));
            let is_settings = matches!(
                extension,
                Some("json" | "toml" | "yaml" | "yml" | "env" | "txt")
            );
            let is_option_value = follows_option && (is_word || is_settings);
            follows_option = value.starts_with('-');
            if follows_option || is_option_value || value == "run" {
                continue;
            }
            match Interpreter::named(value) {
                Some(inner) if interpreter == Interpreter::Launcher => interpreter = inner,
                _ if is_elsewhere && !value.starts_with(['$', '/', '~', '{', '<']) => return None,
                _ => return Some((word, Call::Interpreted)),
            }
        }
        None
    }

    /// The folder that a launcher is told to work in, as by `uv run --directory`.
    pub fn working_folder(&self) -> Option<&ShellWord> {
        let (program, arguments) = self.invocation().split_first()?;
        (Interpreter::named(&program.value) == Some(Interpreter::Launcher)).then_some(())?;
        // Past the script, the options are its own.
        let script = self.script().map(|(script, _)| script.span);
        let mut own = arguments
            .iter()
            .take_while(|word| Some(word.span) != script);
        own.find(|word| changes_folder(&word.value) && !word.value.contains('='))?;
        own.next()
    }

    /// Whether it takes what is piped to it as code, unlike `python -m json.tool` or `sh report.sh`.
    pub fn runs_its_input(&self) -> bool {
        let first = self.invocation().get(1).map(|word| word.value.as_str());
        let program = self
            .program()
            .trim_end_matches(|c: char| !c.is_alphanumeric());
        match Interpreter::named(program) {
            Some(Interpreter::Shell | Interpreter::PowerShell) => {
                first.is_none_or(|word| word != "-c" && !word.ends_with(".sh"))
            }
            Some(Interpreter::Language) => first.is_none_or(|word| word == "-"),
            Some(Interpreter::Launcher) | None => false,
        }
    }
}

fn changes_folder(option: &str) -> bool {
    matches!(option.split('=').next(), Some("--directory" | "--cwd"))
}

/// Whether `option` gives the interpreter code or a module in place of a file.
fn takes_code(interpreter: Interpreter, option: &str) -> bool {
    match interpreter {
        Interpreter::Shell => matches!(option, "-c" | "-lc" | "-s"),
        Interpreter::PowerShell => option == "-c" || option.eq_ignore_ascii_case("-command"),
        Interpreter::Language => matches!(option, "-" | "-c" | "-m" | "-e" | "--eval"),
        Interpreter::Launcher => option == "-m",
    }
}

/// The commands in the part `within` of `text`, those inside `$(…)` too, in the order of their
/// starts. All spans index `text`.
pub fn commands(text: &str, within: Span) -> Vec<ShellCommand> {
    let mut splitter = Splitter {
        text: &text[..within.end],
        at: within.start,
        commands: Vec::new(),
        here_document_end: None,
    };
    splitter.read_commands(0);
    splitter.commands.sort_by_key(ShellCommand::span);
    splitter.commands
}

struct Splitter<'a> {
    text: &'a str,
    at: usize,
    commands: Vec<ShellCommand>,
    /// The word that ends the data which starts on the next line.
    here_document_end: Option<String>,
}

impl<'a> Splitter<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn take(&mut self, expected: &str) -> bool {
        let is_there = self.rest().starts_with(expected);
        if is_there {
            self.at += expected.len();
        }
        is_there
    }

    fn take_line(&mut self) -> &'a str {
        let rest = self.rest();
        let line = &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())];
        self.at += line.len();
        line
    }

    fn take_line_end(&mut self) -> bool {
        self.take("\r\n") || self.take("\n") || self.take("\r")
    }

    fn take_continuation(&mut self) -> bool {
        self.take("\\\r\n") || self.take("\\\n") || self.take("\\\r")
    }

    /// Reads to the end of the text, or past the `)` that closes a substitution.
    fn read_commands(&mut self, depth: usize) {
        let mut command = ShellCommand::default();
        let mut is_output = false;
        while let Some(next) = self.peek() {
            if self.take_continuation() {
                continue;
            }
            let start = self.at;
            if self.take_line_end() {
                self.finish(&mut command);
                self.skip_here_document();
                is_output = false;
            } else if next.is_whitespace() {
                self.at += next.len_utf8();
            } else if next == '#' {
                self.take_line();
            } else if command.is_open_test()
                && ["(", ")", "&&", "||"].iter().any(|sign| self.take(sign))
            {
                // Within `[[ … ]]`, these join conditions and not commands.
            } else if self.take(")") {
                self.finish(&mut command);
                if depth > 0 {
                    return;
                }
            } else if depth < MAX_DEPTH && (self.take("(") || self.take("<(")) {
                self.read_subshell(start, depth);
            } else if self.take("||") || self.take(";") || self.take("&") || self.take("`") {
                self.finish(&mut command);
            } else if self.take("|") || self.take("\\| ") {
                // In a cell of a Markdown table, a pipe has a backslash.
                self.finish(&mut command);
                command.is_piped_to = true;
            } else if self.take(">&") || self.take("<<<") {
                self.read_word(depth);
            } else if self.take("<<-") || self.take("<<") {
                self.take(" ");
                self.here_document_end = Some(self.read_word(depth).value);
            } else if self.take(">") || self.take("2>") {
                // At the start of a line it is a prompt.
                is_output = !command.words.is_empty();
                if self.take("&") {
                    self.read_word(depth);
                    is_output = false;
                }
            } else if placeholder_len(self.rest()).is_none() && self.take("<") {
                is_output = false;
            } else {
                let mut word = self.read_word(depth);
                word.is_output = std::mem::take(&mut is_output);
                if word.span.is_empty() {
                    self.at += next.len_utf8();
                } else {
                    command.words.push(word);
                }
            }
        }
        self.finish(&mut command);
    }

    fn read_subshell(&mut self, start: usize, depth: usize) {
        let first = self.commands.len();
        self.read_commands(depth + 1);
        for command in &mut self.commands[first..] {
            command.subshell = Some(Span::new(start, self.at));
        }
    }

    fn finish(&mut self, command: &mut ShellCommand) {
        if !command.words.is_empty() {
            self.commands.push(std::mem::take(command));
        }
    }

    fn skip_here_document(&mut self) {
        let Some(end) = self.here_document_end.take() else {
            return;
        };
        while self.take_line().trim() != end && self.take_line_end() {}
    }

    fn read_word(&mut self, depth: usize) -> ShellWord {
        let mut word = ShellWord {
            span: Span::empty(self.at),
            ..ShellWord::default()
        };
        let mut quote = None;
        while let Some(next) = self.peek() {
            let (start, rest) = (self.at, self.rest());
            if quote != Some(Quote::Single) {
                if self.take_continuation() {
                    continue;
                }
                if let Some(escaped) = escaped_character(rest) {
                    self.at += 2;
                    word.value.push(escaped);
                    continue;
                }
                if let Some(len) = arithmetic_len(rest) {
                    self.at += len;
                    word.value.push_str(&rest[..len]);
                    continue;
                }
                if depth < MAX_DEPTH && self.take("$(") {
                    self.read_commands(depth + 1);
                    word.value.push_str(&self.text[start..self.at]);
                    continue;
                }
            }
            let mut len = next.len_utf8();
            match (next, quote) {
                ('"', Some(Quote::Double)) | ('\'', Some(Quote::Single)) => quote = None,
                ('"', None) if rest[1..].contains('"') => quote = Some(Quote::Double),
                ('\'', None) if opens_single_quote(&word.value, rest) => {
                    quote = Some(Quote::Single);
                }
                _ => {
                    if let Some(variable) = variable_at(rest, start, quote) {
                        len = variable.span.len();
                        word.variables.push(variable);
                    } else if let Some(whole) = placeholder_len(rest) {
                        len = whole;
                    } else if quote.is_none() && (next.is_whitespace() || ";&|()<>`".contains(next))
                    {
                        break;
                    }
                    word.value.push_str(&rest[..len]);
                }
            }
            self.at += len;
        }
        // A continuation after the word is no part of it.
        let written = &self.text[word.span.start..self.at];
        let unbroken = written.trim_end_matches(['\n', '\r']);
        let continued = unbroken.strip_suffix('\\').filter(|_| unbroken != written);
        word.span.end = word.span.start + continued.unwrap_or(written).len();
        word
    }
}

/// What a backslash at the start of `rest` escapes. Before a letter it is part of a Windows path.
fn escaped_character(rest: &str) -> Option<char> {
    let next = rest.strip_prefix('\\')?.chars().next()?;
    " \"'$`\\;&|()<>".contains(next).then_some(next)
}

/// The apostrophe of "don't" in a sample of output has no partner on its line.
fn opens_single_quote(word_so_far: &str, rest: &str) -> bool {
    let after = &rest[1..];
    if word_so_far.ends_with(char::is_alphabetic) {
        return after
            .find(['\'', '\n', '\r'])
            .is_some_and(|at| after[at..].starts_with('\''));
    }
    after.contains('\'')
}

fn variable_at(rest: &str, start: usize, quote: Option<Quote>) -> Option<Variable> {
    let after_sign = rest.strip_prefix('$')?;
    let braced = after_sign.strip_prefix('{');
    let from_name = braced.unwrap_or(after_sign);
    let after_name = from_name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let name = &from_name[..from_name.len() - after_name.len()];
    let closing = match braced {
        // A default may follow the name, as in `${ROOT:-.}`.
        Some(_) => closing_len(after_name, '}')?,
        None => 0,
    };
    (!name.is_empty()).then(|| Variable {
        name: name.to_owned(),
        span: Span::sized(start, rest.len() - after_name.len() + closing),
        is_braced: braced.is_some(),
        quote,
    })
}

/// The length of a `$((1 + 2))` that `rest` starts with, if it holds no command.
fn arithmetic_len(rest: &str) -> Option<usize> {
    let inner = rest.strip_prefix("$((")?;
    let len = closing_len(inner, ')')?;
    (!inner[..len].contains('(') && inner[len..].starts_with(')')).then_some("$((".len() + len + 1)
}

/// The length of a `<skill-dir>` or `<your file>` that `rest` starts with.
fn placeholder_len(rest: &str) -> Option<usize> {
    let inner = rest.strip_prefix('<')?;
    let len = closing_len(inner, '>')?;
    let name = &inner[..len - 1];
    let is_name = name.starts_with(char::is_alphabetic) && !name.ends_with(' ');
    (is_name && !name.contains(['"', '\'', '<'])).then_some(1 + len)
}

/// How far `rest` runs up to and with `closing`, if that comes soon and on this line.
fn closing_len(rest: &str, closing: char) -> Option<usize> {
    const MAX_CHARACTERS: usize = 120;
    let mut near = rest.char_indices().take(MAX_CHARACTERS);
    let (at, found) = near.find(|&(_, c)| c == closing || c == '\n' || c == '\r')?;
    (found == closing).then_some(at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> Vec<ShellCommand> {
        commands(text, Span::new(0, text.len()))
    }

    fn shown(text: &str) -> String {
        let show = |command: &ShellCommand| {
            let values = command.words.iter().map(|word| word.value.as_str());
            values.collect::<Vec<_>>().join(",")
        };
        split(text).iter().map(show).collect::<Vec<_>>().join(" / ")
    }

    #[test]
    fn text_falls_into_commands_and_words() {
        for (text, expected) in [
            ("a \"b c\"/d 'e f' g\\ h # i", "a,b c/d,e f,g h"),
            ("a && b | c; d 2>&1\r\ne \\\r\n f", "a / b / c / d / e,f"),
            ("a \"$(b \"c d\")\" e", "a,$(b \"c d\"),e / b,c d"),
            ("cat <<'END' > a\nrm b\nEND\nc", "cat,a / c"),
            (
                "py <skill-dir>\\a.py <my file>",
                "py,<skill-dir>\\a.py,<my file>",
            ),
            ("it's done\nand it's é", "it's,done / and,it's,é"),
        ] {
            assert_eq!(shown(text), expected, "{text}");
        }
    }

    #[test]
    fn a_command_runs_its_program_or_an_interpreters_script() {
        for (text, expected) in [
            ("$ A=1 sudo -E ./a.sh b.py", Some(("./a.sh", Call::Direct))),
            (
                "uv run --with b python3 a.py",
                Some(("a.py", Call::Interpreted)),
            ),
            (
                "pwsh -NoProfile -File a.ps1",
                Some(("a.ps1", Call::Interpreted)),
            ),
            (
                "uv run --with-requirements a/b.txt a.py",
                Some(("a.py", Call::Interpreted)),
            ),
            ("npx -y tool --config package.json", None),
            ("python -m pytest a.py", None),
            ("A=\"b/a.js\"", None),
        ] {
            let commands = split(text);
            let script = commands[0].script();
            let found = script.map(|(word, call)| (word.value.as_str(), call));
            assert_eq!(found, expected, "{text}");
        }
    }

    #[test]
    fn a_variable_knows_its_braces_and_quotes() {
        let commands = split("$A/\"${B:-.}\"'$C'");
        let variables = commands[0].words[0].variables.iter();
        let found: Vec<_> = variables
            .map(|found| (found.name.as_str(), found.is_braced, found.quote))
            .collect();
        let expected = [
            ("A", false, None),
            ("B", true, Some(Quote::Double)),
            ("C", false, Some(Quote::Single)),
        ];
        assert_eq!(found, expected);
    }
}
