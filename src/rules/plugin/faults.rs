//! Gathers one file's findings, each with what its host then does.

use std::sync::Arc;

pub use crate::schema::{opening, shown, slip_for};
use crate::{
    catalog::plugin::JsonFile,
    hosts::{Host, PluginFormat},
    rules::{Change, Finding, Fix},
    schema::Departure,
    source::{Encoding, SourceFile, Span},
    syntax::{
        json,
        yaml::{self, Node, YamlError},
    },
};

/// What a host does about a fault, as the end of "…, so Claude Code …".
#[derive(Clone, Copy)]
pub enum Effect {
    /// Something fails to install or load, which is an error.
    Fails(&'static str),
    Warns(&'static str),
    /// A warning that claims nothing of the host.
    Unknown,
}

pub const NO_PLUGIN: Effect = Effect::Fails("does not load the plugin");
pub const NO_INSTALL: Effect = Effect::Fails("cannot install the plugin");
pub const NO_MARKETPLACE: Effect = Effect::Fails("refuses the marketplace");
pub const NO_HOOKS: Effect = Effect::Fails("loads none of these hooks");
pub const IGNORED: Effect = Effect::Warns("ignores it");

/// What is wrong, before it is known what comes of it.
pub struct Flaw {
    pub span: Span,
    pub message: String,
    pub help: String,
    pub rewrite: Option<Box<Rewrite>>,
}

/// New text for a flaw's span.
pub struct Rewrite {
    title: String,
    span: Span,
    text: String,
    is_guess: bool,
}

impl From<Departure> for Flaw {
    fn from(departure: Departure) -> Self {
        let flaw = Self::new(departure.span, departure.message, departure.help);
        match departure.replacement {
            Some(new) => flaw.mend(new.title, new.text).guess_if(new.is_guess),
            None => flaw,
        }
    }
}

impl Flaw {
    pub fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: help.into(),
            rewrite: None,
        }
    }

    pub fn of_yaml(error: &YamlError) -> Self {
        let flaw = Self::new(error.span, &error.message, &error.help);
        match &error.unquoted {
            Some(meant) => flaw
                .mend_at(meant.span, "quote the value", yaml::quote(&meant.value))
                .guess_if(!meant.is_certain),
            None => flaw,
        }
    }

    /// Adds the one right way to write what is at the flaw's span.
    pub fn mend(self, title: impl Into<String>, text: impl Into<String>) -> Self {
        let span = self.span;
        self.mend_at(span, title, text)
    }

    pub fn mend_at(self, span: Span, title: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            rewrite: Some(Box::new(Rewrite {
                title: title.into(),
                span,
                text: text.into(),
                is_guess: false,
            })),
            ..self
        }
    }

    /// Tells the author to write the JSON string `value`, and offers to.
    pub fn meaning(self, value: &str) -> Self {
        let help = format!("write `{}`", shown(value));
        Self {
            help: help.clone(),
            ..self
        }
        .mend(help, json::quote(value))
    }

    pub fn guess_if(mut self, is_guess: bool) -> Self {
        self.rewrite
            .iter_mut()
            .for_each(|rewrite| rewrite.is_guess |= is_guess);
        self
    }
}

pub struct Faults<'a> {
    pub source: &'a Arc<SourceFile>,
    pub format: PluginFormat,
    pub findings: Vec<Finding>,
}

impl<'a> Faults<'a> {
    pub fn new(source: &'a Arc<SourceFile>, format: PluginFormat) -> Self {
        Self {
            source,
            format,
            findings: Vec::new(),
        }
    }

    pub fn add(&mut self, effect: Effect, flaw: Flaw) {
        let message = match effect {
            Effect::Fails(what) | Effect::Warns(what) => {
                format!(
                    "{}, so {} {what}",
                    flaw.message,
                    self.format.host().facts().title
                )
            }
            Effect::Unknown => flaw.message.clone(),
        };
        let fix = flaw.rewrite.map(|rewrite| *rewrite).map(
            |Rewrite {
                 title,
                 span,
                 text,
                 is_guess,
             }| { Fix::replace(title, &self.source.at(span), text).guess_if(is_guess) },
        );

        let finding = Finding::new(self.source.at(flaw.span), message, flaw.help)
            .about_digest_of(self.source.slice(flaw.span))
            .fix(fix);
        self.findings.push(if matches!(effect, Effect::Fails(_)) {
            finding
        } else {
            finding.minor()
        });
    }

    pub fn extend(&mut self, effect: Effect, flaws: impl IntoIterator<Item = impl Into<Flaw>>) {
        flaws
            .into_iter()
            .for_each(|flaw| self.add(effect, flaw.into()));
    }

    /// The object that `file` holds. Without one, the host's answer is `effect`.
    pub fn object_in<'j>(&mut self, file: &'j JsonFile, effect: Effect) -> Option<&'j Node> {
        let encoding = self.source.encoding;
        if encoding != Encoding::Utf8
            && !(encoding == Encoding::Utf8Bom && self.format == PluginFormat::Of(Host::Claude))
        {
            let fault = if encoding == Encoding::Utf8Bom {
                "starts with a byte order mark"
            } else {
                "is not UTF-8"
            };
            self.add(
                effect,
                Flaw::new(
                    Span::empty(0),
                    format!("the file {fault}"),
                    "save it as UTF-8 without a mark",
                ),
            );
            let fix = Fix::new(
                "save as UTF-8",
                [Change::ToUtf8 {
                    path: self.source.path.clone(),
                }],
            );
            self.findings.last_mut()?.fix = Some(fix);
        }
        match &file.root {
            Ok(root) if root.is_map() => {
                for key in &file.overridden {
                    let message = format!(
                        "`{}` is given again below, and only the last counts",
                        shown(&key.value)
                    );
                    self.add(
                        Effect::Unknown,
                        Flaw::new(key.span, message, "merge the two"),
                    );
                }
                return Some(root);
            }
            Ok(root) => {
                let message = format!("the file holds {}, not an object", root.describe());
                self.add(
                    effect,
                    Flaw::new(
                        opening(root),
                        message,
                        "write one object, between `{` and `}`",
                    ),
                );
            }
            Err(error) => {
                let help = "write strict JSON, with no comments or trailing commas";
                let flaw = Flaw::new(
                    error.span,
                    format!("the file is not valid JSON ({})", error.value),
                    help,
                );
                let is_comma = error.value == json::TRAILING_COMMA;
                self.add(
                    effect,
                    if is_comma {
                        flaw.mend("remove the comma", "")
                    } else {
                        flaw
                    },
                );
            }
        }
        None
    }
}
