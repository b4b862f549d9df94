//! Small files of every kind, against what Golly 5 makes of them.

use base64::Engine as _;
use serde_json::Value;

use crate::Home;

/// A case has a file, perhaps others `beside` it, and the cells after some generations or a part of the error.
#[test]
fn files_and_rules_of_every_kind_run_as_in_golly_on_the_processor_and_on_hashlife() {
    let cases = std::fs::read_to_string("tests/fixtures/golly-cases.jsonl").unwrap();
    let mut hashed = 0;
    for case in cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let home = Home::new();
        let file = case["file"].as_str().unwrap();
        let bytes = match case["text"].as_str() {
            Some(text) => Vec::from(text),
            None => {
                base64::engine::general_purpose::STANDARD.decode(case["base64"].as_str().unwrap()).unwrap()
            }
        };
        std::fs::write(home.path(file), bytes).unwrap();
        for (name, text) in case["beside"].as_object().into_iter().flatten() {
            home.write(name, text.as_str().unwrap());
        }
        for engine in ["cpu", "hashlife"] {
            let output = home.run(&format!("run {file} -g {} -o - --engine {engine}", case["generations"]));
            let cells = String::from_utf8(output.stdout).unwrap();
            let complaint = String::from_utf8(output.stderr).unwrap();
            if let Some(cause) = case["error"].as_str() {
                assert!(output.status.code() == Some(1) && complaint.contains(cause), "{file}: {complaint}");
            } else if engine == "cpu" || !complaint.contains("HashLife runs") {
                let body =
                    cells.lines().skip_while(|line| !line.starts_with("x =")).skip(1).collect::<String>();
                assert_eq!(body.split('!').next(), case["cells"].as_str(), "{file} on {engine}: {complaint}");
                if engine == "hashlife" {
                    hashed += 1;
                }
            }
        }
    }
    assert!(hashed > 50, "HashLife ran only {hashed}");
}
