use std::path::Path;

use super::Finding;
use crate::{
    catalog::{Catalog, FileKind, OpenFile, Skill},
    source::paths,
    text::{secrets, words},
};

rule! {
    /// A file that a host or a model reads holds what looks like a real credential.
    ///
    /// Skills are copied, published and sent to models. The rule knows the shapes of private keys and of tokens for
    /// GitHub, GitLab, AWS, Azure storage, Google, Slack, Stripe, npm, Hugging Face, OpenAI and Anthropic. Samples such
    /// as `ghp_xxxx…` pass. No output of skillkit shows the credential, only its prefix.
    ///
    /// In a file of settings, servers or hooks, a generated value of any shape counts too if it follows `Bearer`, or a
    /// variable whose name ends in `_TOKEN`, `_SECRET`, `PASSWORD`, `API_KEY`, `ACCESS_KEY` or `SECRET_KEY`.
    ///
    /// A private key that an ellipsis cuts short passes. A private key in a test, which was most likely made for that
    /// test, is pedantic.
    ///
    /// Bad, in `SKILL.md`:
    /// ```markdown
    /// ## Steps
    /// 1. Sign in with `glpat-n0tReal7Kq2Lm9Zr4Vb8Nc1`.
    /// ```
    /// Good:
    /// ```markdown
    /// ## Steps
    /// 1. Sign in with the token in `$GITLAB_TOKEN`.
    /// ```
    name: "secret", profiles: Both, each_file: check,
    reads: FileKind::is_text, task: TaskKind::Credentials
}

fn check(file: OpenFile<'_>, _: Option<&Skill>, _: &Catalog) -> Vec<Finding> {
    let Some(source) = file.source else {
        return Vec::new();
    };
    let report = |secret: secrets::Secret| {
        Finding::new(
            source.at(secret.span),
            format!("this looks like a real {}", secret.name),
            "revoke it, and read it from an environment variable instead",
        )
        .about_digest_of(source.slice(secret.span))
        .pedantic_if(secret.is_private_key() && is_test(file.path))
    };
    let is_configuration = matches!(
        file.kind,
        FileKind::Servers | FileKind::Settings | FileKind::Hooks | FileKind::PluginManifest
    );
    let by_name = is_configuration.then(|| secrets::find_by_name(&source.text));
    secrets::find(&source.text)
        .filter(|secret| !secret.is_cut_short(&source.text))
        .chain(by_name.into_iter().flatten())
        .map(report)
        .collect()
}

fn is_test(path: &Path) -> bool {
    words(&paths::name(path)).any(|word| word == "test")
}
