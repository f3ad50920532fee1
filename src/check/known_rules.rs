//! The rules that a catalog's settings and comments may name: ours, and its own checks.

use anyhow::Result;

use super::house;
use crate::{
    config::{Config, ConfigError},
    rules::{self, RULES, Rule},
    text::nearest,
};

pub fn all_rules(config: &Config) -> Vec<&'static Rule> {
    let own = config.checks.all.iter().map(house::rule_of);
    RULES.iter().copied().chain(own).collect()
}

/// The rule with this code or name; or else a message that suggests one.
pub fn find_rule(name: &str, config: &Config) -> Result<&'static Rule, String> {
    let checks = &config.checks.all;
    if let Some(check) = checks
        .iter()
        .find(|check| check.name.eq_ignore_ascii_case(name))
    {
        return Ok(house::rule_of(check));
    }
    rules::find(name).map_err(|message| {
        match nearest(name, checks.iter().map(|check| &check.name)) {
            Some(meant) => format!("there is no rule `{name}`; did you mean `{meant}`?"),
            None => message,
        }
    })
}

/// Fails if `config` gives a check the name of one of our rules, or sets the level of a rule that there is not.
pub fn ensure_rules_exist(config: &Config) -> Result<()> {
    for check in &config.checks.all {
        if rules::find(&check.name).is_ok() {
            return Err(ConfigError {
                file: check.place.file.clone(),
                span: Some(check.place.span),
                message: format!(
                    "the check `{}` has the name of one of skillkit's rules; choose another",
                    check.name
                ),
            }
            .into());
        }
    }
    for name in config.rule_names() {
        find_rule(name, config).map_err(|message| config.error_about(name, &message))?;
    }
    Ok(())
}
