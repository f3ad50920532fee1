//! Which spellings, forms and words are one word.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::stem;

/// Developers' words for one subject, a group a line. Words joined by `=` can stand for each other in any sentence;
/// the others are only near enough to help a search.
const GROUPS: &str = "
    doc=documentation readme
    repo=repository codebase project
    ci pipeline build
    pr pull
    bug=defect error exception crash
    fail=failure broken break red
    slow performance latency faster speed sluggish bottleneck efficient optimize optimise
    issue ticket story backlog jira
    dependency=deps package library sdk
    upgrade bump update migrate
    security vulnerability insecure unsafe exploit attacker
    secret credential password token
    unused dead unreferenced orphaned
    delete=remove
    create generate scaffold
    config=configuration settings env
    api endpoint route
    db=database sql
    check=verify validate
    fix=repair
    summary=summarize=summarise overview
    change=edit=modify
    behavior=behaviour
    convention standard style
    refactor restructure reorganize reorganise untangle consolidate tidy
    outdated stale obsolete legacy
    anomaly unusual odd strange
    remember remind recall
    rewrite rewrote reword rephrase redo
    impact=affect touch
    ai llm model assistant
    memory ram
    backend server
    frontend client ui
    test spec pytest jest junit
    k8s=kubernetes
    js=javascript
    auth authentication login
    image=picture photo";

/// Everyday words that stand for each other. They are too general to help a search.
const EVERYDAY: &str = "find=detect=spot=locate=identify=discover create=generate=produce suggest=propose=recommend \
    supply=provide=give choose=pick=select show=display=reveal see=visible gather=collect check=confirm \
    start=begin whole=entire wrong=incorrect small=little=tiny \
    smallest=minimal needless=unnecessary vague=unclear likely=probable seldom=rarely approximate=rough \
    depend=rely turn=convert explain=describe contain=include assess=evaluate keep=preserve=retain \
    change=alter run=execute need=require large=big=huge folder=directory app=application admin=administrator";

/// As general, but only near each other.
const EVERYDAY_GROUPS: &str = "network internet online offline";

/// Forms that no stemmer reaches, each after its base.
const IRREGULAR: &str = "write wrote written,run ran,build built,make made,find found,keep kept,see saw seen,\
    give gave given,take took taken,choose chose chosen,show shown,know knew known,break broke broken,send sent,\
    hold held,tell told,say said,bring brought,catch caught,hide hid hidden,leave left,lose lost,mean meant,\
    think thought,understand understood,draw drew drawn,go goes went gone,come came,get got,begin began begun,\
    pay paid,buy bought,sell sold,stand stood,prove proven,rewrite rewrote rewritten,overwrite overwrote overwritten,\
    rebuild rebuilt,child children,person people,index indices,criterion criteria,analyze analysis analyses,\
    hypothesis hypotheses,license licence,judgment judgement,artifact artefact artefacts,catalog catalogue catalogues";

/// British endings and their American spellings.
const SPELLINGS: [(&str, &str); 10] = [
    ("isation", "ization"),
    ("ising", "izing"),
    ("ised", "ized"),
    ("iser", "izer"),
    ("ise", "ize"),
    ("yse", "yze"),
    ("ysed", "yzed"),
    ("ysing", "yzing"),
    ("our", "or"),
    ("tre", "ter"),
];
/// In shorter words those endings are no suffix: "four", "rise".
const MIN_RESPELT_LENGTH: usize = 6;

static BASES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let forms = |row: &'static str| {
        row.split(' ')
            .map(move |form| (form, row.split(' ').next().unwrap_or(form)))
    };
    IRREGULAR.split(',').flat_map(forms).collect()
});

static INTERCHANGEABLE: LazyLock<FxHashMap<String, String>> = LazyLock::new(|| {
    let sets = GROUPS
        .split_whitespace()
        .chain(EVERYDAY.split(' '))
        .filter_map(|set| set.split_once('='));
    sets.flat_map(|(first, others)| {
        others
            .split('=')
            .map(move |other| (root(other), root(first)))
    })
    .collect()
});

/// The groups of words on one subject, each as a text.
pub(super) fn related_words() -> impl Iterator<Item = &'static str> {
    GROUPS.lines()
}

/// Whether two keys are of one subject, as those of "bug" and "crash" are.
pub fn are_related(a: &str, b: &str) -> bool {
    static KEYS: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
        GROUPS
            .lines()
            .chain(EVERYDAY_GROUPS.lines())
            .map(|group| super::words(group).map(key).collect())
            .collect()
    });
    KEYS.iter().any(|group| {
        [a, b]
            .iter()
            .all(|wanted| group.iter().any(|known| known == wanted))
    })
}

/// What a lowercase word shares with its other forms and spellings.
pub(super) fn root(word: &str) -> String {
    let word = BASES.get(word).copied().unwrap_or(word);
    let singular = word.strip_suffix('s').unwrap_or(word);
    let respelt = SPELLINGS.iter().find_map(|(british, american)| {
        Some(format!(
            "{}{american}",
            singular
                .strip_suffix(british)
                .filter(|_| singular.len() >= MIN_RESPELT_LENGTH)?
        ))
    });
    let mut root = stem(respelt.as_deref().unwrap_or(word));
    // "Advise" was respelt and "advisable" was not; they meet again here.
    if root.ends_with("iz") {
        root.replace_range(root.len() - 1.., "s");
    }
    root
}

/// What a lowercase word shares with its other forms, spellings and synonyms.
pub(super) fn key(word: &str) -> String {
    let root = root(word);
    INTERCHANGEABLE.get(&root).cloned().unwrap_or(root)
}
