//! Finds a credential in a file that is about to be shipped, also inside an archive.

use std::{
    io::{Cursor, Read},
    path::{MAIN_SEPARATOR, Path, PathBuf},
    sync::LazyLock,
};

use anyhow::Result;
use flate2::read::GzDecoder;
use regex::Regex;
use zip::ZipArchive;

use super::item::{Item, is_binary};
use crate::{
    source::{MAX_FILE_BYTES, decode_lossy, paths},
    text::{holds_stand_in, lists, secrets},
};

const KEY_STORES: &str = "p12 pfx jks keystore kdbx";
/// Of one archive with all that is in it, both packed and unpacked.
const MAX_ARCHIVE_BYTES: u64 = 64 << 20;
/// An archive can be made to hold itself.
const MAX_NESTING: usize = 4;

/// What makes `item` a credential, as the rest of a sentence on it. A symlink has its target's name among its `names`.
pub fn credential_in(item: &Item, names: &[&Path]) -> Result<Option<String>> {
    let mut room = MAX_ARCHIVE_BYTES;
    search(item, names, 0, &mut room)
}

fn search(item: &Item, names: &[&Path], depth: usize, room: &mut u64) -> Result<Option<String>> {
    if names.iter().any(|name| lists(KEY_STORES, &extension(name))) {
        return Ok(Some("is a store of private keys".to_owned()));
    }
    // An old build of the skill may hold a file that has been removed or ignored since.
    if depth < MAX_NESTING && item.size() <= MAX_ARCHIVE_BYTES {
        for (name, bytes) in unpack(item, names[0], room)? {
            if let Some(found) = search(&Item::plain(bytes), &[&name], depth + 1, room)? {
                let shown = name.to_string_lossy().replace(MAIN_SEPARATOR, "/");
                return Ok(Some(format!("holds `{shown}`, which {found}")));
            }
        }
    }
    let holds_passwords = names
        .iter()
        .any(|name| secrets::is_credentials_file(&paths::name(name)));
    if let Some((what, line)) = first_credential(item, holds_passwords)? {
        return Ok(Some(format!(
            "has what looks like a real {what} on line {line}"
        )));
    }
    if !names.iter().any(|name| is_environment_file(name)) {
        return Ok(None);
    }
    Ok(first_value(&item.bytes()?).map(|line| {
        format!("gives a value on line {line}, and is not named as an example (`.env.example`)")
    }))
}

/// The files in `item`, if it is an archive, until they have filled `room`.
fn unpack(item: &Item, name: &Path, room: &mut u64) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut files = Vec::new();
    let mut keep = |name: PathBuf, entry: &mut dyn Read| {
        let mut bytes = Vec::new();
        // What can be read of a damaged entry is still searched.
        _ = entry.take(*room).read_to_end(&mut bytes);
        *room -= bytes.len() as u64;
        files.push((name, bytes));
    };
    let stem = || PathBuf::from(name.file_stem().unwrap_or_default());
    match extension(name).as_str() {
        // Office documents, wheels and many other packages are zip files too.
        _ if item
            .pieces()?
            .next()
            .transpose()?
            .is_some_and(|start| start.starts_with(b"PK\x03\x04")) =>
        {
            if let Ok(mut archive) = ZipArchive::new(Cursor::new(item.bytes()?)) {
                for index in 0..archive.len() {
                    if let Ok(mut entry) = archive.by_index(index) {
                        keep(entry.enclosed_name().unwrap_or_default(), &mut entry);
                    }
                }
            }
        }
        "tar" => {
            let mut archive = tar::Archive::new(Cursor::new(item.bytes()?));
            for mut entry in archive.entries()?.map_while(Result::ok) {
                keep(entry.path().unwrap_or_default().into_owned(), &mut entry);
            }
        }
        "gz" => keep(stem(), &mut GzDecoder::new(&*item.bytes()?)),
        "tgz" => keep(
            stem().with_added_extension("tar"),
            &mut GzDecoder::new(&*item.bytes()?),
        ),
        _ => {}
    }
    Ok(files)
}

