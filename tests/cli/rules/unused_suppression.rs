use super::helpers::examples::wording_of_bad_example;

#[test]
fn bad_example() {
    insta::assert_snapshot!(wording_of_bad_example("unused-suppression"));
}
