//! What scripts rely on: flags, JSON, streams and exit status.

use std::io::Write as _;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::Home;

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

/// The message of a run that must fail with this status and print no result.
pub fn complaint(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {message}");
    assert!(output.stdout.is_empty(), "{command:?} printed a result: {message}");
    message
}

/// Hides every driver from the OpenCL loader, if there is one.
pub fn without_opencl(home: &Home, arguments: &str) -> Command {
    let mut command = home.command(arguments);
    command.env("OCL_ICD_VENDORS", home.path("no drivers")).env_remove("OCL_ICD_FILENAMES");
    if !cfg!(target_os = "linux") {
        // The other systems' loaders have no such setting.
        command.env("LIFELENS_NO_OPENCL", "1");
    }
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn assert_matches_golly(engine: &str) {
    let home = Home::new();
    for (rule, cells, generations, population, bbox) in [
        ("B3/S23", "bo$2bo$3o!", 4, 5, [1, 1, 3, 3]),
        ("B3/S23", "b2o$2o$bo!", 1103, 116, [-240, -258, 501, 525]),
        ("B3/S23:T7,5", "bo$2bo$3o!", 140, 5, [-1, -1, 3, 3]),
        ("B3/S23:P8,8", "bo$2bo$3o!", 40, 4, [2, 2, 2, 2]),
    ] {
        home.write("in.rle", &format!("x = 3, y = 3, rule = {rule}\n{cells}\n"));
        let mut report = home.json(&format!("run in.rle -g {generations} --engine {engine}"));
        assert!(report["seconds"].take().is_f64());
        let wanted = json!({
            "generation": generations, "population": population, "bbox": bbox, "rule": rule, "engine": engine, "seconds": null
        });
        assert_eq!(report, wanted);
    }
}

/// This is a promise: a seed gives these cells in every release.
fn assert_soup_is_stable(engine: &str) {
    let soup = Home::new()
        .output(&format!("run --soup 70x2 --density 0.37 --seed 12345 -g 0 -o - --engine {engine}"));
    assert_eq!(soup, include_str!("../fixtures/soup.rle"));
}

#[test]
fn run_reports_what_golly_finds() {
    assert_matches_golly("cpu");
    assert_soup_is_stable("cpu");
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_run_reports_what_golly_finds() {
    assert_matches_golly("opencl");
    assert_soup_is_stable("opencl");
}

#[test]
fn run_pipes_a_pattern_with_its_comments_position_and_generation() {
    let home = Home::new();
    let mut child =
        home.command("run - -g 4 -o -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    write!(child.stdin.take().unwrap(), "#CXRLE Pos=-7,9 Gen=100\n#N Glider\n{GLIDER}").unwrap();
    let output = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(output, format!("#CXRLE Pos=-6,10 Gen=104\n#N Glider\n{GLIDER}"));
}

#[test]
fn an_empty_universe_has_no_box() {
    let report = Home::new().json("run --soup 9x9 --density 0 -g 5");
    assert_eq!(report["population"], 0);
    assert!(report["bbox"].is_null());
}

#[test]
fn bad_input_exits_1_and_names_the_cause() {
    let home = Home::new();
    home.write("glider.rle", GLIDER);
    home.write("broken.rle", "x = 3, y = 3\nbo$2b?o!");
    home.write("old.rle", "precious");
    for (arguments, cause) in [
        ("run missing.rle -g 1", "missing.rle"),
        ("run broken.rle -g 1 -o old.rle", "line 2, column 6"),
        ("run glider.rle -g 1 --rule WireWorlds", "WireWorld"),
        ("run glider.rle -g 1 -o out.txt", ".rle"),
        ("run glider.rle -g 1 -o nowhere/out.rle", "no folder nowhere"),
        ("run glider.rle -g 1 -o - --json", "standard output"),
        ("run glider.rle -g 1 --engine opencl", "OpenCL engine is not available"),
        ("run --soup 20x20 --rule B3/S23:T10 -g 1", "does not fit"),
        ("run --soup 2000000000 --rule B3/S23:T2000000000 -g 1", "memory"),
        // Only there can the display be hidden.
        #[cfg(target_os = "linux")]
        ("glider.rle", "`lifelens run` and `lifelens render`"),
    ] {
        let message = complaint(&mut without_opencl(&home, arguments), 1);
        assert!(message.contains(cause) && message.lines().count() == 1, "{arguments}: {message}");
    }
    assert_eq!(home.read("old.rle"), "precious");
}

#[test]
fn bad_usage_exits_2() {
    let home = Home::new();
    for arguments in [
        "run",
        "run a.rle",
        "run a.rle -g -1",
        "run --soup 9 --density 50 -g 1",
        "run a.rle --seed 1 -g 1",
        "--paused doctor",
    ] {
        assert!(complaint(&mut home.command(arguments), 2).starts_with("error:"), "{arguments}");
    }
}

#[test]
fn doctor_explains_a_machine_without_opencl_or_display() {
    let output = without_opencl(&Home::new(), "doctor --json").output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["path"], "cpu");
    assert_eq!(report["devices"], json!([]));
    assert!(report["opengl"].is_null() || !cfg!(target_os = "linux"), "only there can the display be hidden");
    for (refusal, path) in [(&report["refused"][0], "shared"), (&report["refused"][1], "copy")] {
        assert!(
            refusal["path"] == path && refusal["reason"].as_str().unwrap().contains("no OpenCL"),
            "{refusal}"
        );
    }
}

#[test]
fn bench_computes_the_cells_that_run_does() {
    let home = Home::new();
    let bench = home.json("bench --size 300 -g 77 --engine cpu --threads 1");
    let run = home.json("run --soup 300 --rule B3/S23:T300 -g 77");
    assert_eq!(bench["population"], run["population"]);
    assert_eq!(bench["size"], 300);
    assert_eq!(bench["generations"], 77);
    let updates = bench["cell_updates_per_second"].as_f64().unwrap() * bench["seconds"].as_f64().unwrap();
    assert_eq!(updates.round(), 300.0 * 300.0 * 77.0);
    assert!(bench["engine"] == "cpu" && bench["device"].is_string());
}

#[test]
fn identify_names_a_glider() {
    let home = Home::new();
    home.write("glider.rle", GLIDER);
    assert!(home.output("identify glider.rle").starts_with("Spaceship, c/4 diagonal, period 4\n"));
    assert_eq!(
        home.json("identify glider.rle"),
        json!({
            "kind": "spaceship", "after": 0, "period": 4, "displacement": [1, 1], "apgcode": "xq4_153", "name": "glider",
            "heat": 4.0, "min_rule": "B3aijn/S2ae3jnr", "max_rule": "B2ikn34-r5-n678/S0234-k5678", "lifespan": null,
            "mod": 2, "volatility": null, "strict_volatility": null, "population_range": [5, 5], "bbox": [0, 0, 3, 3]
        })
    );
}

#[test]
fn identify_uses_the_engine_that_is_named() {
    let home = Home::new();
    home.write("glider.rle", GLIDER);
    assert_eq!(home.json("identify glider.rle --engine hashlife")["period"], 4);
    assert!(
        complaint(&mut without_opencl(&home, "identify glider.rle --engine opencl"), 1).contains("OpenCL")
    );
    let on_a_torus = "identify glider.rle --rule B3/S23:T20 --engine hashlife";
    assert!(complaint(&mut home.command(on_a_torus), 1).contains("unbounded plane"));
}
