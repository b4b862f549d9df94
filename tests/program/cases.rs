//! Small files of every kind, against what Golly 5 makes of them.

use base64::Engine as _;
use serde_json::Value;

use crate::Home;

/// A case has a file, perhaps others `beside` it, and the cells after some generations or a part of the error.
#[test]
fn files_and_rules_of_every_kind_run_as_in_golly_on_the_processor_and_on_hashlife() {
    let (mut hashed, cases) = (0, std::fs::read_to_string("tests/fixtures/golly-cases.jsonl").unwrap());
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let (home, file) = (Home::new(), case["file"].as_str().unwrap());
        let zip =
            || base64::engine::general_purpose::STANDARD.decode(case["base64"].as_str().unwrap()).unwrap();
        std::fs::write(home.path(file), case["text"].as_str().map_or_else(zip, Vec::from)).unwrap();
        for (name, text) in case["beside"].as_object().into_iter().flatten() {
            home.write(name, text.as_str().unwrap());
        }
        for engine in ["cpu", "hashlife"] {
            let output = home.run(&format!("run {file} -g {} -o - --engine {engine}", case["generations"]));
            let [cells, complaint] =
                [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
            if let Some(cause) = case["error"].as_str() {
                assert!(output.status.code() == Some(1) && complaint.contains(cause), "{file}: {complaint}");
            } else if engine == "cpu" || !complaint.contains("HashLife runs") {
                let body =
                    cells.lines().skip_while(|line| !line.starts_with("x =")).skip(1).collect::<String>();
                assert_eq!(body.split('!').next(), case["cells"].as_str(), "{file} on {engine}: {complaint}");
                hashed += usize::from(engine == "hashlife");
            }
        }
    }
    assert!(hashed > 50, "HashLife ran only {hashed}");
}
