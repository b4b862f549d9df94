//! Project files on the command line.

use std::fs::{self, File};
use std::io::{Read as _, Write as _};

use image::RgbaImage;
use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::Home;
use crate::command_line::complaint;

const MANIFEST: &str = "project.json";
const RED_KERNEL: &str = "float4 shade(image2d_t s, float2 p, float t) { return (float4)(1, 0, 0, 1); }";

fn rendered(home: &Home, arguments: &str) -> RgbaImage {
    home.output(&format!("render {arguments} --size 96x64 -o out.png"));
    image::open(home.path("out.png")).unwrap().into_rgba8()
}

/// The name and the bytes of each entry in a project's zip.
fn entries(home: &Home, name: &str) -> Vec<(String, Vec<u8>)> {
    let mut zip = zip::ZipArchive::new(File::open(home.path(name)).unwrap()).unwrap();
    let mut entries = Vec::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes).unwrap();
        entries.push((entry.name().to_owned(), bytes));
    }
    entries
}

fn write_zip(home: &Home, name: &str, entries: &[(String, Vec<u8>)]) {
    let mut zip = zip::ZipWriter::new(File::create(home.path(name)).unwrap());
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap();
}

/// Makes `kernel.lifelens`, and removes the file that its kernel came from.
fn save_project_with_kernel(home: &Home) {
    fs::create_dir_all(home.path("own")).unwrap();
    home.write("own/red.cl", RED_KERNEL);
    home.write("in.rle", "x = 3, y = 3\nbo$2bo$3o!");
    home.printed("lifelens.set('kernel.file', 'red.cl')", "in.rle --trust -o kernel.lifelens");
    fs::remove_file(home.path("own/red.cl")).unwrap();
}

#[test]
fn a_saved_run_renders_as_the_run_does_in_another_home() {
    let home = Home::new();
    home.output("run r-pentomino -g 60 -o a.lifelens");
    let elsewhere = Home::new();
    fs::copy(home.path("a.lifelens"), elsewhere.path("a.lifelens")).unwrap();
    let view = "--view -24,-16,48x32";
    assert!(
        rendered(&elsewhere, &format!("a.lifelens {view}"))
            == rendered(&home, &format!("r-pentomino -g 60 {view}"))
    );
}

#[test]
fn commands_read_a_project_at_the_generation_where_it_was_saved() {
    let home = Home::new();
    home.output("run r-pentomino -g 60 -o a.lifelens");
    assert_eq!(home.output("run a.lifelens -g 5 -o -"), home.output("run r-pentomino -g 65 -o -"));
    assert_eq!(home.json("census a.lifelens")["population"], 116);
    assert_eq!(home.printed("print(g.getgen())", "a.lifelens"), "60\n");
    let bench = home.json("bench a.lifelens -g 5 --engine cpu");
    assert_eq!(bench["population"], home.json("run r-pentomino -g 65")["population"]);

    home.output("run glider -g 7 -o glider.lifelens");
    assert_eq!(home.json("identify glider.lifelens")["name"], "glider");
}

#[test]
fn reset_leads_back_to_the_start_after_several_saves() {
    let home = Home::new();
    home.output("run r-pentomino -g 60 -o a.lifelens");
    home.output("run a.lifelens -g 40 -o b.lifelens");
    home.printed("g.run(3)", "b.lifelens -o c.lifelens");
    let text = "print(g.getgen()) g.reset() print(g.getgen(), g.getpop())";
    assert_eq!(home.printed(text, "c.lifelens"), "103\n0\t5\n");
}

#[test]
fn cells_writes_a_project() {
    let home = Home::new();
    home.output("cells --text HI --rule B36/S23 -o a.lifelens");
    home.output("cells --text HI --rule B36/S23 -o a.rle");
    assert_eq!(home.output("run a.lifelens -g 0 -o -"), home.output("run a.rle -g 0 -o -"));
}

#[test]
fn a_project_keeps_the_look_and_the_selection_that_a_script_gave_it() {
    let home = Home::new();
    home.printed("lifelens.setlook('ink') g.select({ 1, 2, 3, 4 })", "glider -o a.lifelens");
    home.output("run a.lifelens -g 0 -o b.lifelens");
    let picture = rendered(&home, "b.lifelens");
    assert!(picture == rendered(&home, "glider --look ink"));
    assert!(picture != rendered(&home, "glider"));

    let text = "print(table.unpack(g.getselrect()))";
    assert_eq!(home.printed(text, "b.lifelens"), "1\t2\t3\t4\n");
    assert_eq!(home.printed(text, "b.lifelens --select 0,0,2x2"), "0\t0\t2\t2\n");
}

