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
