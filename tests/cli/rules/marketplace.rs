use super::helpers::{
    examples::wording_of_bad_example,
    plugins::{MARKETPLACE, allotment, assert_finds},
};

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
