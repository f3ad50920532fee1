//! A `.ps1` file that Windows PowerShell 5.1 cannot parse, because it reads UTF-8 without a byte order
//! mark as Windows-1252, and takes that code page's curly quotes for quotes.

use std::sync::Arc;

use crate::{
    catalog::Page,
    rules::Finding,
    source::{Encoding, SourceFile, Span, paths},
    text::words,
};

/// The bytes that are curly quotes in Windows-1252.
const SINGLE_QUOTES: [u8; 3] = [0x82, 0x91, 0x92];
const DOUBLE_QUOTES: [u8; 3] = [0x84, 0x93, 0x94];

pub fn check(script: &Arc<SourceFile>) -> Option<Finding> {
    let extension = script.path.extension()?;
    let is_powershell = ["ps1", "psm1"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known));
    if !is_powershell
        || script.encoding != Encoding::Utf8
        || script.text.is_ascii()
        || is_for_newer_powershell(&script.text)
    {
        return None;
    }
    let span = first_false_quote(&script.text)?;
    let message = format!(
        "Windows PowerShell reads part of `{}` as a quotation mark, since the script has no byte order mark",
        script.slice(span)
    );
    let help = "save the script as UTF-8 with a byte order mark, or keep to ASCII outside comments";
    Some(Finding::new(script.at(span), message, help).about("byte order mark"))
}

/// PowerShell 6 and later read UTF-8.
fn is_for_newer_powershell(text: &str) -> bool {
    text.lines().any(|line| {
        let line = line.to_ascii_lowercase();
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["#requires", "-version", version, ..] => version.starts_with(['6', '7', '8', '9']),
            ["#requires", "-psedition", "core", ..] => true,
            _ => line.starts_with("#!") && line.contains("pwsh"),
        }
    })
}

/// Whether `page` calls `script` with `pwsh`, which is PowerShell 6 or later, and never with `powershell`.
pub fn is_run_by_pwsh(script: &SourceFile, page: &Page) -> bool {
    let name = paths::name(&script.path);
    let is_called_with = |program: &str| {
        let mut leads = page
            .body()
            .lines()
            .filter_map(|line| Some(line.split_once(&*name)?.0));
        leads.any(|lead| words(lead).any(|word| word == program))
    };
    name.ends_with(".ps1") && is_called_with("pwsh") && !is_called_with("powershell")
}

/// The first character with a byte that would end the string that it is in, or start one.
fn first_false_quote(text: &str) -> Option<Span> {
    let mut quote = None;
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let through = |end: &str| rest.find(end).map_or(rest.len(), |found| found + end.len());
        let has_any = |quotes: [u8; 3]| {
            rest.as_bytes()[..c.len_utf8()]
                .iter()
                .any(|byte| quotes.contains(byte))
        };
        let is_false_quote = (quote != Some('"') && has_any(SINGLE_QUOTES))
            || (quote != Some('\'') && has_any(DOUBLE_QUOTES));
        if is_false_quote {
            return Some(Span::sized(at, c.len_utf8()));
        }
        at += match (c, quote) {
            // Comments and here-strings end only at their own marks.
            ('<', None) if rest.starts_with("<#") => through("#>"),
            ('#', None) => through("\n"),
            ('@', None) if rest.starts_with("@\"") => through("\n\"@"),
            ('@', None) if rest.starts_with("@'") => through("\n'@"),
            ('`', None | Some('"')) if rest[1..].starts_with(|next: char| next.is_ascii()) => 2,
            ('"' | '\'', None) => {
                quote = Some(c);
                1
            }
            _ => {
                quote = quote.filter(|&open| open != c);
                c.len_utf8()
            }
        };
    }
    None
}
