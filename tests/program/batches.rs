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
