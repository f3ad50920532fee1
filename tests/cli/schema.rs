use crate::support::{Project, assert_generated};

#[test]
fn the_schema_is_current() {
    assert_generated(
        "skillkit.schema.json",
        &Project::empty().run(&["schema"]).stdout,
    );
}

#[test]
fn both_tables_of_levels_offer_every_rule() {
    let schema = Project::empty().run(&["schema"]).json();
    let rules = Project::empty().run(&["rules", "--format", "json"]).json();
    for owner in [&schema, &schema["definitions"]["Override"]] {
        let table = &owner["properties"]["rules"];
        assert_eq!(table["type"], "object");
        let names = schema
            .pointer(&table["allOf"][0]["$ref"].as_str().unwrap()[1..])
            .unwrap();
        for (rule, key) in rules["rules"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|rule| [(rule, "rule"), (rule, "name")])
        {
            assert_eq!(
                names["properties"][rule[key].as_str().unwrap()]["description"],
                rule["summary"]
            );
        }
    }
}
