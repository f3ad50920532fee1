//! `<!-- skillkit-ignore RULE: reason -->`, and its `#` form in frontmatter and in files that are not Markdown.

use std::{
    path::Path,
    sync::{Arc, LazyLock},
};

use memchr::memmem::Finder;

use super::{checker::Raised, find_rule};
use crate::{
    catalog::{OpenFile, Page},
    config::Config,
    rules::{Finding, Rule, RuleId},
    source::{Place, SourceFile, Span},
    syntax::{
        Frontmatter,
        markdown::{BlockKind, Markdown},
    },
};

pub const MARKER: &str = "skillkit-ignore";

static FINDER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(MARKER));

struct Suppression {
    comment: Place,
    /// The rule, or why there is none.
    rule: Result<&'static Rule, String>,
    /// A finding that starts in here, or at its end, is silenced.
    scope: Span,
    is_used: bool,
}

const WHOLE_FILE: Span = Span::new(0, usize::MAX);

pub struct Suppressions {
    /// Those for a whole file, then the others by where their scope starts.
    all: Vec<Suppression>,
    whole_file_count: usize,
    /// For each of the others, how far its scope or an earlier one reaches. This bounds the search.
    reach: Vec<usize>,
}

impl Suppressions {
    pub fn read(files: &[OpenFile<'_>], config: &Config) -> Self {
        let mut all = Vec::new();
        for (file, source) in files.iter().filter_map(|file| Some((file, file.source?))) {
            let mut markers = FINDER.find_iter(source.text.as_bytes()).peekable();
            match file.page {
                _ if markers.peek().is_none() => {}
                Some(page) => all.extend(in_page(page, config)),
                None => {
                    all.extend(markers.flat_map(|marker| in_line_comment(source, marker, config)))
                }
            }
        }
        all.sort_by_key(|suppression| (suppression.scope != WHOLE_FILE, suppression.scope.start));
        let whole_file_count = all.partition_point(|suppression| suppression.scope == WHOLE_FILE);
        let reach = all[whole_file_count..]
            .iter()
            .scan(0, |reach, suppression| {
                *reach = suppression.scope.end.max(*reach);
                Some(*reach)
            });
        Self {
            reach: reach.collect(),
            all,
            whole_file_count,
        }
    }

    /// Whether a comment silences `finding`. Either side of a disagreement may carry it.
    pub fn silence(&mut self, rule: &Rule, finding: &Finding) -> bool {
        let other_side = finding.related.as_ref().map(|(place, _)| place);
        let mut is_silenced = self.silence_at(rule, &finding.place)
            || other_side.is_some_and(|place| self.silence_at(rule, place));
        // Each of these may have a comment of its own, and all such comments are in use.
        for place in &finding.other_places {
            is_silenced |= self.silence_at(rule, place);
        }
        is_silenced
    }

    fn silence_at(&mut self, rule: &Rule, place: &Place) -> bool {
        let at = place.span.start;
        let (whole_file, scoped) = self.all.split_at_mut(self.whole_file_count);
        let to = scoped.partition_point(|suppression| suppression.scope.start <= at);
        let from = self.reach[..to].partition_point(|&reach| reach < at);
        let found = scoped[from..to]
            .iter_mut()
            .chain(whole_file)
            .find(|suppression| {
                suppression.rule.as_ref().is_ok_and(|&own| own == rule)
                    && at <= suppression.scope.end
                    && suppression.comment.file.path == place.file.path
            });
        found
            .map(|suppression| suppression.is_used = true)
            .is_some()
    }

    /// Findings for the comments that silenced nothing, though their rule `has_run` on their file.
    pub fn unused(mut self, has_run: impl Fn(&Rule, &Path) -> bool) -> Vec<Raised> {
        let own_rule = RuleId::UnusedSuppression.rule();
        let mut unused = Vec::new();
        for Suppression { comment, rule, .. } in
            self.all.iter().filter(|suppression| !suppression.is_used)
        {
            let finding = match rule {
                Ok(rule) if *rule == own_rule || !has_run(rule, &comment.file.path) => continue,
                Ok(rule) => {
                    let message = format!(
                        "this comment silences nothing: there is no `{}` finding here",
                        rule.id()
                    );
                    Finding::new(comment.clone(), message, "remove it").about(rule.id())
                }
                Err(why) => {
                    Finding::new(comment.clone(), why, "write `skillkit-ignore RULE: reason`")
                        .about_its_text()
                }
            };
            unused.push((own_rule, Box::new(finding)));
        }
        unused.retain(|(rule, finding)| !self.silence(rule, finding));
        unused
    }
}

fn in_page(page: &Page, config: &Config) -> Vec<Suppression> {
    let in_frontmatter = page.frontmatter.iter().flat_map(|frontmatter| {
        let comments = frontmatter.comments.iter();
        comments.flat_map(move |&comment| {
            parse(&page.file, comment, config, || {
                next_key(page, frontmatter, comment)
            })
        })
    });
    let markdown = page.markdown();
    let in_body = markdown.comments.iter().flat_map(|&comment| {
        parse(&page.file, comment, config, || {
            next_block(markdown, comment)
        })
    });
    in_frontmatter.chain(in_body).collect()
}

/// A `#` or `//` comment covers the line that it ends, or else the next one.
fn in_line_comment(file: &Arc<SourceFile>, marker: usize, config: &Config) -> Vec<Suppression> {
    let line = file.line_at(marker);
    let lead = file.text[line.start..marker].trim_end();
    let Some(code) = lead.strip_suffix('#').or_else(|| lead.strip_suffix("//")) else {
        return Vec::new();
    };
    let scope = || {
        if code.trim().is_empty() {
            file.line_span(file.line_of(marker) + 1)
        } else {
            line
        }
    };
    parse(
        file,
        Span::new(line.start + code.len(), line.end),
        config,
        scope,
    )
}

/// One suppression for each rule that `comment` names, if it is one of ours.
fn parse(
    file: &Arc<SourceFile>,
    comment: Span,
    config: &Config,
    scope: impl Fn() -> Span,
) -> Vec<Suppression> {
    let text = file
        .slice(comment)
        .trim_start_matches("<!--")
        .trim_end_matches("-->")
        .trim_start_matches(['#', '/'])
        .trim();
    let Some(rest) = text.strip_prefix(MARKER) else {
        return Vec::new();
    };
    let (names, scope) = rest
        .strip_prefix("-file")
        .map_or_else(|| (rest, scope()), |names| (names, WHOLE_FILE));
    let names = names
        .split(':')
        .next()
        .unwrap_or_default()
        .split([',', ' ', '\t'])
        .filter(|name| !name.is_empty());
    let mut found: Vec<Result<&'static Rule, String>> =
        names.map(|name| find_rule(name, config)).collect();
    // Without a colon, the words of the reason follow the names.
    found.truncate(
        found
            .iter()
            .position(Result::is_err)
            .map_or(usize::MAX, |first_unknown| first_unknown + 1),
    );
    if found.is_empty() {
        found.push(Err("this comment names no rule".to_owned()));
    }
    found
        .into_iter()
        .map(|rule| Suppression {
            comment: file.at(comment),
            rule,
            scope,
            is_used: false,
        })
        .collect()
}

/// The line that `comment` ends, or else the key or list item that follows it.
fn next_key(page: &Page, frontmatter: &Frontmatter, comment: Span) -> Span {
    let line = page.file.line_at(comment.start);
    if line.trimmed(&page.file.text).start < comment.start {
        return line;
    }
    let pairs = frontmatter
        .pairs
        .iter()
        .flat_map(|pair| std::iter::once(pair).chain(pair.value.pairs()));
    let spans = pairs.flat_map(|pair| {
        std::iter::once(pair.span()).chain(pair.value.items().iter().map(|item| item.span))
    });
    // To the end of its line, where a ` #` that cuts the value is reported.
    let to_line_end = |span: Span| Span::new(span.start, page.file.line_at(span.end).end);
    spans
        .filter(|span| span.start >= comment.end)
        .min()
        .map_or(comment, to_line_end)
}

/// The block that `comment` is inside, or else the next one. A whole list or table is one block.
fn next_block(markdown: &Markdown, comment: Span) -> Span {
    let text = &markdown.file.text;
    if let Some(own) = markdown
        .block_at(comment.start)
        .filter(|block| block.kind != BlockKind::Html || block.span.end > comment.end)
    {
        return own.span;
    }
    let later = &markdown.blocks[markdown
        .blocks
        .partition_point(|block| block.span.start < comment.end)..];
    let is_comment =
        |span: Span| text[span.range()].starts_with("<!--") && text[span.range()].ends_with("-->");
    let Some(next) = later.iter().find(|block| !is_comment(block.span)) else {
        return comment;
    };
    let containers = &markdown.containers[markdown
        .containers
        .partition_point(|span| span.start < comment.end)..];
    containers
        .first()
        .filter(|outer| outer.start <= next.span.start)
        .map_or(next.span, |outer| outer.trimmed(text))
}
