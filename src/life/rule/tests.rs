use super::table::TruthTable;
use super::{Near, Neighbourhood, Rule};
use super::{RuleName, VonNeumann};

#[test]
fn every_preset_is_found_by_its_name() {
    for (preset, _) in RuleName::presets() {
        assert_eq!(preset.name.to_uppercase().parse::<Rule>().unwrap().transition, preset.transition());
    }
}

#[test]
fn any_table_is_read_back_as_it_was_written() {
    let mut random = fastrand::Rng::with_seed(6);
    for (neighbourhood, states) in Neighbourhood::ALL.into_iter().flat_map(|kind| [(kind, 2), (kind, 256)]) {
        let noise = TruthTable([0; 8].map(|_| random.u64(..) & !1));
        let table =
            TruthTable::from_fn(|cells| noise.at(cells & (neighbourhood.cells() | super::table::CENTRE)));
        let near = Near::new(table, neighbourhood, states).unwrap();
        assert_eq!(near.to_string().parse(), Ok(near));
    }
}

#[test]
fn every_spelling_is_written_back_as_golly_writes_them() {
    for (text, written) in [
        ("b3s23", "B3/S23"),
        ("S23/B3", "B3/S23"),
        ("s23b3", "B3/S23"),
        ("23/3", "B3/S23"),
        ("3/23", "B23/S3"),
        ("B633/S32", "B36/S23"),
        ("B2/S", "B2/S"),
        ("B3", "B3/S"),
        ("/3", "B3/S"),
        ("S23", "B/S23"),
        ("B3/23", "B3/S23"),
        ("23/B3", "B3/S23"),
        ("life", "B3/S23"),
        ("Day & Night", "B3678/S34678"),
        ("B3/S23:t10", "B3/S23:T10,10"),
        ("B3/S23:P4,7", "B3/S23:P4,7"),
        ("B3/S23:T0,0", "B3/S23"),
        ("B3/S23:T", "B3/S23"),
        ("B3/S23:", "B3/S23"),
        ("b2/s34h", "B2/S34H"),
        ("012/13v", "B13/S012V"),
        ("B0123478/S01234678", "B0123478/S01234678"),
        ("B2cekin/S12", "B2-a/S12"),
        ("B3_S23-A4EI6", "B3/S23-a4ei6"),
        ("B4-qjrtwz/S2nic", "B4aceikny/S2cin"),
        ("B2-3/S2-aceikn3", "B23/S3"),
        ("w22", "W22"),
        (
            "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA==",
            "B3/S23",
        ),
        ("MAPa/+/3w/12", "MAPa/+/3w/12"),
        ("MAPa/+/3w==/12", "MAPa/+/3w/12"),
        ("MAPa/+/3x/12", "MAPa/+/3w/12"),
        ("MAPa/+/3/", "MAPa/+/3w"),
        ("MAPa/+/3/==", "MAPa/+/3w"),
        ("Brian's Brain", "/2/3"),
        ("B2/S345/4", "345/2/4"),
        ("B2/S345/C4", "345/2/4"),
        ("B2/S345/G4", "345/2/4"),
        ("g4b2s345", "345/2/4"),
        ("B2/S/C3H", "/2/3H"),
        ("23/3/2", "B3/S23"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("bugs:T4,0", "R5,C0,M1,S34..58,B34..45,NM:T10,10"),
        ("R2,C2,S6-9,B7-8", "R2,C0,M0,S6..9,B7..8,NM"),
        ("r2,c3,s7,2-4,5,b,nn", "R2,C3,S2-5,7,B,NN"),
        ("Life:T30+35,20", "B3/S23:T30+5,20"),
        ("Life:T30,20-2", "B3/S23:T30,20-2"),
        ("Life:T30+30,20", "B3/S23:T30,20"),
        ("Life:K10,8", "B3/S23:K10,8*"),
        ("Life:K10*+3,8", "B3/S23:K10*+1,8"),
        ("Life:K9*+1,8", "B3/S23:K9*,8"),
        ("Life:c7", "B3/S23:C7,7"),
        ("Life:S9,9", "B3/S23:S9"),
        ("Life:P0,20", "B3/S23:P0,20"),
    ] {
        let rule: Rule = text.parse().unwrap();
        assert_eq!(rule.to_string(), written, "{text}");
        assert_eq!(written.parse(), Ok(rule), "{text}");
    }
}

#[test]
fn what_cannot_run_is_refused_by_name_and_cause() {
    for (text, cause) in [
        ("B39/S23", "9"),
        ("B7/S34H", "6 neighbours"),
        ("B1a/S", "1a"),
        ("B2a/S1V", "MAP"),
        ("23/03/4", "B0"),
        ("23/3/257", "256"),
        ("W31", "even"),
        ("MAPabc", "86"),
        ("MAPab!def", "'!' is not base64"),
        ("MAPabcdé", "'é' is not base64"),
        ("MAPabcde=", "'=' is not base64"),
        ("MAPabcd====", "'=' is not base64"),
        ("R501,C0,M1,S1..2,B1..2,NM", "500"),
        ("R1,C0,M1,S1..10,B1..2,NM", "adds up to 9"),
        ("R1,C0,M1,S3..2,B1..2,NM", "backwards"),
        ("R2,S1", "written like"),
        ("R5,C0,M1,S34..58,B34..45,NM:K40*,40", "plain torus"),
        ("B3/B3", "unknown"),
        ("23", "unknown"),
        ("", "unknown"),
        ("B3/S23:S10,8", "equal"),
        ("B3/S23:T9+1,9+1", "one pair"),
        ("B3/S23:T0,9+1", "endless"),
        ("B3/S23:K0,9", "endless"),
        ("B3/S23:K8*,8+1", "twisted edges"),
        ("B3/S23:T9999999999,1", "2,000,000,000"),
        ("B3/S23:é", "no kind of grid"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(text) && message.replacen(text, "", 1).contains(cause), "{message}");
    }
}

#[test]
fn mangled_rules_are_refused_or_read_back() {
    let mut random = fastrand::Rng::with_seed(7);
    let seeds = [
        "B2-a/S12:K8*+1,6",
        "g4b2s345h:T9-2,7",
        "R2,C3,S2,4-6,B3,NC:P9",
        "5,34,45,34,58",
        "MAPa/+/3w/12",
        "W30:S4",
    ];
    let marks: Vec<char> = "0123489-+*/_,.:bsgcrmnhvaé".chars().collect();
    for _ in 0..3000 {
        let mut text: Vec<char> = seeds[random.usize(..seeds.len())].chars().collect();
        let at = random.usize(..text.len());
        text.splice(
            at..text.len().min(at + random.usize(..3)),
            (0..random.u8(..3)).map(|_| marks[random.usize(..marks.len())]),
        );
        if let Ok(rule) = String::from_iter(text).parse::<Rule>() {
            assert_eq!(rule.to_string().parse(), Ok(rule));
        }
    }
}

#[test]
fn counts_can_be_ticked_and_drawn_at_random() {
    let rule: Near = "B3/S2-i34q".parse().unwrap();
    assert_eq!([1, 2, 3].map(|count| rule.outcome(true, count)), [Some(false), None, Some(true)]);
    assert_eq!(rule.with_outcome(true, 4, false).unwrap().to_string(), "B3/S2-i3");
    assert_eq!(rule.with_neighbourhood(Neighbourhood::Hexagonal).unwrap().to_string(), "B3/S234H");
    let mut random = fastrand::Rng::with_seed(1);
    for before in RuleName::presets().map(|(preset, _)| preset.transition()) {
        let after = before.reshuffled(&mut random).unwrap();
        assert_eq!((after.states(), after.range()), (before.states(), before.range()));
        assert_eq!(after.to_string().parse::<Rule>().unwrap().transition, after);
    }
}

#[test]
fn every_name_is_found_and_its_rule_is_read() {
    for known in RuleName::all() {
        let rule: Rule = format!("{}:T999,999", known.name).parse().unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(rule.transition, known.transition(), "{}", known.name);
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
    assert_eq!("CONWAY--".parse::<Rule>().unwrap().to_string(), "B3/S2-ei3");
    assert_eq!("highlife history:T9".parse::<Rule>().unwrap().to_string(), "B36/S23History:T9,9");
}

#[test]
fn von_neumanns_diagrams_agree_with_their_definitions() {
    let mut random = fastrand::Rng::with_seed(1);
    for rule in [VonNeumann::JvN29, VonNeumann::Nobili32, VonNeumann::Hutton32] {
        let table = rule.table();
        for _ in 0..200_000 {
            let cells = [(); 9].map(|()| random.u16(..rule.states()) as u8);
            assert_eq!(table.diagram.next(&cells), rule.next(&cells), "{rule} {cells:?}");
        }
    }
}

#[test]
fn hexagonal_letters_name_the_arrangements_that_they_do_in_lifeviewer() {
    use super::table::{E, N, NE, NW, S, SE, W};
    let cases = [
        ("2o", N | E, 6),
        ("2m", N | SE, 6),
        ("2p", N | S, 3),
        ("3o", NW | N | E, 6),
        ("3m", N | E | S, 12),
        ("3p", N | SE | W, 2),
        ("4o", N | E | SE | S, 6),
        ("4m", N | E | SE | W, 6),
        ("4p", N | E | S | W, 3),
    ];
    for (letter, example, count) in cases {
        let text = format!("B{letter}/SH");
        let rule: Near = text.parse().unwrap();
        assert!(rule.table().at(example) && rule.table().at(example | NE), "{text}");
        assert_eq!((0..512).filter(|&cells| rule.table().at(cells)).count(), 4 * count, "{text}");
        assert_eq!(rule.to_string(), text);
        // Golly reads only the MAP.
        let map = super::map::write(rule.table(), Neighbourhood::Hexagonal);
        assert_eq!(map.parse::<Near>().map(|near| (near, near.to_string())), Ok((rule, map)));
    }
}

#[test]
fn two_rules_alternate_with_the_first_in_even_generations() {
    let rule: Rule = "Life | HighLife:T9".parse().unwrap();
    assert_eq!(rule.to_string(), "B3/S23|B36/S23:T9,9");
    let tables = ["B3/S23", "B36/S23"].map(|half| half.parse::<Near>().unwrap().table());
    assert_eq!(rule.transition.near().unwrap().stored_tables(), tables);
    assert_eq!("B3/S23|B3/S23".parse(), Ok(Rule::default()));
    assert_eq!("B4/S34XZL".parse::<Rule>(), "R1,C2,S3-4,10,12,B4,NL".parse());
}

#[test]
fn a_rule_that_is_not_run_is_refused_as_that() {
    for (text, cause) in [
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
        ("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "Margolus"),
        ("2PCA4,0,2,4,12,8,5,9,7,1,6,10,11,3,13,14,15", "partitioned"),
        ("3D4,7/5,8", "three dimensions"),
        ("B1/S12LE", "triangle"),
        ("B2/S23HT", "tripod"),
        ("B2/S23/D", "deficient"),
        ("b2s23f0k3l4", "BSFKL"),
        ("B03/S23|B3/S23", "B0"),
        ("B3/S23|B2/S34H", "same kind"),
        ("B3/S23|B2/S|B1/S", "more than two"),
        ("B3/S23|B2/SHistory", "History over two rules"),
    ] {
        let error = text.parse::<Rule>().unwrap_err();
        assert!(error.to_string().contains(cause) && !error.is_unknown_name(), "{error}");
    }
}
