use super::table::Table;
use super::{Near, Neighbourhood, Preset, Rule, Transition};

#[test]
fn every_preset_is_found_by_its_name() {
    for preset in Preset::all() {
        assert_eq!(preset.name.to_uppercase().parse::<Transition>().unwrap(), preset.transition());
    }
}

#[test]
fn any_table_is_read_back_as_it_was_written() {
    let mut random = fastrand::Rng::with_seed(6);
    for (neighbourhood, states) in Neighbourhood::ALL.into_iter().flat_map(|kind| [(kind, 2), (kind, 256)]) {
        let noise = Table([0; 8].map(|_| random.u64(..) & !1));
        let table = Table::from_fn(|cells| noise.at(cells & (neighbourhood.cells() | super::table::CENTRE)));
        let near = Near::new(table, neighbourhood, states).unwrap();
        assert_eq!(near.to_string().parse(), Ok(near));
    }
}

#[test]
fn life_like_spellings_are_written_back_as_golly_writes_them() {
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
    ] {
        assert_eq!(text.parse::<Rule>().unwrap().to_string(), written, "{text}");
    }
}
