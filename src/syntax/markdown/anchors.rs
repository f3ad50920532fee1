//! The `#fragments` that a rendered page answers to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BlockKind, Markdown, links};

/// A heading's anchor, as GitHub and VS Code make it.
pub fn slug(heading: &str) -> String {
    let kept = heading
        .chars()
        .filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    kept.flat_map(char::to_lowercase)
        .map(|c| if c == ' ' { '-' } else { c })
        .collect()
}

impl Markdown {
    /// Every anchor, passed through [`slug`]: headings, `{#ids}`, and HTML `id` and `name`.
    pub fn anchors(&self) -> FxHashSet<String> {
        let mut anchors = FxHashSet::default();
        let mut repeats: FxHashMap<String, usize> = FxHashMap::default();
        for block in self
            .blocks
            .iter()
            .filter(|block| matches!(block.kind, BlockKind::Heading(_)))
        {
            let text = self.text(block);
            if let Some((title, id)) = text
                .strip_suffix('}')
                .and_then(|rest| rest.rsplit_once("{#"))
            {
                anchors.extend([slug(title.trim_end()), slug(id)]);
            }
            let base = slug(&text);
            let seen = repeats.entry(base.clone()).or_default();
            anchors.insert(if *seen == 0 {
                base
            } else {
                format!("{base}-{seen}")
            });
            *seen += 1;
        }
        for (&html, name) in self
            .html
            .iter()
            .flat_map(|html| [(html, "id="), (html, "name=")])
        {
            anchors.extend(
                links::attribute_values(&self.file.text, html, name)
                    .map(|id| slug(self.file.slice(id))),
            );
        }
        anchors
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::Document;

    #[test]
    fn anchors_follow_headings_repeats_and_ids() {
        let document =
            Document::from_text("# 🚀 Set-up & `run`\n## Notes\n## Notes\n<a id=\"Here\"></a>\n");
        let mut anchors: Vec<_> = document.markdown().anchors().into_iter().collect();
        anchors.sort();
        assert_eq!(anchors, ["-set-up--run", "here", "notes", "notes-1"]);
    }
}