#[test]
fn render_uses_the_camera_of_a_project() {
    let home = Home::new();
    home.printed("g.setpos('5000', '5000')", "glider -o away.lifelens");
    assert!(rendered(&home, "away.lifelens") != rendered(&home, "glider"));
    assert!(
        rendered(&home, "away.lifelens --view -4,-4,12x8") == rendered(&home, "glider --view -4,-4,12x8")
    );
}

#[test]
fn a_project_replaces_its_input_only_with_overwrite() {
    let home = Home::new();
    home.write("step.lua", "golly().run(1)");
    home.output("run glider -g 0 -o a.lifelens");
    for arguments in ["run a.lifelens -g 1 -o a.lifelens", "script step.lua a.lifelens -o a.lifelens"] {
        let before = fs::read(home.path("a.lifelens")).unwrap();
        assert!(complaint(&mut home.command(arguments), 1).contains("--overwrite"), "{arguments}");
        assert_eq!(fs::read(home.path("a.lifelens")).unwrap(), before, "{arguments}");
        home.output(&format!("{arguments} --overwrite"));
    }
    assert_eq!(home.json("run a.lifelens -g 0")["generation"], 2);
}

#[test]
fn a_kernel_in_a_project_needs_trust() {
    let home = Home::new();
    save_project_with_kernel(&home);
    let message = complaint(&mut home.command("render kernel.lifelens -o out.png --engine cpu"), 1);
    assert!(message.contains("red.cl") && message.contains("--trust"), "{message}");
    assert!(!home.path("out.png").exists());
    // Passing the kernel on runs nothing.
    home.printed("g.run(1)", "kernel.lifelens -o next.lifelens");
}

#[test]
#[ignore = "needs an OpenCL device"]
fn opencl_runs_the_kernel_of_a_trusted_project() {
    let home = Home::new();
    save_project_with_kernel(&home);
    let picture = rendered(&home, "kernel.lifelens --trust");
    assert!(picture.pixels().all(|pixel| pixel.0 == [255, 0, 0, 255]));
}

#[test]
fn an_untrusted_script_copies_no_file_into_a_project() {
    let home = Home::new();
    home.write("private.txt", "private");
    home.write("a.lua", "lifelens.set('kernel.file', 'private.txt')");
    let message = complaint(&mut home.command("script a.lua glider -o a.lifelens"), 1);
    assert!(message.contains("private.txt") && message.contains("--trust"), "{message}");
    assert!(!home.path("a.lifelens").exists());
}

#[test]
fn a_damaged_project_is_refused_by_name() {
    let home = Home::new();
    home.output("run glider -g 4 -o a.lifelens");
    let bytes = fs::read(home.path("a.lifelens")).unwrap();
    fs::write(home.path("cut.lifelens"), &bytes[..bytes.len() / 2]).unwrap();
    home.write("empty.lifelens", "");
    write_zip(&home, "garbled.lifelens", &[(MANIFEST.to_owned(), b"{\"version\": 1, ".to_vec())]);
    for name in ["cut.lifelens", "empty.lifelens", "garbled.lifelens"] {
        let message = complaint(&mut home.command(&format!("run {name} -g 1")), 1);
        assert!(message.contains(name) && message.contains("damaged"), "{message}");
    }
}

#[test]
fn a_project_of_a_later_version_is_refused_with_its_version() {
    let home = Home::new();
    home.output("run glider -g 4 -o a.lifelens");
    let mut entries = entries(&home, "a.lifelens");
    let (_, text) = entries.iter_mut().find(|(name, _)| name == MANIFEST).unwrap();
    let mut manifest: Value = serde_json::from_slice(text).unwrap();
    manifest["version"] = 99.into();
    *text = serde_json::to_vec(&manifest).unwrap();
    write_zip(&home, "later.lifelens", &entries);
    let message = complaint(&mut home.command("render later.lifelens -o out.png"), 1);
    assert!(message.contains("later.lifelens") && message.contains("version 99"), "{message}");
}

#[test]
fn a_project_holds_its_kernel_and_rule_and_no_local_path() {
    let home = Home::new();
    save_project_with_kernel(&home);
    home.write("Mine.rule", "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n");
    home.output("run kernel.lifelens --rule Mine -g 1 -o again.lifelens");
    fs::remove_file(home.path("Mine.rule")).unwrap();
    assert_eq!(home.json("run again.lifelens -g 1")["rule"], "Mine");

    // Every local path would go through this folder, whose name is random.
    let folder = home.0.path().file_name().unwrap().to_str().unwrap();
    for project in ["kernel.lifelens", "again.lifelens"] {
        let mut text = String::new();
        for (name, bytes) in entries(&home, project) {
            text += &name;
            text += &String::from_utf8_lossy(&bytes);
        }
        assert!(text.contains(RED_KERNEL), "{project}: {text}");
        assert!(!text.contains(folder), "{project}: {text}");
    }
}
