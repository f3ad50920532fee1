use serde_json::json;

use super::helpers::{
    examples::wording_of_bad_example,
    plugins::{MARKETPLACE, allotment, assert_finds, marketplace},
};
use crate::support::Project;

#[test]
fn an_entrys_version_must_agree_with_the_manifests() {
    let project = allotment();
    project.edit(
        MARKETPLACE,
        r#""name": "beds","#,
        r#""name": "beds", "version": "1.1.0","#,
    );
    project.write(
        "plugins/beds/.codex-plugin/plugin.json",
        r#"{"name": "beds", "version": "0.9.0"}"#,
    );
    assert_finds(
        &project,
        &[
            "warning marketplace: the version is `1.1.0` here and `1.0.0`",
            "warning plugin-manifest",
        ],
    );
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("marketplace"));
}

#[test]
fn an_unknown_hosts_marketplace_is_in_its_own_form() {
    let text = r#"{"name": "shop", "owner": {"name": "A"}, "plugins": [{"name": "a", "source": {"type": "local"}}]}"#;
    for (folder, code) in [(".other-plugin", 0), ("shop", 1)] {
        let project = super::helpers::first_run::plugin_with("Look it up.");
        project.write(&format!("{folder}/marketplace.json"), text);
        assert_eq!(project.run(&["validate"]).code, code, "{folder}");
    }
}

#[test]
fn a_plugin_on_offer_is_checked_whatever_its_folder_is_called() {
    let project = crate::support::Project::empty();
    let shop = r#"{"name": "shop", "owner": {"name": "A"}, "plugins": [{"name": "kit", "source": "./.kit-plugin"}]}"#;
    project
        .write(".github/plugin/marketplace.json", shop)
        .write(".kit-plugin/plugin.json", "{bad");
    let findings = project.findings(&["--profile", "standard"]);
    assert!(
        findings
            .iter()
            .any(|found| found.contains("plugin-manifest .kit-plugin/plugin.json")),
        "{findings:?}"
    );
}

#[test]
fn an_install_command_in_the_readme_names_an_entry_and_the_marketplace() {
    let add = "/plugin marketplace add team/tools";
    for (readme, fails) in [
        (format!("{add}\n/plugin install kit@shop"), false),
        (format!("{add}\n/plugin install kit@tools"), true),
        (
            format!("{add}\nRun `claude plugin install kit@team/tools`."),
            true,
        ),
        ("Then:\n/plugin install kit@Shop".to_owned(), true),
        ("Then:\n/plugin install kits@shop".to_owned(), true),
        ("Then:\n/plugin install old-kit@shop".to_owned(), false),
        ("Then:\n/plugin install plugin-name@shop".to_owned(), false),
        ("Then:\n/plugin install <name>@shop".to_owned(), false),
        (
            format!(
                "{add}\n[/plugin install kit@shop](#), or <code>/plugin install kit@shop</code>!"
            ),
            false,
        ),
        (
            format!("{add}\ncopilot plugin install kit@bazaar <!-- /plugin install kit@tools -->"),
            false,
        ),
        (
            format!("{add}\n_/plugin install PLUGIN@shop_ or _/plugin install kit@shop_"),
            false,
        ),
        // Each of these may mean another marketplace that offers the plugin.
        ("Then:\n/plugin install kit@bazaar".to_owned(), false),
        (
            "/plugin marketplace add team/bazaar\n/plugin install kit@bazaar".to_owned(),
            false,
        ),
        (
            format!("{add}\n/plugin install kit@claude-plugins-official"),
            false,
        ),
        (
            format!("{add}\n/plugin install kit@bazaar, or /plugin install kit@shop"),
            false,
        ),
        (format!("{add}\n/plugin install other@bazaar"), false),
    ] {
        let project = Project::empty();
        let entry = json!({"name": "kit", "source": "./kit", "repository": "https://example.com/team/tools.git"});
        let marketplace = json!({"name": "shop", "owner": {"name": "Team"}, "plugins": [entry], "renames": {"old-kit": "kit"}});
        project
            .write(".claude-plugin/marketplace.json", marketplace.to_string())
            .write("kit/commands/go.md", "Go.\n")
            .write("README.md", &readme);
        let expected = Vec::from_iter(fails.then_some("warning marketplace README.md:2"));
        assert_eq!(project.findings(&[]), expected, "{readme}");
    }
}

