//! `lifelens search`.

use super::Home;

#[test]
fn a_search_prints_the_same_totals_as_text_json_and_csv_on_any_number_of_threads() {
    let home = Home::new();
    let search = "search --soups 3e3 --root k_lifelensA --symmetry D8_1";
    let report = home.json(&format!("{search} -o totals.csv"));
    assert_eq!(
        (&report["soups"], &report["rule"], &report["engine"]),
        (&3000.into(), &"B3/S23".into(), &"cpu".into())
    );
    // apgsearch 5.39 counts as many.
    let first = &report["objects"][0];
    assert_eq!(
        (&first["apgcode"], &first["name"], &first["count"]),
        (&"xp2_7".into(), &"blinker".into(), &15_704.into())
    );
    assert_eq!(first["samples"].as_array().unwrap().len(), 10);
    assert_eq!(report["objects"].as_array().unwrap().len(), 52);
    assert_eq!(report["unsettled"], serde_json::json!([]));

    let alone = home.json(&format!("{search} --threads 1"));
    assert_eq!((&alone["objects"], &alone["longest"]), (&report["objects"], &report["longest"]));
    let csv = home.read("totals.csv");
    assert!(
        csv.starts_with(
            "apgcode,name,count,per_soup,samples\nxp2_7,\"blinker\",15704,5.234667e0,k_lifelensA"
        ),
        "{csv}"
    );
    assert_eq!(csv.lines().count(), 53);
    assert!(home.output(search).lines().nth(2).unwrap().trim_start().starts_with("15,704  blinker"));
}

#[test]
fn what_cannot_be_searched_is_refused_by_name() {
    let home = Home::new();
    for (arguments, status, cause) in [
        ("--soups 0", 2, "from 1 up"),
        ("--soups 5 --rule /2/3", 1, "two-state rule of range 1"),
        ("--soups 5 --rule B3/S23:T50,50", 1, "bounded grid"),
        ("--soups 5 --root =a,b", 1, "letters, digits and underscores"),
        ("--soups 5 --symmetry C3", 2, "choose from C1"),
        ("--soups 1e12 -o totals.rle", 1, "in .csv"),
        ("--soups 1e12 -o nowhere/totals.csv", 1, "nowhere"),
    ] {
        let output = home.run(&format!("search {arguments}"));
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && complaint.contains(cause),
            "{arguments}: {complaint}"
        );
    }
}

/// The warning of a rule that explodes shows that the search is under way.
#[test]
#[cfg(unix)]
fn an_interrupted_search_prints_and_saves_what_it_has() {
    use std::io::{BufRead as _, BufReader};
    use std::os::unix::process::ExitStatusExt as _;
    use std::process::{Command, Stdio};

    let home = Home::new();
    let mut command =
        home.command("search --soups 1e12 --root a --rule B2/S --engine cpu --json -o totals.csv");
    let mut search = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut warnings = BufReader::new(search.stderr.take().unwrap()).lines();
    assert!(warnings.next().unwrap().unwrap().contains("most soups do not settle under B2/S"));
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", search.id())]).status().unwrap().success()
    );
    let output = search.wait_with_output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.signal(), Some(2));
    assert!(report["soups"].as_u64().unwrap() >= 8 && report["unsettled_soups"] == report["soups"]);
    assert_eq!(report["unsettled"][0], "a0");
    assert!(home.read("totals.csv").starts_with("apgcode,"));
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_searches_give_the_same_totals_and_a_failed_device_is_an_error_only_when_it_was_asked_for() {
    let home = Home::new();
    let search = "search --soups 2000 --root k_test";
    let native = home.json(search);
    let on_device = home.json(&format!("{search} --engine opencl"));
    assert_eq!(on_device["engine"], "opencl");
    assert_eq!((&on_device["objects"], &on_device["longest"]), (&native["objects"], &native["longest"]));
    let failed = home
        .command(&format!("{search} --engine opencl"))
        .env("LIFELENS_FAULT", "launch:9")
        .output()
        .unwrap();
    assert!(failed.status.code() == Some(1) && String::from_utf8_lossy(&failed.stderr).contains("injected"));
}
