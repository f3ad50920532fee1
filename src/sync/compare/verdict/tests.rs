use super::*;

/// Each line of `pairs.tsv` is a verdict, a sentence and its changed copy.
#[test]
fn edits_are_told_from_rewordings_either_way_round() {
    let mut wrong = Vec::new();
    for line in include_str!("pairs.tsv").lines() {
        let [expected, a, b] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        for (truth, copy) in [(a, b), (b, a)] {
            let verdict = judge_texts(truth, copy);
            let found = match &verdict {
                Verdict::Edited(drift) if drift.is_certain => "error",
                Verdict::Edited(_) => "warning",
                Verdict::Same | Verdict::Reworded => "fine",
            };
            if found != expected && (expected != "reported" || found == "fine") {
                wrong.push(format!("{found}, not {expected}: {truth} / {copy}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