#[test]
fn a_remote_shows_that_the_readme_means_this_marketplace_and_each_command_is_mended() {
    let project = Project::empty();
    let entries = ["kit", "box"].map(|name| json!({"name": name, "source": format!("./{name}")}));
    let readme = |name: &str| {
        format!(
            "/plugin marketplace add team/tools\n/plugin install kit@{name}\n/plugin install box@{name}\n"
        )
    };
    project
        .write(
            ".claude-plugin/marketplace.json",
            json!({"name": "shop", "owner": {"name": "Team"}, "plugins": entries}).to_string(),
        )
        .write("kit/commands/go.md", "Go.\n")
        .write("box/commands/go.md", "Go.\n")
        .write("README.md", readme("tools"))
        .commit()
        .git(&[
            "remote",
            "add",
            "origin",
            "git@example.com:team/tools-dev.git",
        ]);
    assert_eq!(project.findings(&[]), [""; 0]);
    project.git(&[
        "remote",
        "set-url",
        "origin",
        "git@example.com:team/tools.git",
    ]);
    assert_eq!(project.findings(&[]), ["warning marketplace README.md:2"]);
    project.succeed("validate --fix --unsafe-fixes");
    assert_eq!(project.read("README.md"), readme("shop"));
}

#[test]
fn a_plugin_above_the_marketplaces_root_has_no_path_from_there() {
    let project = Project::empty();
    project
        .write(
            "shop/.claude-plugin/marketplace.json",
            marketplace(json!([{"name": "beds", "source": "../beds"}])),
        )
        .write("beds/.claude-plugin/plugin.json", r#"{"name": "beds"}"#);
    let said = project.run(&["validate"]).stdout;
    assert!(
        said.contains("move the plugin below the marketplace's root"),
        "{said}"
    );
}

#[test]
fn a_symlink_that_was_written_out_as_text_is_named() {
    let project = allotment();
    let said = project
        .write(MARKETPLACE, "../.github/plugin/marketplace.json")
        .run(&["validate"])
        .stdout;
    assert!(
        said.contains("as if a symlink had been written out as text"),
        "{said}"
    );
}

#[test]
fn an_entry_that_only_repeats_another_is_to_be_removed_and_not_renamed() {
    for (source, help) in [("./a", "so remove one"), ("./b", "rename one of the two")] {
        let plugins = json!([{"name": "a", "source": "./a"}, {"name": "a", "source": source}]);
        let shop = json!({"name": "shop", "owner": {"name": "A"}, "plugins": plugins});
        let project = Project::empty();
        project
            .write(MARKETPLACE, shop.to_string())
            .write("a/.claude-plugin/plugin.json", r#"{"name": "a"}"#)
            .write("b/.claude-plugin/plugin.json", r#"{"name": "a"}"#);
        let said = project.run(&["validate"]).stdout;
        assert!(said.contains(help), "{said}");
    }
}

#[test]
fn a_copy_that_is_left_in_an_offered_plugin_is_pedantic() {
    use super::helpers::first_run::{assert_pedantic, assert_reported};
    let marketplace = |name: &str| {
        format!(
            r#"{{"name": "{name}", "owner": {{"name": "Harbour"}}, "plugins": [{{"name": "sea", "source": "./plugins/sea"}}]}}"#
        )
    };
    let project = crate::support::Project::empty();
    project
        .write(".claude-plugin/marketplace.json", marketplace("shop"))
        .write(
            "plugins/sea/skills/tides/SKILL.md",
            super::helpers::hosts::plain("tides"),
        );
    let inner = "plugins/sea/.claude-plugin/marketplace.json";
    assert_pedantic(project.write(inner, marketplace("shop")), "marketplace");
    assert_reported(project.write(inner, marketplace("stall")), "marketplace");
}
