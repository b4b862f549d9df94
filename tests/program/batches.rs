//! `census`, `identify` and `run` on many patterns.

use serde_json::{Value, json};

use crate::Home;

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_census_lists_the_commonest_object_first() {
    let census = Home::new().json("census r-pentomino");
    assert_eq!(census["lifespan"], 1103);
    assert_eq!(census["population"], 116);
    assert_eq!(census["objects"][0], json!({"apgcode": "xs4_33", "name": "block", "count": 8}));
}

#[test]
fn seeds_are_answered_in_order_and_as_they_are_alone() {
    let home = Home::new();
    let all = lines(&home.output("census --soup 16x16 --seeds 5..60 --json"));
    assert!(all.iter().map(|line| line["seed"].as_u64().unwrap()).eq(5..=60));
    assert_eq!(all[12]["objects"], home.json("census --soup 16x16 --seed 17")["objects"]);
}

#[test]
fn a_bad_file_gets_a_line_and_the_rest_go_on() {
    let home = Home::new();
    home.write("glider", "x = 2, y = 2\n2o$2o!\n");
    let output = home.run("identify glider missing.rle xq4_153 gosper-glider-gun --json");
    let all = lines(&String::from_utf8(output.stdout).unwrap());
    assert_eq!(output.status.code(), Some(1));
    assert!(all[1]["file"] == "missing.rle" && all[1]["error"].is_string());
    assert_eq!([&all[0]["name"], &all[2]["name"], &all[3]["kind"]], ["block", "glider", "gun"]);
    assert_eq!(all[3]["period"], 30);
}

#[test]
fn a_run_stops_when_stable_and_invents_no_lifespan() {
    let home = Home::new();
    assert_eq!(home.json("run diehard --until-stable -g 1000")["lifespan"], 130);
    let report = home.json("run acorn --until-stable -g 1000");
    assert_eq!(report.get("lifespan"), Some(&Value::Null));
    assert_eq!(report["generation"], 1000);
}

#[test]
fn populations_are_written_as_csv() {
    let home = Home::new();
    home.output("run r-pentomino -g 5 --population p.csv --every 2");
    assert_eq!(home.read("p.csv"), "generation,population\n0,5\n2,7\n4,8\n");
}

#[test]
fn rows_that_are_counted_on_the_way_agree_with_rows_that_stop_for_it() {
    let home = Home::new();
    home.output("run --soup 80x80 -g 1000 --population all.csv");
    let all = home.read("all.csv");
    let rows: Vec<&str> = all.lines().skip(1).collect();
    assert_eq!(rows.len(), 1001);
    for every in [7, 64, 300] {
        home.output(&format!("run --soup 80x80 -g 1000 --population some.csv --every {every}"));
        assert!(home.read("some.csv").lines().skip(1).eq(rows.iter().copied().step_by(every)), "{every}");
    }
}

#[test]
fn photos_that_are_filtered_at_once_are_answered_in_order_and_keep_their_names_apart() {
    let home = Home::new();
    let mut inputs = Vec::new();
    for number in 0..12_u8 {
        std::fs::create_dir(home.path(&number.to_string())).unwrap();
        // The later photos are smaller, and so are done first. Photos 6 to 11 have the names of 0 to 5.
        let name = format!("{number}/{}.png", number % 6);
        let side = 400 - 30 * u32::from(number);
        image::RgbImage::from_pixel(side, side, image::Rgb([number; 3])).save(home.path(&name)).unwrap();
        inputs.push(name);
    }
    home.write("2/2.png", "damaged");
    let output = home.run(&format!("filter {} --threads 4 -o out/", inputs.join(" ")));
    let errors = String::from_utf8(output.stderr).unwrap();
    let blamed = ["2/2.png", "6/0.png", "7/1.png", "9/3.png", "10/4.png", "11/5.png", "6 of 12 failed"];
    assert_eq!(errors.lines().count(), blamed.len(), "{errors}");
    assert!(errors.lines().zip(blamed).all(|(line, blamed)| line.contains(blamed)), "{errors}");
    let shade = |name: u8| image::open(home.path(&format!("out/{name}.png"))).unwrap().into_rgb8()[(0, 0)][0];
    assert_eq!([0, 1, 2, 3, 4, 5].map(shade), [0, 1, 8, 3, 4, 5]);
    assert_eq!(std::fs::read_dir(home.path("out")).unwrap().count(), 6);
}

#[test]
fn every_set_of_instructions_gives_the_same_cells_and_nearly_the_same_pixels() {
    let home = Home::new();
    let run = |instructions: &str, arguments: &str| {
        home.command(arguments).env("LIFELENS_SIMD", instructions).output().unwrap()
    };
    let results = ["avx512", "avx2", "portable"].map(|instructions| {
        let cells = run(instructions, "run --soup 200x200 --rule B3/S2-i34q -g 99 --engine cpu -o -").stdout;
        run(instructions, "render pulsar --look whirlpool --size 200x100 --engine cpu -o a.png");
        (cells, image::open(home.path("a.png")).unwrap().into_rgb8())
    });
    for (cells, picture) in &results {
        assert!(!cells.is_empty() && *cells == results[0].0);
        assert!(picture.iter().zip(results[0].1.iter()).all(|(found, wanted)| found.abs_diff(*wanted) <= 2));
    }
    assert!(String::from_utf8(run("portable", "doctor").stdout).unwrap().contains("portable SIMD"));
    let refusal = run("sse", "doctor");
    assert!(
        !refusal.status.success() && String::from_utf8(refusal.stderr).unwrap().contains("LIFELENS_SIMD")
    );
}
