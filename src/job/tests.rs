//! No job, override, count or duration makes a parser panic; and layers of rules stack as documented.

use super::*;
use crate::GAMES;
use crate::engine::Part;
use crate::testing::seeded;
use proptest::prelude::*;

fn load(text: &str, set: &[&str]) -> Result<Job> {
    let overrides =
        Overrides { set: set.iter().map(|&setting| setting.to_owned()).collect(), ..Overrides::default() };
    Job::load(&Source::of_text("job", text), &overrides, GAMES, Copies::new())
}

fn value() -> impl Strategy<Value = String> {
    let odd = [
        "0",
        "-1",
        "1",
        "2",
        "21",
        "255",
        "256",
        "65536",
        "4294967296",
        "18446744073709551615",
        "1e300",
        "0.5",
        "-0.0",
        "nan",
    ];
    let words = [
        "true", "''", "'random'", "'none'", "'all'", "'1e9'", "'3:2'", "'1:0'", "'bank:0'", "'../x'", "'é'",
        "10:30:00",
    ];
    let leaf = prop::sample::select([&odd[..], &words].concat()).prop_map(str::to_owned);
    leaf.prop_recursive(2, 8, 4, |inner| {
        let key = prop::sample::select(vec![
            "1", "99", "hard", "soft", "bet", "target", "pays", "cards", "total", "hex", "estimate", "'a.b'",
        ]);
        let entry = (key, inner.clone()).prop_map(|(key, value)| format!("{key} = {value}"));
        prop_oneof![
            prop::collection::vec(inner, 0..5).prop_map(|items| format!("[{}]", items.join(", "))),
            prop::collection::vec(entry, 0..3).prop_map(|entries| format!("{{ {} }}", entries.join(", "))),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_text_panics_a_parser(text in r"[0-9eEkMhms:,._/ +-]{0,24}|\PC{0,12}|[a-z=\[\]{}.'#\n 1]{0,40}") {
        for error in [parse_count(&text).err(), parse_duration(&text).err(), text.parse::<Part>().err(), load(&text, &[]).err()] {
            prop_assert!(error.is_none_or(|error| error.is_input()));
        }
        prop_assert!(load("game = 'set'", &[&text]).err().is_none_or(|error| error.is_input()));
    }

    #[test]
    fn no_value_of_any_key_panics_a_game(
        game in prop::sample::select(GAMES),
        section in prop::sample::select(vec!["rules", "rules", "rules", "sweep", "stop", "files"]),
        settings in prop::collection::vec((any::<prop::sample::Index>(), value()), 1..3),
    ) {
        let keys: Vec<&str> = game.about.rules.iter().map(|rule| rule.0).chain(["from", "with", "games", "precision"]).collect();
        let lines: String = settings.iter().map(|(key, value)| format!("{} = {value}\n", key.get(&keys))).collect();
        match load(&format!("game = '{}'\n[{section}]\n{lines}", game.about.name), &[]) {
            Err(error) => prop_assert!(error.is_input(), "{error}"),
            Ok(job) => prop_assert_eq!(load(&job.standalone_text(), &[]).map(|again| again.experiment), Ok(job.experiment)),
        }
    }
}

#[test]
fn a_dotted_key_edits_a_table_and_a_plain_key_replaces_it() {
    let jumps = |rules: &str, set: &[&str]| {
        let text = format!(
            "game = 'snakes'\n[rules]\nfrom = 'base.toml'\n{rules}\n[files]\n'base.toml' = 'jumps = {{ 2 = 9, 50 = 5 }}'"
        );
        load(&text, set).unwrap().experiment.cases[0].rules["jumps"].clone()
    };
    assert_eq!(jumps("jumps = { 3 = 7 }", &[]), json!({ "3": 7 }));
    assert_eq!(jumps("[rules.jumps]\n3 = 7", &[]), json!({ "3": 7 }));
    assert_eq!(jumps("jumps.2 = 7", &[]), json!({ "2": 7, "50": 5 }));
    assert_eq!(jumps("", &["rules.jumps.2=7"]), json!({ "2": 7, "50": 5 }));
}

#[test]
fn setting_a_swept_rule_picks_one_value() {
    let sweep = "game = 'set'\n[sweep]\npick = ['random', 'first']\nreshuffle = [false, true]";
    let labels: Vec<String> =
        load(sweep, &["rules.pick=first"]).unwrap().experiment.cases.iter().map(Case::label).collect();
    assert_eq!(labels, ["reshuffle = false", "reshuffle = true"]);
}
