use super::helpers::{
    examples::wording_of_bad_example,
    plugins::{MANIFEST, allotment, garden, page},
};

#[test]
fn a_manifest_is_mended_where_there_is_one_right_answer() {
    let project = garden();
    project.write("agents/a.md", page("a")).write("agents/b.md", page("b")).write(
        MANIFEST,
        "{\r\n  \"name\": \"garden\",\r\n  \"version\": 1.10,\r\n  \"author\": \"Growers\",\r\n  \"agents\": \"agents\",\r\n  \
         \"skills\": [\"./Skills/sowing/SKILL.md\",]\r\n}\r\n",
    );
    project.succeed("validate --fix --strict");
    assert_eq!(
        project.read(MANIFEST),
        "{\r\n  \"name\": \"garden\",\r\n  \"version\": \"1.10\",\r\n  \"author\": { \"name\": \"Growers\" },\r\n  \
         \"agents\": [\"./agents/a.md\", \"./agents/b.md\"],\r\n  \"skills\": [\"./skills/sowing\"]\r\n}\r\n"
    );
}

#[test]
fn a_changed_plugin_needs_a_new_version() {
    let project = allotment();
    project.commit();
    let since = || project.findings(&["--since", "HEAD"]);
    project
        .write("plugins/beds/README.md", "# Beds\n")
        .append("plugins/pots/skills/review/SKILL.md", "More.\n");
    assert_eq!(since(), [""; 0]);
    project.write("plugins/beds/agents/a.md", page("a"));
    assert_eq!(
        since(),
        ["warning plugin-manifest plugins/beds/.claude-plugin/plugin.json:1"]
    );
    project.assert_clean();
    project.edit("plugins/beds/.claude-plugin/plugin.json", "1.0.0", "1.1.0");
    assert_eq!(since(), [""; 0]);
}

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("plugin-manifest"));
}