fn first_credential(item: &Item, holds_passwords: bool) -> Result<Option<(&'static str, usize)>> {
    let mut lines_before = 0;
    for piece in item.pieces()? {
        let piece = piece?;
        if item.size() > MAX_FILE_BYTES && is_binary(&piece) {
            break;
        }
        let text = decode_lossy(&piece).text;
        let lines_in = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let by_shape = secrets::find(&text)
            .next()
            .map(|secret| (secret.name, lines_in(&text[..secret.span.start])));
        let by_key = || {
            text.lines()
                .position(secrets::sets_password)
                .map(|line| ("password or key", line))
        };
        let generated = || Some(("password", lines_in(&text[..generated_password(&text)?])));
        let found = by_shape
            .or_else(|| holds_passwords.then(by_key).flatten())
            .or_else(generated);
        if let Some((what, line)) = found {
            return Ok(Some((what, lines_before + line + 1)));
        }
        lines_before += lines_in(&text);
    }
    Ok(None)
}

/// Where `text` first has a random-looking password: in an address, or after the word "password".
fn generated_password(text: &str) -> Option<usize> {
    static PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
        let in_address = r"://[^/\s:@]*:([^/\s@]+)@";
        let assigned = r#"(?i-u:passw(?:or)?d|pwd|_pass)["']? *[=:>] *["']?([^"'`;<\s]+)"#;
        Regex::new(&format!("{in_address}|{assigned}")).expect("a fixed pattern")
    });
    PASSWORD
        .captures_iter(text)
        .filter_map(|found| found.get(1).or(found.get(2)))
        .find(|password| looks_generated(password.as_str()))
        .map(|password| password.start())
}

/// A generator switches between capitals, small letters and digits at most steps. A sample, `SecurePass123!`, does not.
fn looks_generated(password: &str) -> bool {
    const MIN_LENGTH: usize = 12;
    let kinds: [fn(&u8) -> bool; 3] = [
        u8::is_ascii_uppercase,
        u8::is_ascii_lowercase,
        u8::is_ascii_digit,
    ];
    let kind_of = |byte: &u8| kinds.iter().position(|is_it| is_it(byte));
    let bytes = password.as_bytes();
    let switches = bytes
        .windows(2)
        .filter(|two| kind_of(&two[0]) != kind_of(&two[1]));
    // Braces hold a variable, and brackets that close a function's arguments.
    let is_sample = password.contains(['{', '<'])
        || (password.contains('(') && password.contains(')'))
        || password.starts_with(['$', '%'])
        || password.to_ascii_lowercase().contains("ssw")
        || holds_stand_in(password);
    let is_mixed = bytes.len() >= MIN_LENGTH
        && kinds.iter().all(|is_it| bytes.iter().any(is_it))
        && switches.count() * 2 >= bytes.len();
    let is_hexadecimal = bytes.len() >= 2 * MIN_LENGTH
        && bytes.iter().all(u8::is_ascii_hexdigit)
        && secrets::looks_random(password);
    (is_mixed || is_hexadecimal) && !is_sample
}

/// `.env`, `.env.local`, `prod.env` or direnv's `.envrc`, but no example or template.
fn is_environment_file(path: &Path) -> bool {
    let name = paths::name(path).to_ascii_lowercase();
    let is_environment = name.ends_with(".env")
        || name.starts_with(".envrc")
        || name
            .strip_prefix(".env")
            .is_some_and(|rest| rest.starts_with(['.', '-', '_']));
    is_environment && secrets::is_credentials_file(&name)
}

/// The first line of an environment file that gives a value. No name of a key shows that its value is harmless.
fn first_value(bytes: &[u8]) -> Option<usize> {
    let gives_a_value = |line: &str| {
        let Some((key, value)) = line.split_once(['=', ':']) else {
            return false;
        };
        let value = value.split(" #").next().unwrap_or_default();
        let value = value.trim();
        // A lone quote opens a value of several lines.
        let unquoted = ['"', '\'']
            .into_iter()
            .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        let value = unquoted.unwrap_or(value);
        let is_reference = value
            .strip_prefix("${")
            .and_then(|rest| rest.strip_suffix('}'))
            .is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
        !key.trim_start().starts_with('#') && !value.is_empty() && !is_reference
    };
    let text = decode_lossy(bytes).text;
    let position = crate::syntax::lines(&text).position(|(_, line)| gives_a_value(line))?;
    Some(position + 1)
}

pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}
