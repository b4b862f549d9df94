//! The figures of an identification against LifeWiki's, and the look ahead.

use super::*;
use crate::engine::Cancel;
use crate::library::file_named;

fn built_in_start(name: &str) -> Snapshot {
    start(str::from_utf8(file_named(name).unwrap()).unwrap())
}

#[test]
fn the_phases_give_the_figures_of_the_wiki() {
    for (text, sides, populations, modulus, volatilities) in [
        ("3o!", [3, 3], [3, 3], 1, Some([0.8, 0.8])),
        ("2o$2o!", [2, 2], [4, 4], 1, Some([0.0, 0.0])),
        ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", [15, 15], [48, 72], 3, Some([0.73, 0.73])),
        ("xp15_4r4z4r4", [9, 16], [12, 40], 15, Some([1.0, 1.0])),
        ("x = 6, y = 1, rule = LifeSuper\n3A2.D!", [3, 3], [3, 3], 1, Some([0.8, 0.8])),
        ("bo$2bo$3o!", [3, 3], [5, 5], 2, None),
        ("x = 3, y = 3, rule = B3/S23:T9,9\nbo$2bo$3o!", [3, 3], [5, 5], 2, None),
        ("xq4_6frc", [4, 5], [9, 12], 2, None),
    ] {
        let figures = identified(&start(text), 1000).phases;
        let [_, _, width, height] = figures.bbox.unwrap();
        assert_eq!([width.min(height), width.max(height)], sides, "{text}");
        assert_eq!((figures.population_range, figures.modulus), (Some(populations), Some(modulus)), "{text}");
        assert_eq!(
            figures.volatility.zip(figures.strict_volatility).map(<[f64; 2]>::from),
            volatilities,
            "{text}"
        );
    }
}

#[test]
fn each_cell_has_its_own_period() {
    // A blinker beside a caterer has period 6, and no cell has that.
    let found = identified(&start("2bo$o3b4o$o3bo$o$3bo$b2o4$3o!"), 100);
    assert_eq!(found.identity, Identity::Oscillator { after: 0, period: 6 });
    assert_eq!(found.phases.strict_volatility, Some(0.0));
    let periods: Vec<u64> = found.phases.period_map.unwrap().0.iter().map(|(period, _)| *period).collect();
    assert_eq!(periods, [1, 2, 3]);
    let blinker = identified(&start("3o!"), 100).phases.period_map.unwrap();
    assert_eq!(blinker.text().unwrap(), ". 2 .\n2 1 2\n. 2 .\n");
}

#[test]
fn a_rake_is_told_from_a_puffer() {
    let mut verdicts = Vec::new();
    for entry in built_in().iter().filter(|entry| matches!(entry.claim, Some(Claim::Puffer(_)))) {
        let pattern = entry.pattern.clone();
        let is_named_rake = entry.name.to_lowercase().contains("rake");
        if let Identity::Puffer { is_rake, .. } = identified(&snapshot_of(pattern), LONGEST_SEARCH).identity {
            assert_eq!(is_rake, is_named_rake, "{}", entry.name);
            verdicts.push(is_rake);
        }
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
    assert!(identified(&built_in_start("backrake"), LONGEST_SEARCH).to_string().starts_with("Rake, c/2"));
}

#[test]
fn the_look_ahead_reaches_what_is_in_a_glider_s_way_under_any_marks() {
    let hand = Rect::new(0, 0, 3, 3);
    let preview =
        |text: &str, generations| Preview::of(&start(text), generations, hand, &Cancel::default()).unwrap();
    let scene =
        |rule: &str, block: &str| format!("x = 0, y = 0, rule = {rule}\nbo$2bo$3o200${block}2o${block}2o!");
    let plain = preview(&scene("Life", "200b"), 100);
    assert!((800..1000).contains(&plain.generations), "{}", plain.generations);
    for rule in ["LifeHistory", "LifeSuper", "LifeInvestigator"] {
        assert_eq!(preview(&scene(rule, "200b"), 100), plain, "{rule}");
    }
    let short = preview(&scene("Life", "200b"), 40);
    assert_eq!(short.generations, 40);
    assert!(short.lanes[0].periods.is_some_and(|periods| (180..200).contains(&periods)), "{:?}", short.lanes);
    let missing = preview(&scene("Life", "220b"), 100);
    assert_eq!((missing.generations, missing.lanes[0].periods), (100, None));
}

#[test]
fn the_look_ahead_follows_a_glider_through_a_reflector_to_the_hand() {
    let mut scene = start(include_str!("../../../assets/patterns/snark-with-glider.rle"));
    let elsewhere = Rect::new(500, 500, 1, 1);
    let reflected = Preview::of(&scene, 200, elsewhere, &Cancel::default()).unwrap().lanes[0];
    let place = reflected.ship.corner().offset(100 * reflected.motion.dx, 100 * reflected.motion.dy);
    let block = Rect::new(place.x, place.y, 2, 2);
    let mut cells = scene.cells.to_pattern().unwrap();
    cells.blend(&block.points().collect(), crate::life::Blend::Add);
    scene.cells = cells.into();
    let generations = Preview::of(&scene, 100, block, &Cancel::default()).unwrap().generations;
    assert!((650..720).contains(&generations), "{generations}");
}

#[test]
fn a_marked_glider_steps_on_and_back_without_a_trail() {
    let cells = |text: &str| start(text).cells.to_pattern().unwrap();
    let glider = cells("x = 0, y = 0, rule = LifeHistory\n.A$2.A$3A3$5.D!");
    let life = Transition::default();
    for rule in ["LifeHistory", "LifeSuper"] {
        let transition: Transition = rule.parse().unwrap();
        let next = stepped(&glider, &transition, false).unwrap();
        assert_eq!(
            transition.without_marked_ground(next.clone()),
            stepped(&cells("bo$2bo$3o!"), &life, false).unwrap()
        );
        assert_eq!(next.stats().population.0, 6);
        assert_eq!(stepped_back(&next, &transition).unwrap(), Some(glider.clone()));
    }
}
