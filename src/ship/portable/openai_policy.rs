//! Codex does not read `disable-model-invocation`. It has a file of its own for that, which the skill may have already.

use std::path::PathBuf;

use crate::{
    change::{Edit, apply_edits},
    ship::{
        contents::Contents,
        item::{Body, Item},
    },
    source::{Encoding, SourceFile, Span, decode},
    syntax::yaml::{self, Node, ScalarKind},
};

pub const FILE: &str = "agents/openai.yaml";
const KEY: &str = "allow_implicit_invocation";

/// Sets the policy and keeps all else. The error says what is in the way, as a predicate.
pub fn forbid_implicit_use(contents: &mut Contents) -> Result<(), &'static str> {
    const UNREADABLE: &str = "cannot be read as a map with a `policy`";
    let text = match contents.get(FILE).map(|item| &item.body) {
        None => String::new(),
        Some(Body::Held(bytes)) => decode(bytes.clone()).map_err(|_| UNREADABLE)?.0,
        Some(Body::OnDisk { .. }) => return Err(UNREADABLE),
    };
    let file = SourceFile::new(PathBuf::new(), text, Encoding::Utf8);
    let root = root_of(&file.text).ok_or(UNREADABLE)?;
    match setting(root.as_ref()) {
        Some(value) if value.eq_ignore_ascii_case("false") => return Ok(()),
        Some(_) => return Err("sets `allow_implicit_invocation` to something other than `false`"),
        None => {}
    }
    let edited = apply_edits(&file, vec![edit(&file, root.as_ref()).ok_or(UNREADABLE)?]);
    setting(root_of(&edited).flatten().as_ref()).ok_or(UNREADABLE)?;
    contents.insert(FILE.to_owned(), Item::plain(edited));
    Ok(())
}

/// The outer `None` is for text that is not YAML, the inner for an empty document.
fn root_of(text: &str) -> Option<Option<Node>> {
    yaml::parse(text, Span::new(0, text.len()))
        .ok()
        .map(|parsed| parsed.root)
}

fn setting(root: Option<&Node>) -> Option<&str> {
    root?.get("policy")?.value.get(KEY)?.value.text()
}

fn edit(file: &SourceFile, root: Option<&Node>) -> Option<Edit> {
    let in_flow = format!("policy: {{{KEY}: false}}");
    let is_flow = |map: &Node| file.slice(map.span).starts_with('{');
    let above_first_key = |map: &Node, entry: &str| {
        let at = map.pairs().first()?.key.span.start;
        let gap = if is_flow(map) {
            ", ".to_owned()
        } else {
            format!("\n{}", " ".repeat(file.position(at).column - 1))
        };
        Some(Edit::replace(Span::empty(at), format!("{entry}{gap}")))
    };
    match (root, root.and_then(|root| root.get("policy"))) {
        (_, Some(policy))
            if policy.value.kind() == Some(ScalarKind::Null)
                || file.slice(policy.value.span) == "{}" =>
        {
            let colon = policy.key.span.end + file.text[policy.key.span.end..].find(':')? + 1;
            Some(Edit::replace(
                Span::new(policy.key.span.start, policy.value.span.end.max(colon)),
                in_flow,
            ))
        }
        (_, Some(policy)) => above_first_key(&policy.value, &format!("{KEY}: false")),
        (Some(root), None) if is_flow(root) => above_first_key(root, &in_flow),
        (_, None) => {
            let gap = if file.text.is_empty() || file.text.ends_with('\n') {
                ""
            } else {
                "\n"
            };
            Some(Edit::replace(
                Span::empty(file.text.len()),
                format!("{gap}policy:\n  {KEY}: false\n"),
            ))
        }
    }
}
